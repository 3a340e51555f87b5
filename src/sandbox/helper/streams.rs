//! A program's standard streams.
//!
//! PHP resolves /dev/stdin and /dev/stdout to their targets' names before it opens them, so each stream has
//! a name. The input is a file, which a program can size, seek and map. The outputs are FIFOs, because
//! `>/dev/stdout` would empty a file of what was printed before.

use super::channel::Channel;
use crate::sandbox::protocol::{Reply, Request, StreamKind};
use crate::sandbox::{Breach, Ending, Limits, Start, control, sys};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{AtFlags, Mode, OFlags, Timestamps};
use std::collections::VecDeque;
use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

const INPUT: &CStr = c"stdin";
const OUTPUTS: [&CStr; 2] = [c"stdout", c"stderr"];

/// How much of the start of stderr is kept, and of its end, which holds a traceback.
const STDERR_START: u64 = 16 << 10;
const STDERR_END: usize = 48 << 10;

/// More than a pipe holds, unless the machine's `pipe-max-size` has been raised.
const READS_TO_EMPTY: usize = 64;

/// Where the streams have their names.
pub struct StreamFolder {
    /// As the program sees it.
    path: PathBuf,
    /// The same folder, in a mount that can be written.
    writable: OwnedFd,
    /// The last run's input, open for writing, if its files are to serve the next run too.
    kept_input: Option<File>,
}

/// The program's own ends.
pub struct Ends {
    pub stdin: File,
    pub stdout: File,
    pub stderr: File,
}

/// The helper's ends of stdout and stderr.
pub struct Outputs {
    streams: [Output; 2],
    /// The judge may end the run early.
    can_be_stopped: bool,
    is_stopped: bool,
}

struct Output {
    fifo: Option<File>,
    header: fn(u64) -> Reply,
    room: u64,
    /// How many bytes came after the room was used up.
    excess: u64,
    /// The last of those, up to `end_size`.
    end: VecDeque<u8>,
    end_size: usize,
}

impl StreamFolder {
    pub fn new(path: &Path, writable: OwnedFd) -> Self {
        Self { path: path.into(), writable, kept_input: None }
    }

    pub fn create(path: &Path) -> io::Result<Self> {
        fs::create_dir(path)?;
        Ok(Self::new(path, File::open(path)?.into()))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn path_of(&self, name: &CStr) -> PathBuf {
        self.path.join(OsStr::from_bytes(name.to_bytes()))
    }

    /// Makes the streams of one run. Its input comes next in the channel.
    pub fn open(&mut self, request: &Request, channel: &mut Channel, limits: &Limits) -> io::Result<(Outputs, Ends)> {
        // Another process may still hold the FIFOs of any other kind of run.
        let is_plain = request.streams == StreamKind::Captured && matches!(request.start, Start::Fresh);
        if !is_plain && self.kept_input.take().is_some() {
            self.clear()?;
        }
        let (stdout_reader, mut stdout) = self.make_fifo(OUTPUTS[0])?;
        let (stderr_reader, stderr) = self.make_fifo(OUTPUTS[1])?;
        let stdin = match request.streams {
            StreamKind::Captured => {
                let input = self.write_input(request, channel)?;
                self.kept_input = is_plain.then_some(input);
                File::open(self.path_of(INPUT))?
            }
            StreamKind::Piped => filled_pipe(request.input_len, channel)?,
            StreamKind::Offered => {
                let (reader, writer) = self.make_fifo(INPUT)?;
                [&reader, &stdout_reader]
                    .into_iter()
                    .try_for_each(|end| rustix::fs::fcntl_setfl(end, OFlags::empty()))?;
                control::forget_stops(&channel.control);
                control::send(&channel.control, &[&reader, &writer, &stdout_reader, &stdout].map(AsFd::as_fd))?;
                reader
            }
            StreamKind::Given => {
                let [reader, writer] = control::receive(&channel.control)?;
                stdout = writer.into();
                reader.into()
            }
        };
        let is_connected = matches!(request.streams, StreamKind::Offered | StreamKind::Given);
        let streams = Output::pair([(!is_connected).then_some(stdout_reader), Some(stderr_reader)], limits);
        Ok((Outputs { streams, can_be_stopped: is_connected, is_stopped: false }, Ends { stdin, stdout, stderr }))
    }

    /// Puts a run's input in the place of the last one's.
    pub fn replace_input(&mut self, request: &Request, channel: &mut Channel) -> io::Result<()> {
        self.remove(INPUT)?;
        self.write_input(request, channel).map(drop)
    }

    fn write_input(&mut self, request: &Request, channel: &mut Channel) -> io::Result<File> {
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let create = || rustix::fs::openat(&self.writable, INPUT, flags, Mode::RUSR).map(File::from);
        let mut input = self.kept_input.take().map_or_else(create, Ok)?;
        input.rewind()?;
        channel.receive_bytes(request.input_len, &mut input)?;
        if input.metadata()?.len() > request.input_len {
            input.set_len(request.input_len)?;
        }
        Ok(input)
    }

    /// Files cost more to make than to keep, but even their times could carry something over.
    pub fn clear(&self) -> io::Result<()> {
        let now = Timespec { tv_sec: 0, tv_nsec: rustix::fs::UTIME_NOW };
        let times = Timestamps { last_access: now, last_modification: now };
        [INPUT].into_iter().chain(OUTPUTS).try_for_each(|name| match self.kept_input {
            Some(_) => Ok(rustix::fs::utimensat(&self.writable, name, &times, AtFlags::empty())?),
            None => self.remove(name),
        })
    }

    fn remove(&self, name: &CStr) -> io::Result<()> {
        match rustix::fs::unlinkat(&self.writable, name, AtFlags::empty()) {
            Err(rustix::io::Errno::NOENT) => Ok(()),
            other => Ok(other?),
        }
    }

    /// A new FIFO that never makes the helper wait. Its one descriptor reads and writes.
    pub fn make_signal(&self, name: &CStr) -> io::Result<File> {
        self.remove(name)?;
        sys::make_fifo(self.writable.as_fd(), name)?;
        let flags = OFlags::RDWR | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Ok(rustix::fs::openat(&self.writable, name, flags, Mode::empty())?.into())
    }

    /// Gives its reading and its writing end.
    fn make_fifo(&self, name: &CStr) -> io::Result<(File, File)> {
        if self.kept_input.is_none() {
            sys::make_fifo(self.writable.as_fd(), name)?;
        }
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let reader = rustix::fs::openat(&self.writable, name, flags, Mode::empty())?;
        Ok((reader.into(), File::options().write(true).open(self.path_of(name))?))
    }
}

/// A pipe that holds the next `len` bytes of the channel, and has no writer left.
fn filled_pipe(len: u64, channel: &mut Channel) -> io::Result<File> {
    let (reader, mut writer) = io::pipe()?;
    // Nobody reads it yet, so a write that does not fit would wait for ever.
    rustix::fs::fcntl_setfl(&writer, OFlags::NONBLOCK)?;
    channel.receive_bytes(len, &mut writer)?;
    let reader = File::from(OwnedFd::from(reader));
    // The program may be another user, and open /dev/stdin.
    rustix::fs::fchmod(&reader, Mode::from_raw_mode(0o444))?;
    Ok(reader)
}

impl Outputs {
    /// How the run ends, if the judge has asked for that.
    pub fn stop(&self) -> Option<Ending> {
        self.is_stopped.then_some(Ending::Signalled(libc::SIGKILL))
    }

