//! A package's example submissions, and the verdicts that they may get.

use super::{Draft, Package, Yaml, naming, scalar, words, yaml};
use crate::diagnostic::Diagnostic;
use regex::bytes::Regex;
use std::collections::{BTreeMap, BTreeSet};

/// The format's verdicts, DOMjudge's names for them, and ours. It counts a memory limit as a crash.
/// It has no verdict for too much output, which here stops a program before it can fail in its own way.
const VERDICTS: [(&str, &[&str], &[&str]); 4] = [
    ("AC", &["CORRECT", "ACCEPTED"], &["accepted"]),
    ("WA", &["WRONG-ANSWER", "WRONG_ANSWER", "NO-OUTPUT", "OUTPUT-LIMIT"], &["wrong-answer", "output-limit"]),
    ("TLE", &["TIMELIMIT", "TIME_LIMIT_EXCEEDED"], &["time-limit", "output-limit"]),
    ("RTE", &["RUN-ERROR", "RUN_TIME_ERROR"], &["runtime-error", "memory-limit", "output-limit"]),
];
const ANY: &str = "AC WA TLE RTE";

/// Gives the paths of those that must be accepted.
pub fn import(draft: &mut Draft, package: &Package) -> Result<Vec<String>, Diagnostic> {
    let rules = yaml(draft, "submissions/submissions.yaml", &Yaml::Null)?;
    let mut programs: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for name in draft.walk("submissions")?.into_iter().filter(|name| name.matches('/').count() > 1) {
        programs.entry(name.split('/').skip(1).take(2).collect::<Vec<_>>().join("/")).or_default().push(name);
    }
    let mut expect = toml::Table::new();
    let mut accepted = Vec::new();
    let mut taken: BTreeSet<String> = programs.values().flatten().map(|name| inner(name).into()).collect();
    for (program, names) in programs {
        let [name] = &names[..] else {
            draft.notes.push(format!("submissions/{program} was left out: a submission here is one file"));
            continue;
        };
        let source = package.read_text(draft, name)?;
        let own_name = match naming::name_here(draft, inner(name), &source, language(inner(name), &rules).as_deref()) {
            Ok(own_name) if own_name == inner(name) => own_name,
            Ok(own_name) => unused(&own_name, &mut taken),
            Err(reason) => {
                draft.notes.push(format!("{name} was left out: {reason}"));
                continue;
            }
        };
        let path = draft.write(format!("submissions/{}/{own_name}", draft.id), &source)?;
        match &allowed(&program, &source, &rules, package.is_legacy)[..] {
            ["accepted"] => accepted.push(path),
            [] => return Err(Diagnostic::new(format!("the rules for submissions/{program} allow it no verdict"))),
            verdicts => drop(expect.insert(own_name, verdicts.to_vec().into())),
        }
    }
    draft.set("expect", expect);
    Ok(accepted)
}

fn inner(name: &str) -> &str {
    &name["submissions/".len()..]
}

/// A new name must not be another program's.
fn unused(name: &str, taken: &mut BTreeSet<String>) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default()
}

/// Where several rules give one, the most exact holds.
fn language(path: &str, rules: &Yaml) -> Option<String> {
    let given =
        rules.as_object()?.iter().filter(|(pattern, rule)| !rule["language"].is_null() && matches(pattern, path));
    let (_, rule) = given.max_by_key(|(pattern, _)| (*pattern == path, pattern.matches('/').count(), pattern.len()))?;
    scalar(&rule["language"])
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
    let mut seen = BTreeSet::new();
    let ours = VERDICTS.iter().filter(is_allowed).flat_map(|(.., ours)| ours.iter().copied());
    ours.filter(|verdict| seen.insert(*verdict)).collect()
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
