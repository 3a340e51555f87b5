//! Tables for spreadsheets: UTF-8 with a byte order mark, which Excel needs, and no cell that acts.

use super::{Report, growth};
use crate::challenge::RankKey;
use crate::grade::{Grade, Grades};
use crate::text::visible;

pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::from("\u{feff}"));
    rows.into_iter().for_each(|row| writer.write_record(row).expect("every row has the header's length"));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// An apostrophe keeps text from being taken for a formula, or for a number or date that would be changed.
pub fn text(cell: &str) -> String {
    let cell = visible(cell);
    let is_number_like = cell.trim().starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && cell.chars().all(|c| c.is_ascii_digit() || " .,:/-+eE%".contains(c));
    let is_safe_number = cell.parse::<u64>().is_ok_and(|number| number.to_string() == cell && number < 100_000_000_000);
    if cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || (is_number_like && !is_safe_number)
    {
        format!("'{cell}")
    } else {
        cell
    }
}

fn millis(time: crate::units::Time) -> String {
    format!("{:.1}", time.0 as f64 / 1e3)
}

pub fn boards(report: &Report) -> String {
    let header = "challenge rank author path language verdict passed total score bytes chars cpu_ms wall_ms memory_kib disqualified value reach";
    let rows = report.challenges.iter().flat_map(|board| {
        board.results.iter().map(|placing| {
            let card = &placing.card;
            let who = [
                text(&board.id),
                placing.rank.map(|rank| rank.to_string()).unwrap_or_default(),
                text(&card.submission.author),
                text(&card.submission.path),
                text(&card.submission.language),
            ];
            let figures = [
                &card.run.verdict as &dyn ToString,
                &card.run.passed,
                &card.run.total,
                &card.score.earned,
                &card.submission.bytes,
                &card.submission.chars,
                &millis(card.timing.figures.cpu),
                &millis(card.timing.figures.wall),
                &card.timing.figures.memory_kib,
            ]
            .map(ToString::to_string);
            let achieved = [RankKey::Value, RankKey::Reach].map(|key| key.metric().show(card).unwrap_or_default());
            who.into_iter()
                .chain(figures)
                .chain([text(card.disqualified.as_deref().unwrap_or_default())])
                .chain(achieved)
                .collect()
        })
    });
    table([header.split(' ').map(String::from).collect()].into_iter().chain(rows))
}

pub fn grades(grades: &Grades) -> String {
    let groups = &grades.challenge.groups;
    let before = "candidate verdict score max_score passed total".split(' ').map(String::from);
    let after =
        "language file bytes cpu_ms memory_kib diagnosis largest_size growth similar_to note disqualified suspicion own_tests value"
            .split(' ')
            .map(String::from);
    let header: Vec<String> =
        before.chain(groups.iter().map(|group| text(&format!("group: {}", group.name)))).chain(after).collect();
    let width = header.len();
    let mut alike = vec![Vec::new(); grades.candidates.len()];
    for (own, other) in grades.pairs.iter().flat_map(|pair| [(pair.first, pair.second), (pair.second, pair.first)]) {
        alike[own].push(&*grades.candidates[other].name);
    }
    let row = |(grade, alike): (&Grade, Vec<&str>)| {
        let mut row = vec![text(&grade.name)];
        let (card, climb) = match &grade.work {
            Ok(work) => (&work.card, work.growth.as_ref()),
            Err(reason) => {
                row.push("not-graded".into());
                row.resize(width - 5, String::new());
                return [row, vec![text(reason)], vec![String::new(); 4]].concat();
            }
        };
        let if_scored = |figure: f64| grade.score().map(|_| figure.to_string()).unwrap_or_default();
        row.extend([
            card.run.verdict.to_string(),
            if_scored(card.score.earned),
            card.score.possible.to_string(),
            card.run.passed.to_string(),
            card.run.total.to_string(),
        ]);
        row.extend(card.score.groups.iter().take(groups.len()).map(|group| if_scored(group.earned)));
        row.extend([
            text(&card.submission.language),
            text(&card.submission.path),
            card.submission.bytes.to_string(),
            millis(card.timing.figures.cpu),
            card.timing.figures.memory_kib.to_string(),
        ]);
        let words = [
            card.diagnosis.as_ref().map(|diagnosis| diagnosis.hint.clone()),
            climb.and_then(|climb| Some(climb.solved.last()?.0.to_string())),
            climb.map(growth::shape),
            Some(alike[..alike.len().min(10)].join("; ")),
            super::columns::why_it_failed(card),
            card.disqualified.clone(),
            card.submission.suspicion.clone(),
            grade.work.iter().find_map(|work| Some(work.own_tests.as_ref()?.outcome.word().into())),
        ];
        row.extend(words.map(|cell| text(&cell.unwrap_or_default())));
        row.push(RankKey::Value.metric().show(card).unwrap_or_default());
        row
    };
    table([header].into_iter().chain(grades.candidates.iter().zip(alike).map(row)))
}
