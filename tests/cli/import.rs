//! `import cases` and `import kattis`.

use crate::course::{Course, Outcome, entry, write};
use std::fs;

const DOUBLE: &str = "read n; echo $((2 * n))";

fn with_package(files: &[(&str, &str)]) -> Course {
    let course = Course::empty();
    let data = [("data/sample/1.in", "1\n"), ("data/sample/1.ans", "2\n")];
    data.iter().chain(files).for_each(|(name, content)| write(&course.outside("trial").join(name), content));
    course
}

fn import(course: &Course) -> Outcome {
    course.run(&["import", "kattis", "../trial"])
}

fn challenge(course: &Course) -> toml::Table {
    fs::read_to_string(course.path("challenges/trial.toml")).unwrap().parse().unwrap()
}

#[test]
fn case_files_as_people_save_them_give_the_same_verdicts() {
    let course = Course::empty();
    let files: [(&str, &[u8]); 6] = [
        ("sample-2.in", b"\xef\xbb\xbf1\r\n"),
        ("sample-2.out", b"2"),
        ("sample-10.in", b"2"),
        ("sample-10.ans", b"\xff\xfe4\0\r\0\n\0"),
        ("big/a.IN", b"\xff\xfe3\0"),
        ("big/a.out", b"6\r\n"),
    ];
    files.iter().for_each(|(name, content)| write(&course.outside("trial").join(name), content));
    course.run(&["import", "cases", "../trial"]).exits(0).says("3 cases");
    let result = &course.submit("a.sh", DOUBLE).board(&[])[0];
    assert_eq!(
        [&result["verdict"], &result["cases"][1]["name"], &result["cases"][2]["name"]],
        ["accepted", "sample-2", "sample-10"]
    );
    assert_eq!(result["cases"][0]["hidden"], true);
    course.run(&["import", "cases", "../trial"]).exits(2).says("--force");
    course.run(&["import", "cases", "../trial", "--force", "--exact"]).exits(0);
    course.run(&["judge", "--runs", "1"]).says("is UTF-16LE").says("has no final newline").says("a.sh");
}

#[test]
fn old_line_ends_near_samples_and_rival_answers_are_noticed() {
    let course = Course::empty();
    for stem in ["counterexample", "Counter-Example", "bigSample1"] {
        write(&course.outside(&format!("trial/{stem}.in")), "1\r2\r");
        write(&course.outside(&format!("trial/{stem}.ans")), "3\n");
    }
    write(&course.outside("trial/counterexample.out"), "4\n");
    write(&course.outside("trial/bigSample1.out"), "3\r\n");
    let outcome = course.run(&["import", "cases", "../trial"]).exits(0);
    outcome.says("counterexample.out differs from counterexample.ans").never_says("bigSample1.out");
    assert_eq!(course.read("challenges/trial/bigSample1.in"), "1\n2\n");
    for case in challenge(&course)["case"].as_array().unwrap() {
        assert_eq!(case.get("hidden").is_none(), case["name"].as_str() == Some("bigSample1"), "{case}");
    }
}

#[test]
fn programs_keep_their_language() {
    let programs = [
        ("told.py", "print(input())", "told.py2"),
        ("old.py", "if 1: print 'a'", "old-2.py2"),
        ("old.py2", "print 1", "old.py2"),
        ("raw.py", "print(raw_input())", "raw.py2"),
        ("doc.py", "'''Read, and\nprint the sum.'''\nprint (1) # raw_input()", "doc.py"),
        ("alias.py", "raw_input = input\nprint(raw_input())", "alias.py"),
        ("perl.pl", "print 2 * <>", "perl.pl"),
    ];
    let course = with_package(&[
        ("problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 1}"),
        ("output_validator/v.py", "\"\"\"They must\nprint one number.\"\"\"\nexit(42)"),
        ("submissions/submissions.yaml", "accepted/told.py: {language: python2}\n'*/fact.pl': {language: prolog}"),
        ("submissions/accepted/fact.pl", "main."),
        ("submissions/accepted/rule.pl", "main :- write(2)."),
    ]);
    for (name, source, _) in programs {
        write(&course.outside("trial/submissions/accepted").join(name), source);
    }
    import(&course)
        .exits(0)
        .says("raw.py was taken for Python 2")
        .says("fact.pl was left out")
        .says("rule.pl was left");
    for (_, source, name) in programs {
        assert_eq!(course.read(&format!("submissions/trial/accepted/{name}")), source);
    }
    assert!(course.path("challenges/trial/validator/v.py").exists());
}

