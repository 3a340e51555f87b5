//! The course that `init` makes.

use crate::course::Course;

#[test]
fn the_shipped_course_passes_its_own_check() {
    let course = Course::empty();
    course.run(&["init", "."]).exits(0);
    course.run(&["check", "--runs", "1"]).exits(0).says("check passed: 10 challenges");
}
