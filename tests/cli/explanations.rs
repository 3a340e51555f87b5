//! What is said of a failure is true, and is the part that helps.

use crate::course::{Course, entry};

#[test]
fn characters_that_look_alike_are_named_by_their_code_points() {
    for (expected, printed, named) in [
        ("caf\u{e9} 1", "cafe\u{301} 1", "U+00E9 against U+0065 U+0301"),
        ("\u{2764}", "\u{2764}\u{fe0f}", "nothing against U+FE0F"),
        ("a-b", "a\u{2010}b", "U+002D against U+2010"),
        ("cat", "\u{441}at", "U+0063 against U+0441"),
    ] {
        for mode in ["trim", "tokens", "unordered"] {
            let course = Course::trial(&format!("compare = '{mode}'"), &[("", expected)]);
            course.write("a.sh", format!("echo {printed}")).run(&["test", "trial", "a.sh"]).exits(1).says(named);
        }
    }
    Course::trial("", &[("", "é1")]).write("a.sh", "echo é2").run(&["test", "trial", "a.sh"]).exits(1).never_says("U+");
}

#[test]
fn the_cause_of_a_crash_outlasts_any_amount_of_debug_text() {
    for lines in [300, 100_000] {
        let course = Course::trial("", &[("", "ok")]);
        let debug = format!("seq -f 'debug line number %g' {lines} >&2");
        course.submit("deep.sh", format!("{debug}; echo 'BigError: why' >&2; seq -f '  at Error%g' 1000 >&2; exit 1"));
        course.submit("quits.sh", format!("{debug}; echo no such key >&2; exit 1"));
        course.submit("killed.sh", format!("{debug}; kill -SEGV $$"));
        course
            .run(&["test", "trial", "deep.sh"])
            .says("debug line number 1\n")
            .says("BigError: why")
            .says("at Error1000");
        course.run(&["judge"]).says("status 1: BigError: why").says("status 1: no such key").never_says("debug line");
    }
}

#[test]
fn only_an_idle_program_is_said_to_wait_for_input() {
    let course = Course::trial("limits = { time = '20s', wall = '1s', processes = 40 }", &[("", "ok")]);
    course.submit("recurses.sh", "f() { echo $(f); }; f");
    course.submit("spins.sh", "while :; do :; done");
    // It gets almost no time on a core, as on a loaded machine.
    let crowded =
        "#define _GNU_SOURCE\n#include <sched.h>\nmain() { if (!fork()) for (;;); nice(19); for (;;) sched_yield(); }";
    course.submit("crowded.c", crowded);
    let board = course.board(&[]);
    let kinds = ["recurses.sh", "spins.sh", "crowded.c"].map(|name| entry(&board, name)["diagnosis"]["kind"].as_str());
    assert_eq!(kinds, [Some("process-limit"), None, None]);
}

#[test]
fn an_empty_input_is_shown_as_the_newline_that_it_is_and_can_be_left_out() {
    let course =
        Course::trial("reference = 'reference/a.sh'\n[[case]]\ninput = ''\n[[case]]\nno_input = true # kept", &[]);
    course.write("reference/a.sh", "wc -c").run(&["bless"]).exits(0);
    assert!(
        course
            .read("challenges/trial.toml")
            .contains("''\noutput = \"1\"\n[[case]]\nno_input = true # kept\noutput = \"0\"")
    );
    course.write("a.sh", "echo 2");
    for command in [&["show", "trial"][..], &["test", "trial", "a.sh"]] {
        course.run(command).says("input     \\n\n").says("input     (nothing)\n");
    }
    Course::trial("[[case]]\ninput = 1\noutput = 1\nno_input = true", &[]).run(&["list"]).exits(2).says("both");
}

#[test]
fn a_published_board_has_no_seed_and_no_path_of_this_machine() {
    let course = Course::trial(
        "reference = 'reference/a.sh'\n[[random]]\ninput = '{n}'\ncount = 1\nranges = { n = [0, 1] }",
        &[],
    );
    course.write("reference/a.sh", "cat");
    let folder = course.outside("answers");
    for (name, source) in
        [("zero.sh", "echo 0"), ("one.sh", "echo 1"), ("bad.c", "#include <stdio.h>\nint puts;\n#include <unistd.h>")]
    {
        crate::course::write(&folder.join(name), source);
    }
    crate::course::write(&folder.join("lost"), "#!/opt/private/bin/missing");
    let judge = ["judge", "trial", folder.to_str().unwrap(), "--seed", "987654321", "--format", "json", "-o", "r.json"];
    course.run(&judge).exits(0);
    let saved = course.read("r.json");
    let replayed = saved.split_once(" --seed ").unwrap().1.split('"').next().unwrap();
    for format in ["html", "markdown", "csv"] {
        let page = course.run(&["report", "r.json", "--format", format]).exits(0).says("zero.sh");
        page.never_says("987654321")
            .never_says(replayed)
            .never_says(folder.to_str().unwrap())
            .never_says("/opt/private");
    }
    course.run(&["report", "r.json"]).says("seed 987654321").says(replayed);
}
