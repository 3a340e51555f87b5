//! Finds the one file to run among a candidate's, and makes a submission of them.

use super::Listing;
use crate::language::tokens::{Kind, tokens};
use crate::language::{Language, Languages};
use crate::sandbox::File;
use crate::style::Style;
use crate::submission::{MAX_SOURCE, Submission};
use crate::text;
use std::sync::Arc;

const USUAL_NAMES: [&str; 5] = ["main", "__main__", "solution", "solve", "index"];
const IMPORTING_WORDS: [&str; 8] = ["import", "from", "require", "include", "mod ", "source ", "use ", "dofile"];
const LISTED_BYTES: usize = 256 << 10;

struct Source<'a> {
    file: &'a File,
    /// Without folders, extension or style.
    stem: &'a str,
    style: Style,
    language: &'a Arc<Language>,
    code: String,
}

pub fn assemble(
    candidate: &str,
    files: Vec<File>,
    challenge: &str,
    languages: &Languages,
) -> Result<(Submission, Vec<Listing>), String> {
    let sources: Vec<Source> = files.iter().filter_map(|file| Source::of(file, languages)).collect();
    let entry = choose(&sources, challenge)?;
    if entry.file.content.len() as u64 > MAX_SOURCE && !entry.language.is_binary() {
        return Err(format!("{} is past the limit of {} MiB for a source", entry.file.name, MAX_SOURCE >> 20));
    }
    // The entry point's own folder becomes the top, so that it finds its neighbours.
    let folder = &entry.file.name[..entry.file.name.rfind('/').map_or(0, |at| at + 1)];
    let moved = |file: &File| file.name.strip_prefix(folder).unwrap_or(&file.name).to_owned();
    let others = || sources.iter().filter(|source| source.file.name != entry.file.name);
    let is_included = |source: &Source| {
        sources
            .iter()
            .any(|other| other.code.contains(&format!("{}\"", source.file.name.rsplit('/').next().unwrap_or_default())))
    };
    let parts = others().filter(|source| {
        source.language.id == entry.language.id && !source.is_test() && !source.has_main() && !is_included(source)
    });
    let submission = Submission {
        style: entry.style,
        companions: files
            .iter()
            .filter(|file| file.name != entry.file.name)
            .map(|file| File { name: moved(file), content: file.content.clone() })
            .collect(),
        other_sources: parts.map(|source| moved(source.file)).collect(),
        ..Submission::new(entry.file.name.clone(), candidate.into(), entry.language.clone(), entry.file.content.clone())
    };
    Ok((
        submission,
        [entry]
            .into_iter()
            .chain(others())
            .filter(|source| !source.language.is_binary())
            .map(Source::listing)
            .collect(),
    ))
}

/// Each sign narrows the field, unless it would leave nobody.
fn choose<'a>(sources: &'a [Source], challenge: &str) -> Result<&'a Source<'a>, String> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let has_usual_name =
        |source: &Source| USUAL_NAMES.contains(&&*source.stem.to_lowercase()) || plain(source.stem) == plain(challenge);
    let is_imported = |source: &Source| {
        sources
            .iter()
            .any(|other| other.file.name != source.file.name && !other.is_test() && other.imports(source.stem))
    };
    let signs: [&dyn Fn(&Source) -> bool; 6] = [
        &|source| !source.language.is_binary(),
        &|source| !source.is_test(),
        &|source| !is_imported(source) || (has_usual_name(source) && source.code.contains("__main__")),
        &|source| source.has_main() || source.language.compile.is_empty(),
        &has_usual_name,
        &|source| !matches!(source.stem, "build" | "run" | "compile" | "setup" | "__init__"),
    ];
    let mut field: Vec<&Source> = sources.iter().collect();
    for sign in signs {
        if field.iter().any(|source| sign(source)) {
            field.retain(|source| sign(source));
        }
    }
    match field[..] {
        [] => Err("it holds no file in a known language".into()),
        [only] => Ok(only),
        _ => {
            let names: Vec<&str> = field.iter().take(8).map(|source| &*source.file.name).collect();
            Err(format!("the entry point is ambiguous: it could be {}; name one of them `main`", names.join(" or ")))
        }
    }
}

impl<'a> Source<'a> {
    fn of(file: &'a File, languages: &'a Languages) -> Option<Self> {
        let (stem, style, language) = Submission::identify(
            file.name.rsplit('/').next()?,
            || file.content[..file.content.len().min(64)].into(),
            languages,
        )?;
        let mut source = Self { file, stem, style, language, code: String::new() };
        source.code = tokens(&source.listing().text, &language.comments)
            .into_iter()
            .filter(|(kind, _)| *kind != Kind::Comment)
            .map(|(_, token)| token)
            .collect();
        Some(source)
    }

    fn listing(&self) -> Listing {
        let content = &self.file.content;
        let decoded = text::decode(content).map_or_else(|_| content.to_vec(), String::into_bytes);
        Listing {
            name: self.file.name.clone(),
            text: text::excerpt(&text::without_crlf(&decoded), LISTED_BYTES),
            comments: self.language.comments.clone(),
        }
    }

    fn is_test(&self) -> bool {
        let is_test_word = |word: &str| {
            ["test", "tests", "spec", "conftest", "bench", "benchmark", "benchmarks"].contains(&&*word.to_lowercase())
        };
        self.file.name.rsplit('/').take(2).skip(1).any(is_test_word)
            || self.stem.split(['_', '.', '-']).any(is_test_word)
            || self.stem.ends_with("Test")
    }

    fn has_main(&self) -> bool {
        self.code.match_indices("main").any(|(at, word)| {
            !self.code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_')
                && self.code[at + word.len()..].trim_start_matches(' ').starts_with(['(', '=', ':'])
        })
    }

    /// A C file's header shares its stem, so including that counts as well.
    fn imports(&self, stem: &str) -> bool {
        let mut lines = self.code.lines().filter(|line| IMPORTING_WORDS.iter().any(|word| line.contains(word)));
        lines.any(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').any(|word| word == stem))
    }
}
