//! A process that serves until the test ends it, and waiting for what it does.

use rustix::process::{Pid, Signal, kill_process};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

pub struct Service {
    pub child: Child,
    log: tempfile::NamedTempFile,
}

impl Service {
    pub fn start(command: &mut Command) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let stream = || fs::File::options().append(true).open(log.path()).unwrap();
        let started = command.stdin(Stdio::null()).stdout(stream()).stderr(stream()).spawn();
        Self { child: started.unwrap_or_else(|error| panic!("cannot start {:?}: {error}", command.get_program())), log }
    }

    /// Its stdout and stderr so far.
    pub fn said(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap()).into()
    }

    /// The rest of the first whole line that holds `text`.
    #[track_caller]
    pub fn await_line(&mut self, text: &str) -> String {
        eventually(text, || {
            let has_ended = self.child.try_wait().unwrap().is_some();
            let rest = self.said().split_once(text).and_then(|(_, rest)| Some(rest.split_once('\n')?.0.to_owned()));
            assert!(rest.is_some() || !has_ended, "it ended without saying {text:?}");
            rest
        })
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    #[track_caller]
    pub fn await_exit(&mut self) -> Option<i32> {
        eventually("the process to end", || self.child.try_wait().unwrap()).code()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.kill();
        if thread::panicking() {
            eprintln!("process {} said:\n{}", self.child.id(), self.said());
        }
    }
}

/// The deadline only ends a test that hangs: it measures nothing.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(240), "waited in vain for {what}");
        thread::sleep((started.elapsed() / 20).clamp(Duration::from_millis(1), Duration::from_millis(50)));
    }
}

/// A loopback address that no other test has, so that a port is still free after a restart.
pub fn own_loopback() -> String {
    static NEXT: AtomicU8 = AtomicU8::new(2);
    let [low, high, ..] = std::process::id().to_le_bytes();
    format!("127.{}.{low}.{}", high | 1, NEXT.fetch_add(1, Ordering::Relaxed))
}
