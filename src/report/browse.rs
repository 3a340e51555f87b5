//! Challenges as `list` and `show` present them.

use super::cases::first_lines;
use super::terminal::{self, FAINT, STRONG, indent, labelled, paint};
use crate::challenge::{Challenge, Data, ExitStatus, Group, RankKey, Scoring};
use crate::compare::Comparison;
use crate::text::{excerpt, visible, visible_lines};
use crate::units::{count, show_duration, show_size};

const EXAMPLES_SHOWN: usize = 30;

/// Each challenge comes with the number of its submissions.
pub fn list(challenges: &[(Challenge, usize)]) -> String {
    let row = |(challenge, submissions): &(Challenge, usize)| {
        vec![
            visible(&challenge.id),
            visible(&challenge.title),
            keys(challenge),
            (challenge.cases.len() + challenge.random_cases()).to_string(),
            submissions.to_string(),
        ]
    };
    terminal::table(&["id", "title", "ranked by", ">cases", ">submissions"], challenges.iter().map(row)).join("\n")
        + "\n"
}

/// What an entrant may know: nothing of the hidden cases but their number.
pub fn show(challenge: &Challenge) -> String {
    let mut text = format!(
        "{} {}\n\n",
        paint(STRONG, visible(&challenge.title)),
        paint(FAINT, format!("({})", visible(&challenge.id)))
    );
    if !challenge.statement.trim().is_empty() {
        text += &(visible_lines(challenge.statement.trim()) + "\n\n");
    }
    let limits = &challenge.limits;
    let (time, wall) = (show_duration(limits.cpu), show_duration(limits.wall));
    let (memory, output) = (show_size(limits.memory), show_size(limits.output));
    let hidden = challenge.cases.iter().filter(|case| case.hidden).count();
    text += &labelled("rank", &keys(challenge));
    text += &labelled(
        "limits",
        &format!(
            "{time} of CPU, {wall} of wall time, {memory} of memory, {output} of output, {} processes",
            limits.processes
        ),
    );
    text += &labelled(
        "output",
        &if challenge.checker.is_some() {
            "a checker decides, so there may be many right answers".into()
        } else {
            comparison(challenge.compare)
        },
    );
    text += &labelled(
        "exit",
        if challenge.exit_status == ExitStatus::Any { "any status, even a crash" } else { "status 0" },
    );
    let styles: Vec<String> = challenge.rules.styles.iter().map(ToString::to_string).collect();
    let separator =
        if challenge.fields == " " { "white space".into() } else { crate::text::quote(challenge.fields.as_bytes()) };
    text += &labelled("styles", &format!("{}; fields are split at {separator}", styles.join(", ")));
    let rules = challenge
        .rules
        .describe()
        .into_iter()
        .chain((!limits.other_programs).then(|| "starts no other program".into()));
    text.extend(rules.map(|rule| labelled("rule", &visible(rule))));
    text += &labelled(
        "cases",
        &format!("{} visible, {hidden} hidden, {} random", challenge.cases.len() - hidden, challenge.random_cases()),
    );
    let scoring =
        |group: &Group| if group.scoring == Scoring::Proportional { "in proportion" } else { "all or nothing" };
    text.extend(challenge.groups.iter().map(|group| {
        labelled("group", &format!("{}: {} points, {}", visible(&group.name), group.points, scoring(group)))
    }));
    let mut examples = challenge.cases.iter().filter(|case| !case.hidden);
    for case in examples.by_ref().take(EXAMPLES_SHOWN) {
        let output = case.output.as_ref().map_or("(not written yet)".into(), data);
        text += &format!(
            "\n{}\n{}",
            visible(&case.name),
            indent(&(labelled("input", &data(&case.input)) + &labelled("output", &output)), 2)
        );
    }
    match examples.count() {
        0 => text,
        more => text + &format!("\nand {}\n", count(more, "more visible case")),
    }
}

fn keys(challenge: &Challenge) -> String {
    challenge.rank.iter().map(RankKey::to_string).collect::<Vec<_>>().join(", ")
}

fn data(data: &Data) -> String {
    data.read().map_or_else(|error| visible(error.to_string()), |bytes| first_lines(&excerpt(&bytes, 2048), 20))
}

fn comparison(comparison: Comparison) -> String {
    match comparison {
        Comparison::Trim => "white space at the ends of lines and of the output is ignored".into(),
        Comparison::Exact => "every byte must match".into(),
        Comparison::Kattis(_) => "tokens, as the default validator of Kattis compares them".into(),
        Comparison::Tokens => "any white space separates tokens".into(),
        Comparison::Unordered => "lines may come in any order".into(),
        Comparison::Float(within) => {
            format!("numbers may be off by {:e} absolute or {:e} relative", within.absolute, within.relative)
        }
    }
}
