use super::{Status, console, options};
use crate::course::Course;
use crate::report::browse;

/// List the course's challenges
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar -C demo list")]
pub struct ListArgs {}

/// Show a challenge's statement, rules and visible cases
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar show lock-screen")]
pub struct ShowArgs {
    /// A challenge's id
    id: String,
}

pub fn list(course: &Course) -> anyhow::Result<Status> {
    let challenges =
        if course.challenge_ids()?.is_empty() { Vec::new() } else { options::load_challenges(course, None)? };
    let counted = challenges.into_iter().map(|challenge| {
        let submissions = course.entries(&challenge.id).submissions.len();
        (challenge, submissions)
    });
    console::print(&browse::list(&counted.collect::<Vec<_>>()))?;
    Ok(Status::Done)
}

pub fn show(course: &Course, args: &ShowArgs) -> anyhow::Result<Status> {
    console::print(&browse::show(&course.challenge(&args.id)?))?;
    Ok(Status::Done)
}
