//! From a submission to a program that can be run: its toolchain found, and its source compiled.

use super::runner::{Program, Runner};
use super::{Judge, Refusal, decide};
use crate::cache::{self, Key, Section};
use crate::challenge::Challenge;
use crate::language::{Language, Toolchain, shebang::Shebang};
use crate::sandbox::{self, Ending, File, Invocation, Isolation, Limits, PRODUCT_DIR, View};
use crate::submission::{Defect, Submission};
use crate::units::{GIB, MIB};
use crate::{text, verdict::Verdict};
use std::path::Path;
use std::{sync::Arc, time::Duration};

/// Compiling has a budget of its own.
pub(super) const BUILD_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    wall: Duration::from_secs(60),
    memory: 2 * GIB,
    output: MIB,
    processes: 1024,
    other_programs: true,
};
const MAX_BUILT_BYTES: usize = 256 << 20;
const MAX_COMPILER_MESSAGE: usize = 4096;

impl Judge {
    /// Like [`Judge::prepare`], for what must first meet a challenge's rules.
    pub(super) fn admit(&self, challenge: &Challenge, submission: &Submission) -> Result<Program, Refusal> {
        if let Some(broken) =
            challenge.rules.broken_by(submission).filter(|_| submission.defect.is_none() && !submission.is_trusted)
        {
            return Err(Refusal::new(Verdict::CompileError, broken));
        }
        if !challenge.limits.other_programs && self.isolation == Isolation::None {
            return Err(unavailable(
                "this challenge forbids starting other programs, which isolation `none` cannot enforce".into(),
            ));
        }
        self.prepare(submission)
    }

    pub(super) fn prepare(&self, submission: &Submission) -> Result<Program, Refusal> {
        match &submission.defect {
            Some(Defect::Refused(reason)) => return Err(Refusal::new(Verdict::CompileError, reason)),
            Some(Defect::Unreadable(reason)) => return Err(Refusal::new(Verdict::JudgeError, reason)),
            None => {}
        }
        let language = &submission.language;
        // A companion may have the usual name, and be imported by it.
        let placed = |name: &str| format!("{}{name}", submission.folder);
        let usual = language.source_name();
        let is_taken = submission.companions.iter().any(|file| file.name == placed(&usual));
        let source_name = placed(&if is_taken { usual.replacen("main", "entry_point", 1) } else { usual });
        let (support, compile, mut command) = match (submission.style.is_function(), &language.function) {
            (false, _) => (&language.support_files, &language.compile, language.run.clone()),
            (true, Some(wrapper)) => (&wrapper.support_files, &wrapper.compile, wrapper.run.clone()),
            (true, None) => {
                return Err(unavailable(format!(
                    "{} has no wrapper for function answers; underpar.toml can give it one",
                    language.name
                )));
            }
        };
        let mut runtime = language.clone();
        let mut toolchain = self.toolchain(language).map_err(unavailable)?;
        if let Some(at) = command.iter().position(|word| word == "{interpreter}") {
            let shebang = Shebang::parse(&submission.source)
                .ok_or_else(|| Refusal::new(Verdict::CompileError, "the `#!` line names no interpreter"))?;
            (runtime, toolchain) = self.interpreter(&shebang, submission)?;
            command.splice(at..=at, ["{toolchain}".into()].into_iter().chain(shebang.arguments));
        }
        let mut files = vec![File { name: source_name.clone(), content: submission.runnable_source(&runtime) }];
        add_files(&mut files, support.iter().chain(&submission.companions));
        let view = View::new(&toolchain.shown(&runtime, &self.hidden), &self.hidden);
        let command = with_lists(&command, submission);
        let mut program = Program { source_name, files, command, view, runtime, toolchain, isolation: self.isolation };
        if !compile.is_empty() {
            let mut files = self.compile(Program { command: with_lists(compile, submission), ..program.clone() })?;
            add_files(&mut files, &program.files);
            program.files = files;
        }
        Ok(program)
    }

