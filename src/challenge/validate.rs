//! Turns a challenge file into a [`Challenge`], or says what is wrong with it.

use super::cases::{self, CaseRequirements};
use super::context::Context;
use super::raw;
use super::{Challenge, RankKey, Reference, Rules, comparing, figures, grading, limits, random};
use crate::diagnostic::Diagnostic;
use crate::language::Languages;
use crate::reference;
use crate::signature::Signature;
use crate::toml_file::TomlFile;
use crate::verdict::Verdict;
use std::collections::BTreeMap;
use std::path::Path;
use toml::Spanned;

pub fn load(file: &TomlFile, id: &str, root: &Path, languages: &Languages) -> Result<Challenge, Diagnostic> {
    let raw = raw::parse(file)?;
    let mut context = Context::new(file, id, root);
    if raw.case.is_empty() && raw.random.is_empty() {
        return Err(file
            .error(raw.title.span(), "this challenge has no cases")
            .help("add a [[case]] with an `input` and an `output`"));
    }
    let signature = raw.signature.as_ref().map(|lines| self::signature(lines, file)).transpose()?;
    let (compare, checker) = comparing::validate(raw.compare.as_ref(), signature.as_ref(), &context)?;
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
    let reference = raw.reference.as_ref().map(|reference| self::reference(reference, &context)).transpose()?;
    let terms = CaseRequirements {
        has_reference: reference.is_some(),
        compare,
        has_checker: checker.is_some(),
        output_limit: limits.output,
        signature: signature.as_ref(),
    };
    Ok(Challenge {
        id: id.into(),
        groups: grading::groups(&raw, &mut context)?,
        pitfalls: grading::pitfalls(&raw.pitfall, &context)?,
        growth: raw.growth.as_ref().map(|table| grading::ladder(table, &terms, &context)).transpose()?,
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
        random: random::validate(&raw.random, raw.case.len(), &terms, &context)?,
        signature,
        project: raw.project,
        fields: raw.fields.map_or(" ".into(), Spanned::into_inner),
        rules,
        disqualify: raw.disqualify,
        award: raw.award,
        expect: expectations(raw.expect, file)?,
        files: context.located.into_inner(),
        warnings: context.warnings,
    })
}

fn signature(raw: &Spanned<Vec<raw::Text>>, file: &TomlFile) -> Result<Signature, Diagnostic> {
    let lines = raw
        .get_ref()
        .iter()
        .flat_map(|text| text.get_ref().lines().filter(|line| !line.trim().is_empty()).map(|line| (line, text.span())));
    let (lines, spans): (Vec<&str>, Vec<_>) = lines.unzip();
    Signature::parse(&lines).map_err(|(at, reason)| file.error(spans.get(at).cloned().unwrap_or(raw.span()), reason))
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

fn reference(raw: &Spanned<raw::Reference>, context: &Context) -> Result<Reference, Diagnostic> {
    match (&raw.get_ref().builtin, &raw.get_ref().file) {
        (Some(name), None) => reference::find(name.get_ref()).map(Reference::Builtin).ok_or_else(|| {
            context
                .file
                .error(name.span(), format!("there is no built-in reference `{name}`"))
                .suggest(name.get_ref(), reference::names())
        }),
        (None, Some(name)) => context.existing_file(name, u64::MAX).map(Reference::File),
        _ => Err(context.file.error(raw.span(), "a reference has either `builtin` or `file`")),
    }
}
