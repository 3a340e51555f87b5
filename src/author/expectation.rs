//! Holds a result to what `[expect]` asks beyond its verdict. Pure.

use crate::challenge::{CaseRule, Expectation, name_pattern};
use crate::result::{CaseResult, Scorecard};
use crate::verdict::Verdict;

pub enum Unmet {
    Verdict(String),
    Score(String),
}

pub fn unmet(expectation: &Expectation, card: &Scorecard) -> Option<Unmet> {
    let score = &card.score;
    let (noun, earned) =
        if score.objective.is_some() { ("value", score.value.unwrap_or_default()) } else { ("score", score.earned) };
    if let Some(range) = expectation.score.filter(|range| !range.holds(earned)) {
        return Some(Unmet::Score(format!("expected a {noun} of {range}, got {earned}")));
    }
    if expectation.partial && score.objective.is_none() && score.earned >= score.possible {
        return Some(Unmet::Score(format!("expected less than the full score, got {earned} of {}", score.possible)));
    }
    expectation.cases.iter().find_map(|rule| broken(rule, card))
}

fn broken(rule: &CaseRule, card: &Scorecard) -> Option<Unmet> {
    let pattern = rule.name.as_deref().map(name_pattern);
    let is_named = |name: &str| pattern.as_ref().is_none_or(|is_named| is_named(name));
    let cases: Vec<&CaseResult> = card
        .run
        .cases
        .iter()
        .filter(|case| is_named(&case.name) || case.group.as_deref().is_some_and(is_named))
        .collect();
    let scope = rule.name.as_ref().map(|name| format!(" of {name}")).unwrap_or_default();
    let either = |verdicts: &[Verdict]| verdicts.iter().map(Verdict::to_string).collect::<Vec<_>>().join(" or ");
    let is_forbidden = |case: &&&CaseResult| {
        !rule.permitted.is_empty() && case.verdict != Verdict::Skipped && !rule.permitted.contains(&case.verdict)
    };
    let says = |case: &&CaseResult, text: &str| {
        case.message
            .iter()
            .chain(case.evidence.iter().map(|evidence| &evidence.judge_message))
            .any(|said| said.contains(text))
    };
    let earned: f64 = card.score.groups.iter().filter(|group| is_named(&group.name)).map(|group| group.earned).sum();
    if cases.is_empty() {
        Some(Unmet::Verdict(format!("[expect] has a rule for the cases{scope}, and there are none")))
    } else if let Some(case) = cases.iter().find(is_forbidden) {
        Some(Unmet::Verdict(format!("expected {} on \"{}\", got {}", either(&rule.permitted), case.name, case.verdict)))
    } else if !rule.required.is_empty() && !cases.iter().any(|case| rule.required.contains(&case.verdict)) {
        Some(Unmet::Verdict(format!("expected {} on some case{scope}, and no case got that", either(&rule.required))))
    } else if let Some(text) = rule.message.as_ref().filter(|text| !cases.iter().any(|case| says(case, text))) {
        Some(Unmet::Verdict(format!("expected the checker to say \"{text}\" on some case{scope}")))
    } else {
        let range = rule.score.filter(|range| card.score.objective.is_none() && !range.holds(earned))?;
        Some(Unmet::Score(format!("expected a score of {range} from the groups{scope}, got {earned}")))
    }
}
