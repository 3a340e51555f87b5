//! A Kattis package's scores.

use super::{CURRENT, DOUBLE, LEGACY, add_cases, challenge, check, import, with_package, wrong_on};
use crate::course::entry;

#[test]
fn a_draft_package_keeps_its_scores_or_is_refused_by_key() {
    let with_group = |settings| {
        with_package(&[
            ("problem.yaml", "problem_format_version: 2023-07-draft\ntype: scoring"),
            ("data/secret/a/testdata.yaml", "scoring: {score: 30, aggregation: min}"),
            ("data/secret/a/1.in", "1"),
            ("data/secret/a/1.ans", "2"),
            ("data/secret/b/testdata.yaml", settings),
            ("data/secret/b/1.in", "2"),
            ("data/secret/b/1.ans", "4"),
        ])
    };
    let course = with_group("scoring: {require-pass: secret/a}");
    import(&course).exits(0);
    let board = course.submit("all.sh", DOUBLE).submit("a.sh", "echo 2").submit("b.sh", "echo 4").board(&[]);
    assert_eq!(["all.sh", "a.sh", "b.sh"].map(|name| &entry(&board, name)["score"]), [100.0, 30.0, 0.0]);
    for (settings, words) in [
        ("accept_score: 70\ngrader_flags: min", "`accept_score` and `grader_flags`"),
        ("scoring: {weight: 70}", "`scoring.weight`"),
        ("scoring: {score: 7, aggregation: sum}", "add up to 37"),
        ("scoring: {require-pass: secret/a/1}", "not a group"),
    ] {
        import(&with_group(settings)).exits(2).says(words);
    }
}

#[test]
fn a_legacy_package_keeps_its_flags_links_examples_and_scores() {
    let course = with_package(&[
        ("problem.yaml", "name: Twice\ntype: scoring\nvalidator_flags: float_tolerance 1e-2\nlimits:\n  memory: 512\n"),
        ("data/testdata.yaml", "grader_flags: ignore_sample"),
        ("data/secret/g1/testdata.yaml", "accept_score: 30\ngrader_flags: min"),
        (
            "data/secret/g2/testdata.yaml",
            "accept_score: 5\noutput_validator_flags: case_sensitive\non_reject: continue",
        ),
        ("data/secret/g2/a.in", "5\n"),
        ("data/secret/g2/a.ans", "10.05\n"),
        ("data/secret/g2/a-b.in", "6\n"),
        ("data/secret/g2/a-b.ans", "12\n"),
        ("submissions/accepted/a.sh", DOUBLE),
        ("submissions/accepted/b.scala", ""),
        ("submissions/wrong_answer/w.sh", "tr 15 2x | sed s/6/12/"),
        ("submissions/wrong_answer/also wrong.sh", "true"),
    ]);
    ["1.in", "1.ans"].iter().for_each(|name| {
        std::os::unix::fs::symlink(format!("../../sample/{name}"), course.outside("trial/data/secret/g1").join(name))
            .unwrap()
    });
    import(&course).exits(0).says("the time limit is 1 s").says("b.scala was left out");
    assert_eq!(
        [&challenge(&course)["title"], &challenge(&course)["limits"]["memory"]]
            .map(|value| value.as_str().unwrap().to_owned()),
        ["Twice", "512MiB"]
    );
    let board = course.run(&["check", "--runs", "1", "--format", "json"]).results();
    assert_eq!([&board[0]["score"], &entry(&board, "w.sh")["score"]], [40.0, 35.0]);
    assert_eq!([&board[0]["cases"][1]["name"], &board[0]["cases"][2]["name"]], ["secret/g1/1", "secret/g2/a"]);
}

