//! What a repository that takes solutions by pull request needs of `check`.

pub mod baseline;
pub mod changes;
pub mod git;
pub mod inputs;
pub mod one_author;
pub mod packages;
pub mod pipeline;
pub mod proposal;
pub mod results;
pub mod slowdown;
pub mod unjudged;

use serde::{Deserialize, Serialize};

/// One of `count` parts of the work, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub fn parse(text: &str) -> Result<Self, String> {
        let parsed = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }));
        parsed
            .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= 10_000)
            .ok_or("a shard is I/N, with I from 1 to N, such as 2/4".into())
    }

    /// By the name alone, so that adding an entry moves no other.
    pub fn holds(self, name: &str) -> bool {
        let digest = blake3::hash(name.as_bytes());
        digest.as_bytes().first_chunk().is_some_and(|bytes| u32::from_le_bytes(*bytes) % self.count == self.index - 1)
    }
}
