//! What a round trip between a submission and its interactor costs, as a multiple of two bare processes on pipes.
//!
//! `cargo bench --bench interactive`. The contenders take turns, and each round's ratio is to that round's floor.

#[path = "support/median.rs"]
mod median;
mod support;

use median::median;
use std::process::{Command, Stdio};
use std::time::Instant;
use support::Course;

const TRIPS: usize = 100_000;
const ROUNDS: usize = 9;
const ASKS: &str = "#include <stdio.h>\n#include <unistd.h>\nint main(int argc, char **argv) { int n; char b[8];
    if (fscanf(fopen(argv[1], \"r\"), \"%d\", &n) != 1) return 1;
    while (n--) if (write(1, \"?\\n\", 2) != 2 || read(0, b, 8) != 2) return 43;
    return 42; }";
const ANSWERS: &str =
    "#include <unistd.h>\nint main(void) { char b[8]; while (read(0, b, 8) > 0) if (write(1, b, 2) != 2) return 1; }";

fn main() {
    let hidden = prepared(true);
    let visible = prepared(false);
    let contenders: [(&str, &dyn Fn() -> f64); 4] = [
        ("floor", &|| bare(&hidden)),
        ("full", &|| judge(&hidden, "full")),
        ("restricted", &|| judge(&hidden, "restricted")),
        ("full, visible", &|| judge(&visible, "full")),
    ];
    let times: Vec<_> = (0..ROUNDS).map(|_| contenders.map(|(_, run)| run())).collect();
    println!("{:14} {:>9} {:>7}", "", "µs a trip", "ratio");
    for (index, (name, _)) in contenders.iter().enumerate() {
        let each = median(times.iter().map(|round| round[index]).collect()) / TRIPS as f64;
        let ratio = median(times.iter().map(|round| round[index] / round[0]).collect());
        println!("{name:14} {:9.1} {ratio:7.2}", each * 1e6);
    }
}

fn prepared(is_hidden: bool) -> Course {
    let compare = "compare = { mode = 'interactor', file = 'reference/asks.c' }";
    let course =
        Course::of_copying(&format!("{compare}\nlimits.time = 60\n[[case]]\ninput = {TRIPS}\nhidden = {is_hidden}"), 0);
    course.write("input", &TRIPS.to_string());
    for (program, file, source) in
        [("asks", "reference/asks.c", ASKS), ("answers", "submissions/bench/answers.c", ANSWERS)]
    {
        course.write(file, source);
        assert!(
            Command::new("cc")
                .args(["-O2", "-o", program, file])
                .current_dir(course.path(""))
                .status()
                .unwrap()
                .success()
        );
    }
    judge(&course, "full");
    course
}

/// Seconds from start to exit.
fn judge(course: &Course, tier: &str) -> f64 {
    let started = Instant::now();
    let report = course.judge(&["--runs", "1", "--isolation", tier]).output().unwrap().stdout;
    let seconds = started.elapsed().as_secs_f64();
    assert_eq!(support::results(&report)[0]["verdict"], "accepted");
    seconds
}

fn bare(course: &Course) -> f64 {
    let started = Instant::now();
    let mut answers =
        Command::new(course.path("answers")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let asked = Command::new(course.path("asks"))
        .arg(course.path("input"))
        .stdin(answers.stdout.take().unwrap())
        .stdout(answers.stdin.take().unwrap())
        .status();
    assert_eq!(asked.unwrap().code(), Some(42));
    assert!(answers.wait().unwrap().success());
    started.elapsed().as_secs_f64()
}
