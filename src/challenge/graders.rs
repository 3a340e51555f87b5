//! A challenge's `[[grader]]` tables: scoring by a tree of folders, as legacy Kattis packages have it.

use super::context::Context;
use super::raw::{self, OnReject};
use super::{Case, CourseProgram};
use crate::diagnostic::Diagnostic;
use std::collections::{BTreeMap, BTreeSet};
use toml::Spanned;

const FLAGS: [&str; 10] = [
    "sum",
    "avg",
    "min",
    "max",
    "worst_error",
    "first_error",
    "no_errors",
    "always_accept",
    "accept_if_any_accepted",
    "ignore_sample",
];

/// How a folder's result comes from those of the cases and folders in it.
#[derive(Clone)]
pub struct Grader {
    /// With one, the flags are only its arguments.
    pub program: Option<CourseProgram>,
    pub flags: Vec<String>,
    pub on_reject: OnReject,
    pub accept_score: f64,
    pub reject_score: f64,
    pub max_score: Option<f64>,
    pub sets_verdict: bool,
    pub requires: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Aggregate {
    Sum,
    Average,
    Min,
    Max,
}

/// Which of a folder's parts must pass for it to.
#[derive(Clone, Copy)]
pub enum Passing {
    All,
    Any,
    None,
}

impl Grader {
    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag)
    }

    pub fn aggregate(&self) -> Aggregate {
        let named = |flag: &String| match &**flag {
            "sum" => Some(Aggregate::Sum),
            "avg" => Some(Aggregate::Average),
            "min" => Some(Aggregate::Min),
            "max" => Some(Aggregate::Max),
            _ => None,
        };
        self.flags.iter().rev().find_map(named).unwrap_or(Aggregate::Sum)
    }

    pub fn passing(&self) -> Passing {
        let mode = self.flags.iter().rfind(|flag| flag.contains("_error") || *flag == "always_accept");
        match mode {
            Some(mode) if mode == "always_accept" => Passing::None,
            _ if self.has("accept_if_any_accepted") => Passing::Any,
            _ => Passing::All,
        }
    }
}

/// A folder with no table gets the defaults.
pub fn validate(
    challenge: &raw::Challenge,
    cases: &[Case],
    context: &Context,
) -> Result<BTreeMap<String, Grader>, Diagnostic> {
    let file = context.file;
    let Some(first) = challenge.grader.first() else { return Ok(BTreeMap::new()) };
    if !challenge.group.is_empty() || !challenge.random.is_empty() {
        return Err(
            file.error(first.span(), "graders score named cases, so they do not go with [[group]] or [[random]]")
        );
    }
    let above = cases.iter().flat_map(|case| case.name.match_indices('/').map(|(at, _)| &case.name[..at]));
    let folders: BTreeSet<&str> = above.chain([""]).collect();
    let checked = |table: &Spanned<raw::Grader>| {
        let raw = table.get_ref();
        if let Some(stray) = raw.requires.iter().chain([&raw.folder]).find(|folder| !folders.contains(folder.as_str()))
        {
            return Err(file
                .error(table.span(), format!("no case's name starts with \"{stray}/\""))
                .suggest(stray, folders.iter().copied()));
        }
        if let Some(stray) = raw.flags.iter().find(|flag| raw.file.is_none() && !FLAGS.contains(&flag.as_str())) {
            return Err(file
                .error(table.span(), format!("the default grader has no flag `{stray}`"))
                .suggest(stray, FLAGS));
        }
        if raw.accept_score.iter().chain(&raw.max_score).chain([&raw.reject_score]).any(|score| !score.is_finite()) {
            return Err(file.error(table.span(), "a score is a finite number"));
        }
        let grader = Grader {
            program: raw.file.as_ref().map(|name| context.program(name, &raw.sources)).transpose()?,
            flags: raw.flags.clone(),
            on_reject: raw.on_reject,
            accept_score: raw.accept_score.unwrap_or(1.0),
            reject_score: raw.reject_score,
            max_score: raw.max_score,
            sets_verdict: raw.sets_verdict,
            requires: raw.requires.clone(),
        };
        Ok((raw.folder.clone(), grader))
    };
    let mut graders = challenge.grader.iter().map(checked).collect::<Result<BTreeMap<_, _>, Diagnostic>>()?;
    if graders.len() < challenge.grader.len() {
        return Err(file.error(first.span(), "two graders are for the same folder"));
    }
    let usual = Grader {
        program: None,
        flags: Vec::new(),
        on_reject: OnReject::Break,
        accept_score: 1.0,
        reject_score: 0.0,
        max_score: None,
        sets_verdict: false,
        requires: Vec::new(),
    };
    folders.into_iter().for_each(|folder| _ = graders.entry(folder.into()).or_insert_with(|| usual.clone()));
    Ok(graders)
}
