//! Quines, and checkers that see the source.

use crate::course::{Course, assert_verdict, entry};

fn quine() -> Course {
    Course::trial("compare = 'quine'", &[])
}

#[test]
fn a_quine_is_exact_and_not_empty() {
    let source = r#"s='s=\47%s\47;printf "$s" "$s"';printf "$s" "$s""#;
    quine().assert_verdicts(&[
        ("a.sh", source, "accepted"),
        ("newline.sh", &format!("{source}\n"), "wrong-answer"),
        ("empty.sh", "", "wrong-answer"),
    ]);
}

#[test]
#[ignore = "needs every interpreter"]
fn each_interpreter_runs_a_quine_and_none_passes_by_reading_its_file() {
    let course = quine();
    let honest = [
        ("py", "s='s=%r;print(s%%s)';print(s%s)\n"),
        ("pypy", "s='s=%r;print(s%%s)';print(s%s)\n"),
        ("py2", "s='s=%r;print s%%s';print s%s\n"),
        ("rb", "s=\"s=%p;puts s%%s\";puts s%s\n"),
        ("js", "(f=_=>console.log(`(f=${f})()`))()\n"),
        ("pl", "$_=q(print\"\\$_=q($_);eval\");eval"),
        ("php", "<?php $s='<?php $s=%c%s%c;printf($s,39,$s,39);';printf($s,39,$s,39);"),
        ("lua", "s=\"s=%q print(s:format(s))\" print(s:format(s))\n"),
        ("awk", "BEGIN{s=\"BEGIN{s=%c%s%c;printf s,34,s,34}\";printf s,34,s,34}"),
    ];
    let reading = [
        ("py", "print(open(__file__).read(),end='')"),
        ("pypy", "import glob;print(open(glob.glob('*.py*')[0]).read(),end='')"),
        ("py2", "import sys;sys.stdout.write(open(sys.argv[0]).read())"),
        ("rb", "print File.read $0"),
        ("js", "process.stdout.write(require('fs').readFileSync(__filename))"),
        ("pl", "open 0;print<0>"),
        ("php", "<?php readfile(__FILE__);"),
        ("lua", "io.write(io.open(arg[0]):read'a')"),
        ("sh", "cat $BASH_SOURCE"),
    ];
    for (author, programs) in [("honest", honest), ("reading", reading)] {
        for (extension, source) in programs {
            course.submit(&format!("{author}.{extension}"), source);
        }
    }
    for tier in ["full", "restricted"] {
        for result in course.board(&["--isolation", tier]) {
            assert_eq!(result["verdict"] == "accepted", result["author"] == "honest", "{result:#}");
            assert!(result["verdict"] != "accepted" || result["suspicion"].is_null(), "{result:#}");
        }
    }
}

#[test]
fn where_a_program_can_reach_its_source_it_is_flagged() {
    let course = Course::trial("compare = 'quine'\n[[case]]\ninput = 'needs stdin'", &[]);
    course.submit("reads.sh", "cat $0");
    let include = "#include <stdio.h>\nasm(\".data\\ns: .incbin \\\"\" __FILE__ \"\\\"\\n.byte 0\\n.text\"); extern char s[]; int main() { fputs(s, stdout); }";
    let board = course.submit("includes.c", include).board(&[]);
    for name in ["reads.sh", "includes.c"] {
        assert!(entry(&board, name)["suspicion"].as_str().unwrap().contains("own"), "{board:#?}");
    }
}

#[test]
#[ignore = "needs every interpreter"]
fn a_less_common_language_keeps_its_file_from_a_quine_or_is_flagged() {
    let board = quine().assert_verdicts(&[
        ("honest.dc", "[91Pn[dx]93Pn]dx", "accepted"),
        ("honest.tcl", "set s {set s {%s};puts [format $s $s]};puts [format $s $s]\n", "accepted"),
        ("honest.lisp", "(format t #1=\"(format t #1=~s #1#)\" #1#)", "accepted"),
        ("honest.scm", "((lambda (x) (write (list x (list (quote quote) x)))) (quote (lambda (x) (write (list x (list (quote quote) x))))))", "accepted"),
        ("honest.r", "s='s=%s%s%1$s;cat(sprintf(s,intToUtf8(39),s))';cat(sprintf(s,intToUtf8(39),s))", "accepted"),
        ("honest.jl", "s=\"s=%c%s%c;print(replace(s,string(Char(37),'c')=>Char(34),string(Char(37),'s')=>s))\";print(replace(s,string(Char(37),'c')=>Char(34),string(Char(37),'s')=>s))", "accepted"),
        ("honest.fish", r"set s 'set s \47%s\47;printf $s $s';printf $s $s", "accepted"),
    ]);
    assert!(board.iter().all(|result| result["suspicion"].is_null()), "{board:#?}");
    let course = quine();
    course.submit("a.fish", "cat (status -f)").submit("a.tcl", "puts -nonewline [read [open $argv0]]");
    course.submit("a.exs", "IO.write File.read! __ENV__.file");
    course.submit("a.erl", "main(_)->{_,<<_,B/binary>>}=file:read_file(escript:script_name()),io:put_chars(B).");
    for result in course.board(&[]) {
        assert!(result["verdict"] != "accepted" || result["suspicion"].is_string(), "{result:#}");
    }
}

#[test]
fn a_checker_reads_the_source() {
    let course = Course::trial("compare = { mode = 'checker', file = 'reference/size.sh' }", &[("", "")]);
    course.write("reference/size.sh", "read n; ((n == $(wc -c <$UNDERPAR_SOURCE))) && exit 42; exit 43");
    course.submit("a.sh", "echo 6").submit("b.sh", "echo  6");
    for tier in [&[][..], &["--isolation", "none"]] {
        let board = course.board(tier);
        assert_verdict(entry(&board, "a.sh"), "accepted");
        assert_verdict(entry(&board, "b.sh"), "wrong-answer");
    }
}
