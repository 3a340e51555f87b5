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

/// One warning for the whole course, since all of a shipped course's challenges would each get one.
pub fn warning<'a>(challenges: impl Iterator<Item = &'a Challenge>) -> Option<String> {
    let named = |challenge: &Challenge| match public_hidden_cases(challenge)? {
        0 => Some(challenge.id.clone()),
        hidden => Some(format!("{} (and {hidden} of its hidden cases)", challenge.id)),
    };
    let names: Vec<_> = challenges.filter_map(named).collect();
    (!names.is_empty()).then(|| {
        format!("these challenges ship with underpar, so their sample entries are public: {}", names.join(", "))
    })
}

/// `None` for a challenge that is not shipped. It goes by the cases, so a new name or statement does not hide it.
fn public_hidden_cases(challenge: &Challenge) -> Option<usize> {
    // The quine has no cases to go by.
    if challenge.id == "quine" && challenge.par.is_some() && challenge.rules.hides_source {
        return Some(0);
    }
    let short = |data: &crate::challenge::Data| Some(data.read_if_within(1 << 16)?.trim_ascii().to_vec());
    let own: HashSet<_> =
        challenge.cases.iter().filter_map(|case| short(&case.input).zip(short(case.output.as_ref()?))).collect();
    let is_kept =
        |case: &&ShippedCase| own.contains(&(case.input.trim_ascii().into(), case.output.trim_ascii().into()));
    let same = SHIPPED.iter().find(|cases| 2 * cases.iter().filter(is_kept).count() > cases.len())?;
    Some(same.iter().filter(is_kept).filter(|case| case.hidden).count())
}
