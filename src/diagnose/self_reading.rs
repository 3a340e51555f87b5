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
    let in_more = r"(?i:script_name|argv0|info\s+script|status\s+(?:-f|(?:current-)?filename)|PROGRAM_FILE|source(?:line|filename)|load-(?:true|path)name|current-filename|command-?(?:line|args)|\$[?]FILE|\$[*]PROGRAM|staticRead|slurp\s*[(\x22]|currentSourcePath|\{\$I)";
    Regex::new(&format!("(?-u){own_name}|{embedding}|{in_more}")).expect("the pattern is valid")
});

/// An executable is its own text, and a `#!` line can name a program that prints any file.
/// An interpreter that takes no source from a pipe always leaves it in reach.
pub fn notice(submission: &Submission, challenge: &Challenge) -> Option<String> {
    let language = &submission.language;
    let is_in_reach = language.compile.is_empty() && language.run_piped.is_empty() && !language.needs_no_toolchain();
    let is_suspect = || language.recognise.is_some() || is_in_reach || SIGNS.is_match(&submission.source);
    (challenge.rules.hides_source && is_suspect()).then(|| READS_ITS_SOURCE.into())
}
