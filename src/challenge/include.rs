//! What a challenge changes in how submissions are built and run: `include` and `run_with`.

use super::CourseFile;
use super::context::Context;
use super::raw::{self, Text};
use crate::diagnostic::Diagnostic;
use crate::language::Languages;
use std::collections::BTreeMap;

/// For the languages that have no folder of their own.
pub const DEFAULT: &str = "default";

pub fn files(
    raw: &raw::Challenge,
    languages: &Languages,
    context: &Context,
) -> Result<BTreeMap<String, Vec<(String, CourseFile)>>, Diagnostic> {
    let read = |(id, folder): (&String, &Text)| {
        if id != DEFAULT {
            known(id, folder, languages, context)?;
        }
        Ok((id.clone(), context.files_in(folder)?))
    };
    raw.include.iter().map(read).collect()
}

pub fn run_with(
    raw: &raw::Challenge,
    languages: &Languages,
    context: &Context,
) -> Result<BTreeMap<String, String>, Diagnostic> {
    let read = |(id, other): (&String, &Text)| {
        [id, other.get_ref()].into_iter().try_for_each(|id| known(id, other, languages, context))?;
        Ok((id.clone(), other.to_string()))
    };
    raw.run_with.iter().map(read).collect()
}

fn known(id: &str, place: &Text, languages: &Languages, context: &Context) -> Result<(), Diagnostic> {
    let unknown = || {
        context
            .file
            .error(place.span(), format!("there is no language `{id}`"))
            .suggest(id, languages.all().map(|language| &*language.id))
    };
    languages.get(id).map(drop).ok_or_else(unknown)
}
