use super::Status;
use super::output::Reporting;
use crate::diagnostic::Diagnostic;
use crate::report::{self, Report};
use crate::{files, text, units::GIB};
use std::path::{Path, PathBuf};

/// Render saved JSON reports again, as one, without running anything
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar report results.json --format html --output results.html")]
pub struct Args {
    /// What `judge` or `check` wrote with --format json; for shards, all of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    args.reporting.prepare()?;
    let parts = args.files.iter().map(|path| read(path)).collect::<Result<_, _>>()?;
    args.reporting.write(report::merge::merge(parts).map_err(Diagnostic::new)?)?;
    Ok(Status::Done)
}

pub fn read(path: &Path) -> Result<Report, Diagnostic> {
    #[derive(serde::Deserialize)]
    struct Version {
        format: u32,
    }
    let unreadable = |reason: String| Diagnostic::new(format!("cannot read {}: {reason}", path.display()));
    let not_a_report = |error: serde_json::Error| unreadable(format!("it is not a report of underpar's: {error}"));
    let json = files::read_within(path, GIB)
        .map_err(|error| error.to_string())
        .and_then(|bytes| text::decode(&bytes))
        .map_err(unreadable)?;
    match serde_json::from_str(&json).map_err(not_a_report)? {
        Version { format: report::FORMAT } => serde_json::from_str(&json).map_err(not_a_report),
        Version { format } => {
            Err(unreadable(format!("it is in format {format}, and this underpar reads format {}", report::FORMAT)))
        }
    }
}
