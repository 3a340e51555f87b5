//! A package's output validator: the default one's flags, or its own program as a checker.

use super::data::TestCase;
use super::{Draft, Package, naming, table, unsupported};
use crate::diagnostic::Diagnostic;
use std::collections::BTreeSet;

pub fn import(draft: &mut Draft, package: &Package, cases: &[TestCase]) -> Result<(), Diagnostic> {
    let args = Some(cases[0].validator_args.clone()).filter(|args| !args.is_empty()).map(Into::into);
    let names = [draft.walk("output_validator")?, draft.walk("output_validators")?].concat();
    if if package.is_legacy { !package.is("custom") } else { names.is_empty() } {
        if let Some(name) = names.first() {
            if !package.is("default") {
                return Err(Diagnostic::new(format!(
                    "the package has {name}, but problem.yaml does not say to use it"
                ))
                .help("add `validation: custom` or `validation: default`, or the right `problem_format_version`"));
            }
            draft.notes.push(format!("{name} is not used, because problem.yaml has `validation: default`"));
        }
        draft.set("compare", table([("mode", Some("kattis".into())), ("args", args)]));
        return Ok(());
    }
    let languages = &draft.target.languages;
    let language_of = |name: &str| languages.by_extension(name.rsplit_once('.')?.1);
    let sources: Vec<&String> = names.iter().filter(|name| language_of(name).is_some()).collect();
    let programs: BTreeSet<_> =
        sources.iter().filter_map(|name| name.strip_prefix("output_validators/")?.split('/').next()).collect();
    let has_single = sources.iter().any(|name| name.starts_with("output_validator/"));
    if programs.len() + usize::from(has_single) > 1 {
        return Err(unsupported("several output validators"));
    }
    let script = names.iter().find(|name| name.ends_with("/run"));
    let has_build = names.iter().any(|name| name.ends_with("/build"));
    let has_main = |name: &str| {
        draft
            .read(name)
            .is_ok_and(|text| regex::bytes::Regex::new(r"\bmain\s*\(|__main__").is_ok_and(|main| main.is_match(&text)))
    };
    let by_name = || sources.iter().find(|name| name.ends_with("/__main__.py") || name.ends_with("/main.py"));
    let entry = script.filter(|_| !has_build).or(by_name()
        .or(sources.iter().find(|name| has_main(name)))
        .or(sources.first().filter(|_| sources.len() == 1))
        .copied());
    let entry = entry.ok_or_else(|| {
        unsupported("an output validator that has no source in a known language with a main function")
    })?;
    let folder = &entry[..=entry.rfind('/').unwrap_or(0)];
    let mut file = None;
    let mut others = Vec::new();
    let mains: BTreeSet<&String> = names.iter().filter(|name| has_main(name)).collect();
    for name in &names {
        if !name.starts_with(folder) {
            draft.notes.push(format!("{name} was left out: the validator is {entry}"));
            continue;
        }
        let content = package.read_text(draft, name)?;
        let inner = &name[folder.len()..];
        // Headers are left out of this: a shared library may mention scores without the validator giving any.
        let gives_scores = sources.contains(&name)
            && ["score.txt", "score_multiplier.txt"]
                .iter()
                .any(|file| String::from_utf8_lossy(&content).contains(file));
        if package.is("score") || (package.is("scoring") && gives_scores && !package.is_legacy) {
            return Err(unsupported("scores that the output validator gives"));
        }
        // The others keep the names by which they are imported.
        let own_name = if name == entry && sources.contains(&name) {
            naming::name_here(draft, name, &content, None)
                .map_err(|reason| unsupported(&format!("the output validator {name}: {reason}")))?
        } else {
            name.clone()
        };
        let written = draft.write_data(&format!("validator/{}", &own_name[folder.len()..]), &content)?;
        if name == entry {
            file = Some(written);
        } else if language_of(name).is_some_and(|language| !language.compile.is_empty()) && !mains.contains(name) {
            others.push(inner.to_owned());
        }
    }
    draft.notes.extend(
        has_build.then(|| format!("the validator's build script is not run: {entry} is built as its language is")),
    );
    let others = (!others.is_empty()).then(|| others.into());
    draft.set(
        "compare",
        table([
            ("mode", Some("checker".into())),
            ("protocol", Some("kattis".into())),
            ("file", file),
            ("sources", others),
            ("args", args),
        ]),
    );
    Ok(())
}
