//! Asks a challenge's reference, built in or the course's own, for answers.

use super::runner::{Program, Runner};
use super::{Error, Judge, decide};
use crate::challenge::{Challenge, CourseFile, Reference};
use crate::reference::{self, Puzzle};
use crate::sandbox::{Ending, Fault, Limits};
use crate::units::{GIB, MIB};
use crate::{diagnostic::Diagnostic, text, verdict::Verdict};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The least that a trusted program gets: it need not be as fast as an entry.
const TRUSTED_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(120),
    wall: Duration::from_secs(120),
    memory: 4 * GIB,
    output: 512 * MIB,
    processes: 1024,
    other_programs: true,
};

/// The exit status of "not a valid input, or out of reach".
const REFUSED: i32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Answer {
    Output(Vec<u8>),
    Refused(String),
}

pub enum Solver {
    Builtin(&'static Puzzle),
    Program(Box<Trusted>),
}

/// A program of the course's own. Its failure is a fault of the course, not a verdict.
pub struct Trusted {
    name: String,
    limits: Limits,
    runner: Runner,
}

impl Solver {
    /// `None` if the challenge has no reference.
    pub fn new(judge: &Judge, challenge: &Challenge) -> Result<Option<Self>, Error> {
        Ok(match &challenge.reference {
            None => None,
            Some(Reference::Builtin(puzzle)) => Some(Self::Builtin(puzzle)),
            Some(Reference::File(file)) => Some(Self::Program(Trusted::new(judge, file, challenge)?.into())),
        })
    }

    pub fn answer(&mut self, judge: &Judge, input: &[u8]) -> Result<Answer, Error> {
        match self {
            Self::Program(program) => program.answer(judge, input),
            Self::Builtin(puzzle) => Ok(match puzzle.solve(input) {
                Ok(answer) => Answer::Output((answer + "\n").into_bytes()),
                Err(reference::Refusal(reason)) => Answer::Refused(reason),
            }),
        }
    }
}

impl Trusted {
    fn new(judge: &Judge, file: &CourseFile, challenge: &Challenge) -> Result<Self, Error> {
        let program: Program = match judge.prepare(&judge.course.trusted_program(file)?) {
            Ok(program) => program,
            Err(refusal) if refusal.verdict == Verdict::CompileError => {
                return Err(Diagnostic::new(format!("{} does not compile\n{}", file.name, refusal.message)).into());
            }
            Err(refusal) if refusal.verdict == Verdict::Unavailable => {
                return Err(Error::Unavailable(format!("cannot run {}: {}", file.name, refusal.message)));
            }
            Err(refusal) => return Err(Fault(refusal.message).into()),
        };
        let (given, least) = (challenge.limits, TRUSTED_LIMITS);
        let limits = Limits {
            cpu: least.cpu.max(given.cpu * 10),
            wall: least.wall.max(given.wall * 10),
            memory: least.memory.max(given.memory),
            ..least
        };
        Ok(Self { name: file.name.clone(), limits, runner: Runner::new(&program, limits) })
    }

    fn answer(&mut self, judge: &Judge, input: &[u8]) -> Result<Answer, Error> {
        let run = self.runner.run(judge, input)?;
        let said = text::excerpt(self.runner.without_paths(&run.stderr).trim_ascii(), 2000);
        match decide::mishap(&run, &self.limits, &[]) {
            None => Ok(Answer::Output(run.stdout)),
            Some(_) if run.ending == Ending::Exited(REFUSED) => Ok(Answer::Refused(said)),
            Some((_, what)) => Err(Diagnostic::new(format!("{} is broken: it {what}\n{said}", self.name)).into()),
        }
    }
}
