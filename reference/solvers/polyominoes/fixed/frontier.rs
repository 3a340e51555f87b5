//! All that a half-built shape's future depends on.
//!
//! A strip is filled in reading order, so only the last cell decided in each column can gain a neighbour.
//! Those cells are the frontier. Here columns 0 to 3 of the current row are decided and `?` is next:
//!
//! ```text
//!     # # # # # . .
//!     # . . . A . B       slots   0 1 2 3 4 5 6 7
//!     A . C . ?                   A . C . ? A . B
//! ```
//!
//! The frontier is kept as a line of slots, one per column and an empty one for `?`, so that neighbouring slots
//! are neighbouring cells. The letters name the pieces that the cells form so far. Pieces cannot cross, so
//! they nest like brackets, and it is enough to know whether each cell's piece has more slots on either side.

/// The widest strip whose frontiers [`Frontier::pack`] can hold.
pub const MAX_WIDTH: u32 = 26;
const FIELD: u32 = MAX_WIDTH + 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frontier {
    /// One bit per slot.
    pub filled: u32,
    /// The slots whose piece also has an earlier slot.
    pub earlier: u32,
    /// The slots whose piece also has a later slot.
    pub later: u32,
    /// Whether the shape has touched each wall of the strip.
    pub left_wall: bool,
    pub right_wall: bool,
    /// The cells so far, not counting the first of each row.
    pub excess: u32,
}

impl Frontier {
    /// Puts a cell in `column`.
    pub fn fill(mut self, column: u32, width: u32) -> Self {
        let here = 1 << column;
        let (left, above) = (here >> 1, here << 1);
        self.excess += u32::from(self.filled & (here - 1) != 0);
        self.left_wall |= column == 0;
        self.right_wall |= column == width - 1;
        if self.filled & above != 0 {
            if self.filled & left != 0 {
                self.join(left, above);
            }
            // The new cell hides the one above, and takes its place in the piece.
            let moved = |slots: u32| slots & !above | (slots & above) >> 1;
            (self.filled, self.earlier, self.later) = (moved(self.filled), moved(self.earlier), moved(self.later));
        } else {
            let neighbour = self.filled & left;
            self.filled |= here;
            self.earlier |= neighbour << 1;
            self.later |= (self.later & left) << 1 | neighbour;
        }
        self
    }

    /// Leaves `column` empty, unless that would cut a piece off for good.
    pub fn skip(mut self, column: u32) -> Option<Self> {
        let above = 2 << column;
        match (self.earlier & above != 0, self.later & above != 0) {
            (false, false) if self.filled & above != 0 => return None,
            (false, true) => self.earlier &= !self.next_of_piece(above),
            (true, false) => self.later &= !self.previous_of_piece(above),
            _ => {}
        }
        self.filled &= !above;
        self.earlier &= !above;
        self.later &= !above;
        Some(self)
    }

    /// Moves the empty slot from the end of a finished row to the start of the next. A frontier and its mirror
    /// image can be completed in equally many ways, so one stands for both.
    pub fn next_row(self, width: u32) -> Self {
        let straight = Self { filled: self.filled << 1, earlier: self.earlier << 1, later: self.later << 1, ..self };
        let flip = |slots: u32| slots.reverse_bits() >> (31 - width);
        let mirrored = Self {
            filled: flip(self.filled),
            earlier: flip(self.later),
            later: flip(self.earlier),
            left_wall: self.right_wall,
            right_wall: self.left_wall,
            excess: self.excess,
        };
        std::cmp::min_by_key(straight, mirrored, |frontier| frontier.pack())
    }

    /// Whether the shape is in one piece, and spans the strip.
    pub fn is_whole(self) -> bool {
        self.left_wall && self.right_wall && (self.filled & !self.earlier).is_power_of_two()
    }

    /// Makes one piece of those of two slots that have nothing between them.
    fn join(&mut self, mut left: u32, mut right: u32) {
        let (left_goes_on, right_goes_back) = (self.later & left != 0, self.earlier & right != 0);
        self.later |= left;
        self.earlier |= right;
        // If one piece was nested in the other, its far end is an end no longer.
        if left_goes_on && !right_goes_back {
            while self.later & right != 0 {
                right = self.next_of_piece(right);
            }
            self.later |= right;
        } else if right_goes_back && !left_goes_on {
            while self.earlier & left != 0 {
                left = self.previous_of_piece(left);
            }
            self.earlier |= left;
        }
    }

    /// Bracket matching, where `earlier` closes and `later` opens.
    fn next_of_piece(self, mut slot: u32) -> u32 {
        let mut depth = 0;
        loop {
            depth += u32::from(self.later & slot != 0);
            slot <<= 1;
            depth -= u32::from(self.earlier & slot != 0);
            if depth == 0 {
                return slot;
            }
        }
    }

    fn previous_of_piece(self, mut slot: u32) -> u32 {
        let mut depth = 0;
        loop {
            depth += u32::from(self.earlier & slot != 0);
            slot >>= 1;
            depth -= u32::from(self.later & slot != 0);
            if depth == 0 {
                return slot;
            }
        }
    }

    /// Links within a run of filled slots go without saying, so one mask holds the rest: a run's `earlier` in
    /// its first slot, and its `later` in the empty slot after it.
    pub fn pack(self) -> u64 {
        let links = self.earlier & !(self.filled << 1) | self.later << 1 & !self.filled;
        let rest = self.excess << 2 | u32::from(self.left_wall) << 1 | u32::from(self.right_wall);
        u64::from(self.filled) | u64::from(links) << FIELD | u64::from(rest) << (2 * FIELD + 1)
    }

    pub fn unpack(key: u64) -> Self {
        let filled = key as u32 & ((1 << FIELD) - 1);
        let links = (key >> FIELD) as u32 & ((2 << FIELD) - 1);
        let rest = (key >> (2 * FIELD + 1)) as u32;
        Self {
            filled,
            earlier: filled & (links | filled << 1),
            later: filled & (links | filled) >> 1,
            left_wall: rest & 2 != 0,
            right_wall: rest & 1 != 0,
            excess: rest >> 2,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Frontier, MAX_WIDTH};

    /// No count that a test can wait for reaches the ends of the key's fields.
    #[test]
    fn the_widest_frontiers_survive_packing() {
        let mut frontier = Frontier { excess: MAX_WIDTH, ..Frontier::default() };
        for gaps in [0, 0x0155_5554, 0x00f1_1114] {
            for column in 0..MAX_WIDTH {
                let skipped = frontier.skip(column).filter(|_| gaps >> column & 1 != 0);
                frontier = skipped.unwrap_or(frontier.fill(column, MAX_WIDTH));
                assert_eq!(Frontier::unpack(frontier.pack()), frontier);
            }
            frontier = frontier.next_row(MAX_WIDTH);
            assert_eq!(Frontier::unpack(frontier.pack()), frontier);
        }
    }
}
