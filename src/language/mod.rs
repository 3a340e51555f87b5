//! Languages as data: how each is recognised, found, built and run.

pub mod shebang;
mod table;
pub mod template;
pub mod tokens;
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
    pub end_of_input: Vec<String>,
    pub comments: tokens::Comments,
    pub install: String,
    pub sample: Option<String>,
    pub sample_from: Option<String>,
    pub empty: Option<String>,
    pub code_page: Option<String>,
    pub function: Option<Wrapper>,
    #[serde(skip)]
    pub support_files: Vec<File>,
}

/// How a function answer is built and run, in place of the language's own way.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wrapper {
    #[serde(default)]
    pub support: Vec<String>,
    #[serde(default)]
    pub compile: Vec<String>,
    pub run: Vec<String>,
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

    /// A source's score in bytes, and why, if that is not plain from the file's size.
    pub fn count_bytes(&self, source: &[u8]) -> (u64, Option<String>) {
        let size = source.len() as u64;
        let (Some(page), name) = (&self.code_page, &self.name) else { return (size, None) };
        let Ok(text) = str::from_utf8(source) else { return (size, None) };
        match text.matches(|c| !page.contains(c)).next() {
            Some(stranger) => (
                size,
                Some(format!(
                    "counted as UTF-8, because {} is not in the code page of {name}",
                    crate::text::quote(stranger.as_bytes())
                )),
            ),
            None if text.is_ascii() => (size, None),
            None => (
                text.chars().count() as u64,
                Some(format!("counted in the code page of {name}; the file is {size} bytes of UTF-8")),
            ),
        }
    }

    /// Changes with anything in its table that could change a verdict or a score.
    pub fn recipe(&self) -> String {
        let essence = Self { name: String::new(), install: String::new(), ..self.clone() };
        crate::cache::digest(&table::Whole::from(&essence)).to_hex()[..16].into()
    }

    pub fn is_binary(&self) -> bool {
        self.recognise == Some(Content::Executable)
    }
}
