//! The turns and reflections that map the grid onto itself, and so map patterns to patterns.

use super::grid::Grid;

/// The most that a grid has.
pub const MOST: usize = 8;

/// Where each dot goes.
pub type Symmetry = Vec<usize>;

pub fn count(grid: Grid) -> usize {
    if grid.rows == grid.columns { MOST } else { MOST / 2 }
}

/// The identity comes first.
pub fn all(grid: Grid) -> Vec<Symmetry> {
    let image = |choice: usize, dot: usize| {
        let (row, column) = (dot / grid.columns, dot % grid.columns);
        let row = if choice & 1 == 0 { row } else { grid.rows - 1 - row };
        let column = if choice & 2 == 0 { column } else { grid.columns - 1 - column };
        if choice & 4 == 0 { row * grid.columns + column } else { column * grid.columns + row }
    };
    (0..count(grid)).map(|choice| (0..grid.size()).map(|dot| image(choice, dot)).collect()).collect()
}
