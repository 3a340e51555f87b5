//! Finds a set's place in a sorted list of sets of one size, without searching.
//!
//! Among all sets of its size, the set of dots a < b < c ... comes after C(a, 1) + C(b, 2) + C(c, 3) ... others:
//! its rank. One bit for each rank says whether that set is listed, and its place is the number of bits set
//! before its own. That is small enough to stay in the processor's cache, as a hash table would not.

use super::grid::MAX_SIZE;
use super::set::Set;

/// 64 consecutive ranks.
#[derive(Clone, Copy, Default)]
struct Block {
    listed: u64,
    first_place: usize,
}

pub struct Index {
    /// C(dot, i + 1) at `[i][dot]`.
    binomials: Vec<[usize; MAX_SIZE]>,
    blocks: Vec<Block>,
}

impl Index {
    pub fn new<const WORDS: usize>(sets: &[Set<WORDS>], size: usize) -> Self {
        let mut index = Self { binomials: Vec::new(), blocks: Vec::new() };
        let mut above = [1; MAX_SIZE];
        for _ in 0..size {
            let mut row = [0usize; MAX_SIZE];
            for dot in 1..MAX_SIZE {
                // Only entries that no rank uses can saturate.
                row[dot] = row[dot - 1].saturating_add(above[dot - 1]);
            }
            index.binomials.push(row);
            above = row;
        }
        index.blocks = vec![Block::default(); sets.last().map_or(0, |&last| index.rank(last) / 64 + 1)];
        for (place, &set) in sets.iter().enumerate().rev() {
            let rank = index.rank(set);
            let block = &mut index.blocks[rank / 64];
            *block = Block { listed: block.listed | 1 << (rank % 64), first_place: place };
        }
        index
    }

    /// `set` must be listed.
    pub fn place<const WORDS: usize>(&self, set: Set<WORDS>) -> usize {
        let rank = self.rank(set);
        let block = self.blocks[rank / 64];
        block.first_place + (block.listed & ((1 << (rank % 64)) - 1)).count_ones() as usize
    }

    fn rank<const WORDS: usize>(&self, set: Set<WORDS>) -> usize {
        self.binomials.iter().zip(set.dots()).map(|(binomials, dot)| binomials[dot]).sum()
    }
}
