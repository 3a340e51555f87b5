//! The styles as a player meets them: named, explained by an example, and pointed to when the wrong one seems chosen.

use crate::challenge::{Case, Challenge};
use crate::contest::CourseSnapshot;
use crate::judge::{fields, integer, without_final_newline};
use crate::language::Language;
use crate::result::Scorecard;
use crate::style::Style;
use crate::text::visible;
use crate::verdict::Verdict;
use maud::{Markup, html};

/// A longer case makes a poor example.
const EXAMPLE_BYTES: u64 = 60;

pub fn name(style: Style, challenge: &Challenge) -> &'static str {
    match style {
        Style::Stdin => "Reads stdin",
        Style::Args => "Takes arguments",
        Style::Fn if challenge.signature.is_some() => "Function",
        Style::Fn => "Function of the fields",
        Style::Fnstr => "Function of one string",
    }
}

pub fn open_to<'a>(language: &'a Language, challenge: &'a Challenge) -> impl Iterator<Item = Style> + 'a {
    let is_possible =
        |style: &Style| !style.is_function() || language.wrapper(*style, challenge.signature.is_some()).is_some();
    challenge.rules.styles.iter().copied().filter(is_possible)
}

pub fn explanation(style: Style, challenge: &Challenge) -> Markup {
    if challenge.is_output_only {
        return html! {};
    }
    let short = |case: &Case| {
        Some((
            case.input.read_if_within(EXAMPLE_BYTES)?.to_vec(),
            case.output.as_ref()?.read_if_within(EXAMPLE_BYTES)?.to_vec(),
        ))
    };
    let is_talk = challenge.checker.as_ref().is_some_and(|checker| checker.is_interactor);
    let visible_cases = challenge.cases.iter().filter(|case| !case.hidden && case.shown.is_none() && !is_talk);
    let example = visible_cases.filter_map(short).find(|(input, _)| !input.is_empty());
    let is_typed = style == Style::Fn && challenge.signature.is_some();
    let rule = match style {
        Style::Stdin => "A whole program, which reads its input and prints the answer.",
        Style::Args => "A whole program, which gets each field as an argument and prints the answer.",
        Style::Fn if is_typed => "A function with the challenge's signature. It reads nothing, and is called for you.",
        Style::Fn => "A function, named or not, which is called with the fields and returns or prints the answer.",
        Style::Fnstr => {
            "A function, named or not, which is called with the whole input and returns or prints the answer."
        }
    };
    html! {
        (rule)
        @if let Some((input, output)) = example {
            " For example, " code { (call(style, challenge, &input)) } " gives " code { (visible(without_final_newline(&output))) } "."
        }
    }
}

/// How an input reaches an answer in this style.
fn call(style: Style, challenge: &Challenge, input: &[u8]) -> String {
    let string = |text: &[u8]| format!("{:?}", String::from_utf8_lossy(text));
    let whole = without_final_newline(input);
    let parts = fields(input, &challenge.fields);
    match (style, &challenge.signature) {
        (Style::Stdin, _) => format!("echo {} | program", string(whole)),
        (Style::Args, _) => format!("program {}", parts.into_iter().map(string).collect::<Vec<_>>().join(" ")),
        (Style::Fnstr, _) => format!("f({})", string(whole)),
        (Style::Fn, Some(signature)) => signature
            .calls(input)
            .map(|calls| signature.describe(&calls).trim().replace('\n', ", "))
            .unwrap_or_default(),
        (Style::Fn, None) => {
            let argument = |field| integer(field).map_or_else(|| string(field), String::from);
            format!("f({})", parts.into_iter().map(argument).collect::<Vec<_>>().join(", "))
        }
    }
}

/// In the wrong style an answer fails to build, crashes or does nothing, before it has printed anything.
pub fn hint(snapshot: &CourseSnapshot, challenge: &Challenge, card: &Scorecard) -> Markup {
    let own = card.submission.style;
    let is_silent = card.run.cases.iter().flat_map(|case| &case.evidence).all(|evidence| evidence.stdout.is_empty());
    let is_likely = card.run.passed == 0
        && is_silent
        && matches!(card.run.verdict, Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError);
    let language =
        snapshot.course.languages.get(&card.submission.language).filter(|_| is_likely && !challenge.is_output_only);
    let others: Vec<Style> =
        language.iter().flat_map(|language| open_to(language, challenge)).filter(|style| *style != own).collect();
    let other_kind = others.iter().find(|style| style.is_function() != own.is_function());
    html! { @if let Some(&other) = other_kind.or(others.first()) { p.notice {
        "It was taken as “" (name(own, challenge)) "”. If it is "
        @match other { Style::Stdin => "a whole program that reads stdin", Style::Args => "a program that takes arguments", _ => "a function" }
        ", choose “" (name(other, challenge)) "” in the style menu above the editor."
    } } }
}
