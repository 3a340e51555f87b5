//! A set of dots, one bit each, in as few words as the grid needs.

use std::ops::BitXor;

/// Sets are ordered as the numbers that their bits spell, so the most significant word is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Set<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Set<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn of(dot: usize) -> Self {
        let mut set = Self::EMPTY;
        set.0[WORDS - 1 - dot / 64] = 1 << (dot % 64);
        set
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |outside, (own, other)| outside | own & !other) == 0
    }

    /// Lowest first.
    pub fn dots(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let (index, word) = self.0.iter_mut().rev().enumerate().find(|(_, word)| **word != 0)?;
            let dot = 64 * index + word.trailing_zeros() as usize;
            *word &= *word - 1;
            Some(dot)
        })
    }
}

/// Adds dots that are absent, and removes those that are present.
impl<const WORDS: usize> BitXor for Set<WORDS> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] ^ other.0[index]))
    }
}