    /// A script picks among the known toolchains and the system's programs: it cannot have more shown.
    fn interpreter(&self, shebang: &Shebang, script: &Submission) -> Result<(Arc<Language>, Toolchain), Refusal> {
        let name = shebang.program_name();
        let known = self.course.languages.for_program(script.is_trusted).by_program(name);
        let in_system = |path: &Path| {
            sandbox::is_system_program(path)
                .then(|| (known.unwrap_or(&script.language).clone(), Toolchain::at(path.into(), name.into())))
        };
        let as_language = || known.and_then(|language| Some((language.clone(), self.toolchain(language).ok()?)));
        let on_path = || std::env::split_paths(sandbox::SYSTEM_PATH).find_map(|folder| in_system(&folder.join(name)));
        let found = in_system(Path::new(&shebang.interpreter)).or_else(as_language).or_else(on_path);
        found.ok_or_else(|| {
            unavailable(format!(
                "the `#!` line asks for {}, which is not here; install it",
                text::quote(shebang.interpreter.as_bytes())
            ))
        })
    }

    /// A digest of all that a program's behaviour depends on. The tier is there because a build with none can read anything.
    pub(super) fn identity(&self, program: &Program) -> blake3::Hash {
        let Program { files, command, runtime, toolchain, isolation, .. } = program;
        let libraries = self.library_stamps.get(&runtime.key(), || Toolchain::stamp_of_paths(runtime));
        cache::digest(&(files, command, &runtime.env, toolchain, libraries, isolation))
    }

    fn compile(&self, compiler: Program) -> Result<Vec<File>, Refusal> {
        let key = Key::new(Section::Builds, &self.identity(&compiler));
        if let Some(built) = self.cache.get(key) {
            return Ok(built);
        }
        let mut runner = Runner::new(&compiler, BUILD_LIMITS);
        let run = runner.run(self, Invocation { products: &[PRODUCT_DIR], ..Invocation::default() })?;
        let out_of_folder =
            |file: &File| Some(File { name: file.name.split_once('/')?.1.into(), content: file.content.clone() });
        let built: Vec<File> = run.products.iter().filter_map(out_of_folder).collect();
        if let Ending::NotStarted(reason) = &run.ending {
            return Err(unavailable(format!("the compiler does not start in the sandbox: {reason}")));
        }
        let said = runner.without_paths(&[&run.stderr[..], &run.stdout].concat());
        let said = text::excerpt(said.trim_ascii(), MAX_COMPILER_MESSAGE);
        match decide::mishap(&run, &BUILD_LIMITS, &[]) {
            None if built.iter().map(|file| file.content.len()).sum::<usize>() > MAX_BUILT_BYTES => Err(Refusal::new(
                Verdict::CompileError,
                format!("the built program is larger than {} MiB", MAX_BUILT_BYTES >> 20),
            )),
            None => {
                self.cache.put(key, &built);
                Ok(built)
            }
            Some((Verdict::RuntimeError, _)) if !said.is_empty() => Err(Refusal::new(Verdict::CompileError, said)),
            Some((_, what)) => {
                Err(Refusal::new(Verdict::CompileError, format!("the compiler {what}\n{said}").trim_end()))
            }
        }
    }
}

/// Fills in the placeholders that stand for any number of words.
fn with_lists(command: &[String], submission: &Submission) -> Vec<String> {
    let words = |word: &String| match word.as_str() {
        "{other_sources}" => submission.other_sources.iter().map(|name| format!("{{dir}}/{name}")).collect(),
        "{flags}" => submission.language.flags_in(&submission.source),
        _ => vec![word.clone()],
    };
    command.iter().flat_map(words).collect()
}

fn unavailable(message: String) -> Refusal {
    Refusal::new(Verdict::Unavailable, message)
}

/// Where names clash, what is there already stays.
fn add_files<'a>(files: &mut Vec<File>, more: impl IntoIterator<Item = &'a File>) {
    for file in more {
        if !files
            .iter()
            .any(|kept| Path::new(&kept.name).starts_with(&file.name) || Path::new(&file.name).starts_with(&kept.name))
        {
            files.push(file.clone());
        }
    }
}
