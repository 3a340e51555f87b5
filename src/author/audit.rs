//! How strong a challenge's cases are, and whether its limits suit its entries.

use crate::challenge::{Case, Challenge};
use crate::evaluate::{self, CaseGenerator, ChallengeEntries, Job, Plan, Progress, derive_seed, judge_all};
use crate::judge::{CaseResult, Error, Judge, Scorecard, score};
use crate::text::quote;
use crate::units::{Time, show_duration, show_size};
use crate::verdict::Verdict;
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

/// A table must hold the answers of this many generates of the random cases.
const DRAWS: usize = 10;
/// About what a golfer spends on looking an answer up, and on each entry's key.
const TABLE_BYTES: usize = 25;
const KEY_BYTES: usize = 2;
/// A too-slow entry is given this many times the limit, to see by how much it misses.
const LIMIT_FACTOR: u32 = 3;
const HEADROOM: u64 = 3;

pub struct Audit {
    pub findings: Vec<String>,
    pub time_limit: Option<String>,
}

pub fn audit(
    judge: &Judge,
    mut entered: ChallengeEntries,
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<Audit, Error> {
    let cards = evaluate::cards(judge, std::slice::from_ref(&entered), plan, progress)?.remove(0);
    let challenge = &entered.challenge;
    let mut generator = CaseGenerator::new(judge, challenge)?;
    let cases = [challenge.cases.clone(), generator.generate(plan.seed)?].concat();
    let mut pool = cases.clone();
    for generate in 1..DRAWS {
        pool.extend(generator.generate(derive_seed(&format!("{}/audit/{generate}", plan.seed)))?);
    }
    let mut findings = uncaught_pitfalls(judge, challenge, &cases, plan, progress)?;
    findings.extend(constant_output(challenge, &cases)?);
    findings.extend(duplicates(challenge)?);
    findings.extend(short_table(&pool, &cards)?);
    findings.extend(cards.iter().filter(|card| card.is_accepted()).flat_map(|card| near_limits(challenge, card)));
    drop(generator);

    let limit = challenge.limits.cpu;
    entered.challenge.limits = entered.challenge.limits.with_times_multiplied(LIMIT_FACTOR);
    let too_slow = entered.submissions.iter().zip(&cards).filter(|(_, card)| card.verdict == Verdict::TimeLimit);
    let jobs: Vec<Job> = too_slow
        .map(|(submission, _)| Job { challenge: &entered.challenge, cases: &cases, submission, stops_at_failure: true })
        .collect();
    progress.begin("timing the too-slow entries", jobs.len() * cases.len());
    Ok(Audit {
        findings,
        time_limit: suggest_time_limit(limit, &cards, &judge_all(judge, &jobs, plan.threads, progress)),
    })
}

fn uncaught_pitfalls(
    judge: &Judge,
    challenge: &Challenge,
    cases: &[Case],
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<Vec<String>, Error> {
    let programs = challenge
        .pitfalls
        .iter()
        .map(|pitfall| judge.course.trusted_program(&pitfall.file))
        .collect::<Result<Vec<_>, _>>()?;
    let jobs: Vec<Job> =
        programs.iter().map(|submission| Job { challenge, cases, submission, stops_at_failure: false }).collect();
    progress.begin("trying the pitfalls", jobs.len() * cases.len());
    let finding = |card: Scorecard| match card.cases.iter().position(|case| case.verdict == Verdict::WrongAnswer) {
        _ if card.is_accepted() => Some(format!("no case catches the pitfall {}", card.path)),
        None => Some(format!("the pitfall {} gives no wrong answer to be recognised by: {}", card.path, card.verdict)),
        Some(first) => (first >= challenge.cases.len() && first > 0)
            .then(|| format!("only a random case catches the pitfall {}", card.path)),
    };
    Ok(judge_all(judge, &jobs, plan.threads, progress).into_iter().filter_map(finding).collect())
}

/// The commonest answers are tried. Under proportional scoring any of them earns a little, so a tenth is let pass.
fn constant_output(challenge: &Challenge, cases: &[Case]) -> Result<Option<String>, Error> {
    let outputs = cases
        .iter()
        .map(|case| Ok(case.output.as_ref().map(|output| output.read()).transpose()?.unwrap_or_default()))
        .collect::<Result<Vec<_>, Error>>()?;
    let mut counts: BTreeMap<&[u8], usize> = BTreeMap::new();
    outputs.iter().for_each(|output| *counts.entry(output).or_default() += 1);
    let mut commonest: Vec<(&[u8], usize)> = counts.into_iter().collect();
    commonest.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let attempt = |constant: &[u8]| {
        let verdict =
            |output| if challenge.compare.accepts(output, constant) { Verdict::Accepted } else { Verdict::WrongAnswer };
        let results: Vec<CaseResult> =
            cases.iter().zip(&outputs).map(|(case, output)| CaseResult::not_run(case, verdict(output))).collect();
        let score = score::Score::of(&challenge.groups, &results);
        ((score.earned, score.possible), results.iter().filter(|case| case.verdict == Verdict::Accepted).count())
    };
    let best = commonest
        .iter()
        .take(50)
        .map(|(constant, _)| (attempt(constant), *constant))
        .max_by(|a, b| a.0.0.0.total_cmp(&b.0.0.0));
    let scoring = best.filter(|(((earned, possible), passed), _)| {
        *earned > possible / 10.0 && (*passed > 1 || !challenge.groups.is_empty() || cases.len() == 1)
    });
    Ok(scoring.map(|(((earned, possible), passed), constant)| {
        format!(
            "the constant output {} passes {passed} of {} cases, and scores {earned} of {possible}",
            quote(constant.trim_ascii()),
            cases.len()
        )
    }))
}

fn duplicates(challenge: &Challenge) -> Result<Vec<String>, Error> {
    let (mut first_with, mut findings) = (HashMap::new(), Vec::new());
    for case in &challenge.cases {
        let first = *first_with.entry(blake3::hash(case.input.read()?.trim_ascii_end())).or_insert(case);
        if !std::ptr::eq(first, case) {
            findings.push(format!("the case \"{}\" is a duplicate: it has the input of \"{}\"", case.name, first.name));
        }
    }
    Ok(findings)
}

/// Where later generates still bring new inputs, no table can be complete.
fn short_table(pool: &[Case], cards: &[Scorecard]) -> Result<Option<String>, Error> {
    let (mut answers, mut last_news) = (HashMap::new(), 0);
    for (at, case) in pool.iter().enumerate() {
        let length =
            case.output.as_ref().map(|output| output.read()).transpose()?.map_or(0, |output| output.trim_ascii().len());
        if answers.insert(blake3::hash(&case.input.read()?), length).is_none() && case.name.starts_with("random ") {
            last_news = at;
        }
    }
    let table = TABLE_BYTES + answers.values().map(|length| length + KEY_BYTES).sum::<usize>();
    let honest = cards
        .iter()
        .filter(|card| card.is_accepted() && card.is_ranked() && card.suspicion.is_none())
        .min_by_key(|card| card.bytes);
    Ok(honest.filter(|best| (table as u64) < best.bytes && last_news * 4 <= pool.len() * 3).map(|best| {
        format!(
            "a lookup table of its {} inputs would take about {table} bytes, less than the {} of {}",
            answers.len(),
            best.bytes,
            best.path
        )
    }))
}

fn worst(card: &Scorecard, figure: fn(&CaseResult) -> u64) -> u64 {
    card.cases.iter().map(figure).max().unwrap_or(0)
}

fn near_limits(challenge: &Challenge, card: &Scorecard) -> Vec<String> {
    let limits = &challenge.limits;
    let time = |name, used: u64, limit: Duration| {
        (name, used, Time::from(limit).0, Time(used).to_string(), show_duration(limit))
    };
    let figures = [
        time("time", worst(card, |case| case.cpu.0), limits.cpu),
        time("wall", worst(card, |case| case.wall.0), limits.wall),
        ("memory", card.memory_kib << 10, limits.memory, show_size(card.memory_kib << 10), show_size(limits.memory)),
    ];
    let near = figures.into_iter().filter(|(_, used, limit, ..)| used * 2 > *limit);
    near.map(|(name, _, _, used, limit)| {
        format!("{} is accepted within a factor of two of the {name} limit: {used} of {limit}", card.path)
    })
    .collect()
}

fn suggest_time_limit(limit: Duration, cards: &[Scorecard], too_slow: &[Scorecard]) -> Option<String> {
    let slowest = cards.iter().filter(|card| card.is_accepted()).map(|card| worst(card, |case| case.cpu.0)).max()?;
    let quickest_too_slow = too_slow.iter().map(|card| (worst(card, |case| case.cpu.0), card.is_accepted())).min();
    // With little room between the two, the limit goes where both have the same margin.
    let wanted = quickest_too_slow
        .map_or(u64::MAX, |(slow, _)| (slowest as f64 * slow as f64).sqrt() as u64)
        .min(slowest * HEADROOM);
    let step = if wanted < 1_000_000 { 100_000 } else { 500_000 };
    let suggested = show_duration(Duration::from_micros(wanted.max(1).next_multiple_of(step)));
    let slow = quickest_too_slow.map(|(slow, ended)| {
        format!(", and the quickest too-slow one needs {}{}", if ended { "" } else { "over " }, Time(slow))
    });
    Some(format!(
        "suggested time limit: {suggested} (now {}); the slowest accepted entry needs {}{}",
        show_duration(limit),
        Time(slowest),
        slow.unwrap_or_default()
    ))
}
