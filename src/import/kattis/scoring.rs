//! A scoring problem's tree of groups, as a flat list whose points are summed.

use super::data::{self, TestCase};
use super::{Draft, Package, Yaml, number, table, unsupported, words};
use crate::diagnostic::Diagnostic;
use std::collections::{BTreeMap, BTreeSet};

/// The keys that decide a score, in each version of the format.
const LEGACY_KEYS: [&str; 3] = ["accept_score", "reject_score", "grader_flags"];
const CURRENT_KEYS: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];
/// Those under the draft's `scoring`, and their later names.
const DRAFT_KEYS: [(&str, &str); 4] = [
    ("score", "max_score"),
    ("aggregation", "score_aggregation"),
    ("require-pass", "require_pass"),
    ("require_pass", "require_pass"),
];
const FULL_SCORE: f64 = 100.0;

struct Group<'a> {
    name: String,
    cases: Vec<&'a TestCase>,
    points: f64,
    is_proportional: bool,
    requires: Vec<String>,
}

/// Each case's group, by the case's name. Empty for a pass-fail problem.
pub fn import(
    draft: &mut Draft,
    package: &Package,
    cases: &[TestCase],
) -> Result<BTreeMap<String, String>, Diagnostic> {
    if !package.is("scoring") {
        return Ok(BTreeMap::new());
    }
    if ["scoring", "grading"].iter().any(|key| package.problem[*key]["objective"] == "min") {
        return Err(unsupported("a score that is to be minimised"));
    }
    refuse_unread_keys(draft, package, cases)?;
    let mut groups =
        if package.is_legacy { legacy(draft, package, cases, "")? } else { current(draft, package, cases)? };
    groups.retain(|group| !group.cases.is_empty());
    let entry = |group: &Group| {
        let scoring = if group.is_proportional { "proportional" } else { "all-or-nothing" };
        let requires: Vec<&str> = group
            .requires
            .iter()
            .map(String::as_str)
            .filter(|name| groups.iter().any(|other| other.name == *name))
            .collect();
        table([
            ("name", Some(group.name.as_str().into())),
            ("points", Some(group.points.into())),
            ("scoring", Some(scoring.into())),
            ("requires", (!requires.is_empty()).then(|| requires.into())),
        ])
    };
    draft.set("group", groups.iter().map(entry).collect::<Vec<_>>());
    Ok(groups.iter().flat_map(|group| group.cases.iter().map(|case| (case.name.clone(), group.name.clone()))).collect())
}

/// Another version's keys would be passed over, and the scores be wrong.
fn refuse_unread_keys(draft: &Draft, package: &Package, cases: &[TestCase]) -> Result<(), Diagnostic> {
    let above = cases.iter().flat_map(|case| case.name.match_indices('/').map(|(at, _)| &case.name[..at]));
    for folder in above.chain([""]).collect::<BTreeSet<_>>() {
        let own = data::own_settings(draft, package, folder)?;
        let foreign = if package.is_legacy { CURRENT_KEYS } else { LEGACY_KEYS };
        let nested = own["scoring"].as_object().into_iter().flat_map(|scoring| scoring.keys());
        let unread: Vec<String> = nested
            .filter(|key| !(package.is_draft && DRAFT_KEYS.iter().any(|(known, _)| known == key)))
            .map(|key| format!("`scoring.{key}`"))
            .chain(foreign.iter().filter(|key| !own[**key].is_null()).map(|key| format!("`{key}`")))
            .collect();
        if !unread.is_empty() {
            return Err(Diagnostic::new(format!(
                "data/{folder} sets {}, which this version of the format does not have",
                unread.join(" and ")
            ))
            .help("correct `problem_format_version` in problem.yaml, or the keys"));
        }
    }
    Ok(())
}

/// A folder's own, with the draft's under their later names.
fn settings(draft: &Draft, package: &Package, folder: &str) -> Result<Yaml, Diagnostic> {
    let mut own = data::own_settings(draft, package, folder)?;
    for (key, later) in DRAFT_KEYS {
        if let Some(value) = own["scoring"].get(key).cloned() {
            own[later] = value;
        }
    }
    Ok(own)
}

/// In the draft, the groups without a score share what the others leave.
fn draft_share(draft: &Draft, package: &Package, cases: &[TestCase], secret: &Yaml) -> Result<Option<f64>, Diagnostic> {
    let folders = subfolders(cases, "secret");
    let aggregation = secret["score_aggregation"].as_str().unwrap_or("sum");
    if !package.is_draft || folders.is_empty() || aggregation == "pass-fail" {
        return Ok(None);
    }
    if cases.iter().any(|case| data::parent(&case.name) == "secret") {
        return Err(unsupported("scored cases that lie beside groups (secret)"));
    }
    let mut given = 0.0;
    let mut unscored = 0.0;
    let mut has_sums = false;
    for folder in &folders {
        let own = settings(draft, package, folder)?;
        let own_aggregation = own["score_aggregation"].as_str().unwrap_or("pass-fail");
        if own_aggregation != "pass-fail" && !subfolders(cases, folder).is_empty() {
            return Err(unsupported(&format!("scored groups within a group ({folder})")));
        }
        has_sums |= own_aggregation == "sum";
        match number(&own["max_score"]) {
            Some(points) => given += points,
            None => unscored += 1.0,
        }
    }
    let total = if secret["max_score"].is_null() { Some(FULL_SCORE) } else { number(&secret["max_score"]) };
    let Some(left) = total.map(|total| total - given) else { return Ok(None) };
    // Such scores may be meant for each case, not for the group.
    if aggregation == "sum" && has_sums && unscored == 0.0 && left.abs() > 1e-6 {
        return Err(unsupported(&format!("groups whose `score`s add up to {given}, not to that of secret")));
    }
    Ok((left >= 0.0 && unscored > 0.0).then(|| if aggregation == "min" { left } else { left / unscored }))
}

