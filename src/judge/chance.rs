//! Guesses from a source whether it uses chance. Such a program takes no fast path, and so has just the luck that
//! fresh starts give it. A generator that the runtime seeded, the clock and an address are all read without a system
//! call, so the sandbox cannot tell.

use crate::submission::Submission;
use regex::bytes::Regex;
use std::sync::LazyLock;

static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
    let drawing = r"random|(\b|_)[sld]?rand|\bshuf|\b(choice|sample)\s*\(|\.sample\b|\b(secrets|uuid|crypto)\b";
    let clock = r"time(_ns|millis)?\(|\btime\.\w|\b(import|from) +(date)?time|\bDate[.(]|\bperformance\.|\bclock";
    let identity = r"\b(hash|id)\(|object_id|getpid|\.pid\b|\$\$";
    Regex::new(&format!("(?i-u){drawing}|{clock}|{identity}")).expect("it is a regular expression")
});

pub fn may_be_used_by(submission: &Submission) -> bool {
    // Only whole lines: in golfed code, a comment's mark may be anything.
    let marks = &submission.language.comments.line;
    let is_comment =
        |line: &&[u8]| marks.iter().any(|mark| line.trim_ascii().starts_with(format!("{mark} ").as_bytes()));
    let other_files = submission.companions.iter().chain(submission.surroundings.files.iter());
    let sources = other_files.map(|file| &file.content).chain([&submission.source]);
    let mut lines = sources.flat_map(|source| source.split(|&byte| byte == b'\n'));
    lines.any(|line| !is_comment(&line) && SIGNS.is_match(line))
}
