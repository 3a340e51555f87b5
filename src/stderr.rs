//! What a program wrote to stderr, cut down to what tells why it failed.

use crate::text::{excerpt, visible_lines};

/// What runtimes put in the line that names a crash.
const CAUSE_WORDS: [&str; 7] = ["Error", "Exception", "panic", "Assertion", "fatal", "error:", "terminate called"];
/// How runtimes start the lines of a stack trace, whose names can hold those words too.
const FRAME_STARTS: [&str; 3] = ["at ", "from ", "File "];

const FIRST_LINES: usize = 4;
const LAST_LINES: usize = 16;
const LINE_WIDTH: usize = 400;

/// The last line that names a crash.
pub fn cause(stderr: &str) -> Option<&str> {
    stderr.lines().rfind(|line| names_a_crash(line))
}

fn names_a_crash(line: &str) -> bool {
    CAUSE_WORDS.iter().any(|word| line.contains(word))
        && !FRAME_STARTS.iter().any(|start| line.trim_start().starts_with(start))
}

/// All of it, drawn, if that is within `limit` bytes, and else its [`key_lines`].
pub fn abridge(stderr: &[u8], limit: usize) -> String {
    let drawn = visible_lines(stderr);
    if stderr.len() <= limit { drawn } else { key_lines(&drawn) }
}

/// The first lines, the last ones, and the one that names the crash.
pub fn key_lines(stderr: &str) -> String {
    let lines: Vec<&str> = stderr.lines().collect();
    let cause = lines.iter().rposition(|line| names_a_crash(line));
    let is_kept = |at: usize| at < FIRST_LINES || at + LAST_LINES >= lines.len() || Some(at) == cause;
    let shown = |(at, line): (usize, &&str)| match at {
        _ if is_kept(at) => Some(excerpt(line.as_bytes(), LINE_WIDTH) + "\n"),
        _ => is_kept(at - 1).then(|| "…\n".into()),
    };
    lines.iter().enumerate().filter_map(shown).collect()
}
