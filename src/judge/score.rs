//! Partial credit, by a challenge's groups.

use super::CaseResult;
use crate::challenge::{Group, Scoring};
use crate::verdict::Verdict;
use serde::{Deserialize, Serialize};

/// What a challenge without groups is worth, shared evenly by its cases.
const UNGROUPED_POINTS: f64 = 100.0;

#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct GroupScore {
    pub name: String,
    pub points: f64,
    pub earned: f64,
    pub passed: usize,
    pub total: usize,
}

pub fn by_group(groups: &[Group], cases: &[CaseResult]) -> Vec<GroupScore> {
    let score = |group: &Group| {
        let members = || cases.iter().filter(|case| groups.is_empty() || case.group.as_ref() == Some(&group.name));
        let (passed, total) = (members().filter(|case| case.verdict == Verdict::Accepted).count(), members().count());
        let earned = match group.scoring {
            _ if group.requires.iter().any(|name| {
                cases.iter().any(|case| case.group.as_ref() == Some(name) && case.verdict != Verdict::Accepted)
            }) =>
            {
                0.0
            }
            _ if passed == total => group.points,
            Scoring::AllOrNothing => 0.0,
            // Rounded down, so that only a clean sheet shows full marks.
            Scoring::Proportional => (group.points * 100.0 * passed as f64 / total as f64 + 1e-6).floor() / 100.0,
        };
        GroupScore { name: group.name.clone(), points: group.points, earned, passed, total }
    };
    let everything = [Group {
        name: "all cases".into(),
        points: UNGROUPED_POINTS,
        scoring: Scoring::Proportional,
        requires: Vec::new(),
    }];
    if groups.is_empty() { &everything } else { groups }.iter().map(score).collect()
}

/// Points earned and possible, without the dust that adding fractions leaves.
pub fn total(groups: &[GroupScore]) -> (f64, f64) {
    let sum = |part: fn(&GroupScore) -> f64| (groups.iter().map(part).sum::<f64>() * 1e6).round() / 1e6 + 0.0;
    (sum(|group| group.earned), sum(|group| group.points))
}
