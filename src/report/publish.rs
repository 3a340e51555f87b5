//! A report as it may be passed around.

use super::Report;
use crate::result::Scorecard;
use regex::Regex;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::LazyLock;

/// The folders of an absolute path that starts a word.
static FOLDERS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(^|[\s"'`(=\[])/(?:[^\s"'`/]+/)+"#).expect("the pattern is valid"));

impl Report {
    /// Without the seeds, from which the hidden random cases follow, and without the paths of this machine.
    pub fn for_publishing(&self) -> Self {
        let mut report = self.clone();
        if !self.reveals_hidden {
            report.seed = None;
        }
        let paths = self
            .challenges
            .iter()
            .flat_map(|board| &board.results)
            .map(|placing| Path::new(&placing.card.submission.path));
        let shared = shared_folder(paths.filter(|path| is_outside(path)));
        for placing in report.challenges.iter_mut().flat_map(|board| &mut board.results) {
            let card = Arc::make_mut(&mut placing.card);
            hide_paths(card, &shared);
            if let Some(flaky) = card.flaky.as_mut().filter(|_| !self.reveals_hidden) {
                flaky.seed = None;
                flaky.replay = "the command that --reveal shows".into();
            }
        }
        report.problems.iter_mut().flatten().for_each(|problem| hide_folders(&mut problem.message));
        report
    }
}

fn is_outside(path: &Path) -> bool {
    matches!(path.components().next(), Some(Component::RootDir | Component::ParentDir))
}

fn shared_folder<'a>(paths: impl Iterator<Item = &'a Path>) -> PathBuf {
    let shared = |folder: &'a Path, other: &'a Path| {
        folder.ancestors().find(|above| other.starts_with(above)).unwrap_or(Path::new(""))
    };
    paths.filter_map(Path::parent).reduce(shared).unwrap_or(Path::new("")).into()
}

fn hide_paths(card: &mut Scorecard, shared: &Path) {
    let path = Path::new(&card.submission.path);
    if is_outside(path) {
        // Entries from unrelated places share no folder, and keep only their own.
        let parts: Vec<_> = path.strip_prefix(shared).unwrap_or(path).iter().filter(|part| *part != "/").collect();
        card.submission.path = parts[parts.len().saturating_sub(2)..].iter().collect::<PathBuf>().display().to_string();
    }
    card.run.message.iter_mut().for_each(hide_folders);
    for evidence in card.run.cases.iter_mut().filter_map(|case| case.evidence.as_mut()) {
        hide_folders(&mut evidence.stderr);
    }
}

fn hide_folders(text: &mut String) {
    *text = FOLDERS.replace_all(text, "$1").into_owned();
}
