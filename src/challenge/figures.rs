//! The images that a statement shows, carried inside a report so that its page needs no other file.

use super::validate::Context;
use crate::{files, units::MIB};
use base64::Engine;
use pulldown_cmark::{Event, Parser, Tag};
use std::collections::BTreeMap;
use toml::Spanned;

const MAX_FIGURE: u64 = 2 * MIB;
const KINDS: [(&str, &str); 6] =
    [("svg", "svg+xml"), ("png", "png"), ("jpg", "jpeg"), ("jpeg", "jpeg"), ("gif", "gif"), ("webp", "webp")];

/// `data:` addresses, by the name that the statement uses. One that cannot be had is a warning.
pub fn embed(statement: &str, context: &mut Context) -> BTreeMap<String, String> {
    let mut figures = BTreeMap::new();
    for event in Parser::new(statement) {
        let Event::Start(Tag::Image { dest_url: name, .. }) = event else { continue };
        let kind = KINDS.iter().find(|(extension, _)| name.to_lowercase().ends_with(&format!(".{extension}")));
        let file = context.locate(&Spanned::new(0..0, name.to_string())).ok();
        match kind.zip(file.and_then(|file| files::read_within(&file.path, MAX_FIGURE).ok())) {
            Some(((_, kind), image)) => {
                figures.insert(
                    name.to_string(),
                    format!("data:image/{kind};base64,{}", base64::prelude::BASE64_STANDARD.encode(image)),
                );
            }
            None => context.warnings.push(format!(
                "{}: the figure {name} is not an image of up to 2 MiB in the course, so pages leave it out",
                context.file.name
            )),
        }
    }
    figures
}
