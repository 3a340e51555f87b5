//! Counts polyominoes: shapes of n squares joined edge to edge, holes allowed.
//!
//! [`fixed`] counts them with every orientation apart. The other kinds follow by Burnside's lemma: the number of
//! distinct shapes is the average, over the turns and reflections allowed, of the number of fixed shapes that
//! each leaves unchanged. [`symmetric`] counts those.

mod fixed;
#[cfg(test)]
mod plain;
#[cfg(test)]
mod redelmeier;
mod symmetric;
#[cfg(test)]
mod tests;

use super::effort::Cost;
use super::{Effort, Refusal, input};

/// Keeps the estimates finite.
const MAX_INPUT: u64 = 1000;
// The limit on fixed counts is the only one that `solve` checks.
const _: () = assert!(fixed::MAX_CELLS <= symmetric::MAX_CELLS);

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

impl Kind {
    /// How many turns and reflections leave a shape the same, doing nothing among them.
    fn symmetries(self) -> u128 {
        match self {
            Self::Fixed => 1,
            Self::OneSided => 4,
            Self::Free => 8,
        }
    }
}

pub fn solve(text: &str, effort: Effort) -> Result<String, Refusal> {
    let (cells, name) = text.split_once([' ', '\t', ',']).unwrap_or((text, "one-sided"));
    let name = name.trim();
    let kind = match name {
        "fixed" => Kind::Fixed,
        "one-sided" => Kind::OneSided,
        "free" => Kind::Free,
        other => return Err(Refusal(format!("the kind must be `fixed`, `one-sided` or `free`, not `{other:.40}`"))),
    };
    let cells = input::number("n", cells, 1..=MAX_INPUT)? as usize;
    if !effort.affords(cost(cells, kind)) {
        let largest = (1..=fixed::MAX_CELLS).rfind(|&cells| effort.affords(cost(cells, kind)));
        let largest = largest.map(|cells| format!("{cells} {name}"));
        return Err(effort.refuse(&format!("{cells} {name}"), cost(cells, kind), largest));
    }
    if cells > fixed::MAX_CELLS {
        return Err(Refusal(format!("n must be at most {}, whatever the budget", fixed::MAX_CELLS)));
    }
    Ok((burnside_sum(cells, kind, effort.progress) / kind.symmetries()).to_string())
}

/// The fixed shapes that each of the kind's symmetries leaves unchanged, added up.
fn burnside_sum(cells: usize, kind: Kind, progress: &(dyn Fn(f64) + Sync)) -> u128 {
    // Each kind takes one more stage than the kind before.
    let share = |stages| cost(cells, stages).seconds / cost(cells, kind).seconds;
    let stage = |from: f64, to: f64| move |fraction: f64| progress(from + (to - from) * fraction);
    let mut sum = fixed::count(cells, &stage(0.0, share(Kind::Fixed)));
    if kind != Kind::Fixed {
        let rotations = symmetric::rotations(cells, &stage(share(Kind::Fixed), share(Kind::OneSided)));
        sum += rotations.half_turn + 2 * rotations.quarter_turn;
    }
    if kind == Kind::Free {
        let mirrors = symmetric::mirrors(cells, &stage(share(Kind::OneSided), 1.0));
        sum += 2 * mirrors.axis + 2 * mirrors.diagonal;
    }
    sum
}

fn cost(cells: usize, kind: Kind) -> Cost {
    let then =
        |first: Cost, next: Cost| Cost { seconds: first.seconds + next.seconds, bytes: first.bytes.max(next.bytes) };
    match kind {
        Kind::Fixed => fixed::cost(cells),
        Kind::OneSided => then(cost(cells, Kind::Fixed), symmetric::rotations_cost(cells)),
        Kind::Free => then(cost(cells, Kind::OneSided), symmetric::mirrors_cost(cells)),
    }
}
