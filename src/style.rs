//! How an answer is given its input, and how its result is taken back.

use crate::sandbox::Invocation;
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, fmt};

/// What a function's wrapper writes between what was printed and what was returned.
const RETURNED: &[u8] = b"\0returned\0";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    #[default]
    Stdin,
    Args,
    Fn,
    Fnstr,
}

/// One run's arguments and standard input.
pub struct ProgramInput<'a> {
    pub arguments: Vec<&'a [u8]>,
    pub stdin: Cow<'a, [u8]>,
}

impl ProgramInput<'_> {
    pub fn invocation(&self) -> Invocation<'_> {
        Invocation { arguments: &self.arguments, stdin: &self.stdin, ..Invocation::default() }
    }
}

impl Style {
    pub const ALL: [Self; 4] = [Self::Stdin, Self::Args, Self::Fn, Self::Fnstr];

    /// Splits `short.fn` into the name and the style that its tag picks.
    pub fn from_stem(stem: &str) -> (&str, Self) {
        let tagged = stem.rsplit_once('.').and_then(|(name, tag)| {
            Some((name, Self::ALL.into_iter().find(|style| style.to_string().eq_ignore_ascii_case(tag))?))
        });
        tagged.unwrap_or((stem, Self::Stdin))
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Fn | Self::Fnstr)
    }

    /// A wrapper reads a line for each argument: `i` and an integer, or `s` and a string in hex.
    pub fn feed<'a>(self, input: &'a [u8], separator: &str) -> ProgramInput<'a> {
        let whole = input.strip_suffix(b"\n").map_or(input, |line| line.strip_suffix(b"\r").unwrap_or(line));
        let string =
            |field: &[u8]| format!("s{}\n", field.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
        let typed = |field: &[u8]| integer(field).map_or_else(|| string(field), |digits| format!("i{digits}\n"));
        let for_wrapper = |lines: String| ProgramInput { arguments: Vec::new(), stdin: lines.into_bytes().into() };
        match self {
            Self::Stdin => ProgramInput { arguments: Vec::new(), stdin: input.into() },
            Self::Args => ProgramInput { arguments: fields(whole, separator.as_bytes()), stdin: Cow::Borrowed(&[]) },
            Self::Fn => for_wrapper(fields(whole, separator.as_bytes()).into_iter().map(typed).collect()),
            Self::Fnstr => for_wrapper(string(whole)),
        }
    }

    /// A function's answer is what it printed, or else what it returned: printing returns things too.
    pub fn answer(self, mut stdout: Vec<u8>) -> Vec<u8> {
        match self.is_function().then(|| stdout.windows(RETURNED.len()).position(|part| part == RETURNED)).flatten() {
            Some(0) => drop(stdout.drain(..RETURNED.len())),
            Some(printed) => stdout.truncate(printed),
            None => {}
        }
        stdout
    }
}

fn fields<'a>(mut rest: &'a [u8], separator: &[u8]) -> Vec<&'a [u8]> {
    if separator == b" " || rest.is_empty() {
        return rest.split(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).filter(|field| !field.is_empty()).collect();
    }
    let mut found = Vec::new();
    while let Some(at) = rest.windows(separator.len()).position(|part| part == separator) {
        found.push(&rest[..at]);
        rest = &rest[at + separator.len()..];
    }
    found.push(rest);
    found
}

/// Only an integer's usual spelling: `007` would lose its zeroes, so it stays a string.
fn integer(field: &[u8]) -> Option<&str> {
    let text = str::from_utf8(field.trim_ascii()).ok()?;
    let digits = text.strip_prefix('-').unwrap_or(text);
    (text == "0"
        || (digits.starts_with(|c| ('1'..='9').contains(&c)) && digits.bytes().all(|byte| byte.is_ascii_digit())))
    .then_some(text)
}

impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_integers_become_integers() {
        assert_eq!(&*Style::Fn.feed(b"-12, 0,007,,-0\r\n", ",").stdin, b"i-12\ni0\ns303037\ns\ns2d30\n");
        assert_eq!(&*Style::Fnstr.feed(b"1\n2\n", ",").stdin, b"s310a32\n");
        assert_eq!(Style::Args.feed(b" a\tb\n c\n", " ").arguments, [b"a", b"b", b"c"]);
        assert!(Style::Args.feed(b"\n", ",").arguments.is_empty());
    }

    #[test]
    fn what_is_printed_comes_before_what_is_returned() {
        assert_eq!(Style::Fn.answer(b"\0returned\x007\n".into()), b"7\n");
        assert_eq!(Style::Fn.answer(b"7\0returned\x001\n".into()), b"7");
        assert_eq!(Style::Stdin.answer(b"7\0returned\0".into()), b"7\0returned\0");
    }
}
