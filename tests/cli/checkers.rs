//! Checkers, in both protocols.

use crate::course::{Course, assert_verdict, entry};

/// Any factor of the input is right.
fn factors(protocol: &str, checker: &str) -> Course {
    let cases = "[[case]]\ninput = 12\noutput = 2\n[[case]]\ninput = 918\nhidden = true";
    let course = Course::trial(
        &format!(
            "compare = {{ mode = 'checker', file = 'reference/check.sh', protocol = '{protocol}', args = ['extra'] }}\n{cases}"
        ),
        &[],
    );
    course.write("reference/check.sh", checker).submit("right.sh", "echo 3").submit("wrong.sh", "echo 4");
    course
}

#[test]
fn a_checker_accepts_other_answers_and_explains_a_rejection() {
    let kattis = "read n <$1; read f; test -e $2 -a $4 = extra || exit 1; ((n % f)) || exit 42; echo $f is no factor of $n >$3judgemessage.txt; exit 43";
    let testlib =
        "read n <$1; read f <$2; test -e $3 || exit 3; ((n % f)) || exit 0; echo $f is no factor of $n >&2; exit 1";
    for course in [factors("kattis", kattis), factors("testlib", testlib)] {
        for tier in [&[][..], &["--isolation", "none"]] {
            let board = course.board(tier);
            assert_verdict(entry(&board, "right.sh"), "accepted");
            assert_eq!(entry(&board, "wrong.sh")["cases"][1]["message"], "4 is no factor of 918");
        }
        assert!(!course.run(&["test", "trial", "wrong.sh"]).exits(1).stdout.contains("of 918"));
    }
}

#[test]
fn a_checker_that_fails_is_never_the_entrants_fault() {
    for (protocol, checker, verdict) in [
        ("kattis", "exit 0", "judge-error"),
        ("kattis", "kill -9 $$", "judge-error"),
        ("testlib", "exit 3", "judge-error"),
        ("testlib", "exit 2", "wrong-answer"),
    ] {
        assert_verdict(&factors(protocol, checker).board(&[])[0], verdict);
    }
    let leaky = factors("kattis", "grep -q 12 $1 && exit 42; cat $1 >&2; exit 1");
    assert!(!leaky.run(&["check"]).exits(3).stdout.contains("918"));
}

#[test]
fn a_stored_output_that_the_checker_accepts_is_not_stale() {
    let course = Course::trial(
        "reference = 'reference/a.sh'\ncompare = { mode = 'checker', file = 'reference/check.sh' }",
        &[("12", "3"), ("10", "3")],
    );
    course
        .write("reference/a.sh", "echo 2")
        .write("reference/check.sh", "read n <$1; read f; exit $((n % f ? 43 : 42))");
    course.run(&["bless"]).exits(0).says("wrote 1 output");
}

#[test]
fn challenges_that_share_a_checker_keep_their_own_sources() {
    let course = Course::empty();
    course.write("reference/check.c", "int verdict(void); int main(void) { return verdict(); }");
    for (id, status) in [("lenient", 42), ("strict", 43)] {
        let compare = format!("{{ mode = 'checker', file = 'reference/check.c', sources = ['{id}.c'] }}");
        course
            .write(&format!("challenges/{id}.toml"), format!("title = 'T'\ncompare = {compare}\n[[case]]\ninput = 1"));
        course.write(&format!("reference/{id}.c"), format!("int verdict(void) {{ return {status}; }}"));
        course.write(&format!("submissions/{id}/a.sh"), "echo");
    }
    let boards = &course.run(&["judge", "--runs", "1", "--format", "json"]).json()["challenges"];
    assert_eq!([0, 1].map(|at| boards[at]["results"][0]["verdict"].clone()), ["accepted", "wrong-answer"]);
}

/// Ends as testlib's `quit` does, with `_pc(n)` for an output of n, and `_ok` for `ok`.
const LIKE_TESTLIB: &str = r#"read n <$2
    if [ $n = ok ]; then outcome=accepted n=0; else outcome=partially-correct prefix="partially correct ($n) "; fi
    case $# in
    3) echo "${prefix}only half" >&2;;
    4) echo only half >$4;;
    5) test $5 = -appes || exit 3; echo "<result outcome = \"$outcome\">only half</result>" >$4;;
    esac; exit $n"#;

#[test]
fn partial_credit_from_testlib_is_no_pass_and_its_message_survives_args() {
    let course_with = |args: &str| {
        let compare = format!(
            "compare = {{ mode = 'checker', file = 'reference/check.sh', protocol = 'testlib', args = {args} }}"
        );
        let course = Course::trial(&compare, &[("", "ok")]);
        course.write("reference/check.sh", LIKE_TESTLIB);
        course
    };
    for args in ["[]", "['1e-6']"] {
        let board =
            course_with(args).assert_verdicts(&[("ok.sh", "echo ok", "accepted"), ("0.sh", "echo 0", "wrong-answer")]);
        assert!(entry(&board, "0.sh")["cases"][0]["message"].as_str().unwrap().ends_with("only half"));
    }
    for args in ["[]", "['1e-6']"] {
        course_with(args).assert_verdicts(&[("50.sh", "echo 50", "wrong-answer")]);
    }
    course_with("['a', 'b']").submit("ok.sh", "echo ok").run(&["check"]).exits(3).says("registerTestlibCmd(4, argv)");
}

#[test]
fn what_cannot_be_put_beside_a_checker_is_named() {
    let course = factors("kattis", "test $(wc -c <${0%/*}/table) = 15000000 && exit 42");
    course.write("reference/table", vec![0; 15_000_000]).write("reference/unrelated", vec![0; 2_000_000]);
    std::os::unix::fs::symlink("nowhere", course.path("reference/broken")).unwrap();
    course
        .run(&["check", "--runs", "1"])
        .exits(0)
        .says("runs without broken (No such file")
        .says("unrelated (the files beside");
    course.write("reference/table", vec![0; 17 << 20]);
    course.run(&["check"]).exits(2).says("names table").says("16 MiB");
}

#[test]
fn a_language_can_be_changed_for_entrants_alone() {
    let course = factors("kattis", "read f; exit $((f == 3 ? 42 : 43))");
    let table = "[language.bash]\nrun = ['{toolchain}', '-c', '. $0 | tr 34 43', '{source}']";
    course.write("underpar.toml", table).run(&["check"]).exits(3).says("entrants_only = true");
    course.write("underpar.toml", format!("{table}\nentrants_only = true"));
    let board = course.board(&[]);
    assert_verdict(entry(&board, "right.sh"), "wrong-answer");
    assert_verdict(entry(&board, "wrong.sh"), "accepted");
}
