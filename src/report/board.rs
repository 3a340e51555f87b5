//! Boards for a terminal.

use super::terminal::{self, BAD, FAINT, GOOD, PRIZE, STRONG, paint};
use super::{Board, Report, cases};
use crate::author::check::{Kind, Problem};
use crate::challenge::RankKey;
use crate::judge::Redacted;
use crate::rank::Placing;
use crate::text::{excerpt, visible};
use crate::units::{count, show_size};

pub fn render(report: &Report) -> String {
    let mut text: String = report.challenges.iter().map(|board| render_board(board) + "\n").collect();
    let seed = report.seed.map_or("a secret seed".into(), |seed| format!("seed {seed}"));
    text += &paint(FAINT, format!("{seed}, isolation {}", report.isolation));
    text + "\n" + &report.problems.as_ref().map(|problems| render_problems(report, problems)).unwrap_or_default()
}

fn render_board(board: &Board) -> String {
    let keys: Vec<String> = board.ranked_by.iter().map(RankKey::to_string).collect();
    let ranked_by = if keys.is_empty() { "correctness".into() } else { keys.join(", then ") };
    let heading = format!(
        "{} {}\n",
        paint(STRONG, visible(&board.title)),
        paint(FAINT, format!("({}), ranked by {ranked_by}", visible(&board.id)))
    );
    if board.results.is_empty() {
        return heading + &format!("no submissions yet: they go in submissions/{}/\n", visible(&board.id));
    }
    let shows = |key| board.ranked_by.contains(&key);
    let mut headings = vec![">rank", "submission", "language", "verdict", ">cases", ">bytes"];
    headings.extend(shows(RankKey::Chars).then_some(">chars"));
    headings.push(">time");
    headings.extend(shows(RankKey::Wall).then_some(">wall"));
    headings.extend([">memory", ""]);
    let row = |placing: &Placing| {
        let card = &placing.card;
        let measured = |figure: String| if card.memory_kib == 0 { "-".into() } else { figure };
        let mut row = vec![
            placing.rank.map_or("-".into(), |rank| rank.to_string()),
            visible(board.short_path(&card.path)),
            visible(&card.language),
            terminal::verdict(card.verdict),
            format!("{}/{}", card.passed, card.total),
            card.bytes.to_string(),
        ];
        row.extend(shows(RankKey::Chars).then(|| card.chars.to_string()));
        row.push(measured(card.cpu.to_string()));
        row.extend(shows(RankKey::Wall).then(|| measured(card.wall.to_string())));
        let marks: Vec<String> =
            placing.marks.iter().map(|mark| paint(PRIZE, format!("{mark:?}").to_lowercase())).collect();
        row.extend([measured(show_size(card.memory_kib * 1024)), marks.join(", ")]);
        row
    };
    let table = terminal::table(&headings, board.results.iter().map(row)).join("\n");
    let notes = board.results.iter().filter_map(|placing| {
        Some(format!("      {}: {}\n", visible(board.short_path(&placing.card.path)), why(placing)?))
    });
    heading + &table + "\n" + &notes.map(|note| paint(FAINT, note.trim_end()) + "\n").collect::<String>()
}

/// One line on why an entry failed. Boards get passed around, so it tells nothing of a hidden case.
pub fn why(placing: &Placing) -> Option<String> {
    let card = &placing.card;
    if let Some(message) = &card.message {
        let line = message.lines().find(|line| line.contains("error")).or(message.lines().next())?;
        return Some(visible(excerpt(line.trim().as_bytes(), 200)));
    }
    let case = card.first_failure()?;
    Some(match case.message.as_ref().filter(|_| !case.hidden) {
        Some(message) => format!("\"{}\": {}", visible(&case.name), visible(message)),
        None => format!("fails the hidden case \"{}\"", visible(&case.name)),
    })
}

fn render_problems(report: &Report, problems: &[Problem]) -> String {
    let placings = || report.challenges.iter().flat_map(|board| &board.results);
    let mut text = String::new();
    for problem in problems {
        text += &format!("\n{} {}: {}\n", paint(BAD.bold(), "FAIL"), visible(&problem.path), visible(&problem.message));
        let failing =
            placings().find(|placing| problem.kind == Kind::UnexpectedVerdict && placing.card.path == problem.path);
        text.extend(failing.map(|placing| terminal::indent(&cases::first_failure(&Redacted::new(&placing.card)), 5)));
    }
    let unjudged = placings().filter(|placing| placing.rank.is_none()).count();
    let unjudged = if unjudged > 0 { format!(" ({unjudged} not judged here)") } else { String::new() };
    let scope = format!(
        "{}, {}{unjudged}",
        count(report.challenges.len(), "challenge"),
        count(placings().count(), "submission")
    );
    text + &match problems.len() {
        0 => format!("\n{}: {scope}\n", paint(GOOD.bold(), "check passed")),
        found => format!("\n{}: {} in {scope}\n", paint(BAD.bold(), "check failed"), count(found, "problem")),
    }
}
