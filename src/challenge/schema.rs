//! The challenge file's JSON Schema: its types, widened by the shorthands that loading accepts.

use super::raw;
use crate::toml_file::Shorthand;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

pub fn schema() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<raw::Challenge>().to_value();
    // The deepest first, since widening a value changes the way down to its parts.
    let mut shorthands = raw::SHORTHANDS.to_vec();
    shorthands.sort_by_key(|(path, _)| std::cmp::Reverse(path.matches('.').count()));
    for (path, shorthand) in shorthands {
        let node = path.split('.').fold(&mut schema, |node, step| match step {
            "*" if node.get("items").is_some() => &mut node["items"],
            "*" => &mut node["additionalProperties"],
            key => &mut node["properties"][key],
        });
        let short = match shorthand {
            Shorthand::Text => json!({"type": ["number", "boolean"]}),
            Shorthand::List => node["items"].clone(),
            Shorthand::Table(key) | Shorthand::ListIn(key) => node["properties"][key].clone(),
        };
        *node = json!({"description": node.get("description").cloned().unwrap_or("".into()), "anyOf": [node.take(), short]});
    }
    schema
}
