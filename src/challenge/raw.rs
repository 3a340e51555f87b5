//! A challenge file's shape, before any of it is checked.

use super::{ExitStatus, RankKey, Scoring};
use crate::diagnostic::Diagnostic;
use crate::style::Style;
use crate::toml_file::{Shorthand, TomlFile};
use crate::verdict::Verdict;
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

pub const FORMAT: u32 = 1;

const SHORTHANDS: &[(&str, Shorthand)] = &[
    ("title", Shorthand::Text),
    ("rank", Shorthand::List),
    ("compare", Shorthand::Table("mode")),
    ("reference", Shorthand::Table("file")),
    ("limits.time", Shorthand::Text),
    ("limits.wall", Shorthand::Text),
    ("limits.memory", Shorthand::Text),
    ("limits.output", Shorthand::Text),
    ("case", Shorthand::List),
    ("case.*.name", Shorthand::Text),
    ("case.*.input", Shorthand::Text),
    ("case.*.output", Shorthand::Text),
    ("case.*.group", Shorthand::Text),
    ("styles", Shorthand::List),
    ("rules.languages", Shorthand::List),
    ("rules.forbidden_patterns", Shorthand::List),
    ("random", Shorthand::List),
    ("random.*.group", Shorthand::Text),
    ("random.*.size", Shorthand::List),
    ("group", Shorthand::List),
    ("group.*.name", Shorthand::Text),
    ("pitfall", Shorthand::List),
    ("expect.*", Shorthand::List),
];

pub type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a challenge")]
pub struct Challenge {
    pub format: Option<Spanned<u32>>,
    pub title: Text,
    #[serde(default)]
    pub statement: String,
    pub rank: Option<Spanned<Vec<RankKey>>>,
    pub compare: Option<Spanned<Compare>>,
    #[serde(default)]
    pub exit_status: ExitStatus,
    pub styles: Option<Spanned<Vec<Style>>>,
    pub fields: Option<Text>,
    pub reference: Option<Spanned<Reference>>,
    #[serde(default)]
    pub rules: Rules,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub case: Vec<Spanned<Case>>,
    #[serde(default)]
    pub random: Vec<Spanned<Random>>,
    #[serde(default)]
    pub group: Vec<Group>,
    #[serde(default)]
    pub pitfall: Vec<Pitfall>,
    pub growth: Option<Spanned<Growth>>,
    #[serde(default)]
    pub disqualify: BTreeMap<String, String>,
    #[serde(default)]
    pub award: BTreeMap<String, String>,
    #[serde(default)]
    pub expect: BTreeMap<String, Spanned<Vec<Verdict>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mode such as \"trim\", or a table with `mode`")]
pub struct Compare {
    pub mode: Mode,
    pub absolute: Option<Spanned<f64>>,
    pub relative: Option<Spanned<f64>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Trim,
    Exact,
    Tokens,
    Unordered,
    Float,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "{ builtin = \"…\" } or { file = \"…\" }")]
pub struct Reference {
    pub builtin: Option<Text>,
    pub file: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of limits")]
pub struct Limits {
    pub time: Option<Text>,
    pub wall: Option<Text>,
    pub memory: Option<Text>,
    pub output: Option<Text>,
    pub processes: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[case]] table")]
pub struct Case {
    pub name: Option<Text>,
    pub input: Option<Text>,
    pub input_file: Option<Text>,
    pub output: Option<Text>,
    pub output_file: Option<Text>,
    #[serde(default)]
    pub hidden: bool,
    pub group: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[random]] table")]
pub struct Random {
    pub count: Option<usize>,
    pub input: Option<Text>,
    #[serde(default)]
    pub ranges: BTreeMap<String, Spanned<Vec<i64>>>,
    pub generator: Option<Text>,
    pub size: Option<Spanned<Vec<i64>>>,
    pub group: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of rules")]
pub struct Rules {
    pub languages: Option<Vec<Text>>,
    pub max_bytes: Option<u64>,
    pub allowed_chars: Option<String>,
    pub forbidden_chars: String,
    pub allowed_pattern: Option<Text>,
    pub forbidden_patterns: Vec<Text>,
    pub other_programs: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[group]] table")]
pub struct Group {
    pub name: Text,
    pub points: Option<Spanned<f64>>,
    #[serde(default)]
    pub scoring: Scoring,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[pitfall]] table")]
pub struct Pitfall {
    pub file: Text,
    pub hint: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [growth] table")]
pub struct Growth {
    pub input: Option<String>,
    pub generator: Option<Text>,
    pub sizes: Spanned<Vec<u64>>,
    pub target: Option<u64>,
}

pub fn parse(file: &TomlFile) -> Result<Challenge, Diagnostic> {
    #[derive(Deserialize)]
    struct Version {
        format: Option<Spanned<u32>>,
    }
    let parsed = file.parse::<Challenge>(SHORTHANDS);
    // A newer format is the real cause of any key that is unknown here.
    let format = match &parsed {
        Ok(challenge) => challenge.format.clone(),
        Err(_) => file.parse::<Version>(&[])?.format,
    };
    match format {
        Some(format) if *format.get_ref() != FORMAT => Err(file
            .error(format.span(), format!("this underpar reads format {FORMAT}, not format {format}"))
            .help("upgrade underpar")),
        _ => parsed.map_err(point_home),
    }
}

/// A key that is unknown where it stands may only be in the wrong table.
fn point_home(mistake: Diagnostic) -> Diagnostic {
    let key = mistake.message().strip_prefix("unknown key `").and_then(|rest| rest.strip_suffix('`'));
    let home = match key.unwrap_or_default() {
        "title" | "statement" | "rank" | "compare" | "exit_status" | "styles" | "fields" | "reference" | "limits" => {
            "above the first [table]"
        }
        "time" | "wall" | "memory" | "processes" => "under [limits]",
        "input" | "input_file" | "output_file" => "under a [[case]]",
        "languages" | "max_bytes" | "other_programs" => "under [rules]",
        _ => return mistake,
    };
    mistake.help(format!("it belongs {home}"))
}
