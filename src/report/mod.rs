//! Renders results. Everything here is a pure function, and leaves printing to `cli`.

pub mod board;
pub mod browse;
pub mod cases;
mod columns;
pub mod csv;
pub mod golf;
pub mod grades;
mod growth;
pub mod html;
pub mod markdown;
pub mod terminal;

use crate::author::check::Problem;
use crate::challenge::RankKey;
use crate::rank::Placing;
use crate::rank::standings::{Standing, standings};
use crate::round::Heat;
use crate::sandbox::Isolation;
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 1;

/// The organiser's view of a run, and the shape of its JSON.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub seed: Option<u64>,
    pub isolation: Isolation,
    pub challenges: Vec<Board>,
    pub standings: Vec<Standing>,
    /// Only from `check`, which has passed if this is empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problems: Option<Vec<Problem>>,
}

#[derive(Serialize, Deserialize)]
pub struct Board {
    pub id: String,
    pub title: String,
    pub statement: String,
    /// `data:` addresses, by the name that the statement uses.
    pub figures: std::collections::BTreeMap<String, String>,
    pub ranked_by: Vec<RankKey>,
    pub results: Vec<Placing>,
}

impl Report {
    pub fn new(seed: Option<u64>, isolation: Isolation, heats: &[Heat], boards: Vec<Vec<Placing>>) -> Self {
        let board = |(heat, results): (&Heat, _)| Board {
            id: heat.challenge.id.clone(),
            title: heat.challenge.title.clone(),
            statement: heat.challenge.statement.clone(),
            figures: heat.challenge.figures.clone(),
            ranked_by: heat.keys.clone(),
            results,
        };
        let challenges: Vec<Board> = heats.iter().zip(boards).map(board).collect();
        let standings = standings(challenges.iter().map(|board| (&*board.id, &*board.ranked_by, &*board.results)));
        Self { format: FORMAT, seed, isolation, challenges, standings, problems: None }
    }
}

impl Board {
    /// A submission's path without the part that every entry on this board shares.
    pub fn short_path<'a>(&self, path: &'a str) -> &'a str {
        path.strip_prefix(&format!("submissions/{}/", self.id)).unwrap_or(path)
    }
}

pub fn json(report: &Report) -> String {
    let json = serde_json::to_string_pretty(report).expect("a report is plain data");
    // JSON lets DEL and the C1 controls through, and a terminal may obey them.
    let is_control = |c: &char| ('\x7f'..='\u{9f}').contains(c);
    let safe = if json.chars().any(|c| is_control(&c)) {
        json.chars().map(|c| if is_control(&c) { format!("\\u{:04x}", c as u32) } else { c.into() }).collect()
    } else {
        json
    };
    safe + "\n"
}
