//! A package's time limit: given, or derived from its accepted submissions.

use super::{Draft, Package, number};
use crate::evaluate::Executor;
use crate::judge::{Error, Job};
use crate::sandbox::Limits;
use crate::units::Time;
use std::time::Duration;

/// What an accepted submission gets while it is being timed.
const PATIENCE: Duration = Duration::from_secs(60);

/// In seconds. Legacy packages keep it in DOMjudge's files.
pub fn given(draft: &Draft, package: &Package) -> Option<f64> {
    let text = |name| String::from_utf8(draft.read(name).ok()?).ok();
    let in_ini = || {
        text("domjudge-problem.ini")?
            .lines()
            .find_map(|line| line.strip_prefix("timelimit")?.trim_matches([' ', '=', '\'', '"']).parse().ok())
    };
    number(&package.problem["limits"]["time_limit"]).or_else(|| text(".timelimit")?.trim().parse().ok()).or_else(in_ini)
}

pub struct Timing {
    accepted: Vec<String>,
    multiplier: f64,
    resolution: f64,
}

impl Timing {
    pub(super) fn new(package: &Package, accepted: Vec<String>) -> Self {
        let limits = &package.problem["limits"];
        let multiplier = if package.is_legacy {
            number(&limits["time_multiplier"]).unwrap_or(5.0)
        } else {
            number(&limits["time_multipliers"]["ac_to_time_limit"]).unwrap_or(2.0)
        };
        Self {
            accepted,
            multiplier,
            resolution: number(&limits["time_resolution"]).filter(|&step| step > 0.0).unwrap_or(1.0),
        }
    }

    /// The least multiple of the resolution that gives the slowest accepted run its margin.
    pub fn derive(&self, draft: &mut Draft, executor: &dyn Executor) -> Result<(), Error> {
        let judge = executor.judge();
        let mut challenge = judge.course.challenge(&draft.id)?;
        judge.ensure_checker(&challenge)?;
        challenge.limits = Limits { cpu: PATIENCE, wall: PATIENCE * 2, ..challenge.limits };
        let mut submissions = judge.course.entries(&challenge).submissions;
        submissions.retain(|submission| self.accepted.contains(&submission.path));
        let jobs: Vec<Job> =
            submissions.iter().map(|entry| Job::new(&challenge, &challenge.cases, entry).until_failure()).collect();
        let runs = executor.run("timing the accepted submissions", &jobs, true);
        for (entry, run) in submissions.iter().zip(&runs).filter(|(_, run)| !run.is_accepted()) {
            draft.notes.push(format!("{} is {} here, so it has no say in the time limit", entry.path, run.verdict));
        }
        let Some(slowest) =
            runs.iter().filter(|run| run.is_accepted()).flat_map(|run| &run.cases).map(|case| case.figures.cpu).max()
        else {
            draft.notes.push("no submission is accepted here, so the default time limit holds".into());
            return Ok(());
        };
        let Time(micros) = slowest;
        let seconds =
            ((micros as f64 / 1e6 * self.multiplier / self.resolution).ceil().max(1.0) * self.resolution * 1e3).round()
                / 1e3;
        draft.notes.push(format!(
            "the time limit is {seconds} s, from {} times the slowest accepted run here, {slowest}",
            self.multiplier
        ));
        if let Some(limits) = draft.table.get_mut("limits").and_then(toml::Value::as_table_mut) {
            limits.insert("time".into(), format!("{seconds}s").into());
        }
        Ok(())
    }
}
