//! The files that `grade` writes, and what it says on a terminal.

use super::html::{candidate, overview};
use super::{csv, terminal};
use crate::grade::{Grade, Grades};
use crate::text::{excerpt, visible};
use std::collections::HashSet;

pub const FOLDERS: [&str; 2] = ["candidates", "send"];
pub const TABLE: &str = "grades.csv";
pub const OVERVIEW: &str = "index.html";
pub const KEY: &str = "anonymous-key.csv";

/// Paths within the output folder, and their contents.
pub fn files(grades: &Grades, key: Option<Vec<[String; 2]>>) -> Vec<(String, String)> {
    let pages = page_names(&grades.candidates);
    let mut files = vec![(TABLE.into(), csv::grades(grades)), (OVERVIEW.into(), overview::render(grades, &pages))];
    let mut alike = vec![Vec::new(); pages.len()];
    for (own, other, share) in grades
        .pairs
        .iter()
        .flat_map(|pair| [(pair.first, pair.second, pair.share), (pair.second, pair.first, pair.share)])
    {
        alike[own].push((&*grades.candidates[other].name, &*pages[other], share));
    }
    for ((grade, page), alike) in grades.candidates.iter().zip(&pages).zip(alike) {
        files.push((format!("{}/{page}", FOLDERS[0]), candidate::for_reviewer(&grades.challenge, grade, &alike)));
        files.push((format!("{}/{page}", FOLDERS[1]), candidate::to_send(&grades.challenge, grade)));
    }
    let key = key.map(|key| {
        [["candidate".into(), "name".into()]]
            .into_iter()
            .chain(key)
            .map(|row| row.iter().map(|cell| csv::text(cell)).collect())
    });
    files.extend(key.map(|rows| (KEY.into(), csv::table(rows))));
    files
}

/// Letters and digits only, so that a name needs no escaping as a file or in a link, on any system.
fn page_names(candidates: &[Grade]) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut by_name: Vec<(usize, &Grade)> = candidates.iter().enumerate().collect();
    by_name.sort_by_key(|(_, grade)| &grade.name);
    let mut pages = vec![String::new(); candidates.len()];
    for (at, grade) in by_name {
        let words: Vec<&str> =
            grade.name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem: String = if words.is_empty() {
            "candidate".into()
        } else {
            words.join("-").to_lowercase().chars().take(50).collect()
        };
        let mut names = [format!("{stem}.html")].into_iter().chain((2..).map(|number| format!("{stem}-{number}.html")));
        pages[at] = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
    }
    pages
}

pub fn summary(grades: &Grades) -> String {
    let row = |grade: &Grade| {
        let (verdict, remark) = match &grade.work {
            Ok(work) => {
                let tests = work.own_tests.as_ref().map(|tests| format!("own tests {}", tests.outcome.word()));
                let remarks =
                    tests.into_iter().chain([super::columns::remarks(&work.card)]).filter(|remark| !remark.is_empty());
                (terminal::verdict(work.card.run.verdict), remarks.collect::<Vec<_>>().join("; "))
            }
            Err(reason) => {
                (terminal::paint(terminal::CAUTION, "not graded"), reason.lines().next().unwrap_or_default().into())
            }
        };
        let score = grade.score().map_or("-".into(), |(earned, possible)| format!("{earned}/{possible}"));
        vec![visible(&grade.name), score, verdict, visible(excerpt(remark.as_bytes(), 110))]
    };
    terminal::table(&["candidate", ">score", "verdict", ""], grades.candidates.iter().map(row)).join("\n") + "\n"
}
