//! No process outlives its case or its judge.

use crate::course::Course;
use rustix::process::{Pid, Signal, kill_process};
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};

/// A length of sleep that no other process on the machine has among its arguments.
pub fn unique_nap(test: i32) -> String {
    format!("90.{:08}{test:02}", std::process::id())
}

fn sleepers(nap: &str) -> usize {
    let command_lines =
        fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| fs::read(entry.path().join("cmdline")));
    command_lines.filter(|line| *line == format!("sleep\0{nap}\0").as_bytes()).count()
}

#[track_caller]
pub fn await_sleepers(nap: &str, count: usize) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while sleepers(nap) != count {
        assert!(Instant::now() < deadline, "{} sleepers instead of {count}", sleepers(nap));
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn children_end_with_their_case() {
    let nap = unique_nap(0);
    let source = format!("sleep {nap} & setsid sleep {nap} & sleep 0.2; cat");
    Course::trial("", &[("par", "par")]).assert_verdicts(&[("leaves-children.sh", &source, "accepted")]);
    assert_eq!(sleepers(&nap), 0);
}

#[test]
fn programs_end_with_an_interrupted_or_killed_judge() {
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let nap = unique_nap(signal.as_raw());
        let course = Course::trial("limits.wall = '80s'", &[("", "")]);
        course.submit("waits.sh", format!("setsid sleep {nap} & sleep {nap}; :"));
        // A shell's background job inherits an ignored SIGINT, which a terminal's does not.
        let mut judge = course
            .command_under(&["env", "--default-signal"], &["judge", "--runs", "1"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        await_sleepers(&nap, 2);
        kill_process(Pid::from_child(&judge), signal).unwrap();
        await_sleepers(&nap, 0);
        assert!(!judge.wait().unwrap().success());
    }
}

/// As Go's runtime does, which preempts with signals.
#[test]
fn a_program_that_exits_while_its_threads_get_signals_is_seen_to_end() {
    let course = Course::trial("limits.wall = '20s'", &[("", ""); 2000]);
    let source = "#include <pthread.h>\n#include <signal.h>\npthread_t first; void nothing(int s) {} \
        void* prod(void* p) { for (;;) pthread_kill(first, SIGURG); } \
        void* leave(void* p) { for (int n = 0; n < 3; n++) pthread_kill(first, SIGURG); _exit(0); } \
        main() { pthread_t t; first = pthread_self(); signal(SIGURG, nothing); \
        pthread_create(&t, 0, prod, 0); pthread_create(&t, 0, leave, 0); for (;;) pause(); }";
    course.assert_verdicts(&[("racing.c", source, "accepted")]);
}
