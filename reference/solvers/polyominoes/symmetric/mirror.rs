//! Seeds for a mirror.
//!
//! A connected shape that is its own mirror image has a cell on the mirror line, or a pair of cells that meet across
//! it. Either is symmetric and connected, and so will do as a seed. To count each shape once, slide it along the line
//! until the first such cell is at the origin: the places before the origin then stay empty.

use super::growth::Growth;
use super::orbits::{Cell, Orbits};
use super::tally::Tally;

pub fn axis(cells: usize, tally: &Tally) -> u64 {
    let through_cells = count(cells, |(x, y)| (x, -y), (1, 0), tally);
    let between_cells = if cells.is_multiple_of(2) { count(cells, |(x, y)| (x, -1 - y), (1, 0), tally) } else { 0 };
    through_cells + between_cells
}

pub fn diagonal(cells: usize, tally: &Tally) -> u64 {
    count(cells, |(x, y)| (y, x), (1, 1), tally)
}

/// `along` is one step along the mirror line.
fn count(cells: usize, mirror: fn(Cell) -> Cell, along: Cell, tally: &Tally) -> u64 {
    let orbits = Orbits::new(cells, mirror);
    let mut growth = Growth::new(&orbits);
    for steps in 0..=cells as i32 {
        growth.close(orbits.of((-steps * along.0, -steps * along.1)));
    }
    let seed = orbits.of((0, 0));
    growth.count(&[seed], cells - orbits.size(seed), tally)
}
