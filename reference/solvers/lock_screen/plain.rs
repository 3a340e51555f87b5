//! The obviously right way: draw every pattern.

use super::grid::Grid;

pub fn count(grid: Grid, dots: usize) -> u64 {
    let mut used = vec![false; grid.size()];
    (0..grid.size()).map(|first| extend(grid, &mut used, first, dots - 1)).sum()
}

fn extend(grid: Grid, used: &mut [bool], last: usize, left: usize) -> u64 {
    if left == 0 {
        return 1;
    }
    used[last] = true;
    let mut patterns = 0;
    for next in 0..grid.size() {
        if grid.allows(used, last, next) {
            patterns += extend(grid, used, next, left - 1);
        }
    }
    used[last] = false;
    patterns
}
