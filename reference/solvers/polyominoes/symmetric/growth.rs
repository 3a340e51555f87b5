//! Counts the ways to grow a seed by a given number of cells: Redelmeier's method, on orbits.
//!
//! The orbits that touch the shape wait in a queue. Choose one to fill; those before it in the queue then stay empty
//! for good, and those of its neighbours that were never queued join at the back. Every connected shape arises from
//! exactly one sequence of such choices, so no shape needs to be stored or compared.
//!
//! Most choices are last ones, and those are not made at all: if one more orbit completes the shape, there are as many
//! ways as there are orbits of that size on offer.

use super::orbits::{Orbit, Orbits};
use super::tally::Tally;
use rayon::prelude::*;

/// A number of full orbits in the low byte and a number of single cells in the high one, so that one sum counts both.
type Offer = u16;
const FULL: Offer = 1;
const SINGLE: Offer = 1 << 8;

/// Each filled orbit queues at most four.
const QUEUE: usize = 4 * super::MAX_CELLS + 4;
/// With no more cells than this to add, a search is too short to be worth sharing among threads.
const SHORT: usize = 16;

#[derive(Clone)]
pub struct Growth<'a> {
    orbits: &'a Orbits,
    /// What each orbit would add to the offer: nothing once it is decided or queued.
    open: Vec<Offer>,
    queue: [(Orbit, Offer); QUEUE],
}

impl<'a> Growth<'a> {
    pub fn new(orbits: &'a Orbits) -> Self {
        Self { orbits, open: orbits.sizes.iter().map(|&size| offer_of(size.into())).collect(), queue: [(0, 0); QUEUE] }
    }

    pub fn is_open(&self, orbit: Orbit) -> bool {
        self.open[usize::from(orbit)] != 0
    }

    /// Marks an orbit as decided: it is part of the seed, or else stays empty.
    pub fn close(&mut self, orbit: Orbit) {
        self.open[usize::from(orbit)] = 0;
    }

    pub fn reopen(&mut self, orbit: Orbit) {
        self.open[usize::from(orbit)] = offer_of(self.orbits.size(orbit));
    }

    /// The connected shapes made of `seed`, whose orbits must be closed, and `left` more cells from open orbits.
    pub fn count(&mut self, seed: &[Orbit], left: usize, tally: &Tally) -> u64 {
        if left == 0 {
            return tally.add(1);
        }
        let end = seed.iter().fold(0, |end, &orbit| self.queue_neighbours(orbit, end));
        let shapes = self.share(0, end, left, tally);
        self.unqueue(0, end);
        shapes
    }

    /// As `search`, with each of the early choices a task of its own.
    fn share(&mut self, start: usize, end: usize, left: usize, tally: &Tally) -> u64 {
        if left <= SHORT {
            return tally.add(self.search(start, end, left));
        }
        let choose = |choice: usize| {
            let (orbit, _) = self.queue[choice];
            let mut growth = self.clone();
            let end = growth.queue_neighbours(orbit, end);
            growth.share(choice + 1, end, left - self.orbits.size(orbit), tally)
        };
        (start..end).into_par_iter().map(choose).sum()
    }

    /// The ways to add `left` cells, at least one, when `queue[start..end]` is waiting.
    fn search(&mut self, start: usize, end: usize, left: usize) -> u64 {
        let full_size = self.orbits.full_size;
        let mut shapes = 0;
        // Going backwards keeps a running sum of what waits behind the choice.
        let mut behind = 0;
        for choice in (start..end).rev() {
            let (orbit, kind) = self.queue[choice];
            let neighbours = self.orbits.neighbours[usize::from(orbit)];
            let offer = behind + neighbours.iter().map(|&next| self.open[usize::from(next)]).sum::<Offer>();
            behind += kind;
            shapes += match left.checked_sub(if kind == FULL { full_size } else { 1 }) {
                None => 0,
                Some(0) => 1,
                Some(1) => u64::from(offer / SINGLE),
                // A single cell on offer could be the first of several, which takes a search.
                Some(left) if left == full_size && offer < SINGLE => u64::from(offer),
                Some(left) => {
                    let longer = self.queue_neighbours(orbit, end);
                    let shapes = self.search(choice + 1, longer, left);
                    self.unqueue(end, longer);
                    shapes
                }
            };
        }
        shapes
    }

    /// Returns the new end of the queue.
    fn queue_neighbours(&mut self, orbit: Orbit, mut end: usize) -> usize {
        for next in self.orbits.neighbours[usize::from(orbit)] {
            // Writing every neighbour, to keep only the open ones, avoids a branch that cannot be predicted.
            let kind = std::mem::take(&mut self.open[usize::from(next)]);
            self.queue[end] = (next, kind);
            end += usize::from(kind != 0);
        }
        end
    }

    fn unqueue(&mut self, start: usize, end: usize) {
        for &(orbit, kind) in &self.queue[start..end] {
            self.open[usize::from(orbit)] = kind;
        }
    }
}

fn offer_of(size: usize) -> Offer {
    match size {
        0 => 0,
        1 => SINGLE,
        _ => FULL,
    }
}
