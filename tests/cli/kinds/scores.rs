//! Partial credit, and values.

use super::optimising;
use crate::course::{Course, column, entry, write};
use crate::grading::grade;
use serde_json::Value;

/// The checker writes the second word of the output to the file that the first names.
fn scored(settings: &str) -> Course {
    let compare = "compare = { mode = 'checker', file = 'reference/check.sh' }";
    let course = Course::trial(&format!("{compare}\nrank = ['score']\n{settings}"), &[]);
    course
        .write("reference/check.sh", "read file figure; [ $file = no ] && exit 43; echo $figure >$3$file.txt; exit 42");
    course
}

fn points(report: &Value) -> Vec<String> {
    report["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| format!("{} {}", line["author"].as_str().unwrap(), line["points"]))
        .collect()
}

#[test]
fn a_board_ranked_by_score_puts_more_points_before_more_cases() {
    let course = scored("[[case]]\ninput = 1\n[[case]]\ninput = 2");
    course
        .submit("full.sh", "echo other 0")
        .submit("points.sh", "echo score 10")
        .submit("share.sh", "echo score_multiplier 0.75");
    course.submit("one.sh", "read n; ((n == 1)) && echo score 50 || echo no").submit("none.sh", "echo no");
    let report = course.run(&["judge", "--runs", "1", "--format", "json"]).exits(0).json();
    let board = report["challenges"][0]["results"].as_array().unwrap();
    assert_eq!(column(board, "author"), ["full", "share", "one", "points", "none"]);
    assert_eq!(
        board.iter().map(|result| result["score"].as_f64().unwrap()).collect::<Vec<_>>(),
        [100.0, 75.0, 50.0, 20.0, 0.0]
    );
    assert_eq!(points(&report), ["full 1000", "share 750", "one 500", "points 200", "none 0"]);
}

#[test]
fn a_group_takes_its_least_credit_or_shares_its_points() {
    let groups = "group = [{ name = 'least', points = 40 }, { name = 'each', points = 60, scoring = 'proportional' }]\n\
        case = [{ input = 1, group = 'least' }, { input = 0.5, group = 'least' }, { input = 1, group = 'each' }, { input = 0.5, group = 'each' }]";
    let board = scored(groups).submit("a.sh", "echo score_multiplier $(cat)").board(&[]);
    assert_eq!(
        [&board[0]["groups"][0]["earned"], &board[0]["groups"][1]["earned"], &board[0]["score"]],
        [20.0, 45.0, 65.0]
    );
}

#[test]
fn a_score_that_cannot_be_is_a_judge_error() {
    let entries = [
        ("over.sh", "echo score 101"),
        ("nan.sh", "echo score nan"),
        ("less.sh", "echo score -1"),
        ("twice.sh", "echo score_multiplier 2"),
    ];
    scored("[[case]]\ninput = 1").assert_verdicts(&entries.map(|(name, source)| (name, source, "judge-error")));
}

#[test]
fn values_rank_in_either_direction_and_a_failure_has_none() {
    for (objective, order) in
        [("min", ["tight 1000", "loose 500", "low 0"]), ("max", ["loose 1000", "tight 500", "low 0"])]
    {
        let course = optimising(objective);
        course.submit("tight.sh", "cat").submit("loose.sh", "read n; echo $((2 * n))").submit("low.sh", "echo 10");
        let report = course.run(&["judge", "--runs", "1", "--format", "json"]).exits(0).json();
        assert_eq!(points(&report), order);
        let board = report["challenges"][0]["results"].as_array().unwrap();
        assert_eq!(["tight.sh", "loose.sh"].map(|name| &entry(board, name)["value"]), [40.0, 80.0]);
        assert!(entry(board, "low.sh")["value"].is_null());
        course.write("saved.json", report.to_string()).run(&["report", "saved.json"]).exits(0).says("value").says("80");
        write(&course.outside("answers/ann.sh"), "cat");
        assert_eq!(grade(&course, &[])["ann"]["value"], "40");
    }
}

#[test]
fn a_key_that_the_challenge_cannot_give_is_refused() {
    for (key, words) in [("value", "needs an `objective`"), ("reach", "needs a [growth] ladder")] {
        Course::trial(&format!("rank = ['{key}']"), &[("1", "1")]).run(&["judge"]).exits(2).says(words);
        Course::trial("", &[("1", "1")]).submit("a.sh", "cat").run(&["judge", "--by", key]).exits(2).says(words);
    }
    Course::trial("objective = 'min'", &[("1", "1")]).run(&["judge"]).exits(2).says("checker");
}

#[test]
fn check_holds_an_entry_to_its_expected_score() {
    for (expected, status) in [("score = 25", 0), ("score = [20, 30]", 0), ("score = 26", 1), ("partial = true", 0)] {
        let course = scored(&format!("expect.'a.sh' = {{ {expected} }}\n[[case]]\ninput = 1"));
        course.submit("a.sh", "echo score 25").run(&["check", "--runs", "1"]).exits(status);
    }
}
