//! The grid of dots, numbered row by row from 0, and the one rule about strokes.

pub const MAX_SIDE: usize = 16;
pub const MAX_SIZE: usize = MAX_SIDE * MAX_SIDE;

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
}

impl Grid {
    pub fn size(self) -> usize {
        self.rows * self.columns
    }

    /// The dots that a stroke passes exactly over: with g = gcd(rise, run), it has g - 1 of them.
    pub fn between(self, from: usize, to: usize) -> impl Iterator<Item = usize> {
        let (low, high) = (from.min(to), from.max(to));
        let parts = gcd(high / self.columns - low / self.columns, (high % self.columns).abs_diff(low % self.columns));
        (1..parts).map(move |part| low + (high - low) / parts * part)
    }

    /// Whether a pattern that has `used` these dots, and ends at `from`, may go on to `to`.
    pub fn allows(self, used: &[bool], from: usize, to: usize) -> bool {
        !used[to] && self.between(from, to).all(|dot| used[dot])
    }
}

pub fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
