//! What counts as a byte, and what a challenge can forbid.

use crate::course::{Course, assert_verdict, entry};

#[test]
fn each_rule_refuses_what_breaks_it_and_nothing_else() {
    for (rule, name, breaker, words) in [
        ("rules.max_bytes = 7", "b.sh", "echo  ok", "at most 7"),
        ("rules.forbidden_chars = 'pé'", "b.sh", "\n#é", "line 2 has `é`"),
        ("rules.allowed_chars = 'echo k'", "b.sh", "echo ok\n", "has `\\n`"),
        ("rules.forbidden_patterns = 'print\\w'", "b.sh", "printf ok", "has `printf`"),
        ("rules.allowed_pattern = 'x|echo [a-z]+'", "b.sh", "echo ok;", "does not match"),
        ("rules.languages = ['bash']", "b.c", "main(){puts(\"ok\");}", "only bash"),
        ("styles = ['stdin']", "b.args.sh", "echo ok", "the style `args`"),
    ] {
        let course = Course::trial(rule, &[("", "ok")]);
        let board = course.submit("a.sh", "echo ok").submit(name, breaker).board(&[]);
        assert_verdict(entry(&board, "a.sh"), "accepted");
        assert_verdict(entry(&board, name), "compile-error");
        assert!(entry(&board, name)["message"].as_str().unwrap().contains(words), "{board:#?}");
    }
    Course::trial("rules.languages = ['pyton']", &[("", "")]).run(&["list"]).exits(2).says("`python`");
    Course::trial("rules.forbidden_patterns = ['(']", &[("", "")])
        .run(&["list"])
        .exits(2)
        .says("not a regular expression");
}

#[test]
fn starting_another_program_can_be_forbidden() {
    let course = Course::trial("exit_status = 'any'\nrules.other_programs = false", &[("ok", "ok")]);
    course
        .submit("forks.sh", "echo $(echo ok)")
        .submit("runs.sh", "echo ok; cat /dev/null")
        .submit("execs.c", "main(){execl(\"/bin/cat\",\"cat\",0L);}");
    let board = course.board(&[]);
    assert_verdict(entry(&board, "forks.sh"), "accepted");
    ["runs.sh", "execs.c"].iter().for_each(|name| assert_verdict(entry(&board, name), "runtime-error"));
    assert_verdict(&course.board(&["--isolation", "none"])[0], "unavailable");
}

#[test]
fn a_code_page_counts_only_if_every_character_is_in_it() {
    let course = Course::trial("", &[("", "ok")]);
    let page: String = (' '..='~').chain('\u{100}'..).take(256).collect();
    course.write("underpar.toml", format!("[language.bash]\ncode_page = {}", serde_json::Value::from(page)));
    let board = course.submit("in.sh", "echo ok #ĀĀ").submit("out.sh", "echo ok #Ā€").board(&[]);
    assert_eq!([&board[0]["bytes"], &board[1]["bytes"], &board[1]["chars"]], [11, 14, 11]);
    assert!(board[1]["bytes_note"].as_str().unwrap().contains("`€` is not in the code page"));
    course.write("underpar.toml", "[language.bash]\ncode_page = 'abc'").run(&["list"]).exits(2).says("256 different");
}

#[test]
fn bytes_and_chars_are_separate_boards() {
    let course = Course::trial("", &[("", "ok")]);
    course.submit("wide.sh", "echo ok #€").submit("narrow.sh", "echo ok #ab");
    assert_eq!(course.board(&[])[0]["author"], "narrow");
    assert_eq!(course.board(&["--by", "chars"])[0]["author"], "wide");
}

#[test]
fn test_says_what_an_editor_has_cost() {
    let course = Course::trial("", &[("", "ok")]);
    course.write("a.sh", "\u{feff}x=ok\r\ny=$x\r\necho $y\r\n").write("b.sh", "echo ok");
    course
        .run(&["test", "trial", "a.sh"])
        .exits(0)
        .says("(BOM): dropping it saves 3 bytes")
        .says("plain newlines save 2 bytes")
        .says("final newline: dropping it saves 2 bytes");
    assert!(!course.run(&["test", "trial", "b.sh"]).stdout.contains("tip"));
}

#[test]
fn a_table_is_flagged_and_the_organiser_rules_on_it() {
    let cases = [("11", "1331"), ("12", "1728"), ("13", "2197"), ("2", "8")];
    let course = Course::trial(
        "disqualify = { 'table.sh' = 'a table' }\naward = { cube = 'most esoteric', nobody = 'x' }",
        &cases,
    );
    course
        .submit("table.sh", "a=(1331 1728 2197 8);read n;echo ${a[n>9?n-11:3]}")
        .submit("cube.sh", format!("read n; echo $((n ** 3)) # {:60}13310", ""));
    let board = course.board(&[]);
    assert!(board[0]["suspicion"].is_null() && board[1]["suspicion"].is_string());
    assert_eq!((board[0]["rank"].as_u64(), board[1]["rank"].as_u64()), (Some(1), None));
    assert_eq!(board[1]["marks"], serde_json::json!([]));
    course
        .run(&["judge", "--runs", "1"])
        .says("disqualified: a table")
        .says("may be a lookup table")
        .says("most esoteric")
        .says("\"nobody\"");
}
