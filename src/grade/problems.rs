//! Tells which of a candidate's files answer which problem.

use crate::challenge::Challenge;
use crate::language::{Languages, tokens::without_comments};
use crate::sandbox::File;
use crate::{signature::harness, text};

/// `pair-count`, `pair_count` and `PairCount` are the same.
fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The position of the challenge whose id, or function, the name of a file or a folder holds.
fn named_by(name: &str, challenges: &[Challenge]) -> Option<usize> {
    let spaced: String = name.chars().flat_map(|c| [' ', c].into_iter().skip(usize::from(!c.is_uppercase()))).collect();
    let words: Vec<String> = spaced.split(|c: char| !c.is_alphanumeric()).map(plain).collect();
    let holds = |wanted: &String| {
        (0..words.len()).any(|start| (start..words.len()).any(|end| words[start..=end].concat() == *wanted))
    };
    let length = |challenge: &Challenge| {
        let function = challenge.signature.iter().map(|signature| plain(&signature.methods[0].name));
        function.chain([plain(&challenge.id)]).filter(holds).map(|name| name.len()).max()
    };
    (0..challenges.len()).filter_map(|at| Some((length(&challenges[at])?, at))).max().map(|(_, at)| at)
}

/// For each challenge, its files. One that is a file beside the others' also gets those that are nobody's, such as helpers.
pub fn split(files: &[File], challenges: &[Challenge]) -> Vec<Vec<File>> {
    let owner = |file: &File| {
        let (folders, name) = file.name.rsplit_once('/').unwrap_or(("", &file.name));
        let by_folder = folders.rsplit('/').find_map(|folder| named_by(folder, challenges));
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        // A folder that wraps them all may be called after the first.
        match (by_folder, named_by(stem, challenges)) {
            (Some(folder), by_name) if by_name.is_none_or(|own| own == folder) => Some((folder, true)),
            (_, by_name) => by_name.map(|own| (own, false)),
        }
    };
    let mut owners: Vec<_> = files.iter().map(owner).collect();
    // A problem that nothing is named after may still have its function in a file.
    for (at, signature) in
        challenges.iter().enumerate().filter_map(|(at, challenge)| Some((at, challenge.signature.as_ref()?)))
    {
        if owners.iter().flatten().all(|(own, _)| *own != at) {
            let holds_it = |file: &File| {
                !file.name.ends_with(".md") && harness::is_named_in(signature, &String::from_utf8_lossy(&file.content))
            };
            owners
                .iter_mut()
                .zip(files)
                .filter(|(owner, file)| owner.is_none() && holds_it(file))
                .for_each(|(owner, _)| *owner = Some((at, false)));
        }
    }
    let of = |challenge: usize| {
        let takes_helpers = owners.contains(&Some((challenge, false))) && !owners.contains(&Some((challenge, true)));
        let is_its =
            |(_, owner): &(&File, &Option<(usize, bool)>)| owner.map_or(takes_helpers, |(own, _)| own == challenge);
        files.iter().zip(&owners).filter(is_its).map(|(file, _)| file.clone()).collect()
    };
    (0..challenges.len()).map(of).collect()
}

/// A take-home archive comes back with the starter code of every language that was not chosen.
/// Gives nothing if that is all of its code.
pub fn without_starters(mut files: Vec<File>, challenge: &Challenge, languages: &Languages) -> Vec<File> {
    let Some(signature) = challenge.signature.as_ref().filter(|_| files.len() > 1) else { return files };
    let language_of = |file: &File| languages.by_extension(file.name.rsplit_once('.')?.1);
    let is_starter = |file: &File| {
        language_of(file).is_some_and(|language| {
            let code = |text: &str| without_comments(text, &language.comments).split_whitespace().collect::<String>();
            let starter = harness::starter(signature, language).and_then(Result::ok);
            starter.zip(text::decode(&file.content).ok()).is_some_and(|(starter, own)| code(&starter) == code(&own))
        })
    };
    let before = files.len();
    files.retain(|file| !is_starter(file));
    if files.len() < before && !files.iter().any(|file| language_of(file).is_some()) { Vec::new() } else { files }
}
