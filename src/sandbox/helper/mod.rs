//! The helper: this binary, started again, small and free of the judge's memory and threads.

mod channel;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod linux;
mod portable;
mod streams;
mod workspace;

use super::protocol::{Reply, Setup};
use super::{Isolation, sys};
use channel::Channel;
use std::{io, process::ExitCode, time::Duration};

/// The first argument that makes this binary a helper.
pub const ARGUMENT: &str = "--sandbox-helper";

/// How often a running program's CPU time and memory are read.
const METER_INTERVAL: Duration = Duration::from_millis(10);

pub fn main() -> ExitCode {
    sys::shed_inheritance();
    let Ok(mut channel) = Channel::from_stdin() else { return ExitCode::FAILURE };
    match serve(&mut channel) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = channel.finish(&Reply::Fault(error.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn serve(channel: &mut Channel) -> io::Result<()> {
    // Away from the terminal, so that Ctrl-C ends the judge alone and we live to clean up.
    step("leave the terminal", rustix::process::setsid())?;
    let setup: Setup = channel.receive()?;
    match setup.isolation {
        Isolation::None => portable::serve(&setup, channel),
        #[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
        _ => linux::serve(&setup, channel),
        #[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
        _ => Err(io::Error::other("isolation needs Linux on x86-64 or AArch64")),
    }
}

/// Names the step of the set-up that failed.
fn step<T>(what: &str, result: Result<T, impl Into<io::Error>>) -> io::Result<T> {
    result.map_err(|error| io::Error::other(format!("cannot {what}: {}", error.into())))
}

/// The session's variables, and those that point at the scratch folder.
fn environment(setup: &Setup, scratch: &str, program_dir: &str) -> Vec<(String, String)> {
    let filled = |value: &String| value.replace("{scratch}", scratch).replace("{dir}", program_dir);
    let given = setup.env.iter().map(|(name, value)| (name.clone(), filled(value)));
    given.chain(["HOME", "TMPDIR"].map(|name| (name.into(), scratch.into()))).collect()
}
