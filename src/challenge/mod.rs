//! A challenge: parsed into plain structs (`raw`), validated into these types, and rewritten by `bless`.

mod cases;
mod comparing;
mod context;
mod figures;
mod grading;
mod limits;
mod random;
mod raw;
pub mod rewrite;
mod rules;
mod schema;
mod validate;

use crate::compare::Comparison;
use crate::diagnostic::Diagnostic;
use crate::sandbox::Limits;
use crate::signature::Signature;
use crate::verdict::Verdict;
use crate::{language::Languages, project};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::{fmt, path::PathBuf};

pub use cases::{Case, Data};
pub use comparing::Checker;
pub use figures::MAX_FIGURES;
pub use grading::{Group, Ladder, LadderInput, Pitfall};
pub use random::{InputSource, MAX_RANDOM_BYTES, Random, too_much_random_data};
pub use raw::{Protocol, Scoring};
pub use rules::Rules;
pub use schema::schema;
pub use validate::load;

pub struct Challenge {
    pub id: String,
    pub title: String,
    pub statement: String,
    pub figures: BTreeMap<String, String>,
    pub signature: Option<Signature>,
    pub rank: Vec<RankKey>,
    pub compare: Comparison,
    pub checker: Option<Checker>,
    pub exit_status: ExitStatus,
    pub reference: Option<Reference>,
    pub limits: Limits,
    /// What splits an input into arguments.
    pub fields: String,
    pub rules: Rules,
    pub project: project::Commands,
    pub cases: Vec<Case>,
    pub random: Vec<Random>,
    pub groups: Vec<Group>,
    pub pitfalls: Vec<Pitfall>,
    pub growth: Option<Ladder>,
    /// By path within the challenge's folder of submissions.
    pub expect: BTreeMap<String, Vec<Verdict>>,
    /// Reasons and names of awards, by such a path or by author.
    pub disqualify: BTreeMap<String, String>,
    pub award: BTreeMap<String, String>,
    /// Its own file, and every one that it names, relative to the course.
    pub files: BTreeSet<String>,
    /// What is allowed, but probably not meant.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RankKey {
    Bytes,
    Chars,
    /// CPU time
    Time,
    Wall,
    Memory,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ExitStatus {
    #[default]
    Zero,
    Any,
}

pub enum Reference {
    Builtin(&'static crate::reference::Puzzle),
    File(CourseFile),
}

/// A file that a challenge names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CourseFile {
    /// Relative to the course.
    pub name: String,
    #[serde(skip)]
    pub path: PathBuf,
}

impl Challenge {
    /// What this challenge's tables call the submission at `path`.
    pub fn name_of<'a>(&self, path: &'a str) -> &'a str {
        path.strip_prefix(&format!("submissions/{}/", self.id)).unwrap_or(path)
    }

    pub fn terms<'a>(&'a self, languages: &'a Languages) -> project::Terms<'a> {
        project::Terms {
            challenge: &self.id,
            signature: self.signature.as_ref(),
            commands: &self.project,
            languages,
            fetcher: None,
        }
    }

    /// Whether one of its tables names a submission inside this folder.
    pub fn names_a_file_in(&self, folder: &str) -> bool {
        let inside = format!("{}/", self.name_of(folder));
        self.expect.keys().chain(self.disqualify.keys()).chain(self.award.keys()).any(|name| name.starts_with(&inside))
    }

    /// The course's programs that its verdicts rest on.
    pub fn programs(&self) -> Vec<&str> {
        let reference = self
            .reference
            .iter()
            .filter_map(|reference| if let Reference::File(file) = reference { Some(file) } else { None });
        let generators = self.random.iter().filter_map(|random| {
            if let InputSource::Generator { file, .. } = &random.input_source { Some(file) } else { None }
        });
        reference
            .chain(generators)
            .chain(self.checker.iter().map(|checker| &checker.file))
            .map(|file| &*file.name)
            .collect()
    }

    pub fn case_files(&self) -> Vec<&str> {
        let data = self.cases.iter().flat_map(|case| case.output.iter().chain([&case.input]));
        data.filter_map(
            |data| if let Data::File(file) | Data::TextFile(file) = data { Some(&*file.name) } else { None },
        )
        .collect()
    }

    pub fn random_cases(&self) -> usize {
        self.random.iter().map(|random| random.count).sum()
    }

    /// Judging needs every case to have its output.
    pub fn ensure_blessed(&self) -> Result<(), Diagnostic> {
        let Some(case) = self.cases.iter().find(|case| case.output.is_none()) else { return Ok(()) };
        let message = format!("challenges/{}.toml: the case \"{}\" has no output yet", self.id, case.name);
        Err(Diagnostic::new(message).help(format!("`underpar bless {}` has the reference write it", self.id)))
    }
}

impl fmt::Display for RankKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

#[cfg(test)]
mod tests;
