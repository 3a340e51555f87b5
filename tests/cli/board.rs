//! Ranks, marks, and the two forms of the board.

use crate::course::{Course, Outcome, column, entry};
use serde_json::{Value, json};

const JUDGE: &[&str] = &["judge", "--runs", "1"];

fn echo_course(settings: &str) -> Course {
    Course::trial(settings, &[("a", "a"), ("b", "b")])
}

#[test]
fn correctness_comes_first_and_equal_entries_share_a_rank() {
    let course = echo_course("rank = ['bytes']");
    course.submit("none.sh", ":").submit("half.sh", "echo a").submit("long.sh", "cat /dev/stdin");
    course.submit("twin-1.sh", "cat").submit("twin-2.sh", "cat").submit("absent", "#!/opt/no-such-shell\n");
    let board = course.board(&[]);
    assert_eq!(column(&board, "author"), ["twin-1", "twin-2", "long", "half", "none", "absent"]);
    assert_eq!(board.iter().map(|result| result["rank"].clone()).collect::<Value>(), json!([1, 1, 3, 4, 5, null]));
}

#[test]
fn by_replaces_the_challenges_keys() {
    let course = echo_course("rank = ['bytes']");
    course.submit("ascii.sh", "cat #abcd").submit("greek.sh", "cat #αβγ");
    assert_eq!(column(&course.board(&[]), "author"), ["ascii", "greek"]);
    assert_eq!(column(&course.board(&["--by", "chars"]), "author"), ["greek", "ascii"]);
    course.run(&["judge", "--by", "beauty"]).exits(2).says("memory");
}

#[test]
fn marks_go_to_the_best_accepted_entries() {
    let course = echo_course("");
    course.submit("wrong.sh", ":").submit("short.sh", "printf -vx %6000000s;cat");
    course.submit("native.c", "#include <stdio.h>\nint main(void) { putchar(getchar()); }");
    let board = course.board(&[]);
    assert_eq!(entry(&board, "wrong.sh")["marks"], json!([]));
    assert_eq!(entry(&board, "short.sh")["marks"], json!(["shortest"]));
    assert_eq!(entry(&board, "native.c")["marks"], json!(["fastest", "leanest"]));
}

#[test]
fn the_json_has_every_field_of_the_contract_and_hidden_cases_too() {
    let course = Course::trial("[[case]]\nname = 'unseen'\ninput = 1\noutput = 1\nhidden = true", &[("2", "2")]);
    course.submit("ada.sh", "cat #é\r\n");
    let report = course.run(&[JUDGE, &["--format", "json", "--seed", "41"]].concat()).exits(0).json();
    let result = &report["challenges"][0]["results"][0];
    let fixed = [
        (&report, json!({"format": 1, "seed": 41})),
        (&report["challenges"][0], json!({"id": "trial"})),
        (result, json!({"rank": 1, "author": "ada", "path": "submissions/trial/ada.sh", "language": "bash"})),
        (result, json!({"verdict": "accepted", "passed": 2, "total": 2, "bytes": 9, "chars": 8})),
        (&result["cases"][0], json!({"name": "unseen", "verdict": "accepted"})),
    ];
    for (actual, expected) in fixed {
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&actual[key], value, "{key}");
        }
    }
    assert!(report["isolation"].is_string());
    for measured in [result, &result["cases"][0], &result["cases"][1]] {
        assert!(measured["cpu_ms"].is_f64() && measured["wall_ms"].is_f64() && measured["memory_kib"].is_u64());
    }
}

#[test]
fn the_table_has_its_columns_and_a_pipe_gets_no_progress() {
    let outcome =
        echo_course("").submit("half.sh", "echo a").run(JUDGE).exits(0).never_says("\r").never_says("judging");
    let lines: Vec<Vec<_>> = outcome.stdout.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(lines[1], ["rank", "submission", "language", "verdict", "cases", "bytes", "time", "memory"]);
    assert_eq!(lines[2][..6], ["1", "half.sh", "bash", "wrong-answer", "1/2", "6"]);
}

#[test]
fn colour_can_be_forced_and_no_color_overrules_that() {
    let course = echo_course("");
    course.submit("ada.sh", "cat");
    Outcome::of(course.command(JUDGE).env_remove("CLICOLOR_FORCE")).never_says("\x1b");
    Outcome::of(course.command(JUDGE).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR")).says("\x1b[32maccepted");
    Outcome::of(course.command(JUDGE).env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1")).never_says("\x1b");
}

#[test]
fn control_bytes_from_an_entry_never_reach_the_terminal() {
    let course = echo_course("");
    course.submit("clears\x1b[2J.sh", r"printf '\033[2J\a\302\233'; printf '\033[2J\a' >&2");
    course.submit("compiler.c", "#error \x1b[2J\x07\n").submit("stray\x1b[2J.txt", "");
    let commands: [&[&str]; 4] =
        [&["judge"], &["judge", "--format", "json"], &["check"], &["test", "trial", "submissions/trial"]];
    for command in commands {
        // Without colour, escape sequences are stripped on the way out, which would hide a raw one.
        let mut command = course.command(&[command, &["--runs", "1"]].concat());
        let outcome = Outcome::of(command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR"));
        outcome.says(r"\x1b[2J").never_says("\x1b[2J").never_says("\x07").never_says("\u{9b}");
    }
}

#[test]
fn output_goes_to_the_named_file_instead_of_stdout() {
    let course = echo_course("");
    course.submit("ada.sh", "cat");
    assert_eq!(course.run(&[JUDGE, &["--output", "boards/today.txt"]].concat()).exits(0).stdout, "");
    assert!(course.read("boards/today.txt").contains("ada.sh"));
    course.run(&[JUDGE, &["--output", "boards"]].concat()).exits(2).says("cannot write boards");
}

#[test]
fn a_challenge_that_nobody_entered_says_where_entries_go() {
    echo_course("").run(JUDGE).exits(0).says("submissions/trial/");
}
