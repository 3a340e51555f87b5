use super::Status;
use super::console::{self, Bar};
use super::options::{self, Sandboxing};
use crate::author::vectors;
use crate::course::Course;
use crate::diagnostic::Diagnostic;
use crate::{text::visible, units::count};

/// Have the reference write the cases' outputs, keeping comments and layout
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar bless robot-paths")]
pub struct Args {
    /// A challenge's id [default: all that have a reference]
    challenge: Option<String>,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

pub fn run(course: &Course, args: &Args) -> anyhow::Result<Status> {
    let ids: Vec<String> = options::load_challenges(course, args.challenge.as_deref())?
        .into_iter()
        .map(|challenge| challenge.id)
        .collect();
    let judge = args.sandboxing.judge(course)?;
    for id in ids {
        // Read again now: the ones before it may have taken minutes.
        let (id, file) = course.challenge_file(&id)?;
        let challenge = course.load_challenge(&id, &file)?;
        let outcome = match challenge.reference {
            None if !challenge.validators.is_empty() => {
                vectors::bless(&judge, &challenge, &file, &Bar::new())?;
                "no reference, and its inputs are valid".into()
            }
            None if args.challenge.is_some() => {
                anyhow::bail!(
                    Diagnostic::new(format!("{} has no reference", file.name))
                        .help("add `reference = { file = \"reference/…\" }`")
                )
            }
            None => "no reference, left as it is".into(),
            Some(_) => match vectors::bless(&judge, &challenge, &file, &Bar::new())? {
                0 => "up to date".into(),
                written => format!("wrote {}", count(written, "output")),
            },
        };
        console::print(&format!("{}: {outcome}\n", visible(&file.name)))?;
    }
    Ok(Status::Done)
}
