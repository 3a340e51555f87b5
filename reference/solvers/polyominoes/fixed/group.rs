//! The moves across half a row, for one group of frontiers: found once, then replayed for every row.

use super::frontier::Frontier;
use super::numbering::{NONE, Numbering};
use super::strip::Strip;
use std::ops::Range;

/// A frontier that leaves a group of the other half.
#[derive(Clone, Copy)]
pub struct Exit {
    pub group: u32,
    pub number: u32,
}

/// A group while its frontiers are still being found.
pub struct Explorer {
    columns: Range<u32>,
    /// The frontiers before each column, and after the last.
    layers: Vec<Numbering>,
    /// The frontiers that have arrived since the last [`Explorer::explore`].
    pub arrivals: Vec<(u64, Exit)>,
    entries: Vec<(Exit, u32)>,
    moves: Vec<Vec<[u32; 2]>>,
}

impl Explorer {
    pub fn new(columns: Range<u32>) -> Self {
        let layers = (0..=columns.len()).map(|_| Numbering::default()).collect();
        Self { layers, arrivals: Vec::new(), entries: Vec::new(), moves: vec![Vec::new(); columns.len()], columns }
    }

    /// Follows the arrivals across the half row. Returns the frontiers that leave it for the first time, with
    /// their numbers.
    pub fn explore(&mut self, strip: Strip) -> impl Iterator<Item = (u64, u32)> + Send {
        let known = self.layers[self.columns.len()].keys().len();
        for (key, exit) in std::mem::take(&mut self.arrivals) {
            self.entries.push((exit, self.layers[0].number(key)));
        }
        for (step, column) in self.columns.clone().enumerate() {
            let (before, after) = self.layers.split_at_mut(step + 1);
            let fresh = &before[step].keys()[self.moves[step].len()..];
            self.moves[step].reserve_exact(fresh.len());
            self.moves[step].extend(fresh.iter().map(|&key| {
                let moves = strip.moves(Frontier::unpack(key), column);
                moves.map(|next| next.map_or(NONE, |next| after[0].number(next.pack())))
            }));
        }
        self.layers[self.columns.len()].keys()[known..].iter().copied().zip(known as u32 + 1..)
    }

    /// Forgets the frontiers, as counting needs only their numbers.
    pub fn finish(self) -> Group {
        let sizes = self.layers.iter().map(|layer| layer.keys().len() + 1).collect();
        Group { sizes, entries: self.entries, moves: self.moves }
    }
}

pub struct Group {
    /// How many numbers each layer uses, `NONE` among them.
    sizes: Vec<usize>,
    /// The number in the first layer of each frontier that arrives.
    entries: Vec<(Exit, u32)>,
    /// For each column and each frontier, the numbers in the next layer of the two that follow it.
    moves: Vec<Vec<[u32; 2]>>,
}

impl Group {
    /// From how many shapes arrive with each frontier, finds how many leave with each.
    pub fn carry(&self, arriving: impl Fn(Exit) -> u128) -> Vec<u128> {
        let mut counts = vec![0u128; self.sizes[0]];
        for &(exit, number) in &self.entries {
            counts[number as usize] = counts[number as usize].wrapping_add(arriving(exit));
        }
        for (moves, &size) in self.moves.iter().zip(&self.sizes[1..]) {
            let mut next = vec![0u128; size];
            for (&count, numbers) in counts[1..].iter().zip(moves) {
                // Only sums are taken, so a count that wraps cannot spoil an answer that fits.
                for &number in numbers {
                    next[number as usize] = next[number as usize].wrapping_add(count);
                }
            }
            counts = next;
        }
        counts
    }
}
