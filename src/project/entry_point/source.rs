//! What a source's name and text suggest about its part in an answer.

use super::{common_folder, folder_of};
use crate::language::tokens::{Comments, without_comments};
use crate::language::{Language, Languages};
use crate::project::archive;
use crate::sandbox::File;
use crate::style::Style;
use crate::submission::Submission;
use crate::text;
use regex::Regex;
use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

const LISTED_BYTES: usize = 256 << 10;
const IMPORTING_WORDS: [&str; 8] = ["import", "from", "require", "include", "mod ", "source ", "use ", "dofile"];
/// What marks code that runs only when its file is not imported.
const GUARDS: [&str; 6] = ["__main__", "require.main", "$PROGRAM_NAME", "__FILE__ ==", "== __FILE__", "unless caller"];
const TEST_WORDS: &str = "test tests unittest unittests spec specs conftest bench benches benchmark benchmarks";
const TESTING_WORDS: &str = "unittest pytest expect describe testing subprocess";
const PRINTING_WORDS: &str = "print println printf puts echo say cout stdout console";
const SIDE_FOLDERS: &str = "doc docs example examples coverage vendor third_party";
const SCRIPT_FOLDERS: &str = "scripts tools";
const BUILT_FOLDERS: &str = "dist build out";
const BUILD_SCRIPTS: &str = "build run compile setup __init__";
/// What a build tool reads, or is started by. So is a file such as `jest.config.js`.
const TOOL_FILES: &str = "gradlew mvnw gulpfile gruntfile noxfile";
const TOOL_SUFFIXES: &str = "config conf setup";
/// Of languages that people answer in, and that a course may well lack.
const OTHER_LANGUAGES: &str = "tsx mts cts jsx fs vb scala groovy swift dart zig ipynb";

static READING: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"\b(?:(?:raw_|file)?input|argv|args|cin|f?gets|getc|getchar|getline|getcontents|interact|f?read\w*)\b";
    Regex::new(&format!(r"(?i){words}|stdin|scanf|fmt\.Scan|Console\.In|System\.in|open\(0|<>|\$<|\$[1-9]"))
        .expect("the pattern is valid")
});
static NAME_WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\p{Lu}?\p{Ll}+|\p{Lu}+").expect("the pattern is valid"));

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Listing {
    pub name: String,
    pub text: String,
    pub comments: Comments,
}

#[derive(Clone)]
pub struct Source<'a> {
    pub file: &'a File,
    /// Its path below the folder that holds all the sources.
    path: &'a str,
    /// Without folders, extension or style.
    pub stem: &'a str,
    /// If its name has a tag.
    pub style: Option<Style>,
    pub language: &'a Arc<Language>,
    /// Without comments.
    pub code: String,
    /// The words of the lines that import something.
    pub imported: HashSet<String>,
    pub reads_input: bool,
    pub is_test: bool,
}

impl<'a> Source<'a> {
    pub fn all(files: impl Iterator<Item = &'a File>, languages: &'a Languages) -> Vec<Self> {
        let mut sources: Vec<Self> = files.filter_map(|file| Self::of(file, languages)).collect();
        let may_be_the_answer = |source: &Self| !source.is_build_script() && !source.is_for_a_tool();
        if sources.iter().any(|source| !source.language.secondary && may_be_the_answer(source)) {
            sources.retain(|source| !source.language.secondary);
        }
        let shared = common_folder(sources.iter().map(|source| &*source.file.name)).len();
        for source in &mut sources {
            source.path = &source.path[shared..];
            let words = NAME_WORD.find_iter(source.stem).map(|word| word.as_str());
            source.is_test = source.folders().chain(words).any(|word| is_among(word.trim_matches('_'), TEST_WORDS));
        }
        sources
    }

    fn of(file: &'a File, languages: &'a Languages) -> Option<Self> {
        let (stem, style, language) = identify(file, languages)?;
        let code = without_comments(&listed_text(file), &language.comments);
        let imported = code
            .lines()
            .filter(|line| IMPORTING_WORDS.iter().any(|word| line.contains(word)))
            .flat_map(words)
            .map(String::from)
            .collect();
        let reads_input = READING.is_match(&code);
        Some(Self { file, path: &file.name, stem, style, language, code, imported, reads_input, is_test: false })
    }

    pub fn listing(&self) -> Listing {
        Listing { name: self.file.name.clone(), text: listed_text(self.file), comments: self.language.comments.clone() }
    }

