//! Partial credit, by a challenge's groups.

use crate::challenge::{Group, Scoring};
use crate::result::{CaseResult, GroupScore, Score};
use std::collections::HashSet;

/// What a challenge without groups is worth, shared evenly by its cases.
const UNGROUPED_POINTS: f64 = 100.0;

pub fn score(groups: &[Group], cases: &[CaseResult]) -> Score {
    let everything = [Group {
        name: "all cases".into(),
        points: UNGROUPED_POINTS,
        scoring: Scoring::Proportional,
        requires: Vec::new(),
    }];
    let mut scores = Vec::new();
    for group in if groups.is_empty() { &everything } else { groups } {
        let members = || cases.iter().filter(|case| groups.is_empty() || case.group.as_ref() == Some(&group.name));
        let passed = members().filter(|case| case.is_accepted()).count();
        let name = group.name.clone();
        scores.push(GroupScore { name, points: group.points, earned: 0.0, passed, total: members().count() });
    }
    let blocked = blocked(groups, &scores);
    let mut whole = 0.0;
    let mut shares = 0.0;
    for (score, group) in scores.iter_mut().zip(groups.iter().chain(&everything)) {
        if blocked.contains(&*group.name) {
            continue;
        }
        if score.passed == score.total {
            score.earned = group.points;
            whole += group.points;
        } else if group.scoring == Scoring::Proportional {
            let share = group.points * score.passed as f64 / score.total as f64;
            score.earned = round_down(share);
            shares += share;
        }
    }
    let possible = round_sum(scores.iter().map(|score| score.points).sum());
    Score { earned: round_sum(whole + round_down(shares)), possible, groups: scores }
}

/// The groups that require a failed one, directly or through others.
fn blocked<'a>(groups: &'a [Group], scores: &[GroupScore]) -> HashSet<&'a str> {
    let mut blocked = HashSet::new();
    let mut pending: Vec<&String> = groups
        .iter()
        .zip(scores)
        .filter(|(_, score)| score.passed < score.total)
        .map(|(group, _)| &group.name)
        .collect();
    while let Some(failed) = pending.pop() {
        let dependants = groups.iter().filter(|group| group.requires.contains(failed));
        pending.extend(dependants.map(|group| &group.name).filter(|name| blocked.insert(name.as_str())));
    }
    blocked
}

/// To hundredths. Down, so that only passing every case shows full marks.
fn round_down(points: f64) -> f64 {
    (points * 100.0 + 1e-6).floor() / 100.0
}

/// Adding fractions leaves an error in the last digits.
fn round_sum(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}
