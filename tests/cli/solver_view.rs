//! `test`: what one solver sees of their own program.

use crate::course::{Course, Outcome};

fn test(course: &Course, source: &str, more: &[&str]) -> Outcome {
    course.write("mine.sh", source).run(&[&["test", "trial", "mine.sh", "--runs", "1"], more].concat())
}

#[test]
fn the_exit_status_says_whether_every_case_passed() {
    let course = Course::trial("", &[("north", "north"), ("south", "south")]);
    test(&course, "cat", &[]).exits(0).says("accepted: 2/2");
    test(&course, "echo north; echo a clue >&2", &[]).exits(1).says("- south").says("+ north").says("a clue");
}

#[test]
fn a_hidden_case_shows_only_its_verdict_until_it_is_revealed() {
    let course = Course::trial("[[case]]\ninput = 'secret-in'\noutput = 'secret-out'\nhidden = true", &[]);
    let leaks = "read x; echo $x-printed; echo $x-logged >&2";
    test(&course, leaks, &[]).exits(1).says("wrong-answer").says("(hidden)").never_says("secret-");
    test(&course, "exit 93", &[]).exits(1).says("runtime-error").never_says("status 93");
    test(&course, leaks, &["--reveal"]).exits(1).says("secret-out").says("secret-in-printed").says("secret-in-logged");
    course.run(&["judge", "trial", "mine.sh", "--runs", "1"]).exits(0).never_says("secret-");
}

#[test]
fn a_near_miss_is_put_in_a_sentence() {
    for (mode, expected, source, sentence) in [
        ("exact", "par", "printf par", "only a final newline differs"),
        ("exact", "par", r"printf 'par\r\n'", "only the line ends differ"),
        ("trim", "par", "echo PAR", "only upper and lower case differ"),
        ("trim", "123456789012", "echo 123456789912", "digit 10 of 12 differs"),
        ("trim", "a b", r"printf 'a\302\240b'", r"a\u{a0}b"),
    ] {
        test(&Course::trial(&format!("compare = '{mode}'"), &[("", expected)]), source, &[]).exits(1).says(sentence);
    }
}

#[test]
fn the_diff_of_a_long_output_is_short_and_centred_on_the_mismatch() {
    let expected: String = (1..=50_000).map(|number| format!("{number}\n")).collect();
    let outcome = test(&Course::trial("", &[("", &expected)]), "seq 29999; seq 70001 90000", &[]);
    let outcome = outcome.exits(1).says("line 30000").says("- 30000").says("+ 70001");
    assert!(outcome.stdout.lines().count() < 40, "{}", outcome.stdout);
}
