//! underpar: a puzzle judge and code-golf harness. docs/architecture.md has the map.

mod author;
mod cache;
mod challenge;
mod ci;
mod cli;
mod compare;
mod course;
mod diagnostic;
mod files;
mod grade;
mod import;
mod judge;
mod language;
mod rank;
#[path = "../reference/mod.rs"]
mod reference;
mod report;
mod round;
mod sandbox;
mod style;
mod submission;
mod text;
mod toml_file;
mod units;
mod verdict;

fn main() -> std::process::ExitCode {
    if std::env::args_os().nth(1).is_some_and(|word| word == sandbox::helper::ARGUMENT) {
        return sandbox::helper::main();
    }
    cli::main()
}
