//! Results go to stdout; progress, notes and errors to stderr.

use super::Status;
use crate::diagnostic::Diagnostic;
use crate::report::defuse;
use crate::report::terminal::{CAUTION, paint};
use crate::{evaluate, judge, text};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, Write};

pub fn print(text: &str) -> io::Result<()> {
    print_commands(&defuse(text))
}

/// For text that is all ours. A reader that has left, such as `head`, is no error.
pub fn print_commands(text: &str) -> io::Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

pub fn say(label: &str, message: &str) {
    let _ = writeln!(anstream::stderr(), "{} {}", paint(CAUTION, label), defuse(&text::visible(message)));
}

/// Several mistakes, to be shown together.
#[derive(Debug, thiserror::Error)]
#[error("{} mistakes", .0.len())]
pub struct Diagnostics(pub Vec<Diagnostic>);

pub fn report(error: &anyhow::Error) -> Status {
    let (mistakes, status) = match (error.downcast_ref(), error.downcast_ref(), error.downcast_ref()) {
        (Some(Diagnostics(mistakes)), ..) => (mistakes.clone(), Status::BadInput),
        (_, Some(mistake), _) | (.., Some(judge::Error::Course(mistake))) => {
            (vec![Diagnostic::clone(mistake)], Status::BadInput)
        }
        _ => (vec![Diagnostic::new(format!("{error:#}"))], Status::JudgeFailed),
    };
    for mistake in mistakes {
        let _ = writeln!(anstream::stderr(), "{}", defuse(&mistake.render()));
    }
    status
}

/// A progress bar on a terminal, and nothing in a pipe.
pub struct Bar(ProgressBar);

impl Bar {
    const FRACTION_STEPS: u64 = 1000;

    pub fn of_fractions() -> Self {
        let style =
            ProgressStyle::with_template("solving [{bar:30}] {percent}% {elapsed}").expect("the template is valid");
        Self(ProgressBar::new(Self::FRACTION_STEPS).with_style(style.progress_chars("=> ")))
    }

    pub fn show_fraction(&self, done: f64) {
        self.0.set_position((done * Self::FRACTION_STEPS as f64) as u64);
    }

    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len} {elapsed}").expect("the template is valid");
        Self(ProgressBar::no_length().with_style(style.progress_chars("=> ")))
    }
}

impl evaluate::Progress for Bar {
    fn begin(&self, stage: &str, steps: usize) {
        self.0.set_length(steps as u64);
        self.0.reset();
        self.0.set_message(text::visible(stage));
    }

    fn step(&self) {
        self.0.inc(1);
    }

    fn pause(&self) {
        self.0.finish_and_clear();
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
