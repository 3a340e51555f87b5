//! A legacy package's `testdata.yaml` files, as a grader for each folder.

use super::data::{self, TestCase};
use super::package::{Package, Yaml, number, unsupported, words};
use super::program;
use crate::diagnostic::Diagnostic;
use crate::import::{Draft, table};

/// Tells whether the package needs any: a pass-fail one does only if they can accept what fails a case.
pub fn import(draft: &mut Draft, package: &Package, cases: &[TestCase]) -> Result<bool, Diagnostic> {
    let read = |folder| Ok((folder, data::inherited_settings(draft, package, folder)?));
    let folders = data::folders(cases).into_iter().map(read).collect::<Result<Vec<(&str, Yaml)>, Diagnostic>>()?;
    let is_custom = |settings: &Yaml| settings["grading"] == "custom";
    let forgives = |settings: &Yaml| {
        is_custom(settings)
            || words(&settings["grader_flags"]).iter().any(|flag| flag.contains("accept") || flag == "ignore_sample")
    };
    let names = package.walk(draft, "graders")?;
    let custom = if folders.iter().any(|(_, settings)| is_custom(settings)) {
        Some(
            program::import(draft, package, &names, "grader")?
                .map_err(|reason| unsupported(&format!("the custom grader in graders/: {reason}")))?,
        )
    } else {
        draft.notes.extend(
            names.first().map(|name| format!("{name} is not used, because no testdata.yaml has `grading: custom`")),
        );
        None
    };
    if !package.is("scoring") && !folders.iter().any(|(_, settings)| forgives(settings)) {
        return Ok(false);
    }
    let mut graders = Vec::new();
    for (folder, settings) in &folders {
        let program = custom.as_ref().filter(|_| is_custom(settings));
        let flags = words(&settings["grader_flags"]);
        graders.push(table([
            ("folder", Some((*folder).into())),
            ("flags", (!flags.is_empty()).then(|| flags.into())),
            ("file", program.map(|program| program.file.clone())),
            ("sources", program.and_then(|program| program.sources.clone())),
            ("on_reject", settings["on_reject"].as_str().map(Into::into)),
            ("accept_score", number(&settings["accept_score"]).map(Into::into)),
            ("reject_score", number(&settings["reject_score"]).map(Into::into)),
            ("max_score", most(&data::own_settings(draft, package, folder)?).map(Into::into)),
            ("sets_verdict", (folder.is_empty() && !package.is("scoring")).then(|| true.into())),
        ]));
    }
    draft.set("grader", graders);
    let is_minimised = ["scoring", "grading"].iter().any(|key| package.problem[*key]["objective"] == "min");
    if is_minimised || (package.is("score") && most(&folders[0].1).is_none()) {
        draft.set("objective", if is_minimised { "min" } else { "max" });
    }
    Ok(true)
}

/// The top of its `range`.
fn most(settings: &Yaml) -> Option<f64> {
    words(&settings["range"]).get(1)?.parse().ok().filter(|most: &f64| most.is_finite())
}
