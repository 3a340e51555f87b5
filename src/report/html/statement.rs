//! A statement's Markdown as HTML, in which nothing that the author wrote can act.

use crate::challenge::MAX_FIGURES;
use crate::report::math;
use crate::text::visible_lines;
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{CowStr, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use std::collections::BTreeMap;

/// HTML in the statement is shown as text, links go only to the web, and images are only its `figures`.
pub fn render(markdown: &str, figures: &BTreeMap<String, String>) -> Markup {
    let markdown = math::with_prices_escaped(&visible_lines(markdown));
    let is_web = |address: &CowStr| ["https://", "http://", "mailto:"].iter().any(|scheme| address.starts_with(scheme));
    let mut kept = Vec::new();
    let mut figure_bytes = 0;
    let tame = |event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::InlineMath(formula) => Some(mathematics(&formula, false)),
        Event::DisplayMath(formula) => Some(mathematics(&formula, true)),
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            kept.push(is_web(dest_url));
            is_web(dest_url).then_some(event)
        }
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            // A saved report may have been edited, so its addresses are not taken on trust.
            let figure = figures.get(&*dest_url).filter(|address| address.starts_with("data:image/"));
            figure_bytes += figure.map_or(0, |address| address.len() as u64);
            let figure = figure.filter(|_| figure_bytes <= MAX_FIGURES);
            kept.push(figure.is_some());
            figure.map(|address| Event::Start(Tag::Image { link_type, dest_url: address.clone().into(), title, id }))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => kept.pop().unwrap_or(false).then_some(event),
        Event::Start(Tag::Heading { .. }) => Some(Event::Start(Tag::Heading {
            level: HeadingLevel::H3,
            id: None,
            classes: Vec::new(),
            attrs: Vec::new(),
        })),
        Event::End(TagEnd::Heading(_)) => Some(Event::End(TagEnd::Heading(HeadingLevel::H3))),
        other => Some(other),
    };
    let mut rendered = String::new();
    pulldown_cmark::html::push_html(
        &mut rendered,
        Parser::new_ext(&markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH).filter_map(tame),
    );
    html! { div.statement { (PreEscaped(rendered)) } }
}

fn mathematics(formula: &str, is_displayed: bool) -> Event<'static> {
    let mark = if is_displayed { "$$" } else { "$" };
    math::as_mathml(formula, is_displayed)
        .map_or_else(|| Event::Text(format!("{mark}{formula}{mark}").into()), |mathml| Event::InlineHtml(mathml.into()))
}
