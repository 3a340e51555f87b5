//! Counts the unlock patterns of exactly d dots on an M x N grid.
//!
//! A pattern visits no dot twice, and a stroke may pass over a dot only if it is already used. There are three
//! methods, and the one with the least estimated cost is taken: [`row`] is a formula for a single row,
//! [`search`] draws the patterns one by one, and [`subsets`] counts together all that use the same dots. The
//! last two stop three strokes short, and leave those to [`ending`].

mod counter;
mod ending;
mod grid;
mod index;
mod leaders;
mod lines;
pub mod path;
#[cfg(test)]
mod plain;
mod progress;
mod row;
mod search;
mod set;
mod subsets;
mod symmetry;
#[cfg(test)]
mod tests;

use super::effort::Cost;
use super::{Effort, Refusal, input};
use dashu_int::UBig;
use grid::{Grid, MAX_SIDE};

pub fn solve(text: &str, effort: Effort) -> Result<String, Refusal> {
    let [rows, columns, dots] = input::fields(text, ["M", "N", "d"])?;
    let number = |name, field, most: usize| input::number(name, field, 1..=most as u64).map(|number| number as usize);
    let (rows, columns) = (number("M", rows, MAX_SIDE)?, number("N", columns, MAX_SIDE)?);
    let (grid, dots) = (Grid { rows, columns }, number("d", dots, rows * columns)?);
    let (method, cost) = choose(grid, dots, effort);
    if !effort.affords(cost) {
        let largest = (1..dots).rev().find(|&dots| effort.affords(choose(grid, dots, effort).1));
        let input = |dots| format!("{rows},{columns},{dots}");
        return Err(effort.refuse(&input(dots), cost, largest.map(input)));
    }
    Ok(method.count(grid, dots, effort.progress).to_string())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Row,
    Search,
    Subsets,
}

impl Method {
    const ALL: [Self; 3] = [Self::Row, Self::Search, Self::Subsets];

    /// `None` where the method does not apply.
    fn cost(self, grid: Grid, dots: usize) -> Option<Cost> {
        match self {
            Self::Row => (grid.rows.min(grid.columns) == 1).then_some(Cost { seconds: 0.0, bytes: 0.0 }),
            Self::Search => Some(search::cost(grid, dots)),
            Self::Subsets => (dots > ending::STROKES).then(|| subsets::cost(grid, dots)),
        }
    }

    fn count(self, grid: Grid, dots: usize, progress: &(dyn Fn(f64) + Sync)) -> UBig {
        match self {
            Self::Row => row::count(grid.size(), dots),
            Self::Search => search::count(grid, dots, progress),
            Self::Subsets => subsets::count(grid, dots, progress),
        }
    }
}

/// The fastest method that the budget affords, or else the fastest.
fn choose(grid: Grid, dots: usize, effort: Effort) -> (Method, Cost) {
    let order = |cost: Cost| (!effort.affords(cost), cost.seconds);
    Method::ALL
        .into_iter()
        .filter_map(|method| Some((method, method.cost(grid, dots)?)))
        .reduce(|best, other| if order(other.1) < order(best.1) { other } else { best })
        .expect("the search applies to every input")
}
