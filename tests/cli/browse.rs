//! Finding a course, and `list`, `show` and `solve`.

use crate::course::{Course, Outcome, write};

#[test]
fn the_course_is_found_from_below_or_named() {
    let course = Course::trial("", &[("1", "1")]);
    course.submit("ada.sh", "cat");
    let from = |folder, args: &[&str]| Outcome::of(course.command(args).current_dir(course.outside(folder)));
    from("course/submissions/trial", &["list"]).exits(0).says("Trial");
    from("", &["-C", "course", "list"]).exits(0).says("Trial");
    from("", &["list"]).exits(2).says("underpar init");
}

#[test]
fn list_counts_cases_and_submissions() {
    let course = Course::trial("rank = 'wall'", &[("1", "1"), ("2", "2")]);
    let listed = course.submit("ada.sh", "cat").submit("README", "").run(&["list"]).exits(0).stdout;
    assert_eq!(
        listed.lines().nth(1).unwrap().split_whitespace().collect::<Vec<_>>(),
        ["trial", "Trial", "wall", "2", "1"]
    );
}

#[test]
fn show_gives_the_statement_and_only_the_visible_cases() {
    let settings = "statement = 'Say it back.'\n[[case]]\ninput = 'secret'\noutput = 'secret'\nhidden = true";
    let course = Course::trial(settings, &[("in the open", "in the open")]);
    for name in ["trial", "challenges/trial.toml"] {
        course
            .run(&["show", name])
            .exits(0)
            .says("Say it back.")
            .says("in the open")
            .says("1 hidden")
            .never_says("secret");
    }
    course.run(&["show", "trail"]).exits(2).says("did you mean `trial`?");
}

#[test]
fn solve_prints_known_answers() {
    for (puzzle, input, answer) in [
        ("lock-screen", "3,3,4", "1624\n"),
        ("lock-screen-path", "1,5,9,2", "1\n"),
        ("lock-screen-path", "1,9,5", "0\n"),
        ("robot-paths", "54,42", "760365888182828026538367852\n"),
        ("polyominoes", "4", "7\n"),
        ("polyominoes", "4 free", "5\n"),
        ("polyominoes", "4 fixed", "19\n"),
    ] {
        assert_eq!(Course::empty().run(&["solve", puzzle, input]).exits(0).stdout, answer);
    }
}

#[test]
fn solve_reads_stdin_and_needs_no_course() {
    let course = Course::empty();
    write(&course.outside("input"), "3,7\r\n");
    let input = std::fs::File::open(course.outside("input")).unwrap();
    let outcome = Outcome::of(course.command(&["solve", "robot-paths"]).current_dir(course.outside("")).stdin(input));
    assert_eq!(outcome.exits(0).stdout, "28\n");
}

#[test]
fn solve_refuses_what_is_invalid_or_out_of_reach() {
    for (puzzle, input) in [("robot-paths", "0,3"), ("robot-paths", "three"), ("polyominoes", "500"), ("chess", "1")] {
        assert_eq!(Course::empty().run(&["solve", puzzle, input]).exits(2).says("error").stdout, "");
    }
}
