//! A scoring problem's tree of groups: as a flat list whose points are summed where it is one, or else as graders.

use super::data::{self, TestCase};
use super::graders;
use super::package::{Package, Yaml, number, unsupported, words};
use crate::diagnostic::Diagnostic;
use crate::import::{Draft, table};
use std::collections::BTreeMap;
use toml::Value;

/// The keys that decide a score, in each version of the format.
const LEGACY_KEYS: [&str; 3] = ["accept_score", "reject_score", "grader_flags"];
const CURRENT_KEYS: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];
/// Those under the draft's `scoring`, and their later names.
const DRAFT_KEYS: [(&str, &str); 5] = [
    ("score", "max_score"),
    ("max_score", "max_score"),
    ("aggregation", "score_aggregation"),
    ("require-pass", "require_pass"),
    ("require_pass", "require_pass"),
];
const FULL_SCORE: f64 = 100.0;

struct Group {
    name: String,
    /// `None` is unbounded.
    points: Option<f64>,
    /// Otherwise the least of its parts counts.
    is_sum: bool,
    requires: Vec<String>,
    parts: Vec<Group>,
}

/// Each case's group, by the case's name. Empty where nothing is scored.
pub fn import(
    draft: &mut Draft,
    package: &Package,
    cases: &[TestCase],
) -> Result<BTreeMap<String, String>, Diagnostic> {
    let by_folder = || cases.iter().map(|case| (case.name.clone(), data::parent(&case.name).into())).collect();
    if !package.is("scoring") {
        return Ok(if package.is_legacy && graders::import(draft, package, cases)? {
            by_folder()
        } else {
            BTreeMap::new()
        });
    }
    let has_graders = package.is_legacy || (package.is_draft && has_only_legacy_keys(draft, package, cases)?);
    refuse_unread_keys(draft, package, cases, has_graders)?;
    let groups = if has_graders {
        graders::import(draft, package, cases)?;
        by_folder()
    } else {
        let secret = Tree { draft, package, cases }.group("secret", Some(FULL_SCORE), "sum")?;
        let is_flat = secret.points.is_some()
            && (secret.parts.is_empty() || (secret.is_sum && secret.parts.iter().all(|part| part.parts.is_empty())));
        if is_flat {
            as_groups(draft, secret, cases)
        } else {
            as_graders(draft, &secret, cases);
            by_folder()
        }
    };
    draft.set("rank", vec![if draft.table.contains_key("objective") { "value" } else { "score" }]);
    Ok(groups)
}

/// Some packages named the draft before their groups were rewritten for it.
fn has_only_legacy_keys(draft: &Draft, package: &Package, cases: &[TestCase]) -> Result<bool, Diagnostic> {
    let all = data::folders(cases)
        .into_iter()
        .map(|folder| data::own_settings(draft, package, folder))
        .collect::<Result<Vec<_>, _>>()?;
    let has = |key: &str| all.iter().any(|own| !own[key].is_null());
    Ok(LEGACY_KEYS.into_iter().any(has) && !CURRENT_KEYS.into_iter().chain(["scoring"]).any(has))
}

