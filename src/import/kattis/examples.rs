//! A package's example submissions, and the verdicts that they may get.

use super::{Package, Stage, Yaml, words, yaml};
use crate::diagnostic::Diagnostic;
use regex::bytes::Regex;
use std::collections::BTreeMap;

/// The format's verdicts, DOMjudge's names for them, and ours. It counts a memory limit as a crash.
const VERDICTS: [(&str, &[&str], &[&str]); 4] = [
    ("AC", &["CORRECT", "ACCEPTED"], &["accepted"]),
    ("WA", &["WRONG-ANSWER", "WRONG_ANSWER", "NO-OUTPUT", "OUTPUT-LIMIT"], &["wrong-answer", "output-limit"]),
    ("TLE", &["TIMELIMIT", "TIME_LIMIT_EXCEEDED"], &["time-limit"]),
    ("RTE", &["RUN-ERROR", "RUN_TIME_ERROR"], &["runtime-error", "memory-limit"]),
];
const ANY: &str = "AC WA TLE RTE";

/// Gives the paths of those that must be accepted.
pub fn import(stage: &mut Stage, package: &Package) -> Result<Vec<String>, Diagnostic> {
    let rules = yaml(stage, "submissions/submissions.yaml", &Yaml::Null)?;
    let mut programs: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for name in stage.walk("submissions")?.into_iter().filter(|name| name.matches('/').count() > 1) {
        programs.entry(name.split('/').skip(1).take(2).collect::<Vec<_>>().join("/")).or_default().push(name);
    }
    let (mut expect, mut accepted) = (toml::Table::new(), Vec::new());
    for (program, names) in programs {
        let [name] = &names[..] else {
            stage.notes.push(format!("submissions/{program} was left out: a submission here is one file"));
            continue;
        };
        let source = package.read_text(stage, name)?;
        let own_name = true_name(&name["submissions/".len()..], &source);
        if own_name.rsplit_once('.').and_then(|(_, extension)| stage.target.languages.by_extension(extension)).is_none()
        {
            stage.notes.push(format!("{name} was left out: its language is not known here"));
            continue;
        }
        let path = stage.write(format!("submissions/{}/{own_name}", stage.id), &source)?;
        match &allowed(&program, &source, &rules, package.is_legacy)[..] {
            ["accepted"] => accepted.push(path),
            [] => return Err(Diagnostic::new(format!("the rules for submissions/{program} allow it no verdict"))),
            verdicts => drop(expect.insert(own_name, verdicts.to_vec().into())),
        }
    }
    stage.set("expect", expect);
    Ok(accepted)
}

/// Packages tell Python 2 by its first line or not at all, and C++ by a capital C.
pub fn true_name(name: &str, source: &[u8]) -> String {
    let python2 =
        Regex::new(r"\A#!.*(python2|pypy2)|(?m)^\s*print\s+[^\s(=]|\braw_input\(").expect("the pattern is valid");
    let says_three = source.starts_with(b"#!")
        && source.split(|&byte| byte == b'\n').next().is_some_and(|line| line.contains(&b'3'));
    match name.rsplit_once('.') {
        Some((_, "py")) if python2.is_match(source) && !says_three => format!("{name}2"),
        Some((stem, "C")) => format!("{stem}.cpp"),
        _ => name.into(),
    }
}

/// A verdict here is the first failing case's, which can be any failure that is permitted.
fn allowed(program: &str, source: &[u8], rules: &Yaml, is_legacy: bool) -> Vec<&'static str> {
    let folder = program.split('/').next().unwrap_or_default();
    let (permitted, required) = match folder {
        "accepted" => ("AC", ANY),
        "wrong_answer" => ("AC WA", "WA"),
        "time_limit_exceeded" => (if is_legacy { "AC WA TLE" } else { "AC TLE" }, "TLE"),
        "run_time_error" => (if is_legacy { ANY } else { "AC RTE" }, "RTE"),
        "brute_force" => ("AC RTE TLE", "RTE TLE"),
        "rejected" => (ANY, "WA TLE RTE"),
        _ => (ANY, ANY),
    };
    let setting = |rule: &Yaml, key: &str, default: &str| {
        words(&if rule[key].is_null() { default.into() } else { rule[key].clone() })
    };
    let mut demands =
        vec![(setting(&rules[folder], "permitted", permitted), setting(&rules[folder], "required", required))];
    for (_, rule) in
        rules.as_object().into_iter().flatten().filter(|(pattern, _)| *pattern != folder && matches(pattern, program))
    {
        demands.push((setting(rule, "permitted", ANY), setting(rule, "required", ANY)));
        demands.extend(
            rule.as_object()
                .into_iter()
                .flatten()
                .map(|(_, part)| (words(&ANY.into()), setting(part, "required", ANY))),
        );
    }
    let declared = String::from_utf8_lossy(source)
        .split_once("@EXPECTED_RESULTS@:")
        .map(|(_, rest)| rest.lines().next().unwrap_or_default().to_uppercase());
    let is_allowed = |(code, names, _): &&(&str, &[&str], _)| match &declared {
        Some(declared) => names.iter().any(|name| declared.contains(name)),
        None => demands.iter().all(|(permitted, required)| {
            permitted.iter().any(|p| p == code) && (*code != "AC" || required.iter().any(|r| r == code))
        }),
    };
    VERDICTS.iter().filter(is_allowed).flat_map(|(.., ours)| ours.iter().copied()).collect()
}

/// `*` stays within a name, `{a,b}` is either, and a folder matches all that is in it.
fn matches(pattern: &str, path: &str) -> bool {
    let pattern = regex::escape(pattern.trim_end_matches('/'))
        .replace(r"\*", "[^/]*")
        .replace(r"\{", "(")
        .replace(r"\}", ")")
        .replace(',', "|");
    Regex::new(&format!("^(?:{pattern})(/|$)")).is_ok_and(|pattern| pattern.is_match(path.as_bytes()))
}
