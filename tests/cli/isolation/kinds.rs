//! Interaction, passes and quines, where they rest on the sandbox.

use super::{Tier, c_program};
use crate::course::{Course, Outcome, assert_verdict, case_verdicts, entry};
use crate::kinds::{BISECTS, ENCODES, guessing, two_passes};

in_every_tier!(
    blame_goes_to_the_side_that_failed_first,
    the_interactors_files_are_out_of_reach,
    nothing_outlives_a_pass,
    a_quine_cannot_read_itself
);

fn blame_goes_to_the_side_that_failed_first(tier: Tier) {
    let course = guessing("limits = { time = '0.5s', wall = '2s' }");
    let entries = [
        ("bisects.sh", BISECTS.into(), "accepted"),
        ("talks-on.c", c_program("", "puts(\"x\"); fflush(stdout); for (;;) puts(\"1\");"), "wrong-answer"),
        (
            "wrong-then-crash.c",
            c_program("", "int n; puts(\"x\"); fflush(stdout); if (scanf(\"%d\", &n) != 1) abort();"),
            "wrong-answer",
        ),
        ("wrong-then-spin.c", c_program("", "puts(\"x\"); fflush(stdout); for (;;);"), "wrong-answer"),
        ("gives-up.sh", "echo 1; read reply".into(), "wrong-answer"),
        ("crashes.c", c_program("", "abort();"), "runtime-error"),
        ("crashes-later.sh", "echo 1; read reply; exit 3".into(), "runtime-error"),
        ("right-then-crash.sh", BISECTS.replace("exit;;", "exit 3;;"), "runtime-error"),
        ("spins.c", c_program("", "for (;;);"), "time-limit"),
        ("never-flushes.c", c_program("", "puts(\"50\"); getchar();"), "time-limit"),
    ];
    for (name, source, _) in &entries {
        course.submit(name, source);
    }
    let board = Outcome::of(&mut tier.judge(&course)).results();
    for (name, _, verdict) in entries {
        let result = entry(&board, name);
        assert_eq!(case_verdicts(result), [verdict; 2], "{result:#}");
        assert_eq!(
            result["cases"][0]["message"].to_string().contains("flush"),
            name == "never-flushes.c",
            "{result:#}"
        );
    }
}

fn the_interactors_files_are_out_of_reach(tier: Tier) {
    let course = guessing("");
    course.submit("peeks.sh", "cat input ../input /proc/*/cwd/input 2>/dev/null; echo 0; read reply");
    tier.assert_verdicts(&course, "wrong-answer");
}

fn nothing_outlives_a_pass(tier: Tier) {
    let course = two_passes();
    let notes = "note $TMPDIR/note /dev/shm/underpar-test-note";
    let cheat = format!(
        "read step word; if [ $step = encode ]; then echo $word | tee {notes} >/dev/null; echo 0; else cat {notes} | head -1; fi"
    );
    course.submit("honest.sh", ENCODES).submit("notes.sh", cheat);
    let board = Outcome::of(&mut tier.judge(&course)).results();
    assert_verdict(entry(&board, "honest.sh"), "accepted");
    assert_eq!(case_verdicts(entry(&board, "notes.sh")), ["wrong-answer"; 2]);
    assert!(entry(&board, "notes.sh")["cases"][0]["message"].as_str().unwrap().ends_with("(in pass 2)"));
}

fn a_quine_cannot_read_itself(tier: Tier) {
    let course = Course::trial("compare = 'quine'", &[]);
    course.submit("honest.sh", r#"s='s=\47%s\47;printf "$s" "$s"';printf "$s" "$s""#);
    course
        .submit("name.sh", "cat $0")
        .submit("beside.sh", "cat *.sh")
        .submit("stdin.sh", "cat")
        .submit("again.sh", "cat /dev/stdin");
    course.submit(
        "file.c",
        c_program("", "FILE *f = fopen(__FILE__, \"r\"); for (int c; (c = getc(f)) > 0;) putchar(c); return 0;"),
    );
    let board = Outcome::of(&mut tier.judge(&course)).results();
    for result in &board {
        assert_eq!(result["verdict"] == "accepted", result["author"] == "honest", "{result:#}");
    }
    assert_eq!(board.len(), 6);
}
