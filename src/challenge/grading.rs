//! What grading needs of a challenge: `[[group]]`s, `[[pitfall]]`s and the `[growth]` ladder.

use super::CourseFile;
use super::context::Context;
use super::raw::{self, Scoring};
use crate::diagnostic::Diagnostic;
use toml::Spanned;

const MAX_RUNGS: usize = 200;

pub struct Group {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// Groups that must be passed whole for this one to score.
    pub requires: Vec<String>,
}

/// A program that makes a classic mistake.
pub struct Pitfall {
    pub file: CourseFile,
    pub hint: String,
}

pub struct Ladder {
    /// With `{n}` for the size.
    pub input: Option<String>,
    /// Called with SEED SIZE, where there is no `input`.
    pub generator: Option<CourseFile>,
    pub sizes: Vec<u64>,
    pub target: Option<u64>,
}

pub fn groups(challenge: &raw::Challenge, context: &mut Context) -> Result<Vec<Group>, Diagnostic> {
    let file = context.file;
    let has_outsiders = challenge.case.iter().any(|case| case.get_ref().group.is_none())
        || challenge.random.iter().any(|random| random.get_ref().group.is_none());
    if has_outsiders && !challenge.group.is_empty() {
        context.warnings.push(format!("{}: some cases are in no group, so failing them costs no points", file.name));
    }
    let members = || {
        challenge
            .case
            .iter()
            .map(|case| &case.get_ref().group)
            .chain(challenge.random.iter().map(|random| &random.get_ref().group))
            .flatten()
    };
    let names = || challenge.group.iter().map(|group| group.name.get_ref().as_str());
    let required = challenge.group.iter().flat_map(|group| &group.requires);
    if let Some(stray) = members()
        .chain(required)
        .find(|member| !challenge.group.is_empty() && !names().any(|name| name == member.get_ref()))
    {
        return Err(file
            .error(stray.span(), format!("there is no [[group]] named \"{stray}\""))
            .suggest(stray.get_ref(), names()));
    }
    let checked = |(at, group): (usize, &raw::Group)| {
        let name = &group.name;
        let points = group.points.as_ref().map_or(0.0, |points| *points.get_ref());
        if names().take(at).any(|earlier| earlier == name.get_ref()) {
            Err(file.error(name.span(), format!("two groups are named \"{name}\"")))
        } else if !members().any(|member| member == name) {
            Err(file
                .error(name.span(), "no case is in this group")
                .help(format!("add `group = \"{name}\"` to its cases")))
        } else if !(0.0..=1e9).contains(&points) {
            Err(file.error(group.points.as_ref().map_or(name.span(), Spanned::span), "points go from 0 to a billion"))
        } else {
            Ok(Group {
                name: name.to_string(),
                points,
                scoring: group.scoring,
                requires: group.requires.iter().map(ToString::to_string).collect(),
            })
        }
    };
    challenge.group.iter().enumerate().map(checked).collect()
}

pub fn pitfalls(raw: &[raw::Pitfall], context: &Context) -> Result<Vec<Pitfall>, Diagnostic> {
    raw.iter()
        .map(|pitfall| {
            Ok(Pitfall { file: context.existing_file(&pitfall.file, u64::MAX)?, hint: pitfall.hint.clone() })
        })
        .collect()
}

pub fn ladder(table: &Spanned<raw::Growth>, has_reference: bool, context: &Context) -> Result<Ladder, Diagnostic> {
    let raw = table.get_ref();
    let file = context.file;
    let sizes = raw.sizes.get_ref();
    if !has_reference {
        return Err(file.error(table.span(), "a ladder of sizes needs a reference to answer them"));
    }
    if !(1..=MAX_RUNGS).contains(&sizes.len()) || sizes[0] == 0 || !sizes.is_sorted_by(|a, b| a < b) {
        return Err(file.error(
            raw.sizes.span(),
            format!("`sizes` is 1 to {MAX_RUNGS} numbers above 0, each larger than the last"),
        ));
    }
    if raw.input.as_ref().map_or(raw.generator.is_none(), |input| raw.generator.is_some() || !input.contains("{n}")) {
        return Err(file.error(table.span(), "a ladder has either an `input` with `{n}` in it, or a `generator`"));
    }
    let generator = raw.generator.as_ref().map(|name| context.existing_file(name, u64::MAX)).transpose()?;
    Ok(Ladder { input: raw.input.clone(), generator, sizes: sizes.clone(), target: raw.target })
}
