//! The judge and a bare spawn-feed-read-wait loop, timed on a course of copying.

use crate::support::{self, Course};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

/// Seconds from start to exit.
pub fn judge(course: &Course, arguments: &[&str]) -> f64 {
    let started = Instant::now();
    let report = course.judge(arguments).output().unwrap().stdout;
    let seconds = started.elapsed().as_secs_f64();
    assert_eq!(support::results(&report)[0]["verdict"], "accepted");
    seconds
}

/// Seconds a case.
pub fn bare(cases: usize, jobs: usize, command: impl Fn() -> Command + Sync) -> f64 {
    let run = |case: usize| {
        let input = format!("{case}\n");
        let mut child = command().env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        assert_eq!(child.wait_with_output().unwrap().stdout, input.as_bytes());
    };
    let started = Instant::now();
    std::thread::scope(|scope| {
        for first in 0..jobs {
            scope.spawn(move || (first..cases).step_by(jobs).for_each(run));
        }
    });
    started.elapsed().as_secs_f64() / cases as f64
}
