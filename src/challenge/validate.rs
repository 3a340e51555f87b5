//! Turns a challenge file into a [`Challenge`], or says what is wrong with it.

use super::cases::{self, CaseRequirements};
use super::raw::{self, Text};
use super::{Challenge, CourseFile, RankKey, Reference, Rules, comparing, figures, grading, limits, random};
use crate::compare::Comparison;
use crate::diagnostic::Diagnostic;
use crate::language::Languages;
use crate::toml_file::TomlFile;
use crate::verdict::Verdict;
use crate::{files, reference};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};
use toml::Spanned;

pub struct Context<'a> {
    pub file: &'a TomlFile,
    root: &'a Path,
    id: &'a str,
    located: RefCell<BTreeSet<String>>,
    pub warnings: Vec<String>,
}

pub fn load(file: &TomlFile, id: &str, root: &Path, languages: &Languages) -> Result<Challenge, Diagnostic> {
    let raw = raw::parse(file)?;
    let mut context = Context::new(file, id, root);
    if raw.case.is_empty() && raw.random.is_empty() {
        return Err(file
            .error(raw.title.span(), "this challenge has no cases")
            .help("add a [[case]] with an `input` and an `output`"));
    }
    let (compare, checker) =
        raw.compare.as_ref().map_or(Ok((Comparison::Trim, None)), |compare| comparing::validate(compare, &context))?;
    let limits = limits::validate(&raw.limits, raw.rules.other_programs.unwrap_or(true), file)?;
    if limits.wall < limits.cpu {
        context
            .warnings
            .push(format!("{}: `wall` is below `time`, so only several threads can use all of `time`", file.name));
    }
    let rules = Rules::validate(&raw, file, languages)?;
    if let Some(fields) = raw.fields.as_ref().filter(|fields| fields.get_ref().is_empty()) {
        return Err(file
            .error(fields.span(), "`fields` cannot be empty")
            .help("it is what stands between an input's fields, such as \",\""));
    }
    let reference = raw.reference.as_ref().map(|reference| context.reference(reference)).transpose()?;
    let terms = CaseRequirements {
        has_reference: reference.is_some(),
        compare,
        has_checker: checker.is_some(),
        output_limit: limits.output,
    };
    Ok(Challenge {
        id: id.into(),
        groups: grading::groups(&raw, &mut context)?,
        pitfalls: grading::pitfalls(&raw.pitfall, &context)?,
        growth: raw.growth.as_ref().map(|table| grading::ladder(table, terms.has_reference, &context)).transpose()?,
        figures: figures::embed(&raw.statement, &mut context),
        title: raw.title.into_inner(),
        statement: raw.statement,
        rank: raw.rank.map_or(vec![RankKey::Bytes, RankKey::Time], Spanned::into_inner),
        compare,
        checker,
        exit_status: raw.exit_status,
        reference,
        limits,
        cases: cases::validate(&raw.case, &terms, &mut context)?,
        random: random::validate(&raw.random, raw.case.len(), terms.has_reference, &context)?,
        fields: raw.fields.map_or(" ".into(), Spanned::into_inner),
        rules,
        disqualify: raw.disqualify,
        award: raw.award,
        expect: expectations(raw.expect, file)?,
        files: context.located.into_inner(),
        warnings: context.warnings,
    })
}

fn expectations(
    raw: BTreeMap<String, Spanned<Vec<Verdict>>>,
    file: &TomlFile,
) -> Result<BTreeMap<String, Vec<Verdict>>, Diagnostic> {
    let checked = |(name, verdicts): (String, Spanned<Vec<Verdict>>)| match verdicts.get_ref() {
        list if list.is_empty() => Err(file.error(verdicts.span(), "no verdict could meet an empty list")),
        list if list.contains(&Verdict::Skipped) || list.contains(&Verdict::JudgeError) => {
            Err(file.error(verdicts.span(), "`skipped` and `judge-error` cannot be expected of a submission"))
        }
        _ => Ok((name, verdicts.into_inner())),
    };
    raw.into_iter().map(checked).collect()
}

impl<'a> Context<'a> {
    pub fn new(file: &'a TomlFile, id: &'a str, root: &'a Path) -> Self {
        Self { file, root, id, located: BTreeSet::from([file.name.clone()]).into(), warnings: Vec::new() }
    }

    fn reference(&self, raw: &Spanned<raw::Reference>) -> Result<Reference, Diagnostic> {
        match (&raw.get_ref().builtin, &raw.get_ref().file) {
            (Some(name), None) => reference::find(name.get_ref()).map(Reference::Builtin).ok_or_else(|| {
                self.file
                    .error(name.span(), format!("there is no built-in reference `{name}`"))
                    .suggest(name.get_ref(), reference::names())
            }),
            (None, Some(name)) => self.existing_file(name, u64::MAX).map(Reference::File),
            _ => Err(self.file.error(raw.span(), "a reference has either `builtin` or `file`")),
        }
    }

    /// Looks from the course, from `challenges/` and from `challenges/<id>/`, for a file that need not exist.
    pub fn locate(&self, name: &Text) -> Result<CourseFile, Diagnostic> {
        let given = name.get_ref().replace('\\', "/");
        let own_folder = format!("challenges/{}", self.id);
        let places =
            [&own_folder, "challenges", ""].into_iter().filter_map(|base| within_course(&Path::new(base).join(&given)));
        let places: Vec<CourseFile> = places.map(|name| CourseFile { path: self.root.join(&name), name }).collect();
        let existing = places.iter().rfind(|place| place.path.is_file());
        // A file that is yet to be written goes where its folder is, the challenge's own first.
        let intended = || places.iter().find(|place| place.path.parent().is_some_and(Path::is_dir));
        let named_from_course = || places.iter().find(|place| place.name == given && given.starts_with("challenges/"));
        let found = existing.or_else(named_from_course).or_else(intended).or(places.first());
        self.located.borrow_mut().extend(found.map(|file| file.name.clone()));
        found.cloned().ok_or_else(|| {
            self.file
                .error(name.span(), format!("`{given}` is outside the course"))
                .help(format!("put it in {own_folder}/"))
        })
    }

    pub fn existing_file(&self, name: &Text, limit: u64) -> Result<CourseFile, Diagnostic> {
        let file = self.locate(name)?;
        let Err(error) = files::size_within(&file.path, limit) else { return Ok(file) };
        let mistake = self.file.error(name.span(), format!("cannot read {}: {error}", file.name));
        let neighbours =
            file.path.parent().filter(|_| !file.path.exists()).and_then(|folder| files::sorted_entries(folder).ok());
        let neighbours: Vec<String> =
            neighbours.iter().flatten().filter(|path| path.is_file()).map(|path| files::name_of(path)).collect();
        Err(mistake.suggest(&files::name_of(&file.path), neighbours.iter().map(String::as_str)))
    }
}

/// The path without `.` and `..`, unless it leaves the course.
fn within_course(path: &Path) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => parts.push(name.to_str()?),
            Component::CurDir => {}
            Component::ParentDir => drop(parts.pop()?),
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(parts.join("/"))
}