/// Another version's keys would be passed over, and the scores be wrong.
fn refuse_unread_keys(
    draft: &Draft,
    package: &Package,
    cases: &[TestCase],
    has_graders: bool,
) -> Result<(), Diagnostic> {
    for folder in data::folders(cases) {
        let own = data::own_settings(draft, package, folder)?;
        let foreign = if has_graders { CURRENT_KEYS } else { LEGACY_KEYS };
        let nested = own["scoring"].as_object().into_iter().flat_map(|scoring| scoring.keys());
        let unread: Vec<String> = nested
            .filter(|key| has_graders || !DRAFT_KEYS.iter().any(|(known, _)| known == key))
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

struct Tree<'a> {
    draft: &'a Draft<'a>,
    package: &'a Package,
    cases: &'a [TestCase],
}

impl Tree<'_> {
    fn group(&self, name: &str, usual_points: Option<f64>, usual_aggregation: &str) -> Result<Group, Diagnostic> {
        let own = settings(self.draft, self.package, name)?;
        let points = if own["max_score"].is_null() { usual_points } else { number(&own["max_score"]) };
        let aggregation = own["score_aggregation"].as_str().unwrap_or(usual_aggregation);
        let requires = words(&own["require_pass"]);
        if let Some(other) = requires.iter().find(|other| *other != "sample" && !self.is_group(other)) {
            return Err(unsupported(&format!("a `require_pass` of {other}, which is not a group of secret")));
        }
        let folders = data::folders(self.cases);
        let inner: Vec<&str> = folders
            .into_iter()
            .filter(|folder| data::parent(folder) == name && self.is_group(folder) && aggregation != "pass-fail")
            .collect();
        if !inner.is_empty()
            && inner.iter().map(|folder| data::under(self.cases, folder).count()).sum::<usize>()
                < data::under(self.cases, name).count()
        {
            return Err(unsupported(&format!("scored cases that lie beside groups ({name})")));
        }
        let share = self.share(&inner, points, aggregation)?;
        let parts = inner.iter().map(|folder| self.group(folder, share, "pass-fail")).collect::<Result<Vec<_>, _>>()?;
        if let Some(part) = parts.iter().find(|part| part.points.is_none() && points.is_some()) {
            return Err(unsupported(&format!(
                "an unbounded score within a bounded one ({} has no `max_score`)",
                part.name
            )));
        }
        Ok(Group { name: name.into(), points, is_sum: aggregation == "sum", requires, parts })
    }

    /// Since the draft, a folder without settings only keeps files tidy.
    fn is_group(&self, folder: &str) -> bool {
        data::folders(self.cases).contains(folder)
            && (self.package.is_draft || data::settings_file(self.draft, folder).is_some())
    }

    /// In the draft, the groups without a score share what the others leave.
    fn share(&self, folders: &[&str], total: Option<f64>, aggregation: &str) -> Result<Option<f64>, Diagnostic> {
        let all =
            folders.iter().map(|folder| settings(self.draft, self.package, folder)).collect::<Result<Vec<_>, _>>()?;
        let is_draft = self.package.is_draft || all.iter().any(|own| own["scoring"].is_object());
        let Some(total) = total.filter(|_| is_draft) else { return Ok(None) };
        let given: f64 = all.iter().filter_map(|own| number(&own["max_score"])).sum();
        let unscored = all.iter().filter(|own| own["max_score"].is_null()).count();
        // Such scores may be meant for each case, not for the group.
        if aggregation == "sum"
            && unscored == 0
            && (total - given).abs() > 1e-6
            && all.iter().any(|own| own["score_aggregation"] == "sum")
        {
            return Err(unsupported(&format!(
                "groups whose `score`s add up to {given}, not to the {total} of the group above"
            )));
        }
        Ok(if aggregation == "min" {
            Some(total)
        } else {
            (total >= given).then(|| (total - given) / unscored.max(1) as f64)
        })
    }
}

fn as_groups(draft: &mut Draft, mut secret: Group, cases: &[TestCase]) -> BTreeMap<String, String> {
    let sample =
        Group { name: "sample".into(), points: Some(0.0), is_sum: false, requires: Vec::new(), parts: Vec::new() };
    let mut groups = std::mem::take(&mut secret.parts);
    groups.iter_mut().for_each(|group| group.requires.extend(secret.requires.iter().cloned()));
    groups.extend(groups.is_empty().then_some(secret));
    groups.insert(0, sample);
    groups.retain(|group| data::under(cases, &group.name).next().is_some());
    let entry = |group: &Group| {
        let requires: Vec<&str> = groups
            .iter()
            .map(|other| &*other.name)
            .filter(|name| *name != group.name && group.requires.iter().any(|own| own == name))
            .collect();
        table([
            ("name", Some(group.name.as_str().into())),
            ("points", group.points.map(Into::into)),
            ("scoring", Some(if group.is_sum { "proportional" } else { "all-or-nothing" }.into())),
            ("requires", (!requires.is_empty()).then(|| requires.into())),
        ])
    };
    draft.set("group", groups.iter().map(entry).collect::<Vec<_>>());
    groups
        .iter()
        .flat_map(|group| data::under(cases, &group.name).map(|case| (case.name.clone(), group.name.clone())))
        .collect()
}

fn as_graders(draft: &mut Draft, secret: &Group, cases: &[TestCase]) {
    let mut graders =
        vec![table([("flags", Some(vec!["ignore_sample"].into())), ("on_reject", Some("continue".into()))])];
    add_graders(secret, cases, &mut graders);
    draft.set("grader", graders);
    if secret.points.is_none() {
        draft.set("objective", "max");
    }
}

/// A folder within a group that has no groups is scored as that group is.
fn add_graders(group: &Group, cases: &[TestCase], graders: &mut Vec<Value>) {
    let folders = data::folders(cases);
    let each = group
        .points
        .map(|points| if group.is_sum { points / data::under(cases, &group.name).count() as f64 } else { points });
    let requires: Vec<&str> = group.requires.iter().map(String::as_str).filter(|name| folders.contains(name)).collect();
    let is_its = |folder: &&&str| {
        **folder == group.name || (group.parts.is_empty() && folder.starts_with(&format!("{}/", group.name)))
    };
    graders.extend(folders.iter().filter(is_its).map(|folder| {
        table([
            ("folder", Some((*folder).into())),
            ("flags", Some(vec![if group.is_sum { "sum" } else { "min" }].into())),
            ("on_reject", Some("continue".into())),
            ("accept_score", each.map(Into::into)),
            ("requires", (!requires.is_empty()).then(|| requires.clone().into())),
        ])
    }));
    group.parts.iter().for_each(|part| add_graders(part, cases, graders));
}
