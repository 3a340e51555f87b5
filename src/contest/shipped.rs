//! Notices a challenge whose secrets anybody can read in underpar's own source.

use crate::author::scaffold::{self, ShippedCourse};
use crate::challenge::Challenge;
use clap::ValueEnum;
use std::collections::HashSet;
use std::sync::LazyLock;

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Shipped {
    case: Vec<ShippedCase>,
    cases: Vec<[String; 2]>,
    hidden_cases: Vec<[String; 2]>,
}

#[derive(serde::Deserialize)]
struct ShippedCase {
    #[serde(default)]
    input: String,
    output: String,
    #[serde(default)]
    hidden: bool,
}

/// The cases of each shipped challenge.
static SHIPPED: LazyLock<Vec<Vec<ShippedCase>>> = LazyLock::new(|| {
    let files = ShippedCourse::value_variants().iter().flat_map(|which| scaffold::course(*which));
    let cases = |Shipped { case, cases, hidden_cases }| {
        let listed = [(cases, false), (hidden_cases, true)].into_iter().flat_map(|(pairs, hidden): (Vec<_>, _)| {
            pairs.into_iter().map(move |[input, output]: [String; 2]| ShippedCase { input, output, hidden })
        });
        listed.chain(case).collect()
    };
    let challenges = files.filter(|(name, _)| name.starts_with("challenges"));
    challenges.filter_map(|(_, text)| toml::from_slice(&text).ok()).map(cases).collect()
});

/// It goes by the cases, so a new name or statement does not hide it. The quine has none.
pub fn warning(challenge: &Challenge) -> Option<String> {
    if challenge.id == "quine" && challenge.par.is_some() && challenge.rules.hides_source {
        return Some("quine ships with underpar, so its sample entries are public".into());
    }
    let short = |data: &crate::challenge::Data| Some(data.read_if_within(1 << 16)?.trim_ascii().to_vec());
    let own: HashSet<_> =
        challenge.cases.iter().filter_map(|case| short(&case.input).zip(short(case.output.as_ref()?))).collect();
    let is_kept =
        |case: &&ShippedCase| own.contains(&(case.input.trim_ascii().into(), case.output.trim_ascii().into()));
    let same = SHIPPED.iter().find(|cases| 2 * cases.iter().filter(is_kept).count() > cases.len())?;
    let hidden = same.iter().filter(is_kept).filter(|case| case.hidden).count();
    let cases = if hidden > 0 { format!(" and {hidden} of its hidden cases") } else { String::new() };
    Some(format!("{} ships with underpar, so its sample entries{cases} are public", challenge.id))
}
