//! What judging costs for each trivial case, as a multiple of a bare spawn-feed-read-wait loop.
//!
//! `cargo bench --bench overhead [-- CASES...]`. The contenders take turns, and each round's ratio is
//! to that round's floor.

#[path = "support/floor.rs"]
mod floor;
#[path = "support/median.rs"]
mod median;
mod support;

use floor::{bare, judge};
use median::median;
use std::path::Path;
use std::process::Command;
use support::Course;

const COPY: &str = "#include <unistd.h>\nint main(void) { char b[64]; return write(1, b, read(0, b, sizeof b)) < 0; }";
const BUBBLEWRAP: &str = "--unshare-all --die-with-parent --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp --ro-bind";
const BUBBLEWRAP_CASES: usize = 200;

fn main() {
    let mut sizes: Vec<usize> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    if sizes.is_empty() {
        sizes = vec![300, 10_000];
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    println!("{:>7} {:>4}  {:12} {:>9} {:>7}", "cases", "jobs", "", "µs a case", "ratio");
    for cases in sizes {
        compare(cases, 1);
        compare(cases, cores);
    }
    let course = prepared(1);
    for runs in [&["--runs", "1"][..], &[]] {
        let times = (0..21).map(|_| judge(&course, runs));
        println!("one case, warm caches, end to end, {runs:?}: {:.1} ms", median(times.collect()) * 1e3);
    }
}

fn prepared(cases: usize) -> Course {
    let course = Course::of_copying("", cases);
    course.write("submissions/bench/copy.c", COPY);
    let compiled = Command::new("cc")
        .args(["-O2", "-o", "copy", "submissions/bench/copy.c"])
        .current_dir(course.path(""))
        .status();
    assert!(compiled.unwrap().success());
    course
}

fn compare(cases: usize, jobs: usize) {
    let (course, jobs_text) = (prepared(cases), jobs.to_string());
    let program = course.path("copy");
    let tier = |tier| judge(&course, &["--runs", "1", "--jobs", &jobs_text, "--isolation", tier]) / cases as f64;
    let (floor, full, restricted) =
        (|| bare(cases, jobs, || Command::new(&program)), || tier("full"), || tier("restricted"));
    let wrapped = || bare(BUBBLEWRAP_CASES, jobs, || bubblewrap(&program));
    let mut contenders: Vec<(&str, &dyn Fn() -> f64)> = vec![("floor", &floor), ("full", &full)];
    if cases <= 1000 {
        contenders.push(("restricted", &restricted));
        if Command::new("bwrap").arg("--version").output().is_ok() {
            contenders.push(("bubblewrap", &wrapped));
        }
    }
    let rounds = (30_000 / cases).clamp(1, 5);
    let times: Vec<Vec<f64>> = (0..rounds).map(|_| contenders.iter().map(|(_, run)| run()).collect()).collect();
    for (index, (name, _)) in contenders.iter().enumerate() {
        let each = median(times.iter().map(|round| round[index]).collect());
        let ratio = median(times.iter().map(|round| round[index] / round[0]).collect());
        println!("{cases:7} {jobs:4}  {name:12} {:9.0} {ratio:7.2}", each * 1e6);
    }
}

fn bubblewrap(program: &Path) -> Command {
    let mut command = Command::new("bwrap");
    command.args(BUBBLEWRAP.split(' ')).arg(program).args(["/copy", "/copy"]);
    command
}
