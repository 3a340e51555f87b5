//! A challenge's `[expect]`: what `check` holds a submission to, where that is not just being accepted.

use crate::diagnostic::Diagnostic;
use crate::toml_file::TomlFile;
use crate::verdict::Verdict;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use toml::Spanned;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a verdict, a list of verdicts, or a table with `verdict`")]
pub struct Expectation {
    /// One of these.
    pub verdict: Vec<Verdict>,
    /// With an `objective`, of its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<ScoreRange>,
    /// Its score is less than the most.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<CaseRule>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a rule for cases")]
pub struct CaseRule {
    /// Of a case, or of a folder or group of them. `*` is any part of a name, and `{a,b}` either. By default all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Each of them gets one of these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub permitted: Vec<Verdict>,
    /// One of them gets one of these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<Verdict>,
    /// Of the groups of that name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<ScoreRange>,
    /// The checker says this of one of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a score is a number, or the least and the most, as in [20, 60]")]
pub enum ScoreRange {
    Exactly(f64),
    Between([f64; 2]),
}

impl Default for Expectation {
    fn default() -> Self {
        Self { verdict: vec![Verdict::Accepted], score: None, partial: false, cases: Vec::new() }
    }
}

impl Expectation {
    /// Whether skipping cases after time-outs could hide what a rule asks for.
    pub fn needs_every_case(&self) -> bool {
        let is_met_by_a_timeout =
            |rule: &CaseRule| rule.required.is_empty() || rule.required.contains(&Verdict::TimeLimit);
        self.cases.iter().any(|rule| rule.name.is_some() || rule.message.is_some() || !is_met_by_a_timeout(rule))
    }
}

impl ScoreRange {
    /// A share of a group's points is rounded down to this.
    const STEP: f64 = 0.01;

    pub fn holds(self, score: f64) -> bool {
        let [least, most] = match self {
            Self::Exactly(only) => [only, only],
            Self::Between(ends) => ends,
        };
        least - score < Self::STEP * 0.999 && score - most < Self::STEP / 2.0
    }
}

impl fmt::Display for ScoreRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exactly(only) => only.fmt(f),
            Self::Between([least, most]) => write!(f, "{least} to {most}"),
        }
    }
}

pub fn validate(
    raw: BTreeMap<String, Spanned<Expectation>>,
    file: &TomlFile,
) -> Result<BTreeMap<String, Expectation>, Diagnostic> {
    let checked = |(name, expected): (String, Spanned<Expectation>)| match &expected.get_ref().verdict {
        list if list.is_empty() => Err(file.error(expected.span(), "no verdict could meet an empty list")),
        list if list.contains(&Verdict::Skipped) || list.contains(&Verdict::JudgeError) => {
            Err(file.error(expected.span(), "`skipped` and `judge-error` cannot be expected of a submission"))
        }
        _ => Ok((name, expected.into_inner())),
    };
    raw.into_iter().map(checked).collect()
}

/// `*` stays within a name, `{a,b}` is either, and a folder matches all that is in it.
pub fn name_pattern(pattern: &str) -> impl Fn(&str) -> bool + use<> {
    let pattern = regex::escape(pattern.trim_end_matches('/'))
        .replace(r"\*", "[^/]*")
        .replace(r"\{", "(")
        .replace(r"\}", ")")
        .replace(',', "|");
    let regex = regex::Regex::new(&format!("^(?:{pattern})(/|$)")).ok();
    move |path| regex.as_ref().is_some_and(|regex| regex.is_match(path))
}
