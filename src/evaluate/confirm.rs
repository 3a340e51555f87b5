//! No luck at the top: whoever would lead a board runs again, on the fixed cases and on new random ones.

use super::generator::{CaseGenerator, derive_seed};
use super::{Field, Job, Plan, Progress};
use crate::challenge::{Case, MAX_RANDOM_BYTES};
use crate::judge::{Error, Flaky, Judge, Scorecard};
use crate::rank::{self, Lead};
use crate::text::shell_word;
use crate::verdict::Verdict;
use std::time::{Duration, Instant};

const MAX_PASSES: usize = 30;
/// With no budget, the passes are as many as it takes to run this many more cases.
const FIXED_CASE_RUNS: usize = 60;
/// Who leads only a language's board, or holds only a mark, gets this fraction of the budget.
const MINOR_LEAD_SHARE: u32 = 3;
/// About what a case costs beyond the program's own time.
const CASE_OVERHEAD: Duration = Duration::from_millis(1);

/// The cases of a entered's further passes, one pass after another, generated as they are first needed.
#[derive(Default)]
struct Passes<'a> {
    generator: Option<CaseGenerator<'a>>,
    cases: Vec<Case>,
    generating_time: Duration,
    bytes: u64,
}

/// When a leader falls, the next one is confirmed, until every leader has been.
pub(super) fn leaders<'a>(
    judge: &'a Judge,
    fields: &mut [Field<'a>],
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<(), Error> {
    let mut all_passes: Vec<Passes> = fields.iter().map(|_| Passes::default()).collect();
    loop {
        let mut wanted = Vec::new();
        for (at, (field, passes)) in fields.iter().zip(&mut all_passes).enumerate() {
            for (entry, count) in due(field, plan) {
                let card = &field.cards[entry];
                let count = passes.generate(judge, field, count, plan)?;
                wanted.extend((count > card.confirmed).then_some((
                    at,
                    entry,
                    card.confirmed * card.total..count * card.total,
                )));
            }
        }
        if wanted.is_empty() {
            return Ok(());
        }
        let jobs = wanted.iter().map(|(at, entry, span)| Job {
            cases: &all_passes[*at].cases[span.clone()],
            stops_at_failure: true,
            ..fields[*at].job(*entry)
        });
        progress.begin("confirming the leaders", wanted.iter().map(|(.., span)| span.len()).sum());
        let outcomes = plan.judge_all(judge, &jobs.collect::<Vec<_>>(), progress);
        for ((at, entry, _), outcome) in wanted.into_iter().zip(outcomes) {
            let Field { entered, cards, .. } = &mut fields[at];
            take_in(&mut cards[entry], outcome, &entered.challenge.id, plan.shown(plan.seed));
        }
    }
}

/// The entries that get further passes, and how many.
fn due(field: &Field, plan: &Plan) -> Vec<(usize, usize)> {
    if let Some(passes) = &plan.passes {
        let accepted = field.cards.iter().enumerate().filter(|(_, card)| card.is_accepted());
        return accepted.filter_map(|(entry, card)| Some((entry, MAX_PASSES.min(*passes.get(&card.path)?)))).collect();
    }
    // Times differ from run to run, so a repeatable run cannot choose its leaders by them.
    let leaders = rank::leaders(&field.cards, &field.entered.keys, plan.confirm_budget.is_some());
    let count = |entry: usize, lead| pass_count(&field.cards[entry], lead, plan.runs, plan.confirm_budget);
    leaders.into_iter().map(|(entry, lead)| (entry, count(entry, lead))).collect()
}

/// Adds the outcome of an entry's next passes to its card. `seed` is the run's, unless that is secret.
pub fn take_in(card: &mut Scorecard, outcome: Scorecard, challenge: &str, seed: Option<u64>) {
    card.confirmed += outcome.cases.iter().take_while(|case| case.verdict == Verdict::Accepted).count() / card.total;
    if !outcome.is_accepted() {
        demote(card, outcome, challenge, seed.map(|seed| pass_seed(seed, card.confirmed)));
    }
}

pub fn pass_count(card: &Scorecard, lead: Lead, runs: Option<usize>, budget: Option<Duration>) -> usize {
    let most = runs.map_or(MAX_PASSES, |runs| runs - 1);
    let Some(budget) = budget else {
        return if runs.is_some() { most } else { FIXED_CASE_RUNS.div_ceil(card.total).min(most) };
    };
    let budget = if lead == Lead::Overall { budget } else { budget / MINOR_LEAD_SHARE };
    passes_within(card, budget).min(most)
}

/// At least one.
pub fn passes_within(card: &Scorecard, budget: Duration) -> usize {
    let pass_time = Duration::from_micros(card.wall.0) + CASE_OVERHEAD * card.total as u32;
    (budget.div_duration_f64(pass_time) as usize).max(1)
}

pub fn pass_seed(seed: u64, pass: usize) -> u64 {
    derive_seed(&format!("{seed}/pass/{pass}"))
}

impl<'a> Passes<'a> {
    /// Tells how many of the `wanted` passes there are: a slow reference is held to the budget too.
    fn generate(&mut self, judge: &'a Judge, field: &Field<'a>, wanted: usize, plan: &Plan) -> Result<usize, Error> {
        let (challenge, size) = (&field.entered.challenge, field.cases.len());
        let generator = match &mut self.generator {
            Some(generator) => generator,
            none => none.insert(CaseGenerator::new(judge, challenge)?),
        };
        let budget = plan.confirm_budget.filter(|_| plan.passes.is_none());
        while self.cases.len() < wanted * size
            && self.bytes < MAX_RANDOM_BYTES
            && budget.is_none_or(|budget| self.generating_time <= budget)
        {
            let (started, seed) = (Instant::now(), pass_seed(plan.seed, self.cases.len() / size));
            let drawn = generator.generate(seed)?;
            self.bytes += drawn.iter().map(Case::bytes_in_memory).sum::<u64>();
            self.cases.extend(challenge.cases.iter().cloned().chain(drawn));
            self.generating_time += started.elapsed();
        }
        Ok(wanted.min(self.cases.len() / size))
    }
}

/// Gives an accepted entry the verdict of a later pass that it failed, whose cases came from `seed`.
pub fn demote(card: &mut Scorecard, later: Scorecard, challenge: &str, seed: Option<u64>) {
    (card.verdict, card.message) = (later.verdict, later.message);
    let failure = later.cases.into_iter().enumerate().find(|(_, case)| case.verdict != Verdict::Accepted);
    let Some((index, failed)) = failure.filter(|_| card.verdict.is_earned()) else { return };
    let replay = match seed {
        Some(seed) => format!("underpar test {} {} --seed {seed}", shell_word(challenge), shell_word(&card.path)),
        None => format!("underpar check {}, with the same UNDERPAR_SEED", shell_word(challenge)),
    };
    card.flaky = Some(Flaky { case: failed.name.clone(), seed, replay });
    card.cases[index % card.total] = failed;
    card.passed -= 1;
}