#[test]
fn a_current_package_keeps_its_validator_constants_and_rules() {
    let validator = "#include <stdio.h>\nint near(int, int);\nint main(int c, char **v) { int a, b; fscanf(fopen(v[2], \"r\"), \"%d\", &a); return c == 5 && scanf(\"%d\", &b) == 1 && near(a, b) ? 42 : 43; }";
    let course = with_package(&[
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: [scoring]\nname: {en: Near}\nlimits: {time_limit: 1.5}\nconstants: {slack: 1}",
        ),
        ("data/sample/test_group.yaml", "output_validator_args: [x]"),
        ("data/secret/test_group.yaml", "output_validator_args: [y]"),
        ("data/secret/a/test_group.yaml", "max_score: 40"),
        ("data/secret/a/1.in", "5\n"),
        ("data/secret/a/1.ans", "10\n"),
        ("data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a"),
        ("data/secret/b/1.in", "1\n"),
        ("data/secret/b/1.ans", "2\n"),
        ("output_validator/validate.c", validator),
        ("output_validator/near.c", "int near(int a, int b) { return a - b <= {{slack}} && b - a <= {{slack}}; }"),
        ("submissions/accepted/a.sh", "read n; echo $((2 * n + 1))"),
        ("submissions/other/w.sh", "echo 2"),
        ("submissions/submissions.yaml", "other/{v,w}.*:\n  permitted: [AC, WA]\n  required: [WA]"),
    ]);
    import(&course).exits(0);
    assert_eq!(challenge(&course)["limits"]["time"].as_str(), Some("1.5s"));
    assert_eq!(
        challenge(&course)["expect"]["other/w.sh"]["verdict"],
        toml::Value::from(vec!["wrong-answer", "output-limit"])
    );
    let board = course.run(&["check", "--runs", "1", "--format", "json"]).results();
    assert_eq!([&board[0]["score"], &board[1]["score"]], [100.0, 0.0]);
}

#[test]
fn a_legacy_group_stops_at_its_first_failure_unless_it_says_otherwise() {
    for (settings, scores) in [("", [0.0, 1.0, 3.0]), ("on_reject: continue", [3.0; 3])] {
        let course = with_package(&[
            ("problem.yaml", &format!("{LEGACY}type: scoring")),
            ("data/testdata.yaml", "grader_flags: ignore_sample"),
            ("data/secret/testdata.yaml", settings),
        ]);
        add_cases(&course, &[("secret/a/1", 11), ("secret/a/2", 12), ("secret/b/1", 21), ("secret/b/2", 22)]);
        import(&course).exits(0);
        let board =
            course.submit("11.sh", wrong_on(11)).submit("12.sh", wrong_on(12)).submit("22.sh", wrong_on(22)).board(&[]);
        assert_eq!(["11.sh", "12.sh", "22.sh"].map(|name| &entry(&board, name)["score"]), scores);
    }
}

#[test]
fn a_custom_grader_gives_the_score() {
    let course = with_package(&[
        ("problem.yaml", &format!("{LEGACY}type: scoring")),
        ("data/testdata.yaml", "grader_flags: ignore_sample"),
        ("data/secret/testdata.yaml", "grading: custom\ngrader_flags: 7\non_reject: continue"),
        ("graders/square.sh", "n=$(grep -c AC); echo AC $((n * n * $1))"),
    ]);
    add_cases(&course, &[("secret/1", 11), ("secret/2", 12), ("secret/3", 13)]);
    import(&course).exits(0);
    let board = course.submit("all.sh", DOUBLE).submit("two.sh", wrong_on(11)).board(&[]);
    assert_eq!([&board[0]["score"], &board[1]["score"], &board[1]["max_score"]], [63.0, 28.0, 63.0]);
}

#[test]
fn a_folder_without_settings_is_no_group() {
    let course = with_package(&[("problem.yaml", &format!("{CURRENT}type: scoring")), ("data/secret/.gitkeep", "")]);
    add_cases(&course, &[("secret/a/1", 11), ("secret/a/2", 12), ("secret/a/3", 13), ("secret/b/1", 21)]);
    import(&course).exits(0);
    assert_eq!(course.submit("a.sh", wrong_on(12)).board(&[])[0]["score"], 75.0);
}

#[test]
fn check_holds_examples_to_their_scores() {
    for (name, wrong, rules, status) in [
        ("partially_accepted/a.sh", 12, "", 0),
        ("partially_accepted/a.sh", 99, "", 1),
        ("wrong_answer/a.sh", 12, "wrong_answer/a.sh: {score: 50}", 0),
        ("wrong_answer/a.sh", 12, "wrong_answer/a.sh: {score: 40}", 1),
    ] {
        let course = with_package(&[
            ("problem.yaml", &format!("{CURRENT}type: scoring")),
            ("data/secret/.gitkeep", ""),
            (&format!("submissions/{name}"), &wrong_on(wrong)),
            ("submissions/submissions.yaml", rules),
        ]);
        add_cases(&course, &[("secret/1", 11), ("secret/2", 12)]);
        import(&course).exits(0);
        check(&course).exits(status);
    }
}
