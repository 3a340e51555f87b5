//! Kattis problem packages, in the legacy and the 2025-09 format (github.com/Kattis/problem-package-format).

mod data;
mod examples;
mod expectations;
mod graders;
mod latex;
mod naming;
mod package;
mod program;
mod scoring;
mod statement;
mod timing;
mod validators;

use super::{Draft, table};
use crate::cache::Cache;
use crate::diagnostic::Diagnostic;
use crate::language::{TEXT, Toolchain};
use package::{Package, unsupported, words};
use std::path::{Path, PathBuf};

pub use timing::Timing;

/// The specification's "typical system defaults".
const MEMORY_MIB: f64 = 2048.0;
const OUTPUT_MIB: f64 = 8.0;
const PROBLEM_FILE: &str = "problem.yaml";
/// What changes no verdict, and has no place here.
const LEFT_BEHIND: [&str; 7] = [
    "attachments",
    "answer_validators",
    "data/invalid_input",
    "data/invalid_answer",
    "data/invalid_output",
    "data/valid_output",
    "output_visualizer",
];

/// The packages of a contest's folder. Empty if it is a package itself.
pub fn packages_in(folder: &Path) -> Vec<PathBuf> {
    let is_package = |folder: &Path| folder.join(PROBLEM_FILE).exists();
    let inside = [folder.into(), folder.join("problems")].into_iter().filter(|_| !is_package(folder));
    inside
        .flat_map(|folder| crate::files::sorted_entries(&folder).unwrap_or_default())
        .filter(|inner| is_package(inner))
        .collect()
}

/// Gives what is needed to derive a time limit, if the package has none and its submissions can tell.
pub fn import(draft: &mut Draft) -> Result<Option<Timing>, Diagnostic> {
    if !draft.exists(PROBLEM_FILE) {
        let folder = draft.source.display();
        return Err(Diagnostic::new(format!(
            "{folder} is not a problem package, or a folder of them: it has no {PROBLEM_FILE}"
        )));
    }
    let package = &Package::read(draft)?;
    if !draft.walk("static_validator")?.is_empty() {
        return Err(unsupported("a static validator (static_validator/)"));
    }
    statement::import(draft, package)?;
    let cases = data::read(draft, package)?;
    validators::import_output(draft, package, &cases)?;
    validators::import_input(draft, package, &cases)?;
    let groups = scoring::import(draft, package, &cases)?;
    data::import(draft, package, &cases, &groups)?;
    import_included(draft, package)?;
    let mut languages = allowed_languages(draft, package);
    let examples = examples::import(draft, package, &mut languages)?;
    let most = package.limit("code").map(|kib| ((kib * 1024.0) as i64).into());
    if languages.is_some() || most.is_some() {
        draft.set("rules", table([("languages", languages.map(Into::into)), ("max_bytes", most)]));
    }
    let left = LEFT_BEHIND.into_iter().filter(|folder| draft.exists(folder)).map(|folder| format!("{folder}/"));
    let unread = ["compilation_time", "compilation_memory", "validation_memory", "validation_output"];
    let left: Vec<String> = left
        .chain(unread.into_iter().filter(|key| package.limit(key).is_some()).map(|key| format!("`{key}`")))
        .collect();
    draft.notes.extend((!left.is_empty()).then(|| format!("not carried over: {}", left.join(", "))));
    let time = timing::given(draft, package);
    let size = |key: &str, default| Some(format!("{}MiB", package.limit(key).unwrap_or(default)).into());
    let limits = [
        ("time", time.map(|seconds| format!("{seconds}s").into())),
        ("memory", size("memory", MEMORY_MIB)),
        ("output", size("output", OUTPUT_MIB)),
    ];
    draft.set("limits", table(limits));
    if package.is("submit-answer") {
        draft.set("output_only", true);

        return Ok(None);
    }
    run_python_on_pypy(draft);
    Ok(time.is_none().then(|| Timing::new(package, examples)))
}

fn run_python_on_pypy(draft: &mut Draft) {
    draft.set("run_with", table([("python", Some("pypy".into()))]));
    if draft.target.languages.get("pypy").is_none_or(|pypy| Toolchain::find(pypy, &Cache::for_user()).is_err()) {
        draft.notes.push(
            "Kattis runs Python on PyPy, which is not installed here, so Python solutions may time out; install pypy3"
                .into(),
        );
    }
}

/// By their ids here. `None` allows all.
fn allowed_languages(draft: &mut Draft, package: &Package) -> Option<Vec<String>> {
    if package.is("submit-answer") {
        return Some(vec![TEXT.into()]);
    }
    let codes = Some(words(&package.problem["languages"])).filter(|codes| !codes.is_empty() && *codes != ["all"])?;
    let (known, unknown): (Vec<_>, Vec<_>) = codes.iter().partition(|code| naming::language(draft, code).is_some());
    draft.notes.extend(unknown.iter().map(|code| format!("the package allows {code}, which is not known here")));
    Some(known.iter().filter_map(|code| Some(naming::language(draft, code)?.id.clone())).collect())
}

fn import_included(draft: &mut Draft, package: &Package) -> Result<(), Diagnostic> {
    let mut folders = toml::Table::new();
    for (folder, names) in package::programs(package.walk(draft, "include")?, 1) {
        let code = &folder["include/".len()..];
        let Some(id) = naming::language(draft, code)
            .map(|language| language.id.clone())
            .or((code == "default").then(|| code.into()))
        else {
            draft.notes.push(format!("{folder} was left out: its language is not known here"));
            continue;
        };
        for name in names {
            draft.write_data(&name, &package.read_text(draft, &name)?)?;
        }
        folders.insert(id, format!("challenges/{}/{folder}", draft.id).into());
    }
    if !folders.is_empty() {
        draft.set("include", folders);
    }
    Ok(())
}
