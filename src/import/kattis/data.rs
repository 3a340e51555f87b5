//! A package's test cases, each with the settings that it inherits from the folders above it.

use super::package::{Package, Yaml, unsupported, words, yaml};
use crate::diagnostic::Diagnostic;
use crate::import::{Draft, table};
use crate::text;
use std::collections::{BTreeMap, BTreeSet};

const MAX_SHOWN: usize = 16 << 10;

pub struct TestCase {
    /// Its path under data/, without the extension.
    pub name: String,
    pub settings: Yaml,
    pub validator_args: Vec<String>,
}

pub fn settings_file(draft: &Draft, folder: &str) -> Option<String> {
    ["test_group.yaml", "testdata.yaml"]
        .map(|file| format!("data/{folder}/{file}"))
        .into_iter()
        .find(|name| draft.exists(name))
}

/// A folder's own settings. `folder` is relative to data/.
pub fn own_settings(draft: &Draft, package: &Package, folder: &str) -> Result<Yaml, Diagnostic> {
    let file = settings_file(draft, folder);
    file.map_or(Ok(Yaml::Null), |name| yaml(draft, &name, &package.problem["constants"]))
}

/// Key by key, the nearest folder's.
pub fn inherited_settings(draft: &Draft, package: &Package, folder: &str) -> Result<Yaml, Diagnostic> {
    let above = if folder.is_empty() { Yaml::Null } else { inherited_settings(draft, package, parent(folder))? };
    Ok(overlaid(above, own_settings(draft, package, folder)?))
}

pub fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(parent, _)| parent)
}

fn overlaid(below: Yaml, above: Yaml) -> Yaml {
    Yaml::Object(
        [below, above]
            .iter()
            .filter_map(Yaml::as_object)
            .flatten()
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect(),
    )
}

pub fn read(draft: &mut Draft, package: &Package) -> Result<Vec<TestCase>, Diagnostic> {
    let mut names = [package.walk(draft, "data/sample")?, package.walk(draft, "data/secret")?].concat();
    if !names.iter().any(|name| name.starts_with("data/secret/") && name.ends_with(".in")) {
        return Err(Diagnostic::new(
            "the package has no test case in data/secret, and its samples alone would pass wrong answers",
        )
        .help("if its data is generated, do that first"));
    }
    if package.is("submit-answer") && names.extract_if(.., |name| name.starts_with("data/sample/")).count() > 0 {
        draft
            .notes
            .push("data/sample was left out: an answer is sent for the secret inputs, which entrants see".into());
    }
    if names.iter().any(|name| name.ends_with(".hint")) {
        draft.notes.push("not carried over: the cases' .hint files".into());
    }
    if let Some(name) = names.iter().find(|name| name.contains(".files/")) {
        return Err(unsupported(&format!("input in files ({name})")));
    }
    let mut cases = Vec::new();
    for name in names.iter().filter_map(|name| name.strip_prefix("data/")?.strip_suffix(".in")) {
        let own = if package.is_legacy { Yaml::Null } else { yaml(draft, &format!("data/{name}.yaml"), &Yaml::Null)? };
        let settings = overlaid(inherited_settings(draft, package, parent(name))?, own);
        if !settings["hint"].is_null() {
            draft.notes.push(format!("not carried over: the hint of {name}"));
        }
        if !words(&settings["args"]).is_empty() {
            return Err(unsupported(&format!("command-line arguments for submissions (`args`, for {name})")));
        }
        let flags = [
            &package.problem["validator_flags"],
            &settings["output_validator_flags"],
            &settings["output_validator_args"],
        ];
        cases.push(TestCase {
            name: name.into(),
            validator_args: flags.into_iter().flat_map(output_args).collect(),
            settings,
        });
    }
    Ok(cases)
}

/// A package has one output validator, so whatever name a map gives is that one's.
fn output_args(given: &Yaml) -> Vec<String> {
    match given {
        Yaml::Object(map) if map.contains_key("name") || map.contains_key("flags") => words(&given["flags"]),
        Yaml::Object(map) => map.values().flat_map(words).collect(),
        _ => words(given),
    }
}

/// `groups` gives each case's group, by its name. The first case's arguments are the challenge's.
pub fn import(
    draft: &mut Draft,
    package: &Package,
    cases: &[TestCase],
    groups: &BTreeMap<String, String>,
) -> Result<(), Diagnostic> {
    let entry = |case: &TestCase| {
        let copy = |extension: &str| {
            draft.write_data(
                &format!("{}.{extension}", case.name),
                &draft.read(&format!("data/{}.{extension}", case.name))?,
            )
        };
        let is_visible = case.name.starts_with("sample/") || package.is("submit-answer");
        let has_feedback = !is_visible && case.settings["full_feedback"] == true;
        let file = |ending: &str| {
            draft.read(&format!("data/{}.{ending}", case.name)).ok().map(|text| text::excerpt(&text, MAX_SHOWN))
        };
        // An interactor's files are the judges', even a sample's.
        let shown = |endings: &[&str]| {
            let text = endings.iter().find_map(|ending| file(ending)).or(package.is("interactive").then(String::new));
            text.filter(|_| (is_visible || has_feedback) && !package.is("submit-answer")).map(Into::into)
        };
        let has_no_answer = package.is("interactive") && !draft.exists(&format!("data/{}.ans", case.name));
        Ok(table([
            ("name", Some(case.name.as_str().into())),
            ("input_file", Some(copy("in")?)),
            ("output_file", (!has_no_answer).then(|| copy("ans")).transpose()?),
            ("shown_input", shown(&["in.statement"])),
            ("shown_output", shown(&["ans.statement", "out"])),
            ("interaction", file("interaction").filter(|_| is_visible || has_feedback).map(Into::into)),
            ("full_feedback", has_feedback.then(|| true.into())),
            ("hidden", (!is_visible).then(|| true.into())),
            ("group", groups.get(&case.name).map(|group| group.as_str().into())),
            (
                "compare_args",
                (case.validator_args != cases[0].validator_args).then(|| case.validator_args.clone().into()),
            ),
        ]))
    };
    let entries = cases.iter().map(entry).collect::<Result<Vec<_>, Diagnostic>>()?;
    draft.set("case", entries);
    Ok(())
}

pub fn under<'a>(cases: &'a [TestCase], folder: &str) -> impl Iterator<Item = &'a TestCase> + use<'a> {
    let start = format!("{folder}/");
    cases.iter().filter(move |case| start == "/" || case.name.starts_with(&start))
}

/// All that hold a case, however deep, and the top.
pub fn folders(cases: &[TestCase]) -> BTreeSet<&str> {
    cases.iter().flat_map(|case| case.name.match_indices('/').map(|(at, _)| &case.name[..at])).chain([""]).collect()
}
