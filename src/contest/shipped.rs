//! Notices a challenge whose secrets anybody can read in underpar's own source.

use crate::author::scaffold::{self, ShippedCourse};
use crate::challenge::Challenge;
use clap::ValueEnum;
use std::collections::HashSet;

#[derive(serde::Deserialize)]
struct Shipped {
    case: Vec<ShippedCase>,
}

#[derive(serde::Deserialize)]
struct ShippedCase {
    input: String,
    output: String,
    #[serde(default)]
    hidden: bool,
}

/// It goes by the cases, so a new name or statement does not hide it.
pub fn warning(challenge: &Challenge) -> Option<String> {
    let short = |data: &crate::challenge::Data| Some(data.read_if_within(1 << 16)?.trim_ascii().to_vec());
    let own: HashSet<_> =
        challenge.cases.iter().filter_map(|case| short(&case.input).zip(short(case.output.as_ref()?))).collect();
    let is_kept =
        |case: &&ShippedCase| own.contains(&(case.input.trim_ascii().into(), case.output.trim_ascii().into()));
    let files = ShippedCourse::value_variants()
        .iter()
        .flat_map(|which| scaffold::course(*which))
        .filter(|(name, _)| name.starts_with("challenges"));
    let shipped = files.filter_map(|(_, text)| toml::from_slice::<Shipped>(&text).ok());
    let same =
        shipped.into_iter().find(|shipped| 2 * shipped.case.iter().filter(is_kept).count() > shipped.case.len())?;
    let hidden = same.case.iter().filter(is_kept).filter(|case| case.hidden).count();
    let cases = if hidden > 0 { format!(" and {hidden} of its hidden cases") } else { String::new() };
    Some(format!("{} ships with underpar, so its sample entries{cases} are public", challenge.id))
}
