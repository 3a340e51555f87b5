//! A scorecard as the `card` and `cases` columns hold it. A new field must be optional.

use super::{Result, from_json, to_json};
use crate::challenge::Objective;
use crate::result::{CaseResult, Credit, Diagnosis, Evidence, Figures, Flaky, GroupScore, Machine, RunResult, Score};
use crate::result::{Reach, Scorecard, SubmissionInfo, Timing};
use crate::{sandbox::Isolation, style::Style, units::Time, verdict::Verdict};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct StoredCard {
    author: String,
    path: String,
    language: String,
    style: Style,
    bytes: u64,
    chars: u64,
    bytes_note: Option<String>,
    suspicion: Option<String>,
    verdict: Verdict,
    message: Option<String>,
    passed: usize,
    total: usize,
    /// The figures of the visible cases. A row without them is read with its cases.
    visible: Option<Figures>,
    #[serde(default)]
    maybe_starved: bool,
    #[serde(default)]
    saved_ms: Time,
    isolation: Isolation,
    toolchain: Option<String>,
    worker: Option<String>,
    score: f64,
    max_score: f64,
    groups: Vec<GroupScore>,
    objective: Option<Objective>,
    value: Option<f64>,
    reach: Option<Reach>,
    cpu_ms: Time,
    wall_ms: Time,
    memory_kib: u64,
    #[serde(default)]
    samples: Vec<Figures>,
    startup_ms: Option<Time>,
    class: Option<String>,
    confirmed: usize,
    flaky: Option<Flaky>,
    diagnosis: Option<Diagnosis>,
    /// Format 1 has it, always empty.
    cases: [(); 0],
}

#[derive(Serialize, Deserialize)]
struct StoredCase {
    name: String,
    verdict: Verdict,
    hidden: bool,
    group: Option<String>,
    #[serde(flatten)]
    figures: Figures,
    credit: Option<Credit>,
    message: Option<String>,
    evidence: Option<Box<Evidence>>,
}

/// Rulings are not stored with it: they can change at any time.
#[rustfmt::skip]
pub fn to_columns(card: Scorecard) -> [String; 2] {
    let Scorecard { submission, run, score, reach, timing, confirmed, flaky, diagnosis, .. } = card;
    let SubmissionInfo { author, path, language, style, bytes, chars, bytes_note, suspicion, .. } = submission;
    let RunResult { verdict, message, passed, total, visible_figures, cases, machine, maybe_starved, saved: saved_ms, .. } = run;
    let Machine { isolation, toolchain, worker, .. } = machine;
    let Score { earned: score, possible: max_score, groups, objective, value } = score;
    let Timing { figures: Figures { cpu: cpu_ms, wall: wall_ms, memory_kib }, samples, startup: startup_ms, class, .. } = timing;
    let cases = cases.into_iter().map(|CaseResult { name, verdict, hidden, group, figures, credit, message, evidence, .. }| {
        StoredCase { name, verdict, hidden, group, figures, credit, message, evidence }
    });
    let card = StoredCard {
        author, path, language, style, bytes, chars, bytes_note, suspicion, verdict, message, passed, total,
        visible: Some(visible_figures), maybe_starved, saved_ms, isolation, toolchain, worker, score, max_score, groups,
        objective, value, reach, cpu_ms, wall_ms, memory_kib, samples, startup_ms, class, confirmed, flaky, diagnosis, cases: [],
    };
    [to_json(&card), to_json(&cases.collect::<Vec<_>>())]
}

#[rustfmt::skip]
pub fn from_columns(card: &str, cases: Option<&str>) -> Result<Scorecard> {
    let StoredCard {
        author, path, language, style, bytes, chars, bytes_note, suspicion, verdict, message, passed, total,
        visible, maybe_starved, saved_ms, isolation, toolchain, worker, score, max_score, groups,
        objective, value, reach, cpu_ms, wall_ms, memory_kib, samples, startup_ms, class, confirmed, flaky, diagnosis, cases: [],
    } = from_json(card)?;
    let cases = from_json::<Vec<_>>(cases.unwrap_or("[]"))?.into_iter();
    let cases = cases.map(|StoredCase { name, verdict, hidden, group, figures, credit, message, evidence }| {
        CaseResult { name, verdict, hidden, group, figures, credit, message, evidence, mistakes: None }
    });
    let run = RunResult::of(cases.collect(), Machine { toolchain, worker, ..Machine::new(isolation) });
    let visible_figures = visible.unwrap_or(run.visible_figures);
    let figures = Figures { cpu: cpu_ms, wall: wall_ms, memory_kib };
    Ok(Scorecard {
        submission: SubmissionInfo { author, path, language, style, bytes, chars, bytes_note, suspicion, submitted_at: None },
        run: RunResult { verdict, message, passed, total, visible_figures, maybe_starved, saved: saved_ms, ..run },
        score: Score { earned: score, possible: max_score, groups, objective, value },
        timing: Timing { figures, samples, startup: startup_ms, class, untimed: false },
        reach, confirmed, flaky, diagnosis, is_cached: false, disqualified: None, award: None,
    })
}
