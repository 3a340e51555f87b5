//! A package's problem.yaml, and reading its other files as its version of the format says.

use crate::diagnostic::Diagnostic;
use crate::import::Draft;
use crate::text;

pub use serde_json::Value as Yaml;

pub struct Package {
    pub problem: Yaml,
    pub is_legacy: bool,
    /// 2023-07, which became 2025-09.
    pub is_draft: bool,
}

impl Package {
    pub fn read(draft: &Draft) -> Result<Self, Diagnostic> {
        let problem = yaml(draft, "problem.yaml", &Yaml::Null)?;
        let version = scalar(&problem["problem_format_version"]).unwrap_or("legacy".into());
        let package =
            Self { is_legacy: version.starts_with("legacy"), is_draft: version.starts_with("2023-07"), problem };
        if !package.is_legacy && !package.is_draft && !version.starts_with("2025-09") {
            return Err(unsupported(&format!("the format version `{version}`")));
        }
        let known =
            ["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer", "default", "custom", "score"];
        let unknown = package.kinds().find(|kind| !known.contains(&kind.as_str()));
        match unknown {
            Some(kind) => Err(unsupported(&format!("a problem that is `{kind}`"))),
            None => Ok(package),
        }
    }

    /// The legacy format has some of these words under `validation`, and the draft has them as its keys.
    fn kinds(&self) -> impl Iterator<Item = String> {
        let flags = self.problem["validation"].as_object().into_iter().flatten().filter(|(_, is_set)| **is_set == true);
        let listed = ["type", "validation"].iter().flat_map(|key| words(&self.problem[*key]));
        listed.chain(flags.map(|(kind, _)| kind.clone())).map(|kind| kind.replace("multipass", "multi-pass"))
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kinds().any(|own| own == kind)
    }

    pub fn limit(&self, key: &str) -> Option<f64> {
        number(&self.problem["limits"][key])
    }

    pub fn read_text(&self, draft: &Draft, name: &str) -> Result<Vec<u8>, Diagnostic> {
        Ok(with_constants(draft.read(name)?, &self.problem["constants"]))
    }

    /// Without the files whose names the format has judges ignore, such as `1 copy.in`.
    pub fn walk(&self, draft: &mut Draft, folder: &str) -> Result<Vec<String>, Diagnostic> {
        let is_valid = |part: &str| {
            !part.starts_with('-') && part.chars().all(|c| c.is_ascii_alphanumeric() || "_.-+".contains(c))
        };
        let is_checked = !self.is_legacy || folder.starts_with("data");
        let (kept, ignored): (Vec<_>, Vec<_>) =
            draft.walk(folder)?.into_iter().partition(|name| !is_checked || name.split('/').all(is_valid));
        draft
            .notes
            .extend(ignored.iter().map(|name| format!("{name} is ignored, as the format does not allow its name")));
        Ok(kept)
    }
}

/// The files under `folder`, by the file or the folder at that depth which is one program.
pub fn programs(names: Vec<String>, depth: usize) -> std::collections::BTreeMap<String, Vec<String>> {
    let mut programs = std::collections::BTreeMap::<String, Vec<String>>::new();
    for name in names.into_iter().filter(|name| name.matches('/').count() >= depth) {
        programs.entry(name.split('/').take(depth + 1).collect::<Vec<_>>().join("/")).or_default().push(name);
    }
    programs
}

pub fn unsupported(what: &str) -> Diagnostic {
    Diagnostic::new(format!("underpar cannot carry over {what}")).help("nothing was imported")
}

/// Each as `name`, and as `name.value` or another of its variants.
pub fn constants(table: &Yaml) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for (name, given) in table.as_object().into_iter().flatten() {
        let value = scalar(given).or(scalar(&given["value"]));
        all.extend(
            value.into_iter().flat_map(|value| [(name.clone(), value.clone()), (format!("{name}.value"), value)]),
        );
        all.extend(
            given
                .as_object()
                .into_iter()
                .flatten()
                .filter_map(|(variant, value)| Some((format!("{name}.{variant}"), scalar(value)?))),
        );
    }
    all
}

fn with_constants(bytes: Vec<u8>, table: &Yaml) -> Vec<u8> {
    let (true, Ok(text)) = (table.is_object(), str::from_utf8(&bytes)) else { return bytes };
    constants(table)
        .iter()
        .fold(text.to_owned(), |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value))
        .into_bytes()
}

/// Null if the file is not there, or is empty.
pub fn yaml(draft: &Draft, name: &str, constants: &Yaml) -> Result<Yaml, Diagnostic> {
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

pub fn scalar(value: &Yaml) -> Option<String> {
    value.as_str().map(String::from).or((value.is_number() || value.is_boolean()).then(|| value.to_string()))
}

pub fn number(value: &Yaml) -> Option<f64> {
    scalar(value)?.trim().parse().ok()
}

/// A list's items, or the words of a string, in which quotes group as in a shell.
pub fn words(value: &Yaml) -> Vec<String> {
    value.as_array().map_or_else(
        || {
            let text = scalar(value).unwrap_or_default();
            let quoted = text.contains(['"', '\'']).then(|| shlex::split(&text)).flatten();
            quoted.unwrap_or_else(|| text.split_whitespace().map(String::from).collect())
        },
        |items| items.iter().filter_map(scalar).collect(),
    )
}
