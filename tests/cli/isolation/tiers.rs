//! Choosing a tier, and never weakening it silently.

use super::{Tier, c_program, expecting_ok};
use crate::course::{Outcome, assert_verdict, entry};

const NO_NAMESPACES: Tier = Tier { refused: "namespaces", ..Tier::BEST };
const NOTHING: Tier = Tier { refused: "everything", ..Tier::BEST };

#[test]
fn a_demanded_tier_is_never_replaced() {
    let course = expecting_ok("", 1);
    course.submit("a.sh", "echo ok");
    let refused = Outcome::of(&mut NO_NAMESPACES.command(&course, &["judge", "--isolation", "full"]));
    assert_eq!(refused.exits(3).says("`full` is not available").says("user namespaces").stdout, "");
}

#[test]
#[ignore = "needs Landlock"]
fn falling_back_is_said_and_doctor_says_why() {
    let course = expecting_ok("", 1);
    course.submit("a.sh", "echo ok");
    Outcome::of(&mut NO_NAMESPACES.judge(&course)).exits(0).says("isolation is `restricted`");
    Outcome::of(&mut NO_NAMESPACES.command(&course, &["doctor", "bash"]))
        .exits(0)
        .says("Operation not permitted")
        .says("To get it");
}

#[test]
#[ignore = "needs root and user namespaces"]
fn an_ordinary_user_has_the_full_tier_on_an_older_kernel() {
    let course = expecting_ok("", 1);
    // Long enough for its memory to be read.
    course.submit("a.sh", "sleep 0.1; echo ok");
    Tier { expected: Some("full"), refused: "auxv", is_unprivileged: true }.assert_verdicts(&course, "accepted");
}

#[test]
fn without_any_isolation_nothing_runs_unless_asked() {
    let course = expecting_ok("", 1);
    course.submit("a.sh", format!("touch {:?}; echo ok", course.outside("ran")));
    Outcome::of(&mut NOTHING.judge(&course)).exits(3).says("--isolation none");
    assert!(!course.outside("ran").exists());
    course.write("underpar.toml", "isolation = 'none'");
    assert_eq!(Outcome::of(&mut NOTHING.judge(&course)).results()[0]["isolation"], "none");
    assert!(course.outside("ran").exists());
}

#[test]
fn limits_hold_without_isolation_too() {
    let course = expecting_ok("limits = { time = '400ms', memory = '32MiB', output = '1KiB' }", 1);
    let programs = [
        ("accepted", "if (!fork()) { setsid(); sleep(100); }"),
        ("time-limit", "for (volatile int i = 0;; i++);"),
        ("memory-limit", "volatile char *p = malloc(48 * MIB); for (long i = 0; i < 48 * MIB; i += 4096) p[i] = 1;"),
        ("output-limit", "for (;;) puts(\"y\");"),
        ("runtime-error", "abort();"),
    ];
    programs.iter().for_each(|(verdict, body)| _ = course.submit(&format!("{verdict}.c"), c_program("", body)));
    let board = course.board(&["--isolation", "none"]);
    programs.iter().for_each(|(verdict, _)| assert_verdict(entry(&board, &format!("{verdict}.c")), verdict));
}

#[test]
fn output_is_never_put_off_without_isolation_either() {
    let course = expecting_ok("compare = 'tokens'", 3);
    course.submit("a.c", c_program("", super::honest::HASTY_WRITER));
    assert_verdict(&course.board(&["--isolation", "none"])[0], "accepted");
}
