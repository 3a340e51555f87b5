//! `[[random]]` cases and seeds.

use crate::course::{Course, Outcome, assert_verdict, entry};
use serde_json::Value;

const DOUBLE: &str = "read n; echo $((2 * n))";
const RANGES: &str = "input = '{n}'\nranges = { n = [-1000000, 1000000] }";

fn doubling(reference: &str, random: &str) -> Course {
    let course = Course::trial(
        &format!("reference = 'reference/double.sh'\n[[random]]\ncount = 4\n{random}"),
        &[("1", "2"), ("2", "4")],
    );
    course.write("reference/double.sh", reference);
    course
}

/// As a submission that is always wrong was given them.
fn inputs(result: &Value) -> Vec<&str> {
    result["cases"].as_array().unwrap()[2..]
        .iter()
        .map(|case| case["evidence"]["input"].as_str().unwrap().trim())
        .collect()
}

#[test]
fn a_table_of_the_visible_cases_loses() {
    let course = doubling(DOUBLE, RANGES);
    course.submit("table.sh", "tr 12 24").submit("honest.sh", DOUBLE);
    let board = course.board(&[]);
    assert_eq!((&board[0]["author"], &board[0]["total"]), (&"honest".into(), &6.into()));
    assert_verdict(entry(&board, "table.sh"), "wrong-answer");
}

#[test]
fn a_seed_gives_everyone_the_same_cases_on_any_machine() {
    let course = doubling(DOUBLE, RANGES);
    course.submit("a.sh", "").submit("b.sh", "echo");
    let board = course.board(&["--seed", "7"]);
    assert_eq!(inputs(&board[0]), inputs(&board[1]));
    // Saved replays depend on these never changing.
    assert_eq!(inputs(&board[0]), ["375277", "706129", "830287", "-377585"]);
    let fresh = || course.run(&["judge", "--format", "json"]).json();
    let (first, second) = (fresh(), fresh());
    assert_ne!(first["seed"], second["seed"]);
    assert_eq!(
        inputs(&first["challenges"][0]["results"][0]),
        inputs(&course.board(&["--seed", &first["seed"].to_string()])[0])
    );
}

#[test]
fn a_generator_gets_a_seed_and_a_climbing_size() {
    let course = doubling(DOUBLE, "generator = 'reference/gen.sh'\nsize = [10, 40]");
    course.write("reference/gen.sh", "echo $(($1 * 100 + $2))").submit("a.sh", "");
    let board = course.board(&[]);
    let drawn: Vec<u64> = inputs(&board[0]).iter().map(|input| input.parse().unwrap()).collect();
    assert_eq!(drawn.iter().map(|input| input % 100).collect::<Vec<_>>(), [10, 20, 30, 40]);
    assert_ne!(drawn[0] / 100, drawn[1] / 100);
}

#[test]
fn a_refused_draw_is_drawn_again_but_not_for_ever() {
    let course = doubling("read n; ((n % 2)) && exit 2; echo $((2 * n))", RANGES);
    course.submit("a.sh", "");
    assert!(inputs(&course.board(&[])[0]).iter().all(|input| input.parse::<i64>().unwrap() % 2 == 0));
    course.write("reference/double.sh", "echo never happy >&2; exit 2");
    course.run(&["judge"]).exits(2).says("reference is broken").says("never happy");
}

#[test]
fn answers_are_cached_until_the_reference_changes() {
    let course = doubling("echo $RANDOM$RANDOM", RANGES);
    course.submit("a.sh", "");
    let answer = || course.board(&["--seed", "7"])[0]["cases"][2]["evidence"]["expected"].clone();
    assert_eq!(answer(), answer());
    course.write("reference/double.sh", "echo new");
    assert_eq!(answer(), "new\n");
}

#[test]
fn check_repeats_itself_and_keeps_a_secret_seed() {
    let course = doubling(DOUBLE, RANGES);
    course.submit("a.sh", "");
    let check = |secret: &str, format: &str| {
        Outcome::of(course.command(&["check", "--format", format]).env("UNDERPAR_SEED", secret)).exits(1)
    };
    let drawn = |secret: &str| {
        inputs(
            &Outcome::of(course.command(&["check", "--format", "json", "--reveal"]).env("UNDERPAR_SEED", secret))
                .json()["challenges"][0]["results"][0],
        )
        .join(" ")
    };
    assert_eq!(drawn(""), drawn(""));
    assert_ne!(drawn(""), drawn("open sesame"));
    assert_eq!(drawn("918273645"), inputs(&course.board(&["--seed", "918273645"])[0]).join(" "));
    assert!(check("x", "json").json()["challenges"][0]["results"][0]["cases"][2]["evidence"].is_null());
    for format in ["table", "json", "markdown"] {
        let said = check("918273645", format);
        assert!(!(said.stdout + &said.stderr).contains("918273645"));
    }
}

#[test]
fn a_mistake_in_a_random_table_is_named() {
    for (random, words) in [
        ("input = '{m}'\nranges = { n = [1, 2] }", "`{m}` has no range"),
        ("input = '{n}'\nranges = { n = [2, 1] }", "the lower first"),
        ("", "either from"),
    ] {
        doubling(DOUBLE, random).run(&["judge"]).exits(2).says(words);
    }
    Course::trial("[[random]]\ninput = '1'", &[]).run(&["judge"]).exits(2).says("need a reference");
}
