//! Serves runs: starts the program in the way that is asked for, has it watched, reports, and resets the confinement.

use super::batch::{self, Batch};
use super::lookups::Lookups;
use super::watch::{Supervision, Watched};
use super::{confinement::Confinement, fork_server::ForkServer, startup::Startup, tree::Tree};
use super::{filter, policy};
use crate::sandbox::helper::streams::{Ends, Outputs};
use crate::sandbox::helper::workspace::{fill_scratch, link_scratch};
use crate::sandbox::helper::{channel::Channel, environment, step};
use crate::sandbox::protocol::{Reply, Request, Setup, StreamKind};
use crate::sandbox::sys::{self, SpawnError};
use crate::sandbox::{Breach, Ending, Limits, Links, Reuse, Start, StartupUsage, Usage};
use rustix::process::{self, Resource, Rlimit};
use std::ffi::{CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fmt::Display, fs::File, io};

/// The limit on open files also bounds the memory that pipes and sockets can hold.
const MAX_OPEN_FILES: u64 = 1024;

struct Supervisor<'a> {
    context: Supervision<'a>,
    links: &'a Links,
    loopback_ports: &'a [u16],
    is_counted: bool,
    env: Vec<CString>,
    /// The filter is empty unless lookups are reported.
    lookup_filter: Vec<libc::sock_filter>,
    fork_server: Option<ForkServer>,
    batch: Option<Batch>,
}

/// A run's streams and scratch folder, before it has a process.
struct Prepared {
    streams: Outputs,
    ends: Ends,
    folder: PathBuf,
}

/// Why a run did not get under way.
enum Failure {
    Program(Ending),
    Sandbox(io::Error),
}

type RunEnd = Result<(Ending, Usage), Failure>;

pub fn serve(setup: &Setup, confinement: &mut dyn Confinement, channel: &mut Channel) -> io::Result<()> {
    let env = environment(setup, confinement.scratch(), confinement.program_dir());
    let env = env.iter().map(|(name, value)| variable(name, value)).collect::<io::Result<_>>()?;
    let child_signals = sys::child_signals()?;
    step("set limits", pass_on_limits(&setup.limits))?;
    channel.finish(&Reply::Ready { program_dir: confinement.program_dir().into() })?;
    let lookups = setup.reports_lookups.then(|| Lookups::new(&[confinement.scratch(), confinement.program_dir()]));
    let lookup_filter = if setup.reports_lookups { filter::compile(&policy::lookups()) } else { Vec::new() };
    let context = Supervision { confinement, channel, child_signals, limits: setup.limits, lookups };
    let mut supervisor = Supervisor {
        context,
        links: &setup.links,
        loopback_ports: &setup.loopback_ports,
        is_counted: setup.is_counted,
        env,
        lookup_filter,
        fork_server: None,
        batch: None,
    };
    while let Ok(request) = supervisor.context.channel.receive() {
        supervisor.answer(&request)?;
    }
    Ok(())
}

fn variable(name: &str, value: impl Display) -> io::Result<CString> {
    Ok(CString::new(format!("{name}={value}"))?)
}

