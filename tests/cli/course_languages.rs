//! Languages that a course defines or changes, and the cache of builds.

use crate::course::{Course, Outcome, assert_verdict, write};
use serde_json::Value;
use std::fs;

/// Each build gives a program that prints a different number.
const STAMPING: &str = r#"
[language.stamp]
extensions = ["stamp"]
compile = ["bash", "-c", "echo echo $RANDOM-$RANDOM-$RANDOM > $0/built", "{out}"]
run = ["{toolchain}", "{dir}/built"]
"#;

fn course_with(settings: &str) -> Course {
    let course = Course::trial("", &[("par", "par")]);
    course.write("underpar.toml", settings);
    course
}

fn stamp_of_build(course: &Course) -> Value {
    let board = course.board(&[]);
    assert_verdict(&board[0], "wrong-answer");
    board[0]["cases"][0]["evidence"]["stdout"].clone()
}

#[test]
fn a_course_adds_a_language() {
    let course = course_with("[language.text]\nextensions = ['.txt']\nrun = ['cat', '{source}']");
    assert_eq!(course.assert_verdicts(&[("ada.txt", "par", "accepted")])[0]["language"], "text");
}

#[test]
fn a_course_changes_one_key_of_a_built_in_language() {
    course_with("[language.bash]\nenv = { ANSWER = 'par' }").assert_verdicts(&[("ada.sh", "echo $ANSWER", "accepted")]);
}

#[test]
fn a_missing_toolchain_is_unranked_and_says_what_to_install() {
    let course =
        course_with("[language.rare]\nextensions = ['rare']\nrun = ['no-such-tool', '{source}']\ninstall = 'rare-kit'");
    assert!(course.assert_verdicts(&[("ada.rare", "", "unavailable")])[0]["rank"].is_null());
    course.run(&["judge", "--runs", "1"]).exits(0).says("install rare-kit");
    course.run(&["doctor", "rare"]).exits(0).says("unavailable").says("install rare-kit");
}

#[test]
fn a_toolchain_that_fails_its_own_sample_is_not_the_entrants_fault() {
    let course = course_with("[language.bash]\nrun = ['{toolchain}', '--no-such-option', '{source}']");
    course.assert_verdicts(&[("ada.sh", "cat", "unavailable")]);
    course.run(&["doctor", "bash"]).says("broken");
}

#[test]
fn a_mistake_in_the_settings_is_shown_at_its_line_with_a_mend() {
    for (settings, mend) in [
        ("allow_unavailble = true", "did you mean `allow_unavailable`?"),
        ("language.x.extension = ['x']", "did you mean `extensions`?"),
        ("language.x.extensions = ['x']", "`run` are needed"),
        ("language.c.run = ['{sorce}']", "did you mean `source`?"),
    ] {
        course_with(settings).run(&["list"]).exits(2).says("underpar.toml:1:").says(mend);
    }
}

#[test]
fn a_build_is_reused_until_its_source_or_command_changes() {
    let course = course_with(STAMPING);
    let first = stamp_of_build(course.submit("ada.stamp", "one"));
    assert_eq!(stamp_of_build(&course), first);
    let second = stamp_of_build(course.submit("ada.stamp", "two"));
    assert_ne!(second, first);
    assert_ne!(stamp_of_build(course.write("underpar.toml", STAMPING.replace("echo echo", "echo  echo"))), second);
}

#[test]
fn a_damaged_build_is_made_again() {
    let course = course_with(STAMPING);
    let first = stamp_of_build(course.submit("ada.stamp", ""));
    for build in fs::read_dir(course.outside("cache/builds")).unwrap() {
        let path = build.unwrap().path();
        let whole = fs::read(&path).unwrap();
        write(&path, &whole[..whole.len() - 1]);
    }
    assert_ne!(stamp_of_build(&course), first);
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let course = course_with("");
    course.submit("ada.c", "#include <stdio.h>\nint main(void) { puts(\"par\"); }");
    write(&course.outside("file"), "");
    let mut command = course.command(&["judge", "--runs", "1", "--format", "json"]);
    assert_verdict(&Outcome::of(command.env("UNDERPAR_CACHE", course.outside("file/cache"))).results()[0], "accepted");
}
