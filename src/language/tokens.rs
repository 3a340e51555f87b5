//! Splits a source into rough tokens, well enough to colour it and to compare it with another.

use serde::{Deserialize, Serialize};

/// Words that shape a program in one common language or another, and so are not mere names.
pub const KEYWORDS: &str = "and break case catch class const continue def defer do done elif else elsif end enum except fi fn for foreach from func \
    function if impl import in include lambda let local loop match mut my new not of or package private pub public range return static struct sub \
    switch then throw try type unless until use using var void where while with yield";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Comments {
    pub line: Vec<String>,
    pub block: Vec<[String; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    Space,
    Comment,
    Text,
    Number,
    Keyword,
    Name,
    Symbol,
}

/// Joined, the tokens are the source again.
pub fn tokens<'a>(mut rest: &'a str, comments: &Comments) -> Vec<(TokenKind, &'a str)> {
    let mut found = Vec::new();
    while let Some(first) = rest.chars().next() {
        let (kind, len) = next_token(rest, first, comments);
        found.push((kind, &rest[..len]));
        rest = &rest[len..];
    }
    found
}

/// A space stands for each.
pub fn without_comments(source: &str, comments: &Comments) -> String {
    tokens(source, comments)
        .into_iter()
        .map(|(kind, token)| if kind == TokenKind::Comment { " " } else { token })
        .collect()
}

fn next_token(rest: &str, first: char, comments: &Comments) -> (TokenKind, usize) {
    let run = |is_part: fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
    let starts = |mark: &String| !mark.is_empty() && rest.starts_with(mark);
    if let Some([open, close]) = comments.block.iter().find(|[open, _]| starts(open)) {
        return (
            TokenKind::Comment,
            rest[open.len()..].find(close).map_or(rest.len(), |at| open.len() + at + close.len()),
        );
    }
    if comments.line.iter().any(starts) {
        return (TokenKind::Comment, rest.find('\n').unwrap_or(rest.len()).max(first.len_utf8()));
    }
    let word = run(|c| c.is_alphanumeric() || c == '_');
    match first {
        _ if first.is_whitespace() => (TokenKind::Space, run(char::is_whitespace)),
        '"' | '\'' => quoted(rest, first).map_or((TokenKind::Symbol, 1), |len| (TokenKind::Text, len)),
        '0'..='9' => (TokenKind::Number, word),
        _ if word > 0 => (
            if KEYWORDS.split(' ').any(|keyword| keyword == &rest[..word]) {
                TokenKind::Keyword
            } else {
                TokenKind::Name
            },
            word,
        ),
        _ => (TokenKind::Symbol, first.len_utf8()),
    }
}

/// A quote that is not closed soon on its line is a prime or a lifetime.
fn quoted(rest: &str, quote: char) -> Option<usize> {
    let mut chars = rest.char_indices().skip(1).take(1000).take_while(|(_, c)| *c != '\n');
    loop {
        match chars.next()? {
            (_, '\\') => _ = chars.next(),
            (at, c) if c == quote => return Some(at + 1),
            _ => {}
        }
    }
}
