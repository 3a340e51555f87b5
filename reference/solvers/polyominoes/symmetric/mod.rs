//! Counts the fixed polyominoes that a given symmetry maps to a translate of themselves, for Burnside's lemma.
//!
//! Half of such a shape settles the rest, so there are only about as many as the square root of the number of all
//! shapes: few enough to enumerate. Pin the centre or the mirror line to the grid, and the symmetry sorts the cells
//! into groups that are filled or empty together (`orbits`). Start from a seed that is symmetric and connected, and
//! whatever is attached to it, group by group, is so too (`growth`). What is left is to give every shape exactly one
//! seed, which is easy for a mirror (`mirror`) and less so for a rotation (`rotation`).

mod growth;
mod mirror;
mod orbits;
mod rotation;
mod tally;
#[cfg(test)]
mod tests;

use super::super::effort::Cost;
use tally::Tally;

/// The counts, below 2^60 here, are summed in 64 bits. No budget that anyone could wait for comes near it.
pub const MAX_CELLS: usize = 60;

/// The factor by which each further cell multiplies the symmetric shapes: the square root of that for all shapes.
const GROWTH: f64 = 2.0156;
/// Each thread holds a few copies of a small grid.
const BYTES: f64 = 16e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rotations {
    pub half_turn: u128,
    /// In one given sense.
    pub quarter_turn: u128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mirrors {
    /// In one given axis of the two.
    pub axis: u128,
    /// In one given diagonal of the two.
    pub diagonal: u128,
}

/// Panics unless `cells` is from 1 to [`MAX_CELLS`].
pub fn rotations(cells: usize, progress: &(dyn Fn(f64) + Sync)) -> Rotations {
    assert!((1..=MAX_CELLS).contains(&cells));
    // With an odd number of cells, the centre can only be the middle of a cell.
    let tally = Tally::new(scaled(if cells.is_multiple_of(2) { 2.2e8 } else { 1.1e8 }, cells), progress);
    let quarter_turn = rotation::quarter_turn(cells, &tally).into();
    let half_turn = rotation::half_turn(cells, &tally).into();
    progress(1.0);
    Rotations { half_turn, quarter_turn }
}

/// Panics unless `cells` is from 1 to [`MAX_CELLS`].
pub fn mirrors(cells: usize, progress: &(dyn Fn(f64) + Sync)) -> Mirrors {
    assert!((1..=MAX_CELLS).contains(&cells));
    let tally = Tally::new(scaled(1.5e8, cells), progress);
    let axis = mirror::axis(cells, &tally).into();
    let diagonal = mirror::diagonal(cells, &tally).into();
    progress(1.0);
    Mirrors { axis, diagonal }
}

pub fn rotations_cost(cells: usize) -> Cost {
    Cost { seconds: scaled(0.22, cells), bytes: BYTES }
}

pub fn mirrors_cost(cells: usize) -> Cost {
    Cost { seconds: scaled(0.8, cells), bytes: BYTES }
}

/// A quantity that grows as the symmetric shapes do, from its value at 30 cells.
fn scaled(at_thirty: f64, cells: usize) -> f64 {
    let cells = cells.max(1) as f64;
    at_thirty * GROWTH.powf(cells - 30.0) * (30.0 / cells).sqrt()
}
