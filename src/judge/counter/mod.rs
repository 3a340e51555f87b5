//! Runs a program under Valgrind, with a tool of our own that counts its instructions. count.c says why it is our own.

use super::build::BUILD_LIMITS;
use super::needs::Provisions;
use super::runner::{COUNTER_MEMORY, Program};
use super::{Error, Job, Judge};
use crate::answer::{self, Action, Refusal};
use crate::diagnostic::Diagnostic;
use crate::result::Counting;
use crate::sandbox::{File, Isolation, Limits};
use std::time::Duration;

/// A counted case gets this many times its time limit, and this much more for Valgrind to translate its runtime.
const TIME_FACTOR: u32 = 50;
const EXTRA_TIME: Duration = Duration::from_secs(30);
/// Where the tool lies among the program's files.
const FOLDER: &str = ".underpar-count";
const OPTIONS: [&str; 8] = [
    "--tool=count",
    "--quiet",
    "--command-line-only=yes",
    "--vgdb=no",
    "--trace-children=yes",
    "--fair-sched=yes",
    "--run-cxx-freeres=no",
    // Some runtimes go on after a fault, and need their registers as they were.
    "--px-default=allregs-at-mem-access",
];

#[derive(Clone)]
pub struct Counter {
    version: String,
    files: Vec<File>,
}

impl Job<'_> {
    /// The same job under the counter. It says nothing of whether the program keeps to the limits.
    pub fn counted(self) -> Self {
        let own = self.limits;
        let limits = Limits {
            cpu: own.cpu * TIME_FACTOR + EXTRA_TIME,
            wall: own.wall * TIME_FACTOR + EXTRA_TIME,
            memory: own.memory + COUNTER_MEMORY,
            max_stack: own.stack(),
            ..own
        };
        Self { limits, is_counted: true, stops_at_failure: true, may_take_fast_path: false, ..self }
    }
}

impl Judge {
    /// Finds out before anything is judged whether this machine can count.
    pub fn ensure_counter(&self) -> Result<(), Error> {
        Ok(self.counter().map(drop).map_err(Diagnostic::new)?)
    }

    pub(super) fn with_counter(&self, mut program: Program, limits: &Limits) -> Result<Program, Refusal> {
        let Counter { version, files } = self.counter().map_err(Refusal::unavailable)?;
        let action = &mut program.action;
        action.files = answer::place(files.iter().chain(&action.files));
        action.env.push(("VALGRIND_LIB".into(), format!("{{dir}}/{FOLDER}")));
        // A project or a script may be started by another program than the language's own.
        if action.command.first() == program.language.run.first() {
            action.command.splice(1..1, program.language.count_flags.iter().cloned());
        }
        let own = [format!("--main-stacksize={}", limits.stack()), "--".into()];
        let words = [format!("{{dir}}/{FOLDER}/count")].into_iter().chain(OPTIONS.map(String::from)).chain(own);
        action.command.splice(..0, words);
        let counting = Counting {
            // The tiers give a program other paths, which moves a small count by more than its margin.
            counter: format!("{version} in isolation {}", self.isolation),
            toolchain: program.toolchain.version.clone(),
            margin_percent: program.language.count_margin(),
            problem: None,
        };
        Ok(Program { counting: Some(counting), ..program })
    }

    fn counter(&self) -> Result<Counter, String> {
        self.counter
            .get("", || self.build_counter().map_err(|reason| format!("instructions cannot be counted: {reason}")))
    }

    fn build_counter(&self) -> Result<Counter, String> {
        if self.isolation == Isolation::None {
            return Err("isolation `none` cannot follow a program's processes".into());
        }
        let languages = self.course.languages.for_program(true);
        let valgrind = self.toolchain(languages.valgrind())?;
        let c = languages.get("c").ok_or("the course has no language `c`")?;
        let compiler = self.toolchain(c).map_err(|reason| format!("that needs a C compiler, and {reason}"))?;
        let file = |name: &str, text: &str| File { name: name.into(), content: text.as_bytes().into() };
        let prefix = valgrind.prefix().display().to_string();
        let action = Action {
            files: vec![file("build.sh", include_str!("build.sh")), file("count.c", include_str!("count.c"))],
            command: ["{shell}", "{dir}/build.sh", "{toolchain}", &prefix, "{dir}/count.c", "{out}"]
                .map(String::from)
                .into(),
            ..Action::default()
        };
        let mut provisions = Provisions::default();
        provisions.shown = valgrind.shown(languages.valgrind(), &self.hidden);
        let builder = self.program((c.clone(), compiler), action, &provisions);
        let built =
            builder.and_then(|builder| self.build(builder, &BUILD_LIMITS, &|builder| builder)).map_err(|refusal| {
                format!(
                    "the counter does not build with {}; `underpar fetch valgrind` gets one that works\n{}",
                    valgrind.version, refusal.message
                )
            })?;
        let in_folder = |file: File| File { name: format!("{FOLDER}/{}", file.name), ..file };
        Ok(Counter { version: valgrind.version, files: built.files.into_iter().map(in_folder).collect() })
    }
}
