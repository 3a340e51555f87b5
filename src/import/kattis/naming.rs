//! The name under which a package's program is run here as it is there.

use crate::import::Draft;
use crate::language::Language;
use crate::style::Style;
use regex::bytes::Regex;

const PYTHON_TEXT: &str = r#"(?s)"""(?:\\.|.)*?"""|'''(?:\\.|.)*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*"#;

/// By the format's name for it.
pub fn language<'a>(draft: &Draft<'a>, code: &str) -> Option<&'a std::sync::Arc<Language>> {
    let languages = &draft.target.languages;
    languages.get(code).or_else(|| languages.get("python").filter(|_| code.starts_with("python3")))
}

/// `code` is the format's name for its language, if the package gives one. The error says why it cannot run.
pub fn name_here(draft: &mut Draft, name: &str, source: &[u8], code: Option<&str>) -> Result<String, String> {
    let languages = &draft.target.languages;
    let (stem, extension) = name.rsplit_once('.').filter(|(_, end)| !end.contains('/')).unwrap_or((name, ""));
    let guess = match extension {
        "py" if is_python2(source) => Some("python2"),
        "pl" if is_prolog(source) => Some("prolog"),
        "C" => Some("cpp"),
        _ => None,
    };
    let usual = languages.by_extension(extension);
    let language = match code.or(guess) {
        Some(code) => self::language(draft, code).ok_or(format!("its language, {code}, is not known here"))?,
        None => usual.ok_or("its language is not known here")?,
    };
    let mut own_extension = extension;
    if usual.is_none_or(|usual| usual.id != language.id) {
        own_extension = language.extensions.first().ok_or(format!("{} has no extension here", language.name))?;
        if code.is_none() {
            draft.notes.push(format!("{name} was taken for {}, and now ends in .{own_extension}", language.name));
        }
    }
    // Here `a.fn.py` would be a function answer.
    let untagged = Style::from_stem(stem).0;
    Ok(format!("{untagged}{}.{own_extension}", stem[untagged.len()..].replace('.', "-")))
}

/// By its first line, or else by code that Python 3 cannot run.
fn is_python2(source: &[u8]) -> bool {
    if let Some(version) = pattern(r"\A#!.*(?:python|pypy)([23])").captures(source) {
        return &version[1] == b"2";
    }
    let blank = |found: &regex::bytes::Captures| if found[0].starts_with(b"#") { "" } else { "\"\"" };
    let code = pattern(PYTHON_TEXT).replace_all(source, blank);
    let has = |wanted: &str| pattern(wanted).is_match(&code);
    let prints =
        pattern(r#"(?m)(?:^|[:;])[ \t]*print(?:[ \t]+(\w+)|[ \t]*["\[{>-])"#).captures_iter(&code).any(|found| {
            found.get(1).is_none_or(|word| !pattern("^(?:if|else|for|in|is|and|or)$").is_match(word.as_bytes()))
        });
    let serves_both = r"\braw_input\s*[=,]|\b(?:def|as|import)\s+raw_input\b|version_info|NameError|\bPY[23]\b";
    prints || (has(r"(?:^|[^.\w])raw_input\s*\(") && !has(serves_both))
}

/// The format gives .pl to Prolog, though packages use it for Perl too.
fn is_prolog(source: &[u8]) -> bool {
    !pattern(r"\A#!.*perl").is_match(source) && pattern(r"(?m)^(?:[a-z]\w*(?:\([^$\n]*\))?\s*)?:-").is_match(source)
}

/// For bytes in any encoding.
fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("the pattern is valid")
}
