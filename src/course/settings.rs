//! A course's underpar.toml.

use crate::diagnostic::Diagnostic;
use crate::language::Language;
use crate::sandbox::Isolation;
use crate::toml_file::{Shorthand, TomlFile};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::time::Duration;

pub const FILE_NAME: &str = "underpar.toml";

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub isolation: Option<Isolation>,
    /// Whether `check` passes over what has no toolchain here.
    pub allow_unavailable: bool,
    /// For each leader of a board.
    #[serde(deserialize_with = "duration")]
    pub confirm_budget: Option<Duration>,
    /// For each challenge.
    #[serde(deserialize_with = "duration")]
    pub timing_budget: Option<Duration>,
    /// Only checked here, where a mistake still has its place in the file.
    #[serde(rename = "language")]
    _language: BTreeMap<String, Language>,
}

impl Settings {
    pub fn parse(file: &TomlFile) -> Result<Self, Diagnostic> {
        file.parse(&[("confirm_budget", Shorthand::Text), ("timing_budget", Shorthand::Text)])
    }
}

fn duration<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    crate::units::parse_duration(&String::deserialize(deserializer)?).map(Some).map_err(serde::de::Error::custom)
}
