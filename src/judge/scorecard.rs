//! The one record that is stored, ranked and rendered. Its JSON is described in docs/reports.md.

use super::mistakes::{Mistake, PossibleMistakes};
use super::score::{self, GroupScore};
use crate::challenge::{Case, Challenge, RankKey};
use crate::sandbox::Isolation;
use crate::style::Style;
use crate::submission::Submission;
use crate::units::Time;
use crate::verdict::Verdict;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Scorecard {
    pub author: String,
    pub path: String,
    pub language: String,
    pub style: Style,
    pub verdict: Verdict,
    pub passed: usize,
    pub total: usize,
    pub score: f64,
    pub max_score: f64,
    pub groups: Vec<GroupScore>,
    pub bytes: u64,
    pub chars: u64,
    /// Summed over the cases. With samples, this and the next two are their medians.
    #[serde(rename = "cpu_ms")]
    pub cpu: Time,
    #[serde(rename = "wall_ms")]
    pub wall: Time,
    /// The peak over the cases.
    pub memory_kib: u64,
    pub isolation: Isolation,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub toolchain: Option<String>,
    /// The worker that judged it, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    /// The kind of machine that its figures are from, where there can be several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// Its figures are from another class than the board's, so they win nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub untimed: bool,
    /// Why it was not run, or could not be judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// How many further passes it came through.
    pub confirmed: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flaky: Option<Flaky>,
    /// One for each time that it was measured again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub samples: Vec<Figures>,
    /// The CPU time of one run of an empty program in its language.
    #[serde(rename = "startup_ms", default, skip_serializing_if = "Option::is_none")]
    pub startup: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bytes_note: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suspicion: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub disqualified: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub award: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<Diagnosis>,
    pub cases: Vec<CaseResult>,
}

/// A mistake that explains every wrong answer.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Diagnosis {
    pub kind: String,
    pub hint: String,
}

/// It passed every case once, and failed on a later pass.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Flaky {
    pub case: String,
    /// Of that pass. `None` if it is secret.
    pub seed: Option<u64>,
    pub replay: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Figures {
    #[serde(rename = "cpu_ms")]
    pub cpu: Time,
    #[serde(rename = "wall_ms")]
    pub wall: Time,
    pub memory_kib: u64,
}

impl Figures {
    /// The times summed, and the memory's peak.
    pub fn over<'a>(cases: impl Iterator<Item = &'a CaseResult> + Clone) -> Self {
        Self {
            cpu: Time(cases.clone().map(|case| case.cpu.0).sum()),
            wall: Time(cases.clone().map(|case| case.wall.0).sum()),
            memory_kib: cases.map(|case| case.memory_kib).max().unwrap_or(0),
        }
    }

    /// `key` is a measured one.
    pub fn get(&self, key: RankKey) -> u64 {
        match key {
            RankKey::Memory => self.memory_kib,
            RankKey::Wall => self.wall.0,
            _ => self.cpu.0,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(rename = "cpu_ms")]
    pub cpu: Time,
    #[serde(rename = "wall_ms")]
    pub wall: Time,
    pub memory_kib: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    #[serde(skip)]
    pub clues: Option<Box<PossibleMistakes>>,
}

impl CaseResult {
    pub fn not_run(case: &Case, verdict: Verdict) -> Self {
        let (name, group) = (case.name.clone(), case.group.clone());
        Self {
            name,
            verdict,
            hidden: case.hidden,
            group,
            cpu: Time(0),
            wall: Time(0),
            memory_kib: 0,
            message: None,
            evidence: None,
            clues: None,
        }
    }

    pub fn could_be(&self, mistake: Mistake) -> bool {
        self.clues.as_ref().is_some_and(|clues| clues.mistakes.contains(&mistake))
    }

    pub fn fingerprint(&self) -> Option<blake3::Hash> {
        self.clues.as_ref()?.fingerprint
    }
}

/// Excerpts, with invisible bytes drawn.
#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Evidence {
    pub input: String,
    pub expected: String,
    pub stdout: String,
    pub stderr: String,
    pub diff: Vec<String>,
}

