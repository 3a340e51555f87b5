//! The helper's end of the socket to the judge.

use crate::sandbox::protocol::{self, Reply};
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;

pub struct Channel {
    reader: BufReader<UnixStream>,
    writer: BufWriter<UnixStream>,
    pub control: UnixStream,
}

impl Channel {
    pub fn from_stdin() -> io::Result<Self> {
        let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        let control = io::stdout().as_fd().try_clone_to_owned()?.into();
        Ok(Self { control, reader: BufReader::new(socket.try_clone()?), writer: BufWriter::new(socket) })
    }

    pub fn receive<T: serde::de::DeserializeOwned>(&mut self) -> io::Result<T> {
        protocol::receive(&mut self.reader)
    }

    pub fn receive_bytes(&mut self, len: u64, to: &mut impl Write) -> io::Result<()> {
        protocol::relay(&mut self.reader, len, to)
    }

    /// Sends the reply that the judge is waiting for, after everything before it.
    pub fn finish(&mut self, reply: &Reply) -> io::Result<()> {
        protocol::send(&mut self.writer, reply)?;
        self.writer.flush()
    }

    /// Sends a piece of a stream, which the judge reads with the next [`Channel::finish`] at the latest.
    pub fn send_bytes(&mut self, header: fn(u64) -> Reply, bytes: &[u8]) -> io::Result<()> {
        protocol::send(&mut self.writer, &header(bytes.len() as u64))?;
        self.writer.write_all(bytes)
    }

    /// Sends the regular files at or under each of `wanted`. No process is left to change them.
    pub fn send_products(&mut self, scratch: &Path, wanted: &[String]) -> io::Result<()> {
        let mut pending: Vec<_> = wanted.iter().map(|name| scratch.join(name)).collect();
        while let Some(path) = pending.pop() {
            // What cannot be read was not produced, as far as the judge can tell.
            let Ok(found) = fs::symlink_metadata(&path) else { continue };
            let name = path.strip_prefix(scratch).ok().and_then(Path::to_str);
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

    pub fn socket(&self) -> BorrowedFd<'_> {
        self.reader.get_ref().as_fd()
    }
}
