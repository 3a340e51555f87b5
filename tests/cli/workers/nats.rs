//! A real nats-server on loopback, workers on it, and a tap on its wire.

use crate::course::Course;
use crate::service::{Service, own_loopback};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Command;

pub struct Nats {
    pub server: Service,
    /// Host and port.
    pub address: String,
    folder: tempfile::TempDir,
}

/// It has a cache of its own, and no course.
pub struct Worker {
    pub process: Service,
    pub home: Course,
}

impl Nats {
    /// `config` is more of the server's own.
    pub fn start(config: &str) -> Self {
        Self::start_at(&own_loopback(), config)
    }

    pub fn start_at(host: &str, config: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("nats.conf"), config).unwrap();
        let (server, address) = Self::serve(&folder, host, "-1");
        Self { server, address, folder }
    }

    fn serve(folder: &tempfile::TempDir, host: &str, port: &str) -> (Service, String) {
        let args = ["-c", "nats.conf", "-js", "-sd", "store", "-a", host, "-p", port];
        let mut server = Service::start(Command::new("nats-server").args(args).current_dir(folder.path()));
        let address = server.await_line("client connections on ");
        server.await_line("Server is ready");
        (server, address)
    }

    pub fn restart(&mut self, loses_its_store: bool) {
        self.server.kill();
        if loses_its_store {
            std::fs::remove_dir_all(self.folder.path().join("store")).unwrap();
        }
        let (host, port) = self.address.split_once(':').unwrap();
        self.server = Self::serve(&self.folder, host, port).0;
    }

    pub fn url(&self) -> String {
        format!("nats://{}", self.address)
    }

    pub fn worker(&self, name: &str, more: &[&str]) -> Worker {
        Worker::start(Course::empty(), &[&["--nats", &self.url(), "--name", name], more].concat())
    }

    pub fn tap(&self, subject: &str) -> Tap {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(240))).unwrap();
        write!(stream, "CONNECT {{\"verbose\":false}}\r\nSUB {subject} 1\r\nPING\r\n").unwrap();
        let mut tap = Tap(BufReader::new(stream));
        while !tap.line().starts_with("PONG") {}
        tap
    }
}

impl Worker {
    pub fn start(home: Course, args: &[&str]) -> Self {
        let mut process = Service::start(home.command(&[&["worker"], args].concat()).current_dir("/"));
        process.await_line("ready for jobs");
        Self { process, home }
    }
}

/// A client in NATS's text protocol.
pub struct Tap(BufReader<TcpStream>);

pub struct Heard {
    pub subject: String,
    pub reply_to: String,
    pub payload: Vec<u8>,
}

impl Tap {
    fn line(&mut self) -> String {
        let mut line = String::new();
        assert!(self.0.read_line(&mut line).unwrap() > 0);
        line
    }

    pub fn hear(&mut self) -> Heard {
        loop {
            let line = self.line();
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["PING"] => self.0.get_mut().write_all(b"PONG\r\n").unwrap(),
                ["MSG", subject, _, ref reply_to @ .., length] => {
                    let mut payload = vec![0; length.parse().unwrap()];
                    self.0.read_exact(&mut payload).unwrap();
                    return Heard { subject: subject.into(), reply_to: reply_to.concat(), payload };
                }
                _ => {}
            }
        }
    }

    pub fn say(&mut self, subject: &str, reply_to: &str, payload: &[u8]) {
        let head = format!("PUB {subject} {reply_to} {}\r\n", payload.len());
        self.0.get_mut().write_all(&[head.as_bytes(), payload, b"\r\n"].concat()).unwrap();
    }
}