#[test]
fn examples_pass_the_check_whatever_their_names_and_output() {
    let course = with_package(&[
        ("problem.yaml", "validation: default"),
        (".timelimit", "5"),
        ("output_validators/v.sh", "exit 43"),
        ("submissions/accepted/a.fn.sh", DOUBLE),
        ("submissions/accepted/a.args.sh", DOUBLE),
        ("submissions/time_limit_exceeded/endless.sh", "yes"),
        ("submissions/submissions.yaml", "time_limit_exceeded: {permitted: [AC, TLE]}"),
    ]);
    import(&course).exits(0).says("v.sh is not used");
    course.run(&["check", "--runs", "1"]).exits(0).says("a-fn.sh");
}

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
        ("scoring: {max_score: 70}", "`scoring.max_score`"),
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
        ("submissions/accepted/b.kt", ""),
        ("submissions/wrong_answer/w.sh", "tr 15 2x | sed s/6/12/"),
        ("submissions/time_limit_exceeded/also wrong.sh", "true"),
    ]);
    ["1.in", "1.ans"].iter().for_each(|name| {
        std::os::unix::fs::symlink(format!("../../sample/{name}"), course.outside("trial/data/secret/g1").join(name))
            .unwrap()
    });
    import(&course).exits(0).says("the time limit is 1 s").says("b.kt was left out");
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
    assert_eq!(challenge(&course)["expect"]["other/w.sh"], toml::Value::from(vec!["wrong-answer", "output-limit"]));
    let board = course.run(&["check", "--runs", "1", "--format", "json"]).results();
    assert_eq!([&board[0]["score"], &board[1]["score"]], [100.0, 0.0]);
}

#[test]
fn what_cannot_be_carried_over_is_refused_by_name_with_nothing_written() {
    for (name, content, words) in [
        ("problem.yaml", "validation: custom interactive", "interactive"),
        ("problem.yaml", "problem_format_version: 2025-09\ntype: [pass-fail, multi-pass]", "multi-pass"),
        ("problem.yaml", "validator_flags: float_tolerance 1 float_tolerance 2", "set already"),
        ("graders/g.py", "pass", "custom grader"),
        ("output_validator/v.sh", "exit 42", "does not say to use it"),
        ("data/secret/lonely.in", "1", "lonely.ans"),
    ] {
        let course = with_package(&[("problem.yaml", ""), (name, content)]);
        import(&course).exits(2).says(words);
        assert_eq!(
            (fs::read_dir(course.path("")).unwrap().count(), fs::read_dir(course.path("challenges")).unwrap().count()),
            (1, 0)
        );
    }
    let bare = with_package(&[("problem.yaml", "# nothing")]);
    import(&bare).exits(0).says("default limit");
    write(&bare.outside("secret"), "");
    std::os::unix::fs::symlink(bare.outside("secret"), bare.outside("trial/data/sample/2.in")).unwrap();
    bare.run(&["import", "kattis", "../trial", "--force"]).exits(2).says("leads out");
}

#[test]
fn a_killed_import_leaves_nothing_in_the_course() {
    let course = Course::empty();
    for (name, content) in [
        ("problem.yaml", "name: Slow"),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "1\n"),
        ("submissions/accepted/a.sh", "sleep 30; cat"),
    ] {
        crate::course::write(&course.outside("slow").join(name), content);
    }
    let entries = || std::fs::read_dir(course.path("")).unwrap().count();
    let await_entries = |count| {
        let has_come = (0..6000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            entries() == count
        });
        assert!(has_come, "the course never held {count} entries");
    };
    let mut import = course.command(&["import", "kattis", "../slow"]).spawn().unwrap();
    await_entries(2);
    import.kill().unwrap();
    import.wait().unwrap();
    await_entries(1);
}
