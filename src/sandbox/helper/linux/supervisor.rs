//! Serves runs: starts the program, watches it, ends it, reports, and resets the confinement.

use super::{confinement::Confinement, memory::MemoryMeter, tree::Tree};
use crate::sandbox::helper::{METER_INTERVAL, environment, step};
use crate::sandbox::helper::{
    channel::Channel,
    streams::Outputs,
    workspace::{fill_scratch, link_scratch},
};
use crate::sandbox::protocol::{Reply, Request, Setup, StreamKind};
use crate::sandbox::sys::{self, SpawnError};
use crate::sandbox::{Breach, Ending, Limits, Links, Usage};
use rustix::process::{self, Resource, Rlimit};
use std::ffi::CString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::time::{Duration, Instant};

/// Also bounds the memory that pipes and sockets can hold.
const MAX_OPEN_FILES: u64 = 1024;

struct Supervisor<'a> {
    limits: &'a Limits,
    links: &'a Links,
    env: Vec<CString>,
    child_signals: OwnedFd,
}

pub fn serve(setup: &Setup, confinement: &mut impl Confinement, channel: &mut Channel) -> io::Result<()> {
    let env = environment(setup, confinement.scratch(), confinement.program_dir())
        .into_iter()
        .map(|(name, value)| CString::new(format!("{name}={value}")));
    let supervisor = Supervisor {
        limits: &setup.limits,
        links: &setup.links,
        env: env.collect::<Result<_, _>>()?,
        child_signals: sys::child_signals()?,
    };
    step("set limits", pass_on_limits(&setup.limits))?;
    channel.finish(&Reply::Ready { program_dir: confinement.program_dir().into() })?;
    while let Ok(request) = channel.receive::<Request>() {
        let (ending, usage) = supervisor.run(&request, confinement, channel)?;
        channel.send_products(Path::new(confinement.scratch()), &request.products)?;
        channel.finish(&Reply::Done { ending, usage, spent: !confinement.is_reusable() })?;
        step("reset the sandbox", confinement.streams().clear().and_then(|()| confinement.reset()))?;
    }
    Ok(())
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

impl Supervisor<'_> {
    fn run(
        &self,
        request: &Request,
        confinement: &impl Confinement,
        channel: &mut Channel,
    ) -> io::Result<(Ending, Usage)> {
        let not_started = |reason: String| Ok((Ending::NotStarted(reason), Usage::default()));
        let (mut streams, ends) = confinement.streams().open(request, channel, self.limits)?;
        fill_scratch(request, channel, Path::new(confinement.scratch()))?;
        let start = link_scratch(self.links, confinement.scratch().as_ref(), confinement.program_dir().as_ref())?;
        let start = CString::new(start.into_os_string().into_encoded_bytes())?;
        let Ok(argv) = request.argv.iter().cloned().map(CString::new).collect::<Result<Vec<_>, _>>() else {
            return not_started("an argument holds a NUL byte".into());
        };
        let spawned = sys::spawn_traced(&argv, &self.env, &mut || {
            rustix::stdio::dup2_stdin(&ends.stdin)?;
            rustix::stdio::dup2_stdout(&ends.stdout)?;
            rustix::stdio::dup2_stderr(&ends.stderr)?;
            process::chdir(&*start)?;
            // Past the memory limit, so that reaching this is a breach of that.
            cap(Resource::Fsize, self.limits.memory * 2)?;
            confinement.confine()
        });
        let mut tree = match spawned {
            Ok(first) => Tree::adopt(first, self.limits, confinement.redirects())?,
            Err(SpawnError::Exec(error)) => {
                return Ok((Ending::not_started(&request.argv[0], &error), Usage::default()));
            }
            Err(SpawnError::Sandbox(error)) => return step("start the program", Err(error)),
        };
        // The write ends stay open here, so the pipes' closing costs no wake-up of its own. A given one is closed when the program closes it.
        let _ends = (request.streams != StreamKind::Given).then_some(ends);
        let (mut ending, usage) = self.watch(&mut tree, confinement, &mut streams, channel)?;
        streams.drain(channel)?;
        if streams.too_much_output() {
            ending = Ending::Stopped(Breach::Output);
        }
        Ok((ending, usage))
    }

    fn watch(
        &self,
        tree: &mut Tree,
        confinement: &impl Confinement,
        streams: &mut Outputs,
        channel: &mut Channel,
    ) -> io::Result<(Ending, Usage)> {
        let mut meter = MemoryMeter::new(self.limits.memory, confinement.scratch());
        let mut usage = Usage::default();
        let mut next_reading = METER_INTERVAL;
        let mut has_events = false;
        self.clear_signals();
        let started = Instant::now();
        tree.release()?;
        let ending = loop {
            if let Some(ending) = tree.ending.clone().or(streams.stop()) {
                break ending;
            }
            if usage.wall >= next_reading {
                let processes = tree.processes();
                meter.measure(&processes, confinement.scratch_bytes(&processes));
                (usage.cpu, usage.memory) = (tree.cpu(), meter.peak.max(tree.largest_process));
                tree.wake_continued();
                next_reading = started.elapsed() + METER_INTERVAL;
            }
            if let Some(breach) =
                streams.too_much_output().then_some(Breach::Output).or(self.limits.breached_by(&usage))
            {
                break Ending::Stopped(breach);
            }
            let timeout = if has_events { Duration::ZERO } else { next_reading.saturating_sub(started.elapsed()) };
            if streams.pump(channel, Some(self.child_signals.as_fd()), timeout)? || has_events {
                self.clear_signals();
                has_events = tree.handle_events()?;
            }
            usage.wall = started.elapsed();
        };
        if usage.wall > self.limits.wall {
            tree.explain_timeout(&mut usage);
        }
        usage.met_process_limit = tree.met_process_limit;
        tree.kill_all();
        meter.measure(&[], confinement.scratch_bytes(&[]));
        (usage.cpu, usage.memory) = (tree.cpu(), meter.peak.max(tree.largest_process));
        Ok((ending, usage))
    }

    fn clear_signals(&self) {
        let _ = rustix::io::read(&self.child_signals, &mut [0; 256]);
    }
}
