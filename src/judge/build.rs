//! Carries a plan out: finds its toolchain, and runs its build in a sandbox or takes the product from the cache.

use super::needs::Provisions;
use super::runner::{Program, Runner};
use super::{Judge, decide};
use crate::answer::{
    self, Action, Answer, Build, BuildPlan, CANNOT_TELL_WHAT_TO_RUN, Refusal, Requirements, RunsOn, Submission,
};
use crate::cache::{self, Key, Section};
use crate::challenge::Challenge;
use crate::language::{Language, Stage, Toolchain, Wrapper, shebang::Shebang};
use crate::sandbox::{self, Ending, File, Invocation, Limits, PRODUCT_DIR, View};
use crate::system_files::Fingerprints;
use crate::units::{GIB, MIB};
use crate::{signature::Signature, sync::lock, text, verdict::Verdict};
use std::{path::Path, sync::Arc, time::Duration};

/// Compiling has a budget of its own.
pub(super) const BUILD_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    wall: Duration::from_secs(60),
    memory: 2 * GIB,
    max_stack: u64::MAX,
    output: MIB,
    processes: 1024,
    other_programs: true,
};
/// The limits of a project's build, and of its own tests.
pub const PROJECT_LIMITS: Limits =
    Limits { cpu: Duration::from_secs(300), wall: Duration::from_secs(300), ..BUILD_LIMITS };
const MAX_BUILT_BYTES: usize = 256 << 20;
const MAX_COMPILER_MESSAGE: usize = 4096;

/// What a build made, and the files of this machine that went into it.
#[derive(Clone, Default)]
pub(super) struct Product {
    pub files: Vec<File>,
    system_files: Arc<Fingerprints>,
}

impl Product {
    /// Lets another build start from this one.
    fn give_to(self, compiler: &mut Program) {
        compiler.action.scratch_files.extend(self.files);
        compiler.prebuilt_from = self.system_files;
    }
}

impl Judge {
    /// Builds a program that no challenge adds anything to: one of the course's own, or a language's sample.
    pub(super) fn prepare(&self, submission: &Submission, signature: Option<&Signature>) -> Result<Program, Refusal> {
        self.prepare_for(submission, signature, None)
    }

    pub(super) fn prepare_for(
        &self,
        submission: &Submission,
        signature: Option<&Signature>,
        schema: Option<&str>,
    ) -> Result<Program, Refusal> {
        let languages = self.course.languages.for_program(submission.is_trusted);
        self.carry_out(
            submission.plan(&Requirements { signature, schema, ..Requirements::none(languages) })?,
            submission,
        )
    }

    pub(super) fn carry_out(&self, plan: BuildPlan, submission: &Submission) -> Result<Program, Refusal> {
        let BuildPlan { language, runs_on, build, run, piped_source, can_batch, takes_prebuild, libraries } = plan;
        let needs = &submission.needs;
        let language = self.in_range(language, needs.version.as_ref())?;
        let toolchain = self.toolchain(&language).map_err(Refusal::unavailable)?;
        let dependencies: Vec<_> = needs.dependencies.iter().cloned().chain(libraries).collect();
        let provisions = self.provide(&needs.tools, &dependencies, &language)?;
        let runs_as = match runs_on {
            RunsOn::Toolchain => (language, toolchain),
            RunsOn::Interpreter(shebang) => self.interpreter(&shebang, submission)?,
            // The binary holds the reference solvers, so it is shown only where nothing but its interpreter runs.
            RunsOn::Underpar => {
                let cannot = |error| Refusal::unavailable(format!("underpar cannot find itself: {error}"));
                (language, Toolchain::at(std::env::current_exe().map_err(cannot)?, toolchain.version))
            }
        };
        let mut program = Program {
            piped_source,
            can_batch,
            is_private: submission.is_private,
            ..self.program(runs_as, run, &provisions)?
        };
        if let Some(Build { action, shared, wrapper, is_of_project, advice, lacks }) = build {
            let limits = if is_of_project { &PROJECT_LIMITS } else { &BUILD_LIMITS };
            let compiler =
                |action| Program { action: provisions.add_to_build(action, &program.language), ..program.clone() };
            let equip = |mut own: Program| {
                let Some(shared) = shared.clone() else {
                    return self.with_prebuilt(own, Stage::Compile, wrapper.as_ref());
                };
                let product = self.build_once(compiler(shared), limits, &|first| first);
                let product = product.inspect_err(|refusal| tracing::debug!("no shared build: {}", refusal.message));
                product.unwrap_or_default().give_to(&mut own);
                own
            };
            let is_in_place = matches!(submission.answer, Answer::InPlace(_));
            let build = if is_in_place { Self::build_once } else { Self::build };
            let built = build(self, compiler(action), limits, &equip).map_err(|refusal| {
                let is_said = |pattern| regex::Regex::new(pattern).is_ok_and(|own| own.is_match(&refusal.message));
                let lack = lacks.iter().find(|[pattern, _]| is_said(pattern));
                let refusal = provisions.absence.iter().fold(refusal, |own, absence| absence.excuse(own, submission));
                match (refusal.verdict, lack) {
                    (Verdict::CompileError, Some([_, what])) => {
                        Refusal::unavailable(format!("it needs {what}\n{}", refusal.message))
                    }
                    (Verdict::CompileError, None) => Refusal::invalid(refusal.message + &advice),
                    _ => refusal,
                }
            })?;
            if is_in_place {
                program.action.links.in_scratch.extend(answer::links_to_top(&built.files));
            }
            program.action.files = answer::place(built.files.iter().chain(&program.action.files));
        }
        Ok(if takes_prebuild { self.with_prebuilt(program, Stage::Run, None) } else { program })
    }

