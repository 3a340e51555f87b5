//! A second method for the tests: Redelmeier's, which builds every fixed shape exactly once.
//!
//! A shape grows from its first cell in reading order. Each neighbour is offered once: the shapes that take it
//! are all built, and after that it stays out.

/// The counts for 1 to `cells` cells.
pub fn counts(cells: usize) -> Vec<u128> {
    let width = 2 * cells + 1;
    let first = width + cells;
    let mut offered: Vec<bool> = (0..width * (cells + 2)).map(|cell| cell <= first).collect();
    let mut counts = vec![0; cells];
    grow(vec![first], &mut offered, width, &mut counts);
    counts
}

fn grow(mut untried: Vec<usize>, offered: &mut [bool], width: usize, counts: &mut [u128]) {
    counts[0] += untried.len() as u128;
    if counts.len() == 1 {
        return;
    }
    while let Some(cell) = untried.pop() {
        let neighbours = [cell - width, cell - 1, cell + 1, cell + width];
        let new: Vec<usize> = neighbours.into_iter().filter(|&cell| !offered[cell]).collect();
        new.iter().for_each(|&cell| offered[cell] = true);
        grow([&untried[..], &new].concat(), offered, width, &mut counts[1..]);
        new.iter().for_each(|&cell| offered[cell] = false);
    }
}
