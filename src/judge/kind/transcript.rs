//! Relays an interaction, and keeps what each side said.

use crate::sync::lock;
use crate::text;
use std::io::{Read, Write};
use std::sync::Mutex;

/// Relaying doubles the cost of a round trip, so it is given up after this much.
const MAX_WRITES: usize = 2000;
const MAX_BYTES: usize = 1 << 20;
const FIRST_LINES: usize = 10;
const LAST_LINES: usize = 20;
const MAX_LINE: usize = 200;

#[derive(Default)]
pub struct Transcript(Mutex<Writes>);

#[derive(Default)]
struct Writes {
    /// Each with the mark of its direction.
    all: Vec<(char, Vec<u8>)>,
    bytes: usize,
}

impl Transcript {
    /// Until `from` ends. Past the limit it keeps nothing more, and calls `give_up`.
    pub fn relay(&self, mark: char, mut from: impl Read, mut to: impl Write, give_up: impl Fn()) {
        let mut buffer = [0; 16 << 10];
        let mut has_given_up = false;
        while let Ok(len @ 1..) = from.read(&mut buffer) {
            if !self.is_full() {
                let mut writes = lock(&self.0);
                writes.bytes += len;
                writes.all.push((mark, buffer[..len].into()));
            } else if !std::mem::replace(&mut has_given_up, true) {
                give_up();
            }
            if to.write_all(&buffer[..len]).is_err() {
                return;
            }
        }
    }

    pub fn is_full(&self) -> bool {
        let writes = lock(&self.0);
        writes.all.len() >= MAX_WRITES || writes.bytes >= MAX_BYTES
    }

    /// Its start, and its end if that was heard.
    pub fn show(&self) -> String {
        let is_whole = !self.is_full();
        let writes = lock(&self.0);
        let mut lines = Vec::new();
        for turn in writes.all.chunk_by(|a, b| a.0 == b.0) {
            let said: Vec<u8> = turn.iter().flat_map(|(_, bytes)| bytes).copied().collect();
            let shown = |line: &[u8]| match line.strip_suffix(b"\n") {
                Some(line) => format!("{} {}", turn[0].0, text::excerpt(line, MAX_LINE)),
                None => format!("{} {} (with no newline)", turn[0].0, text::excerpt(line, MAX_LINE)),
            };
            lines.extend(said.split_inclusive(|&byte| byte == b'\n').map(shown));
        }
        let end = lines.len().saturating_sub(if is_whole { LAST_LINES } else { 0 });
        if end > FIRST_LINES {
            lines.splice(FIRST_LINES..end, ["…".into()]);
        }
        lines.join("\n")
    }
}
