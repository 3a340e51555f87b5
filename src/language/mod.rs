//! Languages as data: how each is recognised, found, built and run.

pub mod shebang;
mod table;
pub mod template;
mod toolchain;

use crate::sandbox::File;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub use table::Languages;
pub use toolchain::Toolchain;

/// One `[language.ID]` table. docs/languages.md explains each key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    pub recognise: Option<Content>,
    pub programs: Vec<String>,
    pub locate: Vec<String>,
    pub version: Vec<String>,
    pub paths: Vec<String>,
    pub support: Vec<String>,
    pub compile: Vec<String>,
    pub run: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub plain_newlines: bool,
    pub out_of_memory: Vec<String>,
    pub install: String,
    pub sample: Option<String>,
    pub sample_from: Option<String>,
    #[serde(skip)]
    pub support_files: Vec<File>,
}

/// What a file with no known extension can be told by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    Executable,
    Shebang,
}

impl Content {
    pub fn of(start: &[u8]) -> Option<Self> {
        const PROGRAM_KINDS: [u8; 2] = [2, 3];
        match start.strip_prefix(crate::text::BOM).unwrap_or(start) {
            [b'#', b'!', ..] => Some(Self::Shebang),
            [0x7f, b'E', b'L', b'F', rest @ ..] if rest.get(12).is_some_and(|kind| PROGRAM_KINDS.contains(kind)) => {
                Some(Self::Executable)
            }
            // Mach-O, 64 bits.
            [0xcf, 0xfa, 0xed, 0xfe, ..] => Some(Self::Executable),
            _ => None,
        }
    }
}

impl Language {
    /// Every source gets the same name, so that its own name carries no free bytes.
    pub fn source_name(&self) -> String {
        self.extensions.first().map_or("main".into(), |extension| format!("main.{extension}"))
    }

    pub fn is_binary(&self) -> bool {
        self.recognise == Some(Content::Executable)
    }
}
