use super::Status;
use super::options::Reporting;
use crate::diagnostic::Diagnostic;
use crate::report::{self, Report};
use crate::{files, text, units::GIB};
use std::path::PathBuf;

/// Render a saved JSON report again, without running anything
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar report results.json --format html --output results.html")]
pub struct Args {
    /// What `judge` or `check` wrote with --format json
    file: PathBuf,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    #[derive(serde::Deserialize)]
    struct Version {
        format: u32,
    }
    args.reporting.prepare()?;
    let unreadable = |reason: String| Diagnostic::new(format!("cannot read {}: {reason}", args.file.display()));
    let not_a_report = |error: serde_json::Error| unreadable(format!("it is not a report of underpar's: {error}"));
    let json = files::read_within(&args.file, GIB)
        .map_err(|error| error.to_string())
        .and_then(|bytes| text::decode(&bytes))
        .map_err(unreadable)?;
    let Version { format } = serde_json::from_str(&json).map_err(not_a_report)?;
    anyhow::ensure!(
        format == report::FORMAT,
        unreadable(format!("it is in format {format}, and this underpar reads format {}", report::FORMAT))
    );
    args.reporting.write(&serde_json::from_str::<Report>(&json).map_err(not_a_report)?)?;
    Ok(Status::Done)
}
