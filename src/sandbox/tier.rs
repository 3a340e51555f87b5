//! The isolation tiers.

use serde::{Deserialize, Serialize};
use std::fmt;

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
