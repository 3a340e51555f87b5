//! `check`: what is to be checked, and what is said of it.

mod args;
mod gate;

use super::Status;
use super::{console, options};
use crate::author::check::{Problem, ProblemKind};
use crate::challenge::Challenge;
use crate::ci::{baseline, changes::Changes, git, inputs, packages, proposal, unjudged};
use crate::course::Course;
use crate::evaluate::ChallengeEntries;
use crate::report::Report;
use gate::Gate;
use std::collections::BTreeSet;
use std::path::Path;

pub use args::Args;

pub fn run(course: Course, args: &Args) -> anyhow::Result<Status> {
    let takes_additions = args.allow_new_challenges && args.submissions.is_some();
    let course = &match &args.submissions {
        Some(checkout) if takes_additions => course.with_submissions_from(checkout)?.with_their_shared_files(),
        Some(checkout) => course.with_submissions_from(checkout)?,
        None => course,
    };
    let proposed = &course.proposed();
    args.reporting.prepare()?;
    let earlier = args.baseline.as_deref().map(super::report::read).transpose()?;
    let changes = args.since.as_ref().map(|revision| Changes::since(revision, course)).transpose()?;
    let mut ids = course.challenge_ids()?;
    let new_ids = if takes_additions { proposal::new_ids(proposed, &ids)? } else { Vec::new() };
    let [known, new] = load(course, takes_additions.then_some(proposed), &new_ids, args.challenge.as_deref())?;
    ids.extend(new_ids);
    ids.sort();

    let mut skipped = course.strays(&ids);
    let known = entered(course, known, &mut skipped);
    let new = entered(proposed, new, &mut skipped);
    if args.list_packages {
        let missing = &packages::missing(course, &known) | &packages::missing(proposed, &new);
        console::print(&missing.iter().map(|name| format!("{name}\n")).collect::<String>())?;
        return Ok(Status::Done);
    }
    skipped.iter().for_each(|reason| console::say("skipped", reason));

    let changed: BTreeSet<String> = match &changes {
        Some(changes) => changes.paths().cloned().collect(),
        None if args.submissions.is_some() => unjudged::differing(course),
        None => BTreeSet::new(),
    };
    let problems = changes.iter().flat_map(|changes| beyond_one_author(args, changes, &ids, course, &new)).collect();
    let not_judged = not_judged(args, &changed, &ids, course, known.iter().chain(&new));
    let mut gate =
        Gate { args, changes: changes.as_ref(), changed: &changed, problems, entered: Vec::new(), boards: Vec::new() };
    let judge = args.running.sandboxing.judge(course)?;
    let isolation = judge.isolation;
    let judge_of_new = (!new.is_empty()).then(|| judge.over(proposed));
    gate.check(judge, known, args.seed())?;
    if let Some(judge) = judge_of_new {
        gate.check(judge, new, args.public_seed())?;
    }

    let Gate { mut problems, entered, boards, .. } = gate;
    let mut records = Vec::new();
    for (ChallengeEntries { challenge, .. }, board) in entered.iter().zip(&boards) {
        let Some(then) = earlier.iter().flat_map(|report| &report.challenges).find(|then| then.id == challenge.id)
        else {
            continue;
        };
        let counts_bytes = !challenge.is_about_correctness();
        problems.extend(baseline::regressions(
            &challenge.id,
            &then.results,
            board,
            counts_bytes && course.settings.has_byte_ratchet(),
        ));
        records.extend(baseline::records(&challenge.id, &then.results, board).into_iter().filter(|_| counts_bytes));
    }
    problems.extend(not_judged);
    let status =
        |problem: &Problem| if problem.kind == ProblemKind::JudgeError { Status::JudgeFailed } else { Status::Failing };
    let status = problems.iter().map(status).max().unwrap_or(Status::Done);
    let report = Report::new(args.seed().shown(), isolation, &entered, boards);
    let folder = git::folder_of(&course.entries_root);
    args.reporting.write(Report { problems: Some(problems), records, skipped, folder, shard: args.shard, ..report })?;
    Ok(status)
}

/// The course's own challenges, and the new ones.
fn load(
    course: &Course,
    proposed: Option<&Course>,
    new_ids: &[String],
    wanted: Option<&str>,
) -> anyhow::Result<[Vec<Challenge>; 2]> {
    let Some(proposed) = proposed else { return Ok([options::load_challenges(course, wanted)?, Vec::new()]) };
    let mut new = Vec::new();
    for id in new_ids.iter().filter(|id| wanted.is_none_or(|wanted| course.is_same_id(id, wanted))) {
        new.extend(options::load_challenges(proposed, Some(id))?);
    }
    let has_only_new = !new.is_empty() && (wanted.is_some() || course.challenge_ids()?.is_empty());
    let mut known = if has_only_new { Vec::new() } else { options::load_challenges(course, wanted)? };
    known.iter_mut().try_for_each(|challenge| proposal::add_new_authors(challenge, proposed))?;
    Ok([known, new])
}

fn entered(course: &Course, challenges: Vec<Challenge>, skipped: &mut Vec<String>) -> Vec<ChallengeEntries> {
    let with_entries = |challenge: Challenge| {
        let entries = course.entries(&challenge);
        skipped.extend(entries.skipped);
        let keys = challenge.rank.clone();
        ChallengeEntries::new(challenge, entries.submissions, keys)
    };
    challenges.into_iter().map(with_entries).collect()
}

fn beyond_one_author(
    args: &Args,
    changes: &Changes,
    ids: &[String],
    course: &Course,
    new: &[ChallengeEntries],
) -> Vec<Problem> {
    let Some(author) = args.one_author.as_ref().filter(|_| args.shard().index == 1) else { return Vec::new() };
    let proposed = course.proposed();
    let of_new: BTreeSet<_> =
        new.iter().flat_map(|entered| inputs::of_challenge(&proposed, &entered.challenge).paths).collect();
    let is_added = |path: &str| of_new.contains(Path::new(path)) && !course.root.join(path).exists();
    changes.beyond_one_author(author.as_deref(), ids, course, |path| {
        args.allow_new_challenges && (course.is_shared(path) || is_added(path))
    })
}

fn not_judged<'a>(
    args: &Args,
    changed: &BTreeSet<String>,
    ids: &[String],
    course: &Course,
    all: impl Iterator<Item = &'a ChallengeEntries>,
) -> Vec<Problem> {
    let mut in_scope = BTreeSet::new();
    let mut found = BTreeSet::new();
    for ChallengeEntries { challenge, submissions, .. } in all {
        in_scope.insert(&*challenge.id);
        for entry in submissions {
            let helpers =
                entry.surroundings.files.iter().map(|file| &file.name).filter(|name| course.is_helper_of(entry, name));
            found.extend(helpers.chain([&entry.path]).cloned());
        }
    }
    let own_changes = || changed.iter().filter(|path| args.shard().holds(path));
    let mut problems = unjudged::problems(own_changes(), &found, course, ids, |id| in_scope.contains(id));
    if args.submissions.is_some() && !args.allow_new_challenges {
        problems.extend(unjudged::shared_problems(own_changes(), &found, course));
    }
    problems
}
