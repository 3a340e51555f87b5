//! Other judges' problems.

mod cases;
mod kinds;
mod packages;
mod scoring;

use crate::course::{Course, Outcome, write};

const DOUBLE: &str = "read n; echo $((2 * n))";

const LEGACY: &str = "limits: {time_limit: 1}\n";
const CURRENT: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n";

/// A package, beside an empty course, that asks for a number to be doubled. It has a sample, and one secret case
/// unless `files` has some.
fn with_package(files: &[(&str, &str)]) -> Course {
    let course = Course::empty();
    add_cases(&course, &[("sample/1", 1)]);
    if !files.iter().any(|(name, _)| name.starts_with("data/secret/")) {
        add_cases(&course, &[("secret/1", 4)]);
    }
    files.iter().for_each(|(name, content)| write(&course.outside("trial").join(name), content));
    course
}

fn add_cases(course: &Course, cases: &[(&str, u32)]) {
    for (name, number) in cases {
        write(&course.outside(&format!("trial/data/{name}.in")), format!("{number}\n"));
        write(&course.outside(&format!("trial/data/{name}.ans")), format!("{}\n", 2 * number));
    }
}

/// Doubles every number but this one.
fn wrong_on(number: u32) -> String {
    format!("read n; echo $((n == {number} ? 0 : 2 * n))")
}

fn import(course: &Course) -> Outcome {
    course.run(&["import", "kattis", "../trial"])
}

fn check(course: &Course) -> Outcome {
    course.run(&["check", "--runs", "1"])
}

fn challenge(course: &Course) -> toml::Table {
    course.read("challenges/trial.toml").parse().unwrap()
}
