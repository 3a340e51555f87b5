//! What the sandbox promises. Every test aims only at files, processes and listeners that it made.

use crate::course::{BINARY, Course, Outcome, assert_verdict};
use serde_json::Value;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

/// Makes each named function a test in every tier, as root and as an ordinary user.
macro_rules! in_every_tier {
    ($($name:ident $(needs $tool:literal)?),* $(,)?) => {$(
        mod $name {
            use crate::isolation::Tier;

            #[test]
            $(#[ignore = concat!("needs ", $tool)])?
            fn in_the_best_tier() {
                super::$name(Tier::BEST);
            }

            #[test]
            #[ignore = "needs Landlock"]
            fn where_user_namespaces_are_refused() {
                super::$name(Tier { expected: Some("restricted"), refused: "namespaces", ..Tier::BEST });
            }

            #[test]
            #[ignore = "needs root, user namespaces and Landlock"]
            fn as_an_ordinary_user() {
                super::$name(Tier { expected: Some("full"), is_unprivileged: true, ..Tier::BEST });
                super::$name(Tier { expected: Some("restricted"), refused: "namespaces", is_unprivileged: true });
            }
        }
    )*};
}

mod fast_paths;
mod honest;
mod kinds;
mod limits;
mod secrets;
mod tiers;

const ORDINARY_USER: u32 = 54_321;

/// Found by demanding it, which does not go through the choice that the tests check.
static BEST_TIER: LazyLock<&str> = LazyLock::new(|| {
    if expecting_ok("", 1).run(&["judge", "--isolation", "full"]).status == 0 { "full" } else { "restricted" }
});

const HEADERS: &str = "#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#define MIB (1L << 20)
#define REFUTE(leak) if (leak) { puts(#leak); exit(0); }
";

#[derive(Clone, Copy)]
pub struct Tier {
    expected: Option<&'static str>,
    /// What the kernel refuses the judge: see refuse.c.
    refused: &'static str,
    is_unprivileged: bool,
}

impl Tier {
    const BEST: Self = Self { expected: None, refused: "", is_unprivileged: false };

    /// The judge that [`Tier::command`] runs.
    fn binary(self, course: &Course) -> PathBuf {
        if self.is_unprivileged { course.outside("underpar") } else { BINARY.into() }
    }

    fn command(self, course: &Course, args: &[&str]) -> Command {
        let prepare = |script: &str| {
            let done = Command::new("sh")
                .args([
                    "-ec",
                    script,
                    "-",
                    BINARY,
                    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/isolation/refuse.c"),
                ])
                .current_dir(course.outside(""))
                .status();
            assert!(done.unwrap().success(), "{script}");
        };
        let mut command = Command::new(self.binary(course));
        if !self.refused.is_empty() {
            prepare("test -e refuse || cc -o refuse \"$2\"");
            command = Command::new(course.outside("refuse"));
            command.arg(self.refused).arg(self.binary(course));
        }
        if self.is_unprivileged {
            prepare(&format!("cp \"$1\" underpar; mkdir -p home; chown -Rh {ORDINARY_USER} ."));
            command
                .uid(ORDINARY_USER)
                .gid(ORDINARY_USER)
                .env("HOME", course.outside("home"))
                .env("PATH", "/usr/bin:/bin");
        }
        command
            .args(args)
            .current_dir(course.path(""))
            .env("UNDERPAR_CACHE", course.outside("cache"))
            .env_remove("UNDERPAR_ISOLATION");
        command
    }

    fn judge(self, course: &Course) -> Command {
        self.command(course, &["judge", "--runs", "1", "--jobs", "1", "--format", "json"])
    }

    #[track_caller]
    fn assert_all(self, judge: &mut Command, verdict: &str) -> Vec<Value> {
        let board = Outcome::of(judge).results();
        assert!(!board.is_empty());
        for result in &board {
            assert_verdict(result, verdict);
            assert_eq!(result["isolation"], self.expected.unwrap_or(*BEST_TIER));
        }
        board
    }

    #[track_caller]
    fn assert_verdicts(self, course: &Course, verdict: &str) -> Vec<Value> {
        self.assert_all(&mut self.judge(course), verdict)
    }
}

/// A course whose every case expects `ok`.
fn expecting_ok(settings: &str, cases: usize) -> Course {
    Course::trial(settings, &vec![("input", "ok"); cases])
}

/// A C program that prints `ok` if it gets to the end of `body`.
fn c_program(helpers: &str, body: &str) -> String {
    format!("{HEADERS}{helpers}\nint main(int argc, char **argv) {{ {body}\nputs(\"ok\"); return 0; }}")
}
