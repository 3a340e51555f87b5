//! Holds a challenge's stored outputs against its reference.

use crate::challenge::{Challenge, Data, rewrite};
use crate::compare::Comparison;
use crate::diagnostic::Diagnostic;
use crate::evaluate::Progress;
use crate::files;
use crate::judge::{Answer, Error, InputValidator, Judge, OutputChecker, Solver};
use crate::sandbox::Fault;
use crate::toml_file::TomlFile;

/// A case whose stored output is not what the reference says.
pub struct Stale {
    pub index: usize,
    pub reason: String,
    pub answer: Answer,
}

pub fn find_stale(judge: &Judge, challenge: &Challenge, progress: &dyn Progress) -> Result<Vec<Stale>, Error> {
    let Some(mut solver) = Solver::new(judge, challenge)? else { return Ok(Vec::new()) };
    progress.begin(&format!("solving {}", challenge.id), challenge.cases.len());
    let mut stale = Vec::new();
    let mut output_checker = OutputChecker::new(judge, challenge, [].into());
    for (index, case) in challenge.cases.iter().enumerate() {
        let answer = solver
            .answer(judge, &case.input.read()?)
            .map_err(|error| error.on(&format!("the case \"{}\" of {}", case.name, challenge.id)))?;
        let reason = match (&answer, &case.output) {
            (Answer::Refused(reason), _) => Some(format!("the reference refuses its input: {reason}")),
            (Answer::Output(_), None) => Some("it has no output yet".into()),
            (Answer::Output(right), Some(stored)) => {
                let stored = stored.read()?;
                let input = case.input.read()?;
                // A checker's answer file need not be an output, so one that is the reference's own is never stale.
                let is_same = challenge.checker.is_some() && challenge.compare.accepts(right, &stored);
                let difference = match challenge.has_one_output() {
                    _ if is_same => None,
                    true => output_checker.review(case, &input, right, &stored, &[])?.difference,
                    false => challenge.compare.difference(right, &stored),
                };
                difference.map(|difference| format!("its output is not the reference's: {}", difference.summary))
            }
        };
        stale.extend(reason.map(|reason| Stale { index, reason, answer }));
        progress.step();
    }
    Ok(stale)
}

/// The cases whose inputs a validator rejects, by index, with why.
pub fn find_invalid(
    judge: &Judge,
    challenge: &Challenge,
    progress: &dyn Progress,
) -> Result<Vec<(usize, String)>, Error> {
    let mut invalid = Vec::new();
    if challenge.validators.is_empty() {
        return Ok(invalid);
    }
    let mut validator = InputValidator::new(judge, challenge)?;
    progress.begin(&format!("validating {}", challenge.id), challenge.cases.len());
    for (index, case) in challenge.cases.iter().enumerate() {
        invalid.extend(validator.objection(&case.name, &case.input.read()?)?.map(|reason| (index, reason)));
        progress.step();
    }
    Ok(invalid)
}

/// Writes the outputs that are missing or stale, all or none, and tells how many there were.
pub fn bless(judge: &Judge, challenge: &Challenge, file: &TomlFile, progress: &dyn Progress) -> Result<usize, Error> {
    if let Some((index, reason)) = find_invalid(judge, challenge, progress)?.first() {
        let message =
            format!("{}: the input of the case \"{}\" is not valid: {reason}", file.name, challenge.cases[*index].name);
        return Err(Diagnostic::new(message).help("mend or remove the case; the file is unchanged").into());
    }
    let mut outputs = Vec::new();
    for Stale { index, reason, answer } in find_stale(judge, challenge, progress)? {
        let Answer::Output(output) = answer else {
            let message = format!("{}: the case \"{}\": {reason}", file.name, challenge.cases[index].name);
            return Err(Diagnostic::new(message).help("mend or remove the case; the file is unchanged").into());
        };
        outputs.push((index, output));
    }
    let root = &judge.course.root;
    let count = outputs.len();
    let of_layout =
        outputs.extract_if(.., |(index, _)| *index >= challenge.listed_cases).filter_map(|(index, output)| {
            let (Data::File(stored) | Data::TextFile(stored)) = challenge.cases[index].output.as_ref()? else {
                return None;
            };
            Some((stored.path.clone(), output))
        });
    let of_layout: Vec<_> = of_layout.collect();
    let own_path = judge.course.root.join(&file.name);
    let writes = rewrite::with_outputs(file, &challenge.id, root, &outputs, challenge.compare == Comparison::Exact)?;
    if let Some((_, rewritten)) = writes.last().filter(|(path, _)| *path == own_path) {
        judge.course.load_challenge(&challenge.id, &TomlFile::from_bytes(rewritten.clone(), &file.name)?)?;
        // Solving can take minutes, and the author may have gone on editing.
        if TomlFile::read(&own_path, &file.name)?.saved_bytes != file.saved_bytes {
            return Err(Diagnostic::new(format!("{} changed while it was being solved", file.name))
                .help("run `underpar bless` again")
                .into());
        }
    }
    for (path, bytes) in of_layout.into_iter().chain(writes) {
        files::write_atomically(&path, &bytes)
            .map_err(|error| Fault(format!("cannot write {}: {error}", path.display())))?;
    }
    Ok(count)
}
