//! Input validators.

use crate::course::Course;

/// Only even numbers are valid.
fn even(settings: &str, cases: &[(&str, &str)]) -> Course {
    let course = Course::trial(
        &format!("validator = {{ file = 'reference/even.sh' }}\nreference = 'reference/echo.sh'\n{settings}"),
        cases,
    );
    course.write("reference/even.sh", "read n; ((n % 2)) && { echo $n is odd >&2; exit 1; }; exit $((n % 4 ? 42 : 0))");
    course.write("reference/echo.sh", "cat");
    course
}

#[test]
fn check_and_bless_refuse_an_invalid_input() {
    even("", &[("2", "2"), ("4", "4")]).run(&["check"]).exits(0);
    even("", &[("2", "2"), ("7", "7")]).run(&["check"]).exits(1).says("\"case 2\" is not valid").says("7 is odd");
    let course = even("[[case]]\ninput = 917\nhidden = true", &[]);
    let before = course.read("challenges/trial.toml");
    course.run(&["bless"]).exits(2).says("917 is odd");
    assert_eq!(course.read("challenges/trial.toml"), before);
    even("[[case]]\ninput = 917\noutput = 917\nhidden = true", &[]).run(&["check"]).exits(1).never_says("917");
}

#[test]
fn no_entry_meets_an_invalid_random_input() {
    let course = even("[[random]]\ncount = 20\ninput = '{n}'\nranges = { n = [1, 999] }", &[]);
    course.assert_verdicts(&[("evens.sh", "read n; echo $((n / 2 * 2))", "accepted")]);
    course.run(&["fuzz", "trial", "evens.sh", "--count", "30"]).exits(0);
    course
        .submit("small.sh", "read n; echo $((n < 101 ? n : 0))")
        .run(&["fuzz", "trial", "small.sh", "--save"])
        .exits(1);
    course.run(&["check", "--runs", "1"]).exits(1).says("fuzz 1").never_says("not valid");
}

#[test]
fn a_generator_that_makes_invalid_inputs_fails_the_check() {
    let course = even("[[random]]\ncount = 9\ngenerator = 'reference/seed.sh'", &[]);
    course.write("reference/seed.sh", "echo $1").run(&["check"]).exits(1).says("is odd");
}
