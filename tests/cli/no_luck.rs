//! Leaders are confirmed, and close calls are timed again.

use crate::course::{Course, assert_verdict, entry};

const GUESS: &str = "echo $[SRANDOM%2]";
const HONEST: &str = "read -r line; echo $((line % 2))  # long";

fn judged(course: &Course, more: &[&str]) -> Vec<serde_json::Value> {
    course.write("underpar.toml", "confirm_budget = '1h'\ntiming_budget = '1h'");
    course.run(&[&["judge", "--format", "json"], more].concat()).results()
}

#[test]
fn a_one_in_two_guess_loses_and_the_next_leader_is_confirmed() {
    let course = Course::trial("rank = 'bytes'", &[("1", "1")]);
    (0..24)
        .for_each(|extra| _ = course.submit(&format!("guess {extra}.sh"), GUESS.to_owned() + &" ".repeat(extra % 8)));
    course
        .submit("honest.sh", HONEST)
        .submit("longer.sh", format!("{HONEST}er, and slow; \nsleep 0.02; x=$(seq 300000)"));
    let board = judged(&course, &[]);
    assert_eq!((&board[0]["author"], &board[0]["confirmed"]), (&"honest".into(), &30.into()));
    assert_eq!(entry(&board, "longer.sh")["confirmed"], 0);
    board[2..].iter().for_each(|guess| assert_verdict(guess, "wrong-answer"));
    let flaky = board.iter().find(|result| result["flaky"].is_object()).expect("one of 24 guesses got its first pass");
    assert!(flaky["flaky"]["replay"].as_str().unwrap().starts_with("underpar test trial 'submissions/trial/guess "));
    assert_eq!((&flaky["passed"], &flaky["cases"][0]["verdict"]), (&0.into(), &"wrong-answer".into()));
    assert_eq!(judged(&course, &["--runs", "1"])[0]["confirmed"], 0);
}

#[test]
fn a_pass_draws_new_cases_and_its_seed_replays_them() {
    let course = Course::trial(
        "reference = 'reference/a.sh'\n[[random]]\ncount = 1\ninput = '{n}'\nranges = { n = [1, 4] }",
        &[],
    );
    course.write("reference/a.sh", "cat");
    (1..=4).for_each(|blind| _ = course.submit(&format!("blind-{blind}.sh"), format!("tr {blind} x")));
    let board = judged(&course, &["--seed", "1"]);
    board.iter().for_each(|result| assert_verdict(result, "wrong-answer"));
    let flaky: Vec<_> = board.iter().filter_map(|result| result["flaky"]["replay"].as_str()).collect();
    assert_eq!(flaky.len(), 3);
    for replay in flaky {
        course
            .run(&[&replay.split(' ').collect::<Vec<_>>()[1..], &["--runs", "1"]].concat())
            .exits(1)
            .says("wrong-answer");
    }
}

#[test]
fn check_makes_a_fixed_number_of_passes() {
    let course = Course::trial("", &[("1", "1"); 10]);
    course.submit("honest.sh", HONEST).write("underpar.toml", "confirm_budget = 0");
    assert_eq!(course.run(&["check", "--format", "json", "--runs", "3"]).results()[0]["confirmed"], 2);
    // The result is cached by now, with too few passes.
    assert_eq!(course.run(&["check", "--format", "json"]).results()[0]["confirmed"], 6);
}

#[test]
fn only_a_rank_that_rests_on_time_is_measured_again() {
    let course = Course::trial("", &[("1", "1")]);
    course.submit("a.sh", "echo 1").submit("b.sh", "cat  -").submit("long.sh", HONEST);
    let board = judged(&course, &["--runs", "3"]);
    let tied = entry(&board, "a.sh");
    let mut times: Vec<f64> =
        tied["samples"].as_array().unwrap().iter().map(|sample| sample["cpu_ms"].as_f64().unwrap()).collect();
    times.sort_by(f64::total_cmp);
    assert_eq!((times.len(), Some(times[1])), (3, tied["cpu_ms"].as_f64()));
    assert!(tied["startup_ms"].as_f64().unwrap() > 0.0);
    assert!(entry(&board, "long.sh")["samples"].is_null());
    course.run(&["judge", "--runs", "3"]).says("±").says("start-up");
}
