//! At home in a shell and an editor.

use crate::course::{Course, Outcome};
use serde_json::Value;
use std::process::Stdio;

#[test]
fn every_command_has_an_example_a_completion_and_a_place_in_the_manual() {
    let course = Course::empty();
    let [help, completions, manual] =
        [&["--help"][..], &["completions", "bash"], &["man"]].map(|args| course.run(args).exits(0).stdout);
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .take_while(|line| !line.is_empty())
        .filter(|line| !line.starts_with("   "));
    let commands: Vec<&str> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.len() >= 18);
    for name in commands {
        course.run(&[name, "--help"]).says("Example:\n  underpar ");
        assert!(
            completions.contains(&format!(",{name})"))
                && manual.contains(&format!(".SH \"UNDERPAR {}\"", name.to_uppercase())),
            "{name}"
        );
    }
}

#[test]
fn the_schemas_describe_real_files() {
    let course = Course::trial("rank = 'bytes'\nlimits.time = 2\nexpect = { 'b.sh' = 'wrong-answer' }", &[("1", "1")]);
    let schema = |name| jsonschema::validator_for(&course.run(&["schema", name]).json()).unwrap();
    let (challenges, reports) = (schema("challenge"), schema("report"));
    reports
        .validate(&course.submit("a.sh", "cat").submit("b.sh", "").run(&["check", "--format", "json"]).json())
        .unwrap();
    course.run(&["init"]).exits(0);
    for id in ["trial", "lock-screen", "polyominoes", "robot-paths", "robot-route"] {
        challenges
            .validate(
                &toml::from_str::<Value>(
                    &std::fs::read_to_string(course.path(&format!("challenges/{id}.toml"))).unwrap(),
                )
                .unwrap(),
            )
            .unwrap();
    }
    assert!(
        !challenges.is_valid(&serde_json::json!({"title": "", "compare": "trimm"}))
            && !challenges.is_valid(&serde_json::json!({"title": "", "limit": {}}))
    );
}

#[test]
fn a_closed_pipe_is_quiet() {
    let course = Course::trial("", &[("1", "1")]);
    for args in [&["judge"][..], &["list"], &["solve", "robot-paths", "9,9"], &["completions", "zsh"], &["man"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert!(!Outcome::of(course.command(args).stdout(Stdio::from(writer))).exits(0).stderr.contains("error"));
    }
}

#[test]
#[ignore = "needs the toolchains of the shipped submissions"]
fn the_readmes_examples_run() {
    let course = Course::empty();
    let lines =
        include_str!("../../README.md").lines().filter(|line| line.starts_with("underpar ") && !line.ends_with('.'));
    let examples: Vec<&str> = lines.filter(|line| line.contains(" # ") || line.contains("&&")).collect();
    assert!(examples.len() >= 5);
    let mut folder = course.outside("");
    for example in examples {
        let words: Vec<&str> =
            example.split_whitespace().skip(1).take_while(|word| !["#", "&&"].contains(word)).collect();
        Outcome::of(course.command(&words).current_dir(&folder)).exits(i32::from(example.contains("fails")));
        folder.extend(example.split_once("&& cd ").map(|(_, next)| next));
    }
}
