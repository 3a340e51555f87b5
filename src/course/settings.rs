//! A course's underpar.toml.

use crate::diagnostic::Diagnostic;
use crate::language::Language;
use crate::sandbox::Isolation;
use crate::toml_file::TomlFile;
use serde::Deserialize;
use std::collections::BTreeMap;

pub const FILE_NAME: &str = "underpar.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub isolation: Option<Isolation>,
    /// Whether `check` passes over what has no toolchain here.
    pub allow_unavailable: bool,
    /// Only checked here, where a mistake still has its place in the file.
    #[serde(rename = "language")]
    _language: BTreeMap<String, Language>,
}

impl Settings {
    pub fn parse(file: &TomlFile) -> Result<Self, Diagnostic> {
        file.parse(&[])
    }
}
