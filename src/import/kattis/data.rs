//! A package's test cases, each with the settings that it inherits from the folders above it.

use super::{Draft, Package, Yaml, table, unsupported, words, yaml};
use crate::diagnostic::Diagnostic;
use std::collections::BTreeMap;

pub struct TestCase {
    /// Its path under data/, without the extension.
    pub name: String,
    pub settings: Yaml,
    pub validator_args: Vec<String>,
}

/// A folder's own settings. `folder` is relative to data/.
pub fn own_settings(draft: &Draft, package: &Package, folder: &str) -> Result<Yaml, Diagnostic> {
    let file = ["test_group.yaml", "testdata.yaml"]
        .map(|file| format!("data/{folder}/{file}"))
        .into_iter()
        .find(|name| draft.exists(name));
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

pub fn read(draft: &Draft, package: &Package) -> Result<Vec<TestCase>, Diagnostic> {
    let names = [draft.walk("data/sample")?, draft.walk("data/secret")?].concat();
    if let Some(name) = names.iter().find(|name| name.contains(".files/")) {
        return Err(unsupported(&format!("input in files ({name})")));
    }
    let mut cases = Vec::new();
    for name in names.iter().filter_map(|name| name.strip_prefix("data/")?.strip_suffix(".in")) {
        let own = if package.is_legacy { Yaml::Null } else { yaml(draft, &format!("data/{name}.yaml"), &Yaml::Null)? };
        let settings = overlaid(inherited_settings(draft, package, parent(name))?, own);
        if settings["grading"] == "custom" {
            return Err(unsupported("a custom grader"));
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
            validator_args: flags.into_iter().flat_map(words).collect(),
            settings,
        });
    }
    if cases.is_empty() {
        return Err(Diagnostic::new("the package has no test case in data/sample or data/secret"));
    }
    Ok(cases)
}

/// `groups` gives each case's group, by its name. The first case's arguments are the challenge's.
pub fn import(draft: &mut Draft, cases: &[TestCase], groups: &BTreeMap<String, String>) -> Result<(), Diagnostic> {
    let entry = |case: &TestCase| {
        let copy = |extension: &str| {
            draft.write_data(
                &format!("{}.{extension}", case.name),
                &draft.read(&format!("data/{}.{extension}", case.name))?,
            )
        };
        let is_visible = case.settings["full_feedback"].as_bool().unwrap_or(case.name.starts_with("sample/"));
        Ok(table([
            ("name", Some(case.name.as_str().into())),
            ("input_file", Some(copy("in")?)),
            ("output_file", Some(copy("ans")?)),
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
