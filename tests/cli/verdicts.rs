//! What a program prints and how it ends, and the verdict for it.

use crate::course::{Course, assert_verdict, case_verdicts, entry};

#[test]
fn each_way_of_ending_has_its_verdict() {
    Course::trial("", &[("par", "par")]).assert_verdicts(&[
        ("right.sh", "cat", "accepted"),
        ("other.sh", "echo bogey", "wrong-answer"),
        ("silent.sh", ":", "wrong-answer"),
        ("on-stderr.sh", "cat >&2", "wrong-answer"),
        ("latin-1.sh", r"printf 'p\344r\n'", "wrong-answer"),
        ("terminated.sh", r"printf 'par\0'", "wrong-answer"),
        ("status.sh", "cat; exit 7", "runtime-error"),
        ("aborts.c", "#include <stdlib.h>\nint main(void) { abort(); }", "runtime-error"),
        ("unfinished.c", "int main(void) {", "compile-error"),
        ("unlinked.c", "int nowhere(void); int main(void) { return nowhere(); }", "compile-error"),
    ]);
}

#[test]
fn any_exit_status_forgives_a_crash_but_no_wrong_output_or_broken_limit() {
    Course::trial("exit_status = 'any'\nlimits.wall = '500ms'", &[("par", "par")]).assert_verdicts(&[
        ("status.sh", "cat; exit 7", "accepted"),
        ("signal.sh", "cat; kill -SEGV $$", "accepted"),
        ("old-style.c", "b[9];main(){write(1,b,read(0,b,9));return 3;}", "accepted"),
        ("wrong.sh", "echo bogey; exit 7", "wrong-answer"),
        ("lingers.sh", "cat; sleep 30", "time-limit"),
    ]);
}

#[test]
fn each_compare_mode_forgives_only_what_it_names() {
    let modes = [
        ("'trim'", "x  \ny\n\n", r"x\r\ny\t", r" x\ny"),
        ("'exact'", "x\ny", r"x\ny\n", r"x\ny"),
        ("'tokens'", "x y", r" x\n\ny", "xy"),
        ("'unordered'", "x\ny\ny", r"y\nx\ny", r"x\nx\ny"),
        ("{ mode = 'float', absolute = 0.01 }", "2.5", "2.505", "2.52"),
        ("{ mode = 'float', relative = 0.01 }", "1000", "1.005e3", "NaN"),
    ];
    for (mode, expected, right, wrong) in modes {
        Course::trial(&format!("compare = {mode}"), &[("", expected)]).assert_verdicts(&[
            ("right.sh", &format!("printf '{right}'"), "accepted"),
            ("wrong.sh", &format!("printf '{wrong}'"), "wrong-answer"),
        ]);
    }
}

#[test]
fn the_first_failing_case_in_the_file_gives_the_verdict() {
    let course = Course::trial("", &[("a", "a"), ("b", "b"), ("c", "c"), ("d", "d")]);
    course.submit("mixed.sh", "read x; case $x in b) sleep 0.2; exit 1;; c) echo no;; *) echo $x;; esac");
    let board = course.board(&["--jobs", "4"]);
    assert_verdict(&board[0], "runtime-error");
    assert_eq!(case_verdicts(&board[0]), ["accepted", "runtime-error", "wrong-answer", "accepted"]);
    assert_eq!((&board[0]["passed"], &board[0]["total"]), (&2.into(), &4.into()));
}

#[test]
fn an_input_larger_than_a_pipe_may_be_copied_or_ignored() {
    let text = "a line of the input\n".repeat(30_000);
    Course::trial("", &[(&text, &text)])
        .assert_verdicts(&[("copies.sh", "cat", "accepted"), ("ignores.sh", "exec <&-; echo no", "wrong-answer")]);
}

#[test]
fn inline_input_ends_with_a_newline_and_a_file_is_given_as_it_is() {
    let course = Course::trial("[[case]]\ninput_file = 'bare.in'\noutput = 3", &[("abc", "4"), ("abc\n", "4")]);
    course.write("challenges/trial/bare.in", "abc").assert_verdicts(&[("counts.sh", "echo $(wc -c)", "accepted")]);
}

#[test]
fn a_compile_error_carries_the_compilers_words() {
    let board = Course::trial("", &[("", "")]).submit("typo.c", "int main(void) { return mispelt; }").board(&[]);
    let message = entry(&board, "typo.c")["message"].as_str().unwrap();
    assert!(message.contains("mispelt"), "{message}");
}
