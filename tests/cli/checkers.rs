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
