//! Which files are submissions, whose they are, and in what language.

use crate::course::{Course, assert_verdict, column, entry, utf16, write};
use std::os::unix::fs::symlink;
use std::process::Command;

fn echo_course() -> Course {
    Course::trial("", &[("par", "par")])
}

#[test]
fn strays_are_skipped_and_named() {
    let course = echo_course();
    let strays = [".DS_Store", "README.md", "ada.sh~", "._ada.sh", "Thumbs.db"];
    for stray in strays {
        course.submit(stray, "cat");
    }
    course.submit("ada.sh", "cat").write("submissions/trail/bob.sh", "cat");
    let outcome =
        course.run(&["judge", "--runs", "1", "--format", "json"]).says("submissions/trail: there is no challenge");
    let outcome =
        strays.iter().fold(outcome, |outcome, stray| outcome.says(&format!("skipped submissions/trial/{stray}")));
    assert_eq!(column(&outcome.results(), "author"), ["ada"]);
}

#[test]
fn files_run_however_they_were_named_and_saved() {
    echo_course().assert_verdicts(&[
        ("LOUD.SH", "cat", "accepted"),
        ("--help `x` \"y\" & ü.sh", "cat", "accepted"),
        ("notepad.sh", "\u{feff}read x\r\necho $x\r\n", "accepted"),
        ("notepad.c", "\u{feff}#include <stdio.h>\r\nint main(void) { puts(\"par\"); }\r\n", "accepted"),
        ("no-run-bit", "#!/bin/sh\ncat\n", "accepted"),
        ("carriage-return", "#!/bin/sh\r\ncat\r\n", "accepted"),
        ("through-env.cgi", "#! /usr/bin/env bash\ncat\n", "accepted"),
        ("with-option", "#!/bin/sh -e\nfalse\ncat\n", "runtime-error"),
        ("empty.sh", "", "wrong-answer"),
    ]);
}

#[test]
fn a_native_executable_runs_as_it_is() {
    let course = echo_course();
    let (source, built) = (course.outside("built.c"), course.outside("built"));
    write(&source, "#include <stdio.h>\nint main(void) { puts(\"par\"); }");
    assert!(Command::new("cc").arg(&source).arg("-o").arg(&built).status().unwrap().success());
    let board = course.submit("ada", std::fs::read(built).unwrap()).board(&[]);
    assert_verdict(&board[0], "accepted");
    assert_eq!(board[0]["language"], "native");
}

#[test]
fn a_source_that_cannot_be_taken_is_refused_by_name_and_stops_no_other() {
    let course = echo_course();
    course.submit("wide.sh", utf16("cat\n")).submit("huge.sh", "#".repeat(5 << 20)).submit("fine.sh", "cat");
    let board = course.board(&[]);
    assert_verdict(entry(&board, "fine.sh"), "accepted");
    assert_eq!(entry(&board, "huge.sh")["bytes"], 5 << 20);
    for (name, reason) in [("wide.sh", "UTF-16"), ("huge.sh", "limit of 4 MiB")] {
        let result = entry(&board, name);
        assert_verdict(result, "compile-error");
        assert!(result["message"].as_str().unwrap().contains(reason), "{result:#}");
    }
}

#[test]
fn links_out_of_the_submissions_are_not_followed() {
    let course = echo_course();
    course.submit("ada.sh", "cat").write("reference/model.sh", "cat");
    for (target, name) in [("../../reference/model.sh", "file.sh"), ("../../reference", "folder"), (".", "circle")] {
        symlink(target, course.path("submissions/trial").join(name)).unwrap();
    }
    let outcome =
        course.run(&["judge", "--runs", "1", "--format", "json"]).says("file.sh: it is a link that leads out");
    assert_eq!(column(&outcome.results(), "author"), ["ada"]);
}

#[test]
fn a_link_to_nothing_is_called_broken() {
    let course = echo_course();
    symlink("deleted.sh", course.submit("ada.sh", "cat").path("submissions/trial/bob.sh")).unwrap();
    course.run(&["judge", "--runs", "1"]).exits(0).says("bob.sh: it is a broken link");
}

#[test]
fn a_folder_names_the_author_of_all_that_is_in_it() {
    let course = echo_course();
    course.submit("ada/first.sh", "cat").submit("ada/old/second.sh", "cat");
    assert_eq!(column(&course.board(&[]), "author"), ["ada", "ada"]);
}

#[test]
fn named_paths_replace_the_challenges_own_submissions() {
    let course = echo_course();
    course.submit("ada.sh", "cat");
    write(&course.outside("inbox/bob.sh"), "cat");
    for path in ["../inbox", "../inbox/bob.sh"] {
        let board = course.board(&[path]);
        assert_eq!(column(&board, "author"), ["bob"]);
        assert_verdict(&board[0], "accepted");
    }
    course.run(&["judge", "trial", "absent.sh"]).exits(2).says("absent.sh does not exist");
    course.write("notes.txt", "cat").run(&["judge", "trial", "notes.txt"]).exits(2).says("no known language");
}