fn under<'a>(cases: &'a [TestCase], folder: &str) -> Vec<&'a TestCase> {
    cases.iter().filter(|case| folder.is_empty() || case.name.starts_with(&format!("{folder}/"))).collect()
}

fn subfolders(cases: &[TestCase], folder: &str) -> BTreeSet<String> {
    let depth = folder.split('/').filter(|part| !part.is_empty()).count();
    under(cases, folder)
        .iter()
        .filter(|case| data::parent(&case.name) != folder)
        .map(|case| case.name.split('/').take(depth + 1).collect::<Vec<_>>().join("/"))
        .collect()
}

fn current<'a>(draft: &Draft, package: &Package, cases: &'a [TestCase]) -> Result<Vec<Group<'a>>, Diagnostic> {
    let secret = settings(draft, package, "secret")?;
    let share = draft_share(draft, package, cases, &secret)?;
    let folders = subfolders(cases, "secret");
    let group = |name: &str, default_points: Option<f64>, default_aggregation: &str| {
        let own = settings(draft, package, name)?;
        let points = if own["max_score"].is_null() { default_points } else { number(&own["max_score"]) };
        let requires: Vec<String> = words(&own["require_pass"])
            .into_iter()
            .chain(words(&secret["require_pass"]))
            .filter(|other| other != name)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        if let Some(other) = requires.iter().find(|other| *other != "sample" && !folders.contains(*other)) {
            return Err(unsupported(&format!("a `require_pass` of {other}, which is not a group of secret")));
        }
        let points = points.ok_or_else(|| unsupported(&format!("an unbounded score ({name} has no `max_score`)")))?;
        Ok(Group {
            name: name.into(),
            cases: under(cases, name),
            points,
            is_proportional: own["score_aggregation"].as_str().unwrap_or(default_aggregation) == "sum",
            requires,
        })
    };
    let parts = folders.iter().map(|name| group(name, share, "pass-fail")).collect::<Result<Vec<_>, Diagnostic>>();
    let scored = match secret["score_aggregation"].as_str().unwrap_or("sum") {
        "sum" if parts.as_ref().is_ok_and(Vec::is_empty) => vec![group("secret", Some(FULL_SCORE), "sum")?],
        "sum" => parts?,
        "min" if !parts.as_ref().is_ok_and(Vec::is_empty) => vec![least_of(parts?, "secret", cases)?],
        _ => vec![group("secret", Some(FULL_SCORE), "sum")?],
    };
    Ok([group("sample", Some(0.0), "pass-fail")?].into_iter().chain(scored).collect())
}

/// The least of several all-or-nothing scores is one such score.
fn least_of<'a>(parts: Vec<Group>, folder: &str, cases: &'a [TestCase]) -> Result<Group<'a>, Diagnostic> {
    if parts.iter().any(|part| part.is_proportional && part.cases.len() > 1) {
        return Err(unsupported(&format!("a minimum of sums ({folder})")));
    }
    let points = parts.iter().map(|part| part.points).fold(f64::MAX, f64::min);
    Ok(Group { name: folder.into(), cases: under(cases, folder), points, is_proportional: false, requires: Vec::new() })
}

fn legacy<'a>(
    draft: &mut Draft,
    package: &Package,
    cases: &'a [TestCase],
    folder: &str,
) -> Result<Vec<Group<'a>>, Diagnostic> {
    let settings = data::inherited_settings(draft, package, folder)?;
    let flags = words(&settings["grader_flags"]);
    let own = cases.iter().filter(|case| data::parent(&case.name) == folder).collect::<Vec<_>>();
    let mode =
        flags.iter().rfind(|flag| ["sum", "avg", "min", "max"].contains(&flag.as_str())).map_or("sum", String::as_str);
    if number(&settings["reject_score"]).is_some_and(|score| score != 0.0) {
        return Err(unsupported("a `reject_score` other than 0"));
    }
    let each = number(&settings["accept_score"]).unwrap_or(1.0);
    let points = if mode == "sum" { each * own.len() as f64 } else { each };
    if mode != "min" && own.len() > 1 && points > 0.0 && settings["on_reject"] != "continue" && folder != "sample" {
        draft
            .notes
            .push(format!("{folder} has `on_reject: break`; here the cases after a failing one still earn points"));
    }
    let mut parts = Vec::from_iter((!own.is_empty()).then(|| Group {
        name: folder.into(),
        cases: own,
        points,
        is_proportional: mode != "min",
        requires: Vec::new(),
    }));
    let mut unscored = Vec::new();
    for inner in subfolders(cases, folder) {
        let groups = legacy(draft, package, cases, &inner)?;
        if inner == "sample" && flags.iter().any(|flag| flag == "ignore_sample") {
            unscored.extend(groups.into_iter().map(|group| Group { points: 0.0, ..group }));
        } else {
            parts.extend(groups);
        }
    }
    let is_one_part = subfolders(cases, folder).len() - usize::from(!unscored.is_empty())
        + usize::from(parts.iter().any(|part| part.name == folder))
        == 1;
    let scored = match mode {
        "max" if !(is_one_part && folder.is_empty()) => {
            return Err(unsupported(&format!("scoring by `max` ({folder})")));
        }
        _ if mode == "sum" || is_one_part => parts,
        "min" => vec![least_of(parts, folder, cases)?],
        _ => return Err(unsupported(&format!("an average of groups ({folder})"))),
    };
    Ok(unscored.into_iter().chain(scored).collect())
}
