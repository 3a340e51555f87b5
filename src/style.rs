//! How an answer is given its input, and how its result is taken back.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    #[default]
    Stdin,
    Args,
    Fn,
    Fnstr,
}

impl Style {
    pub const ALL: [Self; 4] = [Self::Stdin, Self::Args, Self::Fn, Self::Fnstr];

    /// Splits `short.fn` into the name and the style that its tag picks.
    pub fn from_stem(stem: &str) -> (&str, Option<Self>) {
        let tagged = stem.rsplit_once('.').and_then(|(name, tag)| {
            Some((name, Self::ALL.into_iter().find(|style| style.to_string().eq_ignore_ascii_case(tag))?))
        });
        tagged.map_or((stem, None), |(name, style)| (name, Some(style)))
    }

    /// Of a file with no tag.
    pub fn usual(has_signature: bool, has_harness: bool) -> Self {
        if has_signature && has_harness { Self::Fn } else { Self::Stdin }
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Fn | Self::Fnstr)
    }
}

impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}