    pub fn too_much_output(&self) -> bool {
        self.streams[0].excess > 0
    }

    pub fn are_closed(&self) -> bool {
        self.streams.iter().all(|output| output.fifo.is_none())
    }

    /// Waits for output, for an alarm or for `timeout`, and forwards what came. Tells which
    /// alarms are readable, and fails if the judge is gone.
    pub fn pump(
        &mut self,
        channel: &mut Channel,
        alarms: [Option<BorrowedFd>; 2],
        timeout: Duration,
    ) -> io::Result<[bool; 2]> {
        // The judge is silent during a run, so its socket is readable only once it has hung up.
        let judge = channel.socket();
        let [stdout, stderr] = self.streams.each_ref().map(|output| output.fifo.as_ref().map(AsFd::as_fd));
        let mut watched =
            [None, alarms[0], alarms[1], self.can_be_stopped.then(|| channel.control.as_fd()), stdout, stderr]
                .map(|fd| PollFd::from_borrowed_fd(fd.unwrap_or(judge), PollFlags::IN));
        match poll(&mut watched, Timespec::try_from(timeout).ok().as_ref()) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let [hung_up, first_alarm, second_alarm, is_stopped, ready @ ..] = watched.map(|fd| !fd.revents().is_empty());
        self.is_stopped |= is_stopped;
        if hung_up {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        for (output, _) in self.streams.iter_mut().zip(ready).filter(|(_, ready)| *ready) {
            output.forward(channel)?;
        }
        Ok([first_alarm, second_alarm])
    }

    /// Forwards what is left once the writers are dead.
    pub fn drain(&mut self, channel: &mut Channel) -> io::Result<()> {
        for output in &mut self.streams {
            while output.forward(channel)? {}
            output.send_end(channel)?;
        }
        Ok(())
    }

    /// Forwards what has been written so far by writers that live on, and gives them a new run's room.
    pub fn end_run(&mut self, channel: &mut Channel, limits: &Limits) -> io::Result<Option<Breach>> {
        for output in &mut self.streams {
            let mut reads = 0;
            while reads < READS_TO_EMPTY && output.forward(channel)? {
                reads += 1;
            }
            output.send_end(channel)?;
        }
        let breach = self.too_much_output().then_some(Breach::Output);
        self.streams = Output::pair(self.streams.each_mut().map(|output| output.fifo.take()), limits);
        Ok(breach)
    }
}

impl Output {
    fn pair([stdout, stderr]: [Option<File>; 2], limits: &Limits) -> [Self; 2] {
        [Self::new(stdout, Reply::Stdout, limits.output, 0), Self::new(stderr, Reply::Stderr, STDERR_START, STDERR_END)]
    }

    fn new(fifo: Option<File>, header: fn(u64) -> Reply, room: u64, end_size: usize) -> Self {
        Self { fifo, header, room, excess: 0, end: VecDeque::new(), end_size }
    }

    /// Tells whether there was anything to read.
    fn forward(&mut self, channel: &mut Channel) -> io::Result<bool> {
        let Some(fifo) = &mut self.fifo else { return Ok(false) };
        let mut buffer = [0; 32 << 10];
        let len = match fifo.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(false),
            other => other?,
        };
        let (kept, excess) = buffer[..len].split_at(self.room.min(len as u64) as usize);
        self.room -= kept.len() as u64;
        self.excess += excess.len() as u64;
        self.end.extend(excess);
        self.end.drain(..self.end.len().saturating_sub(self.end_size));
        if len == 0 {
            self.fifo = None;
        } else if !kept.is_empty() {
            channel.send_bytes(self.header, kept)?;
        }
        Ok(len > 0)
    }

    fn send_end(&mut self, channel: &mut Channel) -> io::Result<()> {
        if self.end.is_empty() {
            return Ok(());
        }
        if self.excess > self.end.len() as u64 {
            channel.send_bytes(self.header, "…\n…".as_bytes())?;
        }
        channel.send_bytes(self.header, self.end.make_contiguous())
    }
}
