//! Hides who wrote what, from the reviewer too.

use super::Grades;
use regex::Regex;
use std::hash::{BuildHasher, RandomState};

/// Shorter parts of a name would match too much of any program.
const SHORTEST_PART: usize = 3;

/// Replaces each name by a label in random order, and gives the key: each label with its name.
pub fn hide_names(grades: &mut Grades) -> Vec<[String; 2]> {
    let shuffler = RandomState::new();
    grades.candidates.sort_by_cached_key(|grade| shuffler.hash_one(&grade.name));
    let width = grades.candidates.len().to_string().len();
    let mut key = Vec::new();
    for (at, grade) in grades.candidates.iter_mut().enumerate() {
        let label = format!("candidate {:0width$}", at + 1);
        let scrub = scrubber(&grade.name);
        key.push([label.clone(), std::mem::replace(&mut grade.name, label.clone())]);
        match &mut grade.work {
            Err(reason) => scrub(reason),
            Ok(work) => {
                for (at, listing) in work.listings.iter_mut().enumerate() {
                    listing.name = format!("file {}", at + 1);
                    scrub(&mut listing.text);
                }
                work.own_tests.iter_mut().for_each(|tests| scrub(&mut tests.said));
                let card = &mut work.card;
                (card.submission.author, card.submission.path, card.flaky) = (label, "file 1".into(), None);
                card.run.message.iter_mut().chain(&mut card.disqualified).for_each(&scrub);
                for case in &mut card.run.cases {
                    let printed = case.evidence.iter_mut().flat_map(|evidence| {
                        [
                            &mut evidence.stdout,
                            &mut evidence.stderr,
                            &mut evidence.transcript,
                            &mut evidence.judge_message,
                        ]
                        .into_iter()
                        .chain(&mut evidence.diff)
                    });
                    case.message.iter_mut().chain(printed).for_each(&scrub);
                }
            }
        }
    }
    grades.arrange();
    key
}

/// People sign their work in comments, class names and e-mail addresses.
fn scrubber(name: &str) -> impl Fn(&mut String) + use<> {
    let parts = name.split(|c: char| !c.is_alphabetic()).filter(|part| part.chars().count() >= SHORTEST_PART);
    let pattern = [r"[\w.+-]+@[\w-]+\.[\w.]+".to_owned()]
        .into_iter()
        .chain(parts.map(regex::escape))
        .collect::<Vec<_>>()
        .join("|");
    let pattern = Regex::new(&format!("(?i){pattern}")).expect("the parts are escaped");
    move |text| *text = pattern.replace_all(text, "anon").into_owned()
}
