//! The helper's end of the socket to the judge, and the pipes that it forwards there.

use crate::sandbox::protocol::{self, Reply};
use crate::sandbox::{Limits, PRODUCT_DIR, STDERR_CAP};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::OFlags;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

pub struct Channel {
    reader: BufReader<UnixStream>,
    writer: BufWriter<UnixStream>,
}

impl Channel {
    pub fn from_stdin() -> io::Result<Self> {
        let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        Ok(Self { reader: BufReader::new(socket.try_clone()?), writer: BufWriter::new(socket) })
    }

    pub fn receive<T: serde::de::DeserializeOwned>(&mut self) -> io::Result<T> {
        protocol::receive(&mut self.reader)
    }

    pub fn receive_bytes(&mut self, len: u64, to: &mut File) -> io::Result<()> {
        protocol::relay(&mut self.reader, len, to)
    }

    /// Sends the reply that the judge is waiting for, after everything before it.
    pub fn finish(&mut self, reply: &Reply) -> io::Result<()> {
        protocol::send(&mut self.writer, reply)?;
        self.writer.flush()
    }

    /// Sends the regular files in the product folder. No process is left to change them.
    pub fn send_products(&mut self, scratch: &Path) -> io::Result<()> {
        let mut pending = vec![scratch.join(PRODUCT_DIR)];
        while let Some(path) = pending.pop() {
            // What cannot be read was not produced, as far as the judge can tell.
            let Ok(found) = fs::symlink_metadata(&path) else { continue };
            let name = path.strip_prefix(scratch.join(PRODUCT_DIR)).ok().and_then(Path::to_str);
            if found.is_dir() {
                pending.extend(crate::sandbox::view::entries(&path));
            } else if found.is_file()
                && let (Some(name), Ok(mut file)) = (name, File::open(&path))
            {
                protocol::send(&mut self.writer, &Reply::Product(name.into(), found.len()))?;
                protocol::relay(&mut file, found.len(), &mut self.writer)?;
            }
        }
        Ok(())
    }
}

/// A program's stdout and stderr, forwarded up to their caps.
pub struct Streams([Stream; 2]);

struct Stream {
    pipe: Option<PipeReader>,
    header: fn(u64) -> Reply,
    room: u64,
    overflowed: bool,
}

impl Streams {
    /// Also gives the ends that the program writes to.
    pub fn open(limits: &Limits) -> io::Result<(Self, PipeWriter, PipeWriter)> {
        let (stdout, stdout_end) = Stream::open(Reply::Stdout, limits.output)?;
        let (stderr, stderr_end) = Stream::open(Reply::Stderr, STDERR_CAP as u64)?;
        Ok((Self([stdout, stderr]), stdout_end, stderr_end))
    }

    pub fn too_much_output(&self) -> bool {
        self.0[0].overflowed
    }

    pub fn are_closed(&self) -> bool {
        self.0.iter().all(|stream| stream.pipe.is_none())
    }

    /// Waits for output, for `alarm` or for `timeout`, and forwards what came. Tells whether
    /// `alarm` is readable, and fails if the judge is gone.
    pub fn pump(&mut self, channel: &mut Channel, alarm: Option<BorrowedFd>, timeout: Duration) -> io::Result<bool> {
        // The judge is silent during a run, so its socket is readable only once it has hung up.
        let judge = channel.reader.get_ref().as_fd();
        let [stdout, stderr] = self.0.each_ref().map(|stream| stream.pipe.as_ref().map(AsFd::as_fd));
        let mut watched =
            [None, alarm, stdout, stderr].map(|fd| PollFd::from_borrowed_fd(fd.unwrap_or(judge), PollFlags::IN));
        match poll(&mut watched, Timespec::try_from(timeout).ok().as_ref()) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let [hung_up, alarmed, ready @ ..] = watched.map(|fd| !fd.revents().is_empty());
        if hung_up {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        for (stream, _) in self.0.iter_mut().zip(ready).filter(|(_, ready)| *ready) {
            stream.forward(channel)?;
        }
        Ok(alarmed)
    }

    /// Forwards what is left once the writers are dead.
    pub fn drain(&mut self, channel: &mut Channel) -> io::Result<()> {
        for stream in &mut self.0 {
            while !stream.overflowed && stream.forward(channel)? {}
        }
        Ok(())
    }
}

impl Stream {
    fn open(header: fn(u64) -> Reply, room: u64) -> io::Result<(Self, PipeWriter)> {
        let (pipe, end) = io::pipe()?;
        rustix::fs::fcntl_setfl(&pipe, OFlags::NONBLOCK)?;
        Ok((Self { pipe: Some(pipe), header, room, overflowed: false }, end))
    }

    /// Tells whether there was anything to read.
    fn forward(&mut self, channel: &mut Channel) -> io::Result<bool> {
        let Some(pipe) = &mut self.pipe else { return Ok(false) };
        let mut buffer = [0; 32 << 10];
        let len = match pipe.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(false),
            other => other? as u64,
        };
        let kept = len.min(self.room);
        self.room -= kept;
        self.overflowed |= kept < len;
        if len == 0 {
            self.pipe = None;
        } else if kept > 0 {
            protocol::send(&mut channel.writer, &(self.header)(kept))?;
            channel.writer.write_all(&buffer[..kept as usize])?;
        }
        Ok(len > 0)
    }
}