    pub(super) fn program(
        &self,
        (language, toolchain): (Arc<Language>, Toolchain),
        action: Action,
        provisions: &Provisions,
    ) -> Result<Program, Refusal> {
        let mut shown = [toolchain.shown(&language, &self.hidden), provisions.shown.clone()].concat();
        let mut runtime = None;
        if let Some(id) = &language.runtime {
            let other = self.runtime_of(&language, id).map_err(Refusal::unavailable)?;
            shown.extend(
                runtime.insert(self.toolchain(&other).map_err(Refusal::unavailable)?).shown(&other, &self.hidden),
            );
        }
        Ok(Program {
            action: provisions.add_to(action, &language),
            view: View::new(&shown, &self.hidden),
            tool_bins: provisions.bins.clone(),
            remedy: provisions.absence.as_ref().map(|absence| absence.reason.clone()),
            loopback_ports: Vec::new(),
            counting: None,
            language,
            toolchain,
            runtime,
            isolation: self.isolation,
            piped_source: None,
            can_batch: false,
            is_private: false,
            system_files: self.caches_results.then(|| self.system_files.clone()),
            prebuilt_from: Arc::default(),
        })
    }

    /// The language `id`, on which `language` runs. A pinned language brings its own, unless that one is pinned too.
    pub(super) fn runtime_of(&self, language: &Language, id: &str) -> Result<Arc<Language>, String> {
        let other = self.course.languages.get(id).ok_or_else(|| format!("its `runtime`, {id}, is no language"))?;
        let brought = language
            .pin
            .clone()
            .filter(|pin| other.pin.is_none() && other.conda.as_ref().is_some_and(|own| pin.has(&own.package)));
        Ok(brought.map_or(other.clone(), |pin| other.pinned(pin).into()))
    }

    /// A script picks among the known toolchains and the system's programs: it cannot have more shown.
    fn interpreter(&self, shebang: &Shebang, script: &Submission) -> Result<(Arc<Language>, Toolchain), Refusal> {
        let name = shebang.program_name();
        let known = self.course.languages.for_program(script.is_trusted).by_program(name);
        if let Some(pinned) = known.filter(|language| language.pin.is_some()) {
            return Ok((pinned.clone(), self.toolchain(pinned).map_err(Refusal::unavailable)?));
        }
        let in_system = |path: &Path| {
            sandbox::is_system_program(path)
                .then(|| (known.unwrap_or(&script.language).clone(), Toolchain::at(path.into(), name.into())))
        };
        let as_language = || known.and_then(|language| Some((language.clone(), self.toolchain(language).ok()?)));
        let on_path = || std::env::split_paths(sandbox::SYSTEM_PATH).find_map(|folder| in_system(&folder.join(name)));
        let found = in_system(Path::new(&shebang.interpreter)).or_else(as_language).or_else(on_path);
        found.ok_or_else(|| {
            Refusal::unavailable(format!(
                "the `#!` line asks for {}, which is not here; install it",
                text::quote(shebang.interpreter.as_bytes())
            ))
        })
    }

    /// A digest of all that a program's behaviour depends on. The tier is there because a build with none can read anything.
    pub(super) fn identity(&self, program: &Program) -> blake3::Hash {
        let Program { action, language, toolchain, runtime, isolation, tool_bins, .. } = program;
        let libraries = self.library_stamps.get(&language.key(), || Toolchain::stamp_of_paths(language));
        cache::digest(&(action, &language.env, toolchain, runtime, libraries, isolation, tool_bins))
    }

    /// A digest of what on this machine builds and runs a program. `None` if some of that is missing.
    pub fn toolchains_digest(&self, submission: &Submission, challenge: &Challenge) -> Option<blake3::Hash> {
        let needs = &submission.needs;
        let languages = self.course.languages.for_program(submission.is_trusted);
        let of_project = submission.own_toolchain().and_then(|id| languages.get(id));
        let own = &self.in_range(of_project.unwrap_or(&submission.language).clone(), needs.version.as_ref()).ok()?;
        let stores = self.provide(&needs.tools, &needs.dependencies, own).ok()?.shown;
        let mut used = vec![(own.clone(), self.toolchain(own).ok()?)];
        if own.run.iter().any(|word| word == "{interpreter}") && submission.own_toolchain().is_none() {
            used.push(self.interpreter(&Shebang::parse(&submission.source)?, submission).ok()?);
        }
        let others = submission.other_languages(challenge.run_with.get(&own.id)).filter_map(|id| languages.get(id));
        used.extend(others.filter_map(|other| Some((other.clone(), self.toolchain(other).ok()?))));
        // A language's table is in this binary or in the course's settings, and a caller covers both.
        let stamp =
            |language: &Language| self.library_stamps.get(&language.key(), || Toolchain::stamp_of_paths(language));
        let used: Vec<_> =
            used.iter().map(|(language, toolchain)| (&language.id, toolchain, stamp(language))).collect();
        Some(cache::digest(&(used, stores)))
    }

