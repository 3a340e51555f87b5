//! A prepared program, and running it in a sandbox.

use super::Judge;
use crate::answer::Action;
use crate::language::{Language, Toolchain, template};
use crate::result::Counting;
use crate::sandbox::{
    Execution, Fault, Invocation, Isolation, Limits, PRODUCT_DIR, Running, SYSTEM_PATH, Session, SessionConfig, View,
};
use crate::system_files::{Fingerprints, SystemFiles};
use std::sync::Arc;

/// What Valgrind may need beside a counted program's own memory.
pub const COUNTER_MEMORY: u64 = crate::units::GIB;

#[derive(Clone)]
pub struct Program {
    pub action: Action,
    pub view: View,
    /// The language whose toolchain runs it: for a script, its interpreter's.
    pub language: Arc<Language>,
    pub toolchain: Toolchain,
    /// The toolchain of another language, which runs what this one's compiler makes.
    pub runtime: Option<Toolchain>,
    pub isolation: Isolation,
    /// The source, if the interpreter gets it on stdin in place of any input.
    pub piped_source: Option<Arc<[u8]>>,
    /// Whether the wrapper can take case after case.
    pub can_batch: bool,
    /// What is built from it is not to outlast this process.
    pub is_private: bool,
    /// Set where its results are cached.
    pub system_files: Option<Arc<SystemFiles>>,
    /// For a compiler: the files of this machine that went into its prebuilt parts, and that it need not read again.
    pub prebuilt_from: Arc<Fingerprints>,
    /// The folders of its other tools, for the `PATH`.
    pub tool_bins: Vec<String>,
    /// What to do about the dependencies that it runs without.
    pub remedy: Option<String>,
    /// Only a package manager has any.
    pub loopback_ports: Vec<u16>,
    /// Set if it runs under the instruction counter.
    pub counting: Option<Counting>,
}

pub struct Runner {
    session: Session,
    command: Vec<String>,
    source_name: String,
    /// Known once the session has started.
    program_dir: String,
}

impl Runner {
    pub fn new(program: &Program, limits: Limits) -> Self {
        let bin = program.toolchain.bin().to_string_lossy().into_owned();
        // A runtime's heap must be sized as in any other run.
        let for_counter = if program.counting.is_some() { COUNTER_MEMORY } else { 0 };
        let own_limits = Limits { memory: limits.memory - for_counter, ..limits };
        let value_of = |name: &str| match name {
            "toolchain" => Some(program.toolchain.program.to_string_lossy().into_owned()),
            "bin" => Some(bin.clone()),
            "runtime" => Some(program.runtime.as_ref()?.program.to_string_lossy().into_owned()),
            "runtime_bin" => Some(program.runtime.as_ref()?.bin().to_string_lossy().into_owned()),
            "prefix" => Some(program.toolchain.prefix().to_string_lossy().into_owned()),
            "shell" => Some("/bin/sh".into()),
            _ => template::memory_value(name, &own_limits),
        };
        let own = program.runtime.iter().chain([&program.toolchain]).flat_map(Toolchain::bins);
        let elsewhere = own
            .chain(program.tool_bins.iter().cloned())
            .filter(|bin| !bin.is_empty() && !SYSTEM_PATH.split(':').any(|folder| folder == bin));
        let path = elsewhere.chain([SYSTEM_PATH.into()]).collect::<Vec<_>>().join(":");
        let mut env = std::collections::BTreeMap::from([("PATH".into(), path), ("LANG".into(), "C.UTF-8".into())]);
        env.extend(program.language.env.iter().map(|(name, value)| (name.clone(), template::fill(value, value_of))));
        env.extend(program.action.env.iter().cloned());
        let config = SessionConfig {
            isolation: program.isolation,
            view: program.view.clone(),
            files: program.action.files.clone(),
            links: program.action.links.clone(),
            env: env.into_iter().collect(),
            limits,
            system_files: program.system_files.clone(),
            loopback_ports: program.loopback_ports.clone(),
            is_counted: program.counting.is_some(),
        };
        Self {
            session: Session::new(config),
            command: program.action.command.iter().map(|word| template::fill(word, value_of)).collect(),
            source_name: program.action.source_name.clone(),
            program_dir: String::new(),
        }
    }

    pub fn run(&mut self, judge: &Judge, invocation: Invocation) -> Result<Execution, Fault> {
        judge.with_fair_wall(|| self.run_once(invocation))
    }

    pub fn run_once(&mut self, invocation: Invocation) -> Result<Execution, Fault> {
        self.start(invocation)?.wait()
    }

    pub fn start(&mut self, invocation: Invocation) -> Result<Running<'_>, Fault> {
        let command = self.command()?;
        self.session.start(&command, invocation)
    }

    pub fn system_files(&self) -> &Fingerprints {
        &self.session.system_files
    }

    /// Sets its sandbox up, which would otherwise be part of its next start.
    pub fn warm_up(&mut self) -> Result<(), Fault> {
        self.command().map(drop)
    }

    /// A message of the program's, with its files named the same in every tier.
    pub fn without_paths(&self, message: &[u8]) -> Vec<u8> {
        let folder = format!("{}/", self.program_dir);
        let mut kept = Vec::new();
        let mut rest = message;
        while let Some((&byte, after)) = rest.split_first() {
            rest = rest.strip_prefix(folder.as_bytes()).unwrap_or_else(|| {
                kept.push(byte);
                after
            });
        }
        kept
    }

    fn command(&mut self) -> Result<Vec<String>, Fault> {
        self.session.program_dir()?.clone_into(&mut self.program_dir);
        // Programs start in the scratch folder.
        let value_of = |name: &str| match name {
            "dir" => Some(self.program_dir.clone()),
            "source" => Some(format!("{}/{}", self.program_dir, self.source_name)),
            "stem" => Some(format!(
                "{}/{}",
                self.program_dir,
                std::path::Path::new(&self.source_name).with_extension("").display()
            )),
            "folder" => Some(format!("{}/{}", self.program_dir, self.source_name).rsplit_once('/')?.0.into()),
            "scratch" => Some(".".into()),
            "out" => Some(PRODUCT_DIR.into()),
            _ => None,
        };
        Ok(self.command.iter().map(|word| template::fill(word, value_of)).collect())
    }
}
