//! Why a group scores nothing. A candidate reads it too, so it names no case.

use crate::challenge::{Aggregate, Challenge, OnReject, Scoring};
use crate::result::{GroupScore, Scorecard};
use crate::units::count;
use std::collections::BTreeMap;

/// By the group's name.
pub fn of(challenge: &Challenge, card: &Scorecard) -> BTreeMap<String, String> {
    let lost = card.score.groups.iter().filter(|group| group.earned == 0.0 && group.points > 0.0);
    lost.map(|group| (group.name.clone(), rule(challenge, card, group))).collect()
}

fn rule(challenge: &Challenge, card: &Scorecard, score: &GroupScore) -> String {
    let group = challenge.groups.iter().find(|group| group.name == score.name);
    let grader = challenge.graders.get(&score.name).or(challenge.graders.get(""));
    let requires = group.map(|group| &group.requires).or(grader.map(|grader| &grader.requires));
    let is_lost = |name: &&String| {
        let is_it = |other: &&GroupScore| other.name == **name || other.name.starts_with(&format!("{name}/"));
        card.score
            .groups
            .iter()
            .filter(is_it)
            .any(|other| other.passed < other.total || (other.earned == 0.0 && other.points > 0.0))
    };
    let is_all_or_nothing = group.is_some_and(|group| group.scoring != Scoring::Proportional)
        || grader.is_some_and(|grader| grader.program.is_none() && matches!(grader.aggregate(), Aggregate::Min));
    let failed = count(score.total - score.passed, "case");
    match requires.into_iter().flatten().find(is_lost) {
        Some(required) if score.passed > 0 => format!("it counts only if all of \"{required}\" is passed"),
        _ if score.passed == 0 => "no case passed".into(),
        _ if score.passed == score.total && grader.is_none() => "the checker gave its answers no credit".into(),
        _ if score.passed < score.total && is_all_or_nothing => format!("all or nothing, and {failed} did not pass"),
        _ if challenge.graders.values().any(|grader| grader.on_reject != OnReject::Continue) => {
            "scoring stops at the first case that fails".into()
        }
        _ => "what it passed earns no points".into(),
    }
}
