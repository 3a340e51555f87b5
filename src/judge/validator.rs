//! Asks a challenge's validators whether an input keeps the statement's promises.

use super::solver::{TRUSTED_LIMITS, TrustedProgram};
use super::{Error, Judge, decide};
use crate::challenge::{Challenge, Validator};
use crate::sandbox::Ending;
use crate::text;

const MAX_REASON: usize = 300;

pub struct InputValidator<'a> {
    judge: &'a Judge,
    programs: Vec<(&'a Validator, TrustedProgram)>,
}

impl<'a> InputValidator<'a> {
    pub fn new(judge: &'a Judge, challenge: &'a Challenge) -> Result<Self, Error> {
        let start = |validator: &'a Validator| {
            Ok((validator, TrustedProgram::with_sources(judge, &validator.program, challenge)?))
        };
        Ok(Self { judge, programs: challenge.validators.iter().map(start).collect::<Result<_, Error>>()? })
    }

    /// Why the input of a case of that name is not valid, if it is not.
    pub fn objection(&mut self, case: &str, input: &[u8]) -> Result<Option<String>, Error> {
        for (validator, program) in &mut self.programs {
            let (run, stderr) = program.execute(self.judge, validator.args_for(case), input)?;
            if matches!(run.ending, Ending::Exited(0 | 42)) {
                continue;
            }
            let stdout = String::from_utf8_lossy(&run.stdout);
            let said =
                crate::stderr::cause(&stderr).or(stderr.lines().next_back()).or(stdout.trim().lines().next_back());
            let ending =
                || decide::mishap(&run, &TRUSTED_LIMITS, &[]).map_or(String::new(), |(_, what)| format!("it {what}"));
            let reason = said.map_or_else(ending, |line| text::excerpt(line.trim().as_bytes(), MAX_REASON));
            return Ok(Some(format!("the validator {} rejects it: {reason}", validator.program.file.name)));
        }
        Ok(None)
    }
}
