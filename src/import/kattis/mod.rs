//! Kattis problem packages, in the legacy and the 2025-09 format (github.com/Kattis/problem-package-format).

mod data;
mod examples;
mod naming;
mod scoring;
mod timing;
mod validator;

use super::{Draft, table};
use crate::diagnostic::Diagnostic;
use crate::text;
use serde_json::Value as Yaml;

pub use timing::Timing;

/// The specification's "typical system defaults".
const MEMORY_MIB: f64 = 2048.0;
const OUTPUT_MIB: f64 = 8.0;

struct Package {
    problem: Yaml,
    is_legacy: bool,
    /// 2023-07, which became 2025-09.
    is_draft: bool,
}

/// Gives what is needed to derive a time limit, if the package has none and has accepted submissions.
pub fn import(draft: &mut Draft) -> Result<Option<Timing>, Diagnostic> {
    if !draft.exists("problem.yaml") {
        return Err(Diagnostic::new(format!(
            "{} is not a problem package: it has no problem.yaml",
            draft.source.display()
        )));
    }
    let package = Package::read(draft)?;
    let name = &package.problem["name"];
    if let Some(title) = scalar(name).or(scalar(&name["en"])).or_else(|| scalar(name.as_object()?.values().next()?)) {
        draft.set("title", title);
    }
    package.import_statement(draft)?;
    draft.set("rank", vec!["time"]);
    let cases = data::read(draft, &package)?;
    validator::import(draft, &package, &cases)?;
    let groups = scoring::import(draft, &package, &cases)?;
    data::import(draft, &cases, &groups)?;
    let accepted = examples::import(draft, &package)?;

    let limits = &package.problem["limits"];
    let time = timing::given(draft, &package);
    let size = |key: &str, default| Some(format!("{}MiB", number(&limits[key]).unwrap_or(default)).into());
    draft.set(
        "limits",
        table([
            ("time", time.map(|seconds| format!("{seconds}s").into())),
            ("memory", size("memory", MEMORY_MIB)),
            ("output", size("output", OUTPUT_MIB)),
        ]),
    );
    if time.is_none() && accepted.is_empty() {
        draft.notes.push("the package has no time limit and no accepted submission, so the default limit holds".into());
    }
    Ok((time.is_none() && !accepted.is_empty()).then(|| Timing::new(&package, accepted)))
}

impl Package {
    fn read(draft: &Draft) -> Result<Self, Diagnostic> {
        let problem = yaml(draft, "problem.yaml", &Yaml::Null)?;
        let version = scalar(&problem["problem_format_version"]).unwrap_or("legacy".into());
        let package =
            Self { is_legacy: version.starts_with("legacy"), is_draft: version.starts_with("2023-07"), problem };
        if !package.is_legacy && !package.is_draft && !version.starts_with("2025-09") {
            return Err(unsupported(&format!("the format version `{version}`")));
        }
        if let Some(kind) = ["interactive", "multi-pass", "submit-answer"].into_iter().find(|kind| package.is(kind)) {
            return Err(unsupported(&format!("a problem that is {kind}")));
        }
        let folders = [
            ("graders", "a custom grader"),
            ("include", "code that is included in submissions"),
            ("static_validator", "a static validator"),
        ];
        for (folder, what) in folders {
            if !draft.walk(folder)?.is_empty() {
                return Err(unsupported(&format!("{what} ({folder}/)")));
            }
        }
        Ok(package)
    }

    /// The legacy format has some of these words under `validation`.
    fn is(&self, kind: &str) -> bool {
        ["type", "validation"].iter().flat_map(|key| words(&self.problem[*key])).any(|word| word == kind)
    }

    fn read_text(&self, draft: &Draft, name: &str) -> Result<Vec<u8>, Diagnostic> {
        Ok(with_constants(draft.read(name)?, &self.problem["constants"]))
    }

    fn import_statement(&self, draft: &mut Draft) -> Result<(), Diagnostic> {
        let folder = if draft.exists("statement") { "statement" } else { "problem_statement" };
        let names = draft.walk(folder)?;
        let endings = ["problem.en.md", "problem.md", "problem.en.tex", "problem.tex", ".md", ".tex"];
        let Some(name) = endings.iter().find_map(|ending| names.iter().find(|name| name.ends_with(ending))) else {
            return Ok(());
        };
        let text = String::from_utf8_lossy(&self.read_text(draft, name)?).replace("\r\n", "\n");
        let latex_name =
            text.split_once("\\problemname{").and_then(|(_, rest)| rest.split_once('}')).map(|(title, _)| title);
        if let Some(title) =
            latex_name.filter(|title| self.problem["name"].is_null() && !title.is_empty() && !title.contains('\\'))
        {
            draft.set("title", title);
        }
        for figure in
            names.iter().map(|name| &name[folder.len() + 1..]).filter(|figure| text.contains(&format!("]({figure}")))
        {
            draft.write_data(figure, &draft.read(&format!("{folder}/{figure}"))?)?;
        }
        draft.set(
            "statement",
            if name.ends_with(".md") {
                text.replace("{{nextsample}}", "").replace("{{remainingsamples}}", "")
            } else {
                format!("````latex\n{}\n````\n", text.trim())
            },
        );
        Ok(())
    }
}

fn unsupported(what: &str) -> Diagnostic {
    Diagnostic::new(format!("underpar cannot carry over {what}")).help("nothing was imported")
}

fn with_constants(bytes: Vec<u8>, constants: &Yaml) -> Vec<u8> {
    let (Some(constants), Ok(text)) = (constants.as_object(), str::from_utf8(&bytes)) else { return bytes };
    constants
        .iter()
        .fold(text.to_owned(), |text, (name, value)| {
            text.replace(&format!("{{{{{name}}}}}"), &scalar(value).or(scalar(&value["value"])).unwrap_or_default())
        })
        .into_bytes()
}

/// Null if the file is not there, or is empty.
fn yaml(draft: &Draft, name: &str, constants: &Yaml) -> Result<Yaml, Diagnostic> {
    let unreadable = |reason: String| Diagnostic::new(format!("cannot read {name}: {reason}"));
    let text = if draft.exists(name) {
        text::decode(&with_constants(draft.read(name)?, constants)).map_err(unreadable)?
    } else {
        String::new()
    };
    if text.lines().all(|line| line.trim().is_empty() || line.trim_start().starts_with('#') || line == "---") {
        return Ok(Yaml::Null);
    }
    // Or an argument such as `y` or `no` would become a truth value.
    serde_saphyr::from_str_with_options(&text, serde_saphyr::options! { strict_booleans: true })
        .map_err(|error| unreadable(error.to_string()))
}

fn scalar(value: &Yaml) -> Option<String> {
    value.as_str().map(String::from).or((value.is_number() || value.is_boolean()).then(|| value.to_string()))
}

fn number(value: &Yaml) -> Option<f64> {
    scalar(value)?.trim().parse().ok()
}

/// A list's items, or the words of a string.
fn words(value: &Yaml) -> Vec<String> {
    value.as_array().map_or_else(
        || scalar(value).unwrap_or_default().split_whitespace().map(String::from).collect(),
        |items| items.iter().filter_map(scalar).collect(),
    )
}
