//! A statement's `$…$` mathematics, as MathML for a page and as plain text for a terminal.

use pulldown_cmark::{Event as Markdown, Options};
use pulldown_latex::config::DisplayMode;
use pulldown_latex::event::{Content, EnvironmentFlow, Event, Grouping, ScriptType, Visual};
use pulldown_latex::{Parser, ParserError, RenderConfig, Storage};

/// It also bounds how deep a formula nests.
const MAX_FORMULA: usize = 2000;

/// `None` for what cannot be read.
fn events<'a>(formula: &'a str, storage: &'a Storage) -> Option<Vec<Event<'a>>> {
    let events = Parser::new(formula, storage).take(MAX_FORMULA + 1).collect::<Result<Vec<_>, _>>().ok()?;
    (formula.len() <= MAX_FORMULA && events.len() <= MAX_FORMULA).then_some(events)
}

pub fn as_mathml(formula: &str, is_displayed: bool) -> Option<String> {
    let storage = Storage::new();
    let events = events(formula, &storage)?;
    // The crate escapes text, but neither an operator's name nor a lone character.
    if events.iter().any(|event| matches!(event, Event::Content(Content::Function(name)) if name.contains(['<', '&'])))
    {
        return None;
    }
    let display_mode = if is_displayed { DisplayMode::Block } else { DisplayMode::Inline };
    let mut mathml = String::new();
    let events = events.into_iter().map(Ok::<_, ParserError>);
    pulldown_latex::push_mathml(&mut mathml, events, RenderConfig { display_mode, ..RenderConfig::default() }).ok()?;
    Some(mathml.replace("><</", ">&lt;</").replace(">&</", ">&amp;</"))
}

/// Whether its dollar signs only look like a formula's, as in `$5-$9`, or where the second one is in code.
fn is_price(formula: &str, after: &str) -> bool {
    formula.contains('`') || after.starts_with(|next: char| next.is_ascii_digit())
}

pub fn with_prices_escaped(markdown: &str) -> String {
    let mut text = String::new();
    let mut done = 0;
    for (event, span) in pulldown_cmark::Parser::new_ext(markdown, Options::ENABLE_MATH).into_offset_iter() {
        let Markdown::InlineMath(formula) = event else { continue };
        if is_price(&formula, &markdown[span.end..]) {
            text += &markdown[done..span.start];
            text.push('\\');
            done = span.start;
        }
    }
    text + &markdown[done..]
}

/// The Markdown as it is, but for its formulas.
pub fn as_text(markdown: &str) -> String {
    let mut text = String::new();
    let mut done = 0;
    for (event, span) in pulldown_cmark::Parser::new_ext(markdown, Options::ENABLE_MATH).into_offset_iter() {
        let (Markdown::InlineMath(formula) | Markdown::DisplayMath(formula)) = event else { continue };
        if is_price(&formula, &markdown[span.end..]) {
            continue;
        }
        let storage = Storage::new();
        let Some(events) = events(&formula, &storage) else { continue };
        text += &markdown[done..span.start];
        text += &row(&mut events.into_iter()).split_whitespace().collect::<Vec<_>>().join(" ");
        done = span.end;
    }
    text + &markdown[done..]
}

fn row<'a>(events: &mut impl Iterator<Item = Event<'a>>) -> String {
    std::iter::from_fn(|| element(events)).collect()
}

/// `None` at the end of a group.
fn element<'a>(events: &mut impl Iterator<Item = Event<'a>>) -> Option<String> {
    let first = events.next()?;
    let mut operand = || {
        let text = element(events).unwrap_or_default().trim().to_owned();
        if text.chars().count() < 2 || text.chars().all(char::is_alphanumeric) || text.starts_with('(') {
            text
        } else {
            format!("({text})")
        }
    };
    Some(match first {
        Event::End => return None,
        Event::Begin(Grouping::LeftRight(left, right)) => {
            left.into_iter().chain(row(events).chars()).chain(right).collect()
        }
        Event::Begin(_) => row(events),
        Event::Content(content) => symbol(content),
        Event::Visual(Visual::SquareRoot) => format!("√{}", operand()),
        Event::Visual(Visual::Root) => format!("{}^(1/{})", operand(), operand()),
        Event::Visual(Visual::Fraction(Some(line))) if line.value == 0.0 => {
            format!("{} choose {}", operand(), operand())
        }
        Event::Visual(Visual::Fraction(_)) => format!("{}/{}", operand(), operand()),
        Event::Visual(Visual::Negation) => format!(" {}\u{338} ", operand()),
        Event::Script { ty: ScriptType::Subscript, .. } => format!("{}_{}", operand(), operand()),
        Event::Script { ty: ScriptType::Superscript, .. } => format!("{}^{}", operand(), operand()),
        Event::Script { ty: ScriptType::SubSuperscript, .. } => format!("{}_{}^{} ", operand(), operand(), operand()),
        Event::EnvironmentFlow(EnvironmentFlow::NewLine { .. }) => "; ".into(),
        Event::Space { .. } | Event::EnvironmentFlow(_) => " ".into(),
        Event::StateChange(_) => String::new(),
    })
}

fn symbol(content: Content) -> String {
    match content {
        Content::Text(text) | Content::Number(text) => text.into(),
        Content::Function(name) => format!(" {name} "),
        Content::Ordinary { content, .. } | Content::LargeOp { content, .. } | Content::Delimiter { content, .. } => {
            content.into()
        }
        Content::BinaryOp { content, .. } => content.into(),
        Content::Relation { content, .. } => {
            format!(" {} ", String::from_utf8_lossy(content.encode_utf8_to_buf(&mut [0; 8])))
        }
        Content::Punctuation(mark) => format!("{mark} "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_reads_as_text_and_a_price_stays_one() {
        assert_eq!(
            as_text(r"Read $1 \le a_i \leq 10^{9}$ and $\frac{n+1}{2}$, for $5 or $6: `$x$`"),
            "Read 1 ≤ a_i ≤ 10^9 and (n+1)/2, for $5 or $6: `$x$`"
        );
    }

    #[test]
    fn a_price_in_a_page_is_escaped() {
        assert_eq!(with_prices_escaped("$5-$9, and $n$"), r"\$5-$9, and $n$");
    }

    #[test]
    fn no_formula_makes_markup_of_its_own() {
        for formula in [
            r"\text{<script>}",
            r"\operatorname{<script>}",
            "a<script>b",
            r"\mathrm{<script>}",
            r"\def\a{\a\a}\a",
            r"\not<script",
        ] {
            assert!(!as_mathml(formula, false).unwrap_or_default().contains("<script"), "{formula}");
        }
        assert!(as_mathml("a<b", false).unwrap().contains("&lt;"));
    }
}
