//! Draws every pattern but for its last three strokes, which [`ending`] counts. Needs little memory.
//!
//! Of the next dots that mirror each other, given what is drawn so far, only one is followed, and it counts
//! for all of them.

use super::Cost;
use super::ending::{self, Board, Tables};
use super::grid::{Grid, gcd};
use super::progress::Progress;
use super::symmetry::{self, Symmetry};
use dashu_int::UBig;
use rayon::prelude::*;

/// How many dots are drawn before the work is shared among the threads.
const OPENING_DOTS: usize = 3;

/// The start of a pattern.
struct Opening<'a> {
    dots: Vec<usize>,
    /// The symmetries that leave each of `dots` in place.
    symmetries: Vec<&'a Symmetry>,
}

pub fn count(grid: Grid, dots: usize, report: &(dyn Fn(f64) + Sync)) -> UBig {
    let tables = Tables::new(grid);
    if dots <= ending::STROKES {
        return Board::short_patterns(&tables, dots).into();
    }
    let (drawn, symmetries) = (dots - ending::STROKES, symmetry::all(grid));
    let mut openings = vec![Opening { dots: Vec::new(), symmetries: symmetries.iter().collect() }];
    for _ in 0..(drawn - 1).min(OPENING_DOTS) {
        openings = openings.iter().flat_map(|opening| opening.longer(grid)).collect();
    }
    let progress = Progress::new(openings.len() as f64, report);
    let count_from = |board: &mut Board, opening: &Opening| {
        let patterns = finish(grid, board, opening, drawn, symmetries.len());
        progress.advance(1.0);
        patterns
    };
    openings.par_iter().map_init(|| Board::new(&tables), count_from).sum()
}

/// The patterns that start with `opening` or with a mirror image of it.
fn finish(grid: Grid, board: &mut Board, opening: &Opening, drawn: usize, symmetries: usize) -> UBig {
    if opening.dots.len() < drawn {
        return opening.longer(grid).map(|longer| finish(grid, board, &longer, drawn, symmetries)).sum();
    }
    board.set_used(&opening.dots);
    UBig::from(board.three_strokes(opening.dots[drawn - 1]) as usize * (symmetries / opening.symmetries.len()))
}

impl Opening<'_> {
    fn longer(&self, grid: Grid) -> impl Iterator<Item = Self> {
        let mut used = vec![false; grid.size()];
        self.dots.iter().for_each(|&dot| used[dot] = true);
        (0..grid.size())
            .filter(|&next| self.symmetries.iter().all(|symmetry| symmetry[next] >= next))
            .filter(move |&next| self.dots.last().is_none_or(|&last| grid.allows(&used, last, next)))
            .map(|next| Self {
                dots: [&self.dots[..], &[next]].concat(),
                symmetries: self.symmetries.iter().copied().filter(|symmetry| symmetry[next] == next).collect(),
            })
    }
}

pub fn cost(grid: Grid, dots: usize) -> Cost {
    let (size, drawn) = (grid.size() as f64, dots.saturating_sub(ending::STROKES));
    // The more dots are used, the fewer strokes are blocked.
    let blocked = blocked_fraction(grid);
    let moves = |used: usize| (size - used as f64) * (1.0 - blocked * (1.0 - (used - 1) as f64 / size));
    let openings = size * (1..drawn).map(moves).product::<f64>() / symmetry::count(grid) as f64;
    let seconds = openings * (60e-9 + ending::seconds(grid, drawn, 1));
    Cost { seconds: seconds.min(f64::MAX), bytes: 1e8 }
}

/// Of the strokes on the empty grid, those that pass over a dot.
fn blocked_fraction(grid: Grid) -> f64 {
    let signs = |offset: usize| if offset == 0 { 1 } else { 2 };
    let blocked: usize = (0..grid.size())
        .map(|offset| (offset / grid.columns, offset % grid.columns))
        .filter(|&(rise, run)| gcd(rise, run) > 1)
        .map(|(rise, run)| signs(rise) * signs(run) * (grid.rows - rise) * (grid.columns - run))
        .sum();
    blocked as f64 / (grid.size() * (grid.size() - 1)).max(1) as f64
}