    pub fn folder(&self) -> &'a str {
        folder_of(&self.file.name)
    }

    /// Those that it does not share with all the other sources.
    pub fn folders(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        folder_of(self.path).split_terminator('/')
    }

    /// The archive that it came in, if that lay among other things.
    pub fn archive(&self) -> Option<&'a str> {
        super::folders_above(self.path).find(|folder| archive::stem(folder.trim_end_matches('/')).is_some())
    }

    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.file, other.file)
    }

    pub fn is_blank(&self) -> bool {
        self.code.trim().is_empty()
    }

    /// A test, documentation or somebody else's code.
    pub fn is_aside(&self) -> bool {
        self.is_test || self.folders().any(|folder| is_among(folder, SIDE_FOLDERS))
    }

    /// Among a project's scripts, or what its build makes.
    pub fn is_in_side_folder(&self) -> bool {
        self.folders().any(|folder| is_among(folder, SCRIPT_FOLDERS) || is_among(folder, BUILT_FOLDERS))
    }

    pub fn is_built(&self) -> bool {
        self.folders().any(|folder| is_among(folder, BUILT_FOLDERS))
    }

    pub fn is_build_script(&self) -> bool {
        is_among(self.stem, BUILD_SCRIPTS)
    }

    pub fn is_for_a_tool(&self) -> bool {
        is_for_a_tool(self.stem)
    }

    pub fn has_main(&self) -> bool {
        self.code.match_indices("main").any(|(at, word)| {
            !self.code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_')
                && self.code[at + word.len()..].trim_start_matches(' ').starts_with(['(', '=', ':'])
        })
    }

    pub fn prints(&self) -> bool {
        words(&self.code).any(|word| is_among(word, PRINTING_WORDS))
    }

    pub fn asserts(&self) -> bool {
        words(&self.code).any(|word| word.to_lowercase().contains("assert") || is_among(word, TESTING_WORDS))
    }

    /// Run by itself it takes input, where a library would at most test itself.
    pub fn stands_alone(&self) -> bool {
        let guarded =
            GUARDS.iter().find_map(|guard| Some(&self.code[self.code[..self.code.find(guard)?].rfind('\n')?..]));
        self.reads_input && guarded.is_some_and(|code| READING.is_match(code) || code.contains("main("))
    }

    /// A C file's header shares its stem, so including that counts as well.
    pub fn imports(&self, other: &Self) -> bool {
        self.imported.contains(other.stem) && !self.is(other) && self.archive() == other.archive()
    }

    pub fn needs_its_package(&self) -> bool {
        self.code.lines().any(|line| line.trim_start().starts_with("from .") && line.contains(" import"))
    }

    pub fn is_compiled_with(&self, entry: &Self, sources: &[Self]) -> bool {
        let file_name = &self.file.name[self.folder().len()..];
        let is_included = || sources.iter().any(|other| other.code.contains(&format!("{file_name}\"")));
        let is_used = || sources.iter().any(|other| !other.is_test && words(&other.code).any(|word| word == self.stem));
        !self.is(entry)
            && !entry.language.compile.is_empty()
            && (&self.language.id, self.archive()) == (&entry.language.id, entry.archive())
            && !self.has_main()
            && (!self.is_test || (self.folder() == entry.folder() && is_used()))
            && !is_included()
    }
}

pub fn identify<'a>(file: &'a File, languages: &'a Languages) -> Option<(&'a str, Option<Style>, &'a Arc<Language>)> {
    let start = || file.content[..file.content.len().min(64)].into();
    Submission::identify(file.name.rsplit('/').next()?, start, languages)
}

/// The stem of a file that is a program in a language that is not known here, and whether it seems to read the input.
pub fn in_other_language<'a>(file: &'a File, languages: &Languages) -> Option<(&'a str, bool)> {
    let (stem, extension) = file.name.rsplit('/').next()?.rsplit_once('.')?;
    let is_aside = file
        .name
        .split(['/', '.'])
        .any(|word| is_among(word.trim_matches('_'), TEST_WORDS) || is_among(word, SIDE_FOLDERS));
    let is_program = is_among(extension, OTHER_LANGUAGES) && languages.by_extension(extension).is_none();
    (is_program && !is_aside && !is_for_a_tool(stem)).then(|| (stem, READING.is_match(&listed_text(file))))
}

fn is_for_a_tool(stem: &str) -> bool {
    is_among(stem, TOOL_FILES) || stem.split('.').skip(1).any(|part| is_among(part, TOOL_SUFFIXES))
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').filter(|word| !word.is_empty())
}

pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

pub fn listed_text(file: &File) -> String {
    let decoded = text::decode(&file.content).map_or_else(|_| file.content.to_vec(), String::into_bytes);
    text::excerpt(&text::without_crlf(&decoded), LISTED_BYTES)
}
