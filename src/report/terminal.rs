//! Colours and columns. The colours are stripped on the way out where they are not wanted.

use crate::verdict::Verdict;
use anstyle::{AnsiColor, Style};
use std::fmt::Display;
use tabled::builder::Builder;
use tabled::settings::{Alignment, Padding, object::Columns};

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const PRIZE: Style = AnsiColor::Cyan.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn verdict(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Accepted => GOOD,
        Verdict::Skipped => FAINT,
        Verdict::Unavailable | Verdict::JudgeError => CAUTION,
        _ => BAD,
    };
    paint(style, verdict)
}

/// A heading that starts with `>` is of a column that is aligned to the right. Cells must be safe to show.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    let mut builder = Builder::new();
    builder.push_record(
        headings.iter().map(|heading| {
            if heading.is_empty() { String::new() } else { paint(FAINT, heading.trim_start_matches('>')) }
        }),
    );
    rows.into_iter().for_each(|row| builder.push_record(row));
    let mut table = builder.build();
    table.with(tabled::settings::Style::empty()).with(Padding::new(0, 2, 0, 0));
    for (column, _) in headings.iter().enumerate().filter(|(_, heading)| heading.starts_with('>')) {
        table.modify(Columns::one(column), Alignment::right());
    }
    table.to_string().lines().map(|line| line.trim_end().to_owned()).collect()
}

pub fn indent(text: &str, width: usize) -> String {
    text.lines().map(|line| format!("{:width$}{line}", "").trim_end().to_owned() + "\n").collect()
}

/// A label, and beside it text of any number of lines.
pub fn labelled(label: &str, text: &str) -> String {
    const WIDTH: usize = 10;
    let text = if text.trim_end_matches('\n').is_empty() { paint(FAINT, "(nothing)") } else { text.into() };
    let lines = text.lines().collect::<Vec<_>>().join(&format!("\n{:WIDTH$}", ""));
    format!("{}{lines}\n", paint(FAINT, format!("{label:WIDTH$}")))
}

/// Without colours.
pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}
