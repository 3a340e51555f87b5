//! `check`, the CI gate.

use crate::course::{Course, column};

#[track_caller]
fn assert_problems(course: &Course, kinds: &[&str]) {
    let report = course.run(&["check", "--runs", "1", "--format", "json"]).exits(i32::from(!kinds.is_empty())).json();
    assert_eq!(column(report["problems"].as_array().unwrap(), "kind"), kinds);
}

#[test]
fn submissions_are_held_to_what_is_expected_of_them() {
    let table: [(&str, &str, &[&str]); 7] = [
        ("", "cat", &[]),
        ("", "echo no", &["unexpected-verdict"]),
        ("'ada/a.sh' = 'wrong-answer'", "echo no", &[]),
        ("'ada/a.sh' = 'wrong-answer'", "cat", &["unexpected-verdict"]),
        ("'ada/a.sh' = 'wrong-answer'", "exit 1", &["unexpected-verdict"]),
        ("'ada/a.sh' = ['time-limit', 'runtime-error']", "exit 1", &[]),
        ("'gone.sh' = 'wrong-answer'", "cat", &["missing-submission"]),
    ];
    for (expect, source, problems) in table {
        assert_problems(
            Course::trial(&format!("[expect]\n{expect}"), &[("1", "1")]).submit("ada/a.sh", source),
            problems,
        );
    }
}

#[test]
fn a_stale_or_missing_vector_fails_until_it_is_blessed() {
    for output in ["output = 7", ""] {
        let course =
            Course::trial(&format!("reference.builtin = 'robot-paths'\n[[case]]\ninput = '3,3'\n{output}"), &[]);
        assert_problems(&course, &["stale-vector"]);
        course.run(&["bless"]).exits(0);
        assert_problems(&course, &[]);
    }
}

#[test]
fn a_missing_toolchain_fails_unless_the_course_allows_it() {
    let course = Course::trial("", &[("1", "1")]);
    assert_problems(course.submit("ada", "#!/usr/bin/env no-such-interpreter\n"), &["unavailable"]);
    assert_problems(course.write("underpar.toml", "allow_unavailable = true"), &[]);
    course.run(&["check", "--runs", "1"]).says("1 not judged here");
}

#[test]
fn the_log_of_a_failure_tells_nothing_of_a_hidden_case() {
    let case =
        "reference.file = 'reference/model.sh'\n[[case]]\ninput = 'secret-in'\noutput = 'secret-out'\nhidden = true";
    let course = Course::trial(case, &[]);
    course.write("reference/model.sh", "cat").submit("leaks.sh", "read x; echo $x; echo $x >&2");
    course.run(&["check", "--runs", "1"]).exits(1).says("2 problems").never_says("secret-");
}