fn cap(resource: Resource, wanted: u64) -> io::Result<()> {
    let limit = Some(wanted.min(process::getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    Ok(process::setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}

fn pass_on_limits(limits: &Limits) -> io::Result<()> {
    cap(Resource::Stack, limits.stack())?;
    cap(Resource::Nofile, MAX_OPEN_FILES)?;
    // 1 rather than 0: it also keeps a crash from being piped to the host's crash handler.
    cap(Resource::Core, 1)
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Sandbox(error)
    }
}

fn not_started(reason: impl ToString) -> Failure {
    Failure::Program(Ending::NotStarted(reason.to_string()))
}

impl Supervisor<'_> {
    fn answer(&mut self, request: &Request) -> io::Result<()> {
        let is_reusable = self.context.confinement.is_reusable();
        let outcome = match request.start {
            Start::Fresh => self.run_fresh(request),
            _ if !is_reusable => {
                self.prepare(request).map_err(Failure::from).and(Err(not_started("the sandbox cannot be reset")))
            }
            Start::Fork(reuse) => self.run_fork(request, reuse),
            Start::Batch(reuse) => self.run_in_batch(request, reuse),
        };
        let (ending, usage) = match outcome {
            Ok(outcome) => outcome,
            Err(Failure::Program(ending)) => (ending, Usage::default()),
            Err(Failure::Sandbox(error)) => return Err(error),
        };
        let Supervision { confinement, channel, lookups, .. } = &mut self.context;
        let lookups = lookups.as_mut().map_or(Some(Vec::new()), Lookups::report);
        channel.send_products(Path::new(confinement.scratch()), &request.products)?;
        channel.finish(&Reply::Done { ending, usage, lookups, spent: !is_reusable })?;
        let goes_on = self.batch.as_mut().map(|batch| batch.watched.idle(&mut self.context)).transpose()?;
        if goes_on == Some(true) { Ok(()) } else { self.reset() }
    }

    fn reset(&mut self) -> io::Result<()> {
        self.batch = None;
        let confinement = &mut self.context.confinement;
        if !step("reset the sandbox", confinement.streams().clear().and_then(|()| confinement.reset()))? {
            self.fork_server = None;
        }
        Ok(())
    }

    fn run_fresh(&mut self, request: &Request) -> RunEnd {
        let Prepared { streams, ends, folder } = self.prepare(request)?;
        let tree = self.spawn(request, &ends, &folder, None)?;
        // The write ends stay open here, so the pipes' closing costs no wake-up of its own. A given one is closed when the program closes it.
        let _ends = (request.streams != StreamKind::Given).then_some(ends);
        self.run_to_end(tree, streams)
    }

    fn run_fork(&mut self, request: &Request, reuse: Reuse) -> RunEnd {
        let mut prepared = self.prepare(request)?;
        let kept = self.fork_server.take().filter(|_| !reuse.needs_new_process);
        let (fork_server, startup) = match kept {
            Some(fork_server) => (fork_server, None),
            None => self.start_fork_server(request, &mut prepared)?,
        };
        let Supervision { confinement, limits, .. } = &self.context;
        let tree = Tree::forked_by(fork_server, limits, confinement.redirects()).map_err(not_started)?;
        let (ending, usage) = self.run_to_end(tree, prepared.streams)?;
        Ok((ending, Usage { startup, ..usage }))
    }

    fn start_fork_server(
        &mut self,
        request: &Request,
        Prepared { streams, ends, folder }: &mut Prepared,
    ) -> Result<(ForkServer, Option<StartupUsage>), Failure> {
        let mut tree = self.spawn(request, ends, folder, None)?;
        let confinement = &mut self.context.confinement;
        let stream_folder = confinement.streams().path().to_owned();
        tree.startup = Some(Startup::new(
            OsStr::from_bytes(&request.argv[0]).as_ref(),
            confinement.program_dir().as_ref(),
            &stream_folder,
            confinement.scratch().as_ref(),
        ));
        let mut watched = Watched::release(tree, &self.context)?;
        watched.follow(&mut self.context, streams, None)?;
        let startup = watched.startup_usage();
        let next_call = watched.tree.take_held().ok_or_else(|| not_started("its start-up did not end"))?;
        Ok((ForkServer::new(next_call).map_err(not_started)?, Some(startup)))
    }

    fn run_in_batch(&mut self, request: &Request, reuse: Reuse) -> RunEnd {
        if reuse.needs_new_process && self.batch.is_some() {
            self.reset()?;
        }
        let (mut batch, startup) = match self.batch.take() {
            Some(batch) => {
                let Supervision { confinement, channel, .. } = &mut self.context;
                confinement.streams().replace_input(request, channel)?;
                // The scratch folder has these already.
                channel.receive_bytes(request.files.iter().map(|(_, len)| len).sum(), &mut io::sink())?;
                (batch, None)
            }
            None => self.start_batch(request)?,
        };
        batch.begin_run();
        let (ending, usage) = batch.follow(&mut self.context)?;
        let usage = Usage { startup, ..usage };
        if let Some(ending) = ending {
            return self.end(batch.watched, batch.streams, ending, usage);
        }
        let breach = batch.streams.end_run(self.context.channel, &self.context.limits)?;
        self.batch = batch.can_go_on(&usage, &self.context.limits, reuse.most_memory).then_some(batch);
        Ok((breach.map_or(Ending::Exited(0), Ending::Stopped), usage))
    }

    fn start_batch(&mut self, request: &Request) -> Result<(Batch, Option<StartupUsage>), Failure> {
        let Prepared { streams, ends, folder } = self.prepare(request)?;
        let confinement = &mut self.context.confinement;
        let scratch = PathBuf::from(confinement.scratch());
        let link = batch::Link::new(confinement.streams(), &scratch)?;
        let variable = variable(batch::VARIABLE, confinement.streams().path().display())?;
        // An answer finds its stdin at an end, as it does when the wrapper has read that.
        let tree = self.spawn(request, &Ends { stdin: File::open("/dev/null")?, ..ends }, &folder, Some(variable))?;
        let mut batch = Batch { watched: Watched::release(tree, &self.context)?, streams, link };
        if batch.follow(&mut self.context)?.0.is_some() {
            return Err(not_started("its wrapper did not ask for a case"));
        }
        let startup = batch.watched.startup_usage();
        Ok((batch, Some(startup)))
    }

    fn prepare(&mut self, request: &Request) -> io::Result<Prepared> {
        let Supervision { confinement, channel, limits, .. } = &mut self.context;
        let (streams, ends) = confinement.streams().open(request, channel, limits)?;
        fill_scratch(request, channel, Path::new(confinement.scratch()))?;
        let folder = link_scratch(self.links, confinement.scratch().as_ref(), confinement.program_dir().as_ref())?;
        Ok(Prepared { streams, ends, folder })
    }

    fn spawn(
        &mut self,
        request: &Request,
        ends: &Ends,
        folder: &Path,
        variable: Option<CString>,
    ) -> Result<Tree, Failure> {
        let Supervision { confinement, limits, lookups, .. } = &mut self.context;
        let argv = request.argv.iter().cloned().map(CString::new).collect::<Result<Vec<_>, _>>();
        let argv = argv.map_err(|_| not_started("an argument holds a NUL byte"))?;
        let env = Vec::from_iter(self.env.iter().chain(&variable).map(CString::as_c_str));
        let spawned = sys::spawn_traced(&argv, &env, &mut || {
            rustix::stdio::dup2_stdin(&ends.stdin)?;
            rustix::stdio::dup2_stdout(&ends.stdout)?;
            rustix::stdio::dup2_stderr(&ends.stderr)?;
            process::chdir(folder)?;
            // Past the memory limit, so that reaching this is a breach of that.
            cap(Resource::Fsize, limits.memory * 2)?;
            confinement.confine()?;
            if self.lookup_filter.is_empty() { Ok(()) } else { sys::install_filter(&self.lookup_filter) }
        });
        if let Some(lookups) = lookups {
            lookups.note(OsStr::from_bytes(&request.argv[0]).into());
            spawned.iter().for_each(|first| lookups.note_program(*first));
        }
        match spawned {
            Ok(first) => {
                let mut tree = Tree::adopt(first, limits, confinement.redirects())?;
                tree.loopback_ports = self.loopback_ports.into();
                tree.counts = self.is_counted.then(Default::default);
                Ok(tree)
            }
            Err(SpawnError::Exec(error)) => Err(Failure::Program(Ending::not_started(&request.argv[0], &error))),
            Err(SpawnError::Sandbox(error)) => Ok(step("start the program", Err(error))?),
        }
    }

    fn run_to_end(&mut self, tree: Tree, mut streams: Outputs) -> RunEnd {
        let mut watched = Watched::release(tree, &self.context)?;
        let (ending, usage) = watched.follow(&mut self.context, &mut streams, None)?;
        self.end(watched, streams, ending.expect("it is neither held nor in a batch"), usage)
    }

    fn end(&mut self, watched: Watched, mut streams: Outputs, ending: Ending, mut usage: Usage) -> RunEnd {
        self.fork_server = watched.end(&self.context, &mut usage);
        streams.drain(self.context.channel)?;
        Ok((if streams.too_much_output() { Ending::Stopped(Breach::Output) } else { ending }, usage))
    }
}
