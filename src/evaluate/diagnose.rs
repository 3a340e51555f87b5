//! Names a failing entry's mistake, but only one that explains every wrong answer.

use super::{Field, Job, Plan, Progress};
use crate::judge::{CaseResult, Diagnosis, Error, Judge, Mistake, Scorecard};
use crate::verdict::Verdict;

pub fn field(judge: &Judge, field: &mut Field, plan: &Plan, progress: &dyn Progress) -> Result<(), Error> {
    let challenge = &field.entered.challenge;
    let is_needed = field.cards.iter().any(|card| wrong_answers(card).next().is_some());
    let pitfalls = challenge
        .pitfalls
        .iter()
        .filter(|_| is_needed)
        .map(|pitfall| judge.course.trusted_program(&pitfall.file))
        .collect::<Result<Vec<_>, _>>()?;
    // A pitfall is run only on the cases that somebody got wrong.
    let missed: std::collections::BTreeSet<usize> =
        field.cards.iter().flat_map(wrong_answers).map(|(index, _)| index).collect();
    let (missed, cases): (Vec<usize>, Vec<_>) =
        missed.into_iter().map(|index| (index, field.cases[index].clone())).unzip();
    let jobs: Vec<Job> = pitfalls
        .iter()
        .map(|submission| Job { challenge, cases: &cases, submission, stops_at_failure: false })
        .collect();
    progress.begin("diagnosing", jobs.len() * cases.len());
    let outcomes = plan.judge_all(judge, &jobs, progress);
    for card in field.cards.iter_mut().filter(|card| card.verdict.is_earned()) {
        let makes_the_same = |pitfall: &Scorecard| {
            let same = |(index, case): (usize, &CaseResult)| {
                missed.binary_search(&index).is_ok_and(|at| pitfall.cases[at].fingerprint() == case.fingerprint())
            };
            wrong_answers(card).next().is_some() && wrong_answers(card).all(same)
        };
        let fallen_into = challenge.pitfalls.iter().zip(&outcomes).find(|(_, outcome)| makes_the_same(outcome));
        let own = fallen_into.map(|(pitfall, _)| Diagnosis { kind: "pitfall".into(), hint: pitfall.hint.clone() });
        card.diagnosis = own.or_else(|| name_common_mistake(card));
    }
    Ok(())
}

/// What can be said without running anything more.
pub fn name_common_mistake(card: &Scorecard) -> Option<Diagnosis> {
    let (kind, hint) = common_mistake(card)?.id_and_hint()?;
    Some(Diagnosis { kind: kind.into(), hint: hint.into() })
}

fn wrong_answers(card: &Scorecard) -> impl Iterator<Item = (usize, &CaseResult)> {
    card.cases.iter().enumerate().filter(|(_, case)| case.verdict == Verdict::WrongAnswer)
}

/// Where there is no wrong answer, it must explain every failure of any other kind.
fn common_mistake(card: &Scorecard) -> Option<Mistake> {
    let mut failures: Vec<&CaseResult> = wrong_answers(card).map(|(_, case)| case).collect();
    if failures.is_empty() {
        failures.extend(card.cases.iter().filter(|case| !matches!(case.verdict, Verdict::Accepted | Verdict::Skipped)));
    }
    failures
        .first()?
        .clues
        .as_ref()?
        .mistakes
        .iter()
        .copied()
        .find(|mistake| failures.iter().all(|case| case.could_be(*mistake)))
}