    /// Adds what its language builds once, with no entry in sight. Each entry gets its own copy, so none can affect
    /// another. Where that build fails or makes nothing, the program does without.
    fn with_prebuilt(&self, mut program: Program, stage: Stage, wrapper: Option<&Wrapper>) -> Program {
        let language = program.language.clone();
        let of_wrapper = wrapper.and_then(|wrapper| Some((wrapper.prebuild.as_ref()?, &wrapper.support_files[..])));
        let chosen = of_wrapper.or(language.prebuild.as_ref().map(|prebuild| (prebuild, &language.support_files[..])));
        let Some((prebuild, support)) = chosen.filter(|(prebuild, _)| prebuild.serves == stage) else {
            return program;
        };
        let build = || {
            let built = self
                .program(
                    (language.clone(), program.toolchain.clone()),
                    Action { command: prebuild.command.clone(), files: support.into(), ..Action::default() },
                    &Provisions::default(),
                )
                .and_then(|builder| self.build(builder, &PROJECT_LIMITS, &|builder| builder));
            built
                .inspect_err(|refusal| tracing::debug!("{}: no prebuild: {}", language.id, refusal.message))
                .unwrap_or_default()
        };
        let product = self.prebuilt.get(&format!("{} {:?}", language.key(), prebuild.command), build);
        if product.files.is_empty() {
            return program;
        }
        let action = &mut program.action;
        action.command.splice(1..1, prebuild.flags.iter().cloned());
        action.env.extend(prebuild.env.clone());
        match stage {
            Stage::Compile => product.give_to(&mut program),
            Stage::Run => action.files = answer::place(action.files.iter().chain(&product.files)),
        }
        program
    }

    /// For a build that many solutions may ask for at once. They wait for the first, and share its compile error too.
    fn build_once(
        &self,
        compiler: Program,
        limits: &Limits,
        equip: &dyn Fn(Program) -> Program,
    ) -> Result<Product, Refusal> {
        let slot = self.failed_builds.get(&self.identity(&compiler).to_hex(), Arc::default);
        let mut failure = lock(&slot);
        let built = failure.clone().map_or_else(|| self.build(compiler, limits, equip), Err);
        *failure = built.clone().err().filter(|refusal| refusal.verdict == Verdict::CompileError);
        built
    }

    /// `equip` adds what only makes the build quicker, and is not called if the product is in the cache.
    pub(super) fn build(
        &self,
        compiler: Program,
        limits: &Limits,
        equip: &dyn Fn(Program) -> Program,
    ) -> Result<Product, Refusal> {
        let key = Key::new(Section::Builds, &self.identity(&compiler)).private_if(compiler.is_private);
        if let Some((files, system_files)) = self.system_files.get_with_files(&self.cache, key) {
            return Ok(Product { files, system_files });
        }
        let compiler = Program { system_files: Some(self.system_files.clone()), ..equip(compiler) };
        let mut runner = Runner::new(&compiler, *limits);
        let run = runner.run(
            self,
            Invocation { files: &compiler.action.scratch_files, products: &[PRODUCT_DIR], ..Invocation::default() },
        )?;
        let out_of_folder =
            |file: &File| Some(File { name: file.name.split_once('/')?.1.into(), content: file.content.clone() });
        let built: Vec<File> = run.products.iter().filter_map(out_of_folder).collect();
        if let Ending::NotStarted(reason) = &run.ending {
            return Err(Refusal::unavailable(format!("the compiler does not start in the sandbox: {reason}")));
        }
        let said = runner.without_paths(&[&run.stderr[..], &run.stdout].concat());
        let said = text::excerpt(said.trim_ascii(), MAX_COMPILER_MESSAGE);
        match decide::mishap(&run, limits, &[]) {
            None if built.iter().map(|file| file.content.len()).sum::<usize>() > MAX_BUILT_BYTES => Err(Refusal::new(
                Verdict::CompileError,
                format!("the built program is larger than {} MiB", MAX_BUILT_BYTES >> 20),
            )),
            None => {
                let system_files = Arc::new(runner.system_files().with(&compiler.prebuilt_from));
                self.system_files.put(&self.cache, key, &built, &system_files);
                Ok(Product { files: built, system_files })
            }
            Some((Verdict::JudgeError, what)) => Err(Refusal::new(Verdict::JudgeError, format!("the compiler {what}"))),
            Some(_) if run.ending == Ending::Exited(CANNOT_TELL_WHAT_TO_RUN) => Err(Refusal::unavailable(said)),
            Some((Verdict::RuntimeError, _)) if !said.is_empty() => Err(Refusal::invalid(said)),
            Some((_, what)) => Err(Refusal::invalid(format!("the compiler {what}\n{said}").trim_end())),
        }
    }
}
