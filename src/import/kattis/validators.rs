//! A package's validators: of outputs, as the default one's flags or as a checker or an interactor, and of inputs.

use super::data::TestCase;
use super::package::{self, Package, Yaml, unsupported, words};
use super::program::{self, Program};
use crate::diagnostic::Diagnostic;
use crate::import::{Draft, table};
use toml::Value;

/// The specification's "typical system default".
const VALIDATION_SECONDS: f64 = 60.0;

fn if_any(words: Vec<String>) -> Option<Value> {
    (!words.is_empty()).then(|| words.into())
}

pub fn import_output(draft: &mut Draft, package: &Package, cases: &[TestCase]) -> Result<(), Diagnostic> {
    let args = if_any(cases[0].validator_args.clone());
    let single = package.walk(draft, "output_validator")?;
    let several = package.walk(draft, "output_validators")?;
    let is_needed = ["custom", "interactive", "multi-pass"].into_iter().any(|kind| package.is(kind));
    if !is_needed && (package.is_legacy || single.len() + several.len() == 0) {
        if let Some(name) = single.first().or(several.first()) {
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
    let is_program = |name: &String| {
        ["/build", "/run"].iter().any(|end| name.ends_with(end))
            || name.rsplit_once('.').is_some_and(|(_, end)| draft.target.languages.by_extension(end).is_some())
    };
    let programs = package::programs(several.iter().filter(|name| is_program(name)).cloned().collect(), 1);
    if programs.len() + usize::from(single.iter().any(is_program)) > 1 {
        return Err(unsupported("several output validators"));
    }
    let names = [single, several].concat();
    if names.is_empty() {
        return Err(Diagnostic::new("problem.yaml asks for an output validator, and the package has none"));
    }
    let Program { file, sources } = program::import(draft, package, &names, "validator")?
        .map_err(|reason| unsupported(&format!("the output validator: {reason}")))?;
    let passes = package.is("multi-pass").then(|| (package.limit("validation_passes").unwrap_or(2.0) as i64).into());
    let compare = [
        ("mode", Some(if package.is("interactive") { "interactor" } else { "checker" }.into())),
        ("protocol", Some("kattis".into())),
        ("file", Some(file)),
        ("sources", sources),
        ("args", args),
        ("passes", passes),
        ("time", Some(format!("{}s", package.limit("validation_time").unwrap_or(VALIDATION_SECONDS)).into())),
        ("private_messages", Some(true.into())),
    ];
    draft.set("compare", table(compare));
    Ok(())
}

pub fn import_input(draft: &mut Draft, package: &Package, cases: &[TestCase]) -> Result<(), Diagnostic> {
    let folders = ["input_validators", "input_validator", "input_format_validators"];
    let names = folders.into_iter().map(|folder| package.walk(draft, folder)).collect::<Result<Vec<_>, _>>()?.concat();
    let is_shared_header =
        |name: &String| name.matches('/').count() == 1 && (name.ends_with(".h") || name.ends_with(".hpp"));
    let (headers, names): (Vec<_>, Vec<_>) = names.into_iter().partition(is_shared_header);
    let mut validators = Vec::new();
    for (path, mut names) in package::programs(names, 1) {
        if names == [path.as_str()] && !path.ends_with(".py") {
            names.extend(headers.iter().cloned());
        }
        let Program { file, sources } = match program::import(draft, package, &names, &path.replace('.', "-"))? {
            Ok(program) => program,
            Err(reason) => {
                draft.notes.push(format!("{path} was left out: {reason}"));
                continue;
            }
        };
        let name = path.rsplit('/').next().unwrap_or_default();
        let usual = input_args(&cases[0].settings, name);
        let own = cases
            .iter()
            .map(|case| (case.name.clone(), input_args(&case.settings, name)))
            .filter(|(_, args)| *args != usual);
        let own: toml::Table = own.map(|(case, args)| (case, args.into())).collect();
        validators.push(table([
            ("file", Some(file)),
            ("sources", sources),
            ("case_args", (!own.is_empty()).then(|| own.into())),
            ("args", if_any(usual)),
        ]));
    }
    if !validators.is_empty() {
        draft.set("validator", validators);
    }
    Ok(())
}

/// They are for all validators, or in a map for some, each with or without its extension.
fn input_args(settings: &Yaml, validator: &str) -> Vec<String> {
    let names = [validator, validator.rsplit_once('.').map_or(validator, |(stem, _)| stem)];
    let of = |given: &Yaml| match given {
        Yaml::Object(map) if map.contains_key("flags") => {
            words(if names.iter().any(|name| given["name"] == *name) { &given["flags"] } else { &Yaml::Null })
        }
        Yaml::Object(map) => names.iter().find_map(|name| map.get(*name)).map(words).unwrap_or_default(),
        _ => words(given),
    };
    ["input_validator_flags", "input_validator_args"].iter().flat_map(|key| of(&settings[*key])).collect()
}
