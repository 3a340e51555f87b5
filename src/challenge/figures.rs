//! The images that a statement shows, carried inside a report so that its page needs no other file.

use super::context::Context;
use crate::files;
use crate::units::{MIB, show_size};
use base64::Engine;
use pulldown_cmark::{Event, Parser, Tag};
use std::collections::BTreeMap;
use toml::Spanned;

const MAX_FIGURE: u64 = 2 * MIB;
/// A page holds a copy for each use, so each use counts.
pub const MAX_FIGURES: u64 = 16 * MIB;
const KINDS: [(&str, &str); 6] =
    [("svg", "svg+xml"), ("png", "png"), ("jpg", "jpeg"), ("jpeg", "jpeg"), ("gif", "gif"), ("webp", "webp")];

/// `data:` addresses, by the name that the statement uses. One that cannot be had is a warning.
pub fn embed(statement: &str, context: &mut Context) -> BTreeMap<String, String> {
    let mut figures: BTreeMap<String, String> = BTreeMap::new();
    let mut total = 0;
    for event in Parser::new(statement) {
        let Event::Start(Tag::Image { dest_url: name, .. }) = event else { continue };
        let Some(address) = figures.get(&*name).cloned().or_else(|| address(&name, context)) else {
            context.warnings.push(format!(
                "{}: the figure {name} is not an image of up to 2 MiB in the course, so pages leave it out",
                context.file.name
            ));
            continue;
        };
        total += address.len() as u64;
        if total > MAX_FIGURES {
            context.warnings.push(format!(
                "{}: figures may take {} of a page, each use counted, so pages leave out {name} here, and those after it",
                context.file.name,
                show_size(MAX_FIGURES)
            ));
            break;
        }
        figures.insert(name.to_string(), address);
    }
    figures
}

fn address(name: &str, context: &Context) -> Option<String> {
    let file = context.locate(&Spanned::new(0..0, name.into())).ok()?;
    let (_, kind) = KINDS.iter().find(|(extension, _)| name.to_lowercase().ends_with(&format!(".{extension}")))?;
    let image = files::read_within(&file.path, MAX_FIGURE).ok()?;
    Some(format!("data:image/{kind};base64,{}", base64::prelude::BASE64_STANDARD.encode(image)))
}
