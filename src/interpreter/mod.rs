//! The languages that underpar interprets itself. Its binary is started again for that, inside the sandbox.

mod befunge;
mod brainfuck;
mod streams;

use std::io::{self, Write};
use std::process::ExitCode;
use streams::Streams;

/// The first argument of such a start. The language and the source's path follow.
pub const ARGUMENT: &str = "--interpret";

pub fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(2).collect();
    let run = || {
        let [language, path, ..] = &arguments[..] else { return Err(io::Error::other("name a language and a source")) };
        let source = std::fs::read(path)?;
        let mut streams = Streams::new(io::stdin().lock(), io::stdout().lock());
        match language.to_str() {
            Some("brainfuck") => brainfuck::run(&source, &mut streams)?,
            Some("befunge") => befunge::run(&source, &mut streams)?,
            _ => return Err(io::Error::other("only brainfuck and befunge are built in")),
        }
        streams.output.flush()
    };
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
