//! `init` and `new`.

use crate::course::Course;

#[test]
fn init_makes_a_course_whose_bytes_git_leaves_alone() {
    let course = Course::empty();
    course.run(&["init", "deep/demo"]).exits(0);
    course.run(&["-C", "deep/demo", "list"]).exits(0).says("lock-screen-path").says("polyominoes");
    assert!(course.read("deep/demo/.gitattributes").contains("submissions/** -text"));
}

#[test]
fn init_adds_to_existing_attributes_once() {
    let course = Course::empty();
    course.write(".gitattributes", "*.png binary");
    course.run(&["init", "."]).exits(0);
    course.run(&["init", "."]).exits(0);
    let attributes = course.read(".gitattributes");
    assert!(attributes.starts_with("*.png binary\n"));
    assert_eq!(attributes.matches("submissions/** -text").count(), 1);
}

#[test]
fn init_writes_nothing_if_it_would_replace_something() {
    let course = Course::empty();
    course.write("challenges/robot-paths.toml", "# mine").run(&["init", "."]).exits(2).says("exists already");
    assert_eq!(course.read("challenges/robot-paths.toml"), "# mine");
    assert!(!course.path("underpar.toml").exists());
}

#[test]
fn a_new_challenge_works_as_it_stands() {
    let course = Course::empty();
    course.run(&["new", "trial"]).exits(0);
    course.assert_verdicts(&[("adds.sh", "read a b; echo $((a + b))", "accepted")]);
    course.run(&["check", "--runs", "1"]).exits(0);
    course.run(&["new", "trial"]).exits(2).says("exists already");
}

#[test]
fn an_id_is_a_plain_name() {
    for id in ["../up", "two words", "", ".hidden", "a\"b"] {
        Course::empty().run(&["new", id]).exits(2).says("cannot be a challenge's id");
    }
}
