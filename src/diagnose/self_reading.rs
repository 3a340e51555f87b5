//! Notices a program that may get at its own text where the sandbox cannot keep that from it. Never a verdict.

use crate::challenge::Challenge;
use crate::result::READS_ITS_SOURCE;
use crate::submission::Submission;
use regex::bytes::Regex;
use std::sync::LazyLock;

/// How programs and compilers name the source, or take a file in.
static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
    let own_name = r"(?i:__file(?:name)?__)|__filename|BASH_SOURCE|\$0|\barg[sv]?\[0\]|argv\[1\]|PROGRAM_NAME|\b_eval\b|/proc/self|/program/|\bmain\.[a-z]{1,4}\b";
    let embedding = r"include_(?:str|bytes)|incbin|#\s*embed|go:embed|embedFile|runIO|CallerFilePath|\bopen\s*\(?\s*0";
    Regex::new(&format!("(?-u){own_name}|{embedding}")).expect("the pattern is valid")
});

/// An executable is its own text, and a `#!` line can name a program that prints any file.
pub fn notice(submission: &Submission, challenge: &Challenge) -> Option<String> {
    let is_suspect = || submission.language.recognise.is_some() || SIGNS.is_match(&submission.source);
    (challenge.rules.hides_source && is_suspect()).then(|| READS_ITS_SOURCE.into())
}
