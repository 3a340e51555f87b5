//! One width of strip, and the moves that can still lead to a shape that counts.

use super::frontier::Frontier;
use super::pruning::excess_needed;

#[derive(Clone, Copy)]
pub struct Strip {
    pub width: u32,
    pub cells: u32,
}

impl Strip {
    /// The frontiers after leaving `column` empty and after filling it.
    pub fn moves(self, frontier: Frontier, column: u32) -> [Option<Frontier>; 2] {
        [
            frontier.skip(column).and_then(|next| self.keep(next, column + 1)),
            self.keep(frontier.fill(column, self.width), column + 1),
        ]
    }

    fn keep(self, mut frontier: Frontier, mut column: u32) -> Option<Frontier> {
        if column == self.width {
            // A shape starts in the first row, or it would be counted again further down.
            if frontier.filled == 0 {
                return None;
            }
            (frontier, column) = (frontier.next_row(self.width), 0);
        }
        // Cells are rows plus excess, and there are to be at least `width` rows.
        (frontier.excess + excess_needed(frontier, column, self.width) <= self.cells - self.width).then_some(frontier)
    }

    /// Every shape that spans the strip has an excess of `width - 1` or more.
    pub fn most_rows(self) -> u32 {
        self.cells + 1 - self.width
    }
}
