//! What a run's cases earn: points, by a challenge's groups or its graders, and a value where it has an objective.

mod graders;
mod groups;

use crate::challenge::{Aggregate, Case, Challenge, Group, Objective, OnReject, RankKey, Scoring};
use crate::diagnostic::Diagnostic;
use crate::result::{CaseResult, Credit, RunResult, Score};
use crate::verdict::Verdict;

pub use graders::CustomGrader;
pub use groups::{by_groups, case_points, round_sum};

/// A grader that `sets_verdict` may also overrule the cases.
pub fn score<E: From<Diagnostic>>(
    challenge: &Challenge,
    run: &mut RunResult,
    custom: CustomGrader<E>,
) -> Result<Score, E> {
    let cases = &run.cases;
    let was_run = cases.iter().any(|case| case.verdict != Verdict::Skipped) && run.verdict.is_earned();
    let graded =
        (!challenge.graders.is_empty()).then(|| graders::score(&challenge.graders, cases, custom)).transpose()?;
    let (graded, is_accepted) = graded
        .map(|(score, is_accepted)| (Score { earned: if was_run { score.earned } else { 0.0 }, ..score }, is_accepted))
        .unzip();
    match is_accepted.filter(|_| was_run && challenge.graders[""].sets_verdict) {
        Some(true) => run.verdict = Verdict::Accepted,
        Some(false) if run.is_accepted() => {
            run.verdict = Verdict::WrongAnswer;
            run.message = Some("it passes each case, and the grader rejects it".into());
        }
        _ => {}
    }
    let Some(objective) = challenge.objective else {
        return Ok(graded.unwrap_or_else(|| by_groups(&challenge.groups, cases)));
    };
    let is_whole = cases.iter().all(CaseResult::is_accepted);
    let value = |case: &CaseResult| if let Some(Credit::Value(value)) = case.credit { value } else { 0.0 };
    let value = match graded {
        // Failing a case must not be a way to a lower sum.
        Some(graded) => (is_whole || objective == Objective::Max).then_some(graded.earned),
        None => is_whole.then(|| without_noise(cases.iter().map(value).sum())),
    };
    Ok(Score { value, objective: Some(objective), ..by_groups(&challenge.groups, cases) })
}

/// Whether a case can earn points after others of its group have failed.
pub fn has_own_points(challenge: &Challenge, case: &Case) -> bool {
    let is_proportional =
        |group: &Group| case.group.as_ref() == Some(&group.name) && group.scoring == Scoring::Proportional;
    let grader = challenge.graders.get(case.name.rsplit_once('/').map_or("", |(folder, _)| folder));
    let is_ranked_by_share =
        challenge.groups.is_empty() && grader.is_none() && challenge.rank.contains(&RankKey::Score);
    is_ranked_by_share
        || challenge.groups.iter().any(is_proportional)
        || grader.is_some_and(|grader| {
            grader.on_reject == OnReject::Continue
                && (grader.program.is_some() || !matches!(grader.aggregate(), Aggregate::Min))
        })
        || (challenge.groups.is_empty() && grader.is_some() && case.group.is_none())
}

/// Adding fractions leaves an error in the last digit, which must not break a tie.
fn without_noise(sum: f64) -> f64 {
    if sum.fract() == 0.0 { sum + 0.0 } else { format!("{sum:.13e}").parse().unwrap_or(sum) }
}