impl Scorecard {
    pub fn not_run(submission: &Submission, cases: &[Case], verdict: Verdict, isolation: Isolation) -> Self {
        Self {
            author: submission.author.clone(),
            path: submission.path.clone(),
            language: submission.language.id.clone(),
            style: submission.style,
            verdict,
            passed: 0,
            total: cases.len(),
            score: 0.0,
            max_score: 0.0,
            groups: Vec::new(),
            bytes: submission.bytes,
            chars: submission.chars(),
            cpu: Time(0),
            wall: Time(0),
            memory_kib: 0,
            isolation,
            toolchain: None,
            worker: None,
            class: None,
            untimed: false,
            message: None,
            confirmed: 0,
            flaky: None,
            samples: Vec::new(),
            startup: None,
            bytes_note: None,
            suspicion: None,
            disqualified: None,
            award: None,
            diagnosis: None,
            cases: cases.iter().map(|case| CaseResult::not_run(case, Verdict::Skipped)).collect(),
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub fn is_ranked(&self) -> bool {
        self.verdict.is_earned() && self.disqualified.is_none()
    }

    pub fn figures(&self) -> Figures {
        Figures { cpu: self.cpu, wall: self.wall, memory_kib: self.memory_kib }
    }

    pub fn sorted_samples(&self, key: RankKey) -> Vec<u64> {
        let mut values: Vec<u64> = self.samples.iter().map(|sample| sample.get(key)).collect();
        values.sort_unstable();
        values
    }

    pub fn add_sample(&mut self, again: &Self) {
        if self.class != again.class {
            self.samples.clear();
        }
        (self.class, self.untimed) = (again.class.clone(), again.untimed);
        self.startup = again.startup.or(self.startup);
        self.samples.push(again.figures());
        let [cpu, wall, memory_kib] = [RankKey::Time, RankKey::Wall, RankKey::Memory].map(|key| {
            let sorted = self.sorted_samples(key);
            sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
        });
        (self.cpu, self.wall, self.memory_kib) = (Time(cpu), Time(wall), memory_kib);
    }

    /// Adds what is known of the submission without running it.
    pub fn annotate(&mut self, challenge: &Challenge, submission: &Submission) {
        self.apply_rulings(challenge);
        self.bytes_note = submission.language.count_bytes(&submission.source).1;
        self.suspicion = (!submission.language.is_binary())
            .then(|| super::lookup::notice(&submission.source, &challenge.cases))
            .flatten();
    }

    pub fn apply_rulings(&mut self, challenge: &Challenge) {
        let ruling = |table: &BTreeMap<String, String>| {
            let in_folder = format!("{}/{}", self.author, self.path);
            [challenge.name_of(&self.path), &in_folder, &self.author]
                .into_iter()
                .find_map(|name| table.get(name))
                .cloned()
        };
        (self.disqualified, self.award) = (ruling(&challenge.disqualify), ruling(&challenge.award));
    }

    /// For a failing entry, which could spell a hidden input out in the memory or time that it uses.
    pub fn keep_only_visible_figures(&mut self) {
        if !self.is_accepted() {
            let visible = Figures::over(self.cases.iter().filter(|case| !case.hidden));
            (self.cpu, self.wall, self.memory_kib) = (visible.cpu, visible.wall, visible.memory_kib);
            self.samples.clear();
        }
    }

    pub fn tally(&mut self, challenge: &Challenge) {
        let score = score::Score::of(&challenge.groups, &self.cases);
        (self.score, self.max_score, self.groups) = (score.earned, score.possible, score.groups);
    }

    pub fn flakiness(&self) -> Option<String> {
        self.flaky.as_ref().map(|flaky| {
            format!(
                "flaky: it passed every case, then failed \"{}\" on a later pass; replay with: {}",
                flaky.case, flaky.replay
            )
        })
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict != Verdict::Accepted)
    }
}

/// A scorecard that may be shown to its entrant. Whatever they see is rendered from this type.
#[derive(Serialize)]
pub struct Redacted(Scorecard);

impl Redacted {
    /// A hidden case keeps its name, verdict and figures. Even its message can hold an exit status
    /// that the program chose.
    pub fn new(card: &Scorecard) -> Self {
        // The suspicion would tell whether a guess at a hidden answer is right.
        let mut card = Scorecard { suspicion: None, ..card.clone() };
        for case in card.cases.iter_mut().filter(|case| case.hidden) {
            (case.message, case.evidence) = (None, None);
        }
        Self(card)
    }

    /// For a page that leaves the building: hidden cases are only counted, and no seed is told.
    pub fn without_hidden_cases(card: &Scorecard) -> Self {
        let mut card = Scorecard { flaky: None, ..Self::new(card).0 };
        card.cases.retain(|case| !case.hidden);
        Self(card)
    }

    /// For a contest's player, who is told nothing of the machines either.
    pub fn for_player(card: &Scorecard) -> Self {
        let mut card = Scorecard { worker: None, ..Self::without_hidden_cases(card).0 };
        card.keep_only_visible_figures();
        if card.verdict == Verdict::JudgeError {
            card.message =
                Some("the judge failed; this does not count against you, and the organiser can see why".into());
            card.cases.clear();
        }
        Self(card)
    }

    /// For an organiser who has asked to see hidden cases.
    pub fn revealed(card: &Scorecard) -> Self {
        Self(card.clone())
    }
}

impl std::ops::Deref for Redacted {
    type Target = Scorecard;

    fn deref(&self) -> &Scorecard {
        &self.0
    }
}
