//! Brainfuck: cells are bytes that wrap, the tape grows both ways, and the end of the input reads as 0.

use super::streams::Streams;
use std::io::{self, Read, Write};

#[derive(Clone, Copy)]
enum Step {
    Add(u8),
    Move(isize),
    Clear,
    Read,
    Write,
    /// Each holds the place of its partner.
    Open(usize),
    Close(usize),
}

pub fn run(source: &[u8], streams: &mut Streams<impl Read, impl Write>) -> io::Result<()> {
    let steps = parse(source)?;
    let mut tape = vec![0u8; 1 << 12];
    let mut head = 0;
    let mut at = 0;
    while at < steps.len() {
        match steps[at] {
            Step::Add(amount) => tape[head] = tape[head].wrapping_add(amount),
            Step::Move(distance) => {
                let mut place = head as isize + distance;
                while place < 0 {
                    place += tape.len() as isize;
                    tape = [vec![0; tape.len()], tape].concat();
                }
                head = place as usize;
                if head >= tape.len() {
                    tape.resize(head * 2, 0);
                }
            }
            Step::Clear => tape[head] = 0,
            Step::Read => tape[head] = streams.read()?.unwrap_or(0),
            Step::Write => streams.output.write_all(&[tape[head]])?,
            Step::Open(close) if tape[head] == 0 => at = close,
            Step::Close(open) if tape[head] != 0 => at = open,
            Step::Open(_) | Step::Close(_) => {}
        }
        at += 1;
    }
    Ok(())
}

fn parse(source: &[u8]) -> io::Result<Vec<Step>> {
    let unmatched = |offset: usize| {
        let line = crate::text::line_number(source, offset);
        io::Error::other(format!("the `{}` on line {line} has no partner", source[offset] as char))
    };
    let mut steps = Vec::new();
    let mut open = Vec::new();
    for (offset, byte) in source.iter().enumerate() {
        let step = match byte {
            b'+' => Step::Add(1),
            b'-' => Step::Add(u8::MAX),
            b'>' => Step::Move(1),
            b'<' => Step::Move(-1),
            b',' => Step::Read,
            b'.' => Step::Write,
            b'[' => {
                open.push((steps.len(), offset));
                Step::Open(0)
            }
            b']' => {
                let (start, _) = open.pop().ok_or_else(|| unmatched(offset))?;
                // An odd amount reaches 0 from any byte.
                if matches!(steps[start + 1..], [Step::Add(amount)] if amount % 2 == 1) {
                    steps.truncate(start);
                    Step::Clear
                } else {
                    steps[start] = Step::Open(steps.len());
                    Step::Close(start)
                }
            }
            _ => continue,
        };
        match (steps.last_mut(), step) {
            (Some(Step::Add(sum)), Step::Add(amount)) => *sum = sum.wrapping_add(amount),
            (Some(Step::Move(sum)), Step::Move(distance)) => *sum += distance,
            _ => steps.push(step),
        }
    }
    open.pop().map_or(Ok(steps), |(_, offset)| Err(unmatched(offset)))
}
