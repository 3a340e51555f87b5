//! The isolation tiers, and finding out by trial which of them work here.

use super::{Ending, Fault, Invocation, Limits, Session, SessionConfig, View};
use serde::{Deserialize, Serialize};
use std::{fmt, time::Duration};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    /// Namespaces, a read-only root and seccomp
    Full,
    /// Landlock and seccomp, for where user namespaces are refused
    Restricted,
    /// No isolation: only for code that you trust
    None,
}

impl Isolation {
    pub const ALL: [Self; 3] = [Self::Full, Self::Restricted, Self::None];

    /// Runs a trivial program in this tier.
    pub fn try_out(self) -> Result<(), Fault> {
        let patience = Duration::from_secs(30);
        let limits = Limits {
            cpu: patience,
            wall: patience,
            memory: 256 << 20,
            output: 1 << 10,
            processes: 8,
            other_programs: true,
        };
        let view = View::new(&[], &[]);
        let mut session =
            Session::new(SessionConfig { isolation: self, view, files: Vec::new(), env: Vec::new(), limits });
        let run = session.run(&["/bin/sh", "-c", "echo ok"].map(String::from), Invocation::default())?;
        if run.ending == Ending::Exited(0) && run.stdout == b"ok\n" {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&run.stderr);
        Err(Fault(format!("/bin/sh does not run in it: {:?} {}", run.ending, said.trim())))
    }

    /// What to do when this tier does not work.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Full => {
                "it needs Linux 5.12, ptrace and user namespaces. On Ubuntu 24.04: `sudo sysctl \
                 kernel.apparmor_restrict_unprivileged_userns=0`. In Docker: `--security-opt \
                 seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`"
            }
            Self::Restricted => {
                "it needs Linux 5.13 with Landlock among the boot option `lsm=`, ptrace, and a \
                 writable TMPDIR. On other systems, use a Linux container or VM"
            }
            Self::None => "it needs /bin/sh and a writable TMPDIR",
        }
    }
}

impl fmt::Display for Isolation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Full => "full",
            Self::Restricted => "restricted",
            Self::None => "none",
        })
    }
}
