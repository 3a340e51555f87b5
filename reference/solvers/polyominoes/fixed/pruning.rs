//! The least excess that a half-built shape must still take on. Nearly every frontier needs more than is left.
//!
//! The pieces have to be joined, and both walls reached. A detour never beats hugging the frontier, so the only
//! choice is which gaps between runs of filled slots to bridge:
//!
//! ```text
//!     A . . B . C . . . A
//!     + + + + + +
//! ```
//!
//! Two successive runs of one piece make an arch, like A's here. The pieces under it form a ring with it, so
//! exactly one of the arch's gaps can stay open. Gaps under no arch must all be bridged. Leaving the widest gap
//! open is not always best, because the bridges on both sides of a lone cell, like B, share the cell below it.
//! So each piece is priced four times: with the gaps before and after it open or bridged.

use super::frontier::Frontier;

/// The price of a cell. A bridge that dips into the next row costs one less, which only breaks ties: it
/// supplies that row's first cell, which is not excess.
const CELL: i32 = 32;
const IMPOSSIBLE: i32 = 1 << 20;
const OPEN: usize = 0;
const BRIDGED: usize = 1;

/// By the state of the gap before, then of the gap after.
type Prices = [[i32; 2]; 2];

/// `column` is the next to be decided.
pub fn excess_needed(frontier: Frontier, column: u32, width: u32) -> u32 {
    if frontier.filled == 0 {
        return 0;
    }
    let mut runs = Runs::new(frontier, column);
    let (first, column, width) = (frontier.filled.trailing_zeros() as i32, column as i32, width as i32);
    let (mut price, mut before) = match (frontier.left_wall, column) {
        (true, _) => (0, OPEN),
        (false, 0) => (first * CELL, BRIDGED),
        (false, _) => ((first + 1) * CELL - 1, BRIDGED),
    };
    let mut piece = runs.piece();
    while runs.starts != 0 {
        price += piece[before][BRIDGED] + runs.bridge();
        (piece, before) = (runs.piece(), BRIDGED);
    }
    price += if frontier.right_wall {
        piece[before][OPEN]
    } else {
        // Unlike a run, the wall can be met without climbing back from the next row.
        piece[before][BRIDGED] + runs.bridge_to(width) - if runs.end < runs.corner { CELL } else { 0 }
    };
    // Rounding down takes off the next row's first cell. The current row's may be still to come as well.
    (price / CELL - i32::from(first > column)).max(0) as u32
}

/// Reads the runs of filled slots from left to right.
struct Runs {
    frontier: Frontier,
    /// The first and the last slots of the runs not yet read.
    starts: u32,
    ends: u32,
    /// The last slot of the run just read.
    end: i32,
    /// The slot decided last: the only one that can gain a neighbour at its side.
    corner: i32,
}

impl Runs {
    fn new(frontier: Frontier, column: u32) -> Self {
        let filled = frontier.filled;
        let (starts, ends) = (filled & !(filled << 1), filled & !(filled >> 1));
        Self { frontier, starts, ends, end: 0, corner: column as i32 - 1 }
    }

    /// Reads one piece, and all that lies under its arches.
    #[inline(always)]
    fn piece(&mut self) -> Prices {
        let prices = [[0, 0], [0, -self.run()]];
        if self.goes_on() { self.arches(prices) } else { prices }
    }

    fn arches(&mut self, mut prices: Prices) -> Prices {
        while self.goes_on() {
            // The prices up to the current gap, by which gap of this arch is the open one.
            let bridge = self.bridge();
            let mut none = prices.map(|price| price[BRIDGED] + bridge);
            let mut current = prices.map(|price| price[OPEN]);
            let mut past = [IMPOSSIBLE; 2];
            while self.frontier.earlier >> self.starts.trailing_zeros() & 1 == 0 {
                let (inner, bridge) = (self.piece(), self.bridge());
                for before in [OPEN, BRIDGED] {
                    past[before] =
                        bridge + (past[before] + inner[BRIDGED][BRIDGED]).min(current[before] + inner[OPEN][BRIDGED]);
                    current[before] = none[before] + inner[BRIDGED][OPEN];
                    none[before] += inner[BRIDGED][BRIDGED] + bridge;
                }
            }
            let shared = self.run();
            for before in [OPEN, BRIDGED] {
                prices[before] = [current[before].min(past[before]), current[before].min(past[before] - shared)];
            }
        }
        prices
    }

    /// Reads one run, and returns what bridges on both sides of it would share.
    fn run(&mut self) -> i32 {
        let start = self.starts.trailing_zeros() as i32;
        self.end = self.ends.trailing_zeros() as i32;
        self.starts &= self.starts - 1;
        self.ends &= self.ends - 1;
        CELL * i32::from(start == self.end && start != self.corner)
    }

    fn goes_on(&self) -> bool {
        self.frontier.later >> self.end & 1 != 0
    }

    /// The price of reaching the next run from the one just read.
    fn bridge(&self) -> i32 {
        self.bridge_to(self.starts.trailing_zeros() as i32)
    }

    /// The empty slot pays for the step between the two rows. A bridge from the corner has no such step, and
    /// needs no cell below its start.
    fn bridge_to(&self, slot: i32) -> i32 {
        (slot - self.end + 1 - 2 * i32::from(self.end == self.corner)) * CELL - i32::from(self.end < self.corner)
    }
}
