//! Counts polyominoes: shapes of n squares joined edge to edge, holes allowed.

mod plain;

use super::{Effort, Refusal, input};

const MAX_CELLS: u64 = 14;

/// Which shapes count as the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Those that differ by a translation.
    Fixed,
    /// Also by a rotation.
    OneSided,
    /// Also by a reflection.
    Free,
}

pub fn solve(text: &str, _: Effort) -> Result<String, Refusal> {
    let (cells, kind) = text.split_once([' ', '\t', ',']).unwrap_or((text, "one-sided"));
    let kind = match kind.trim() {
        "fixed" => Kind::Fixed,
        "one-sided" => Kind::OneSided,
        "free" => Kind::Free,
        other => return Err(Refusal(format!("the kind must be `fixed`, `one-sided` or `free`, not `{other:.40}`"))),
    };
    Ok(plain::count(input::number("n", cells, 1..=MAX_CELLS)? as usize, kind).to_string())
}
