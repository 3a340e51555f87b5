//! Seeds for a rotation.
//!
//! A shape need not cover its centre: it may ring it, as eight cells do round a ninth. And an orbit away from the
//! centre is no seed, because its cells lie apart, and what grows from them may never meet.
//!
//! So find the seed as one would in the dark. Go east from the centre to the first filled cell, then walk on through
//! the shape with one hand on the wall that faces the centre. In a connected shape that wall runs right round, so the
//! trail comes to touch its own rotated image. Then the trail and its images are connected: they are the seed. A shape
//! has only one such walk. To list the walks of all shapes, try both answers whenever the walker asks whether a new
//! cell is filled; the cells that were answered "empty" stay so while the seed grows.

use super::growth::Growth;
use super::orbits::{Cell, Orbit, Orbits};
use super::tally::Tally;
use rayon::prelude::*;

const SOUTH: Cell = (0, -1);
/// While the trail is shorter than this, the two answers are tasks of their own.
const SHARED_TRAIL: usize = 5;

pub fn half_turn(cells: usize, tally: &Tally) -> u64 {
    let about = |(a, b): Cell| count(cells, (a, b), move |(x, y)| (a - x, b - y), tally);
    // The middle of a cell, a corner, and the middle of an edge, which lies in either of two directions.
    about((0, 0)) + about((1, 1)) + 2 * about((1, 0))
}

pub fn quarter_turn(cells: usize, tally: &Tally) -> u64 {
    let about = |a: i32| count(cells, (a, a), move |(x, y)| (a - y, x), tally);
    // The middle of a cell, and a corner.
    about(0) + about(1)
}

/// The centre lies halfway between the middles of the cells (0, 0) and `first`.
fn count(cells: usize, first: Cell, turn: impl Fn(Cell) -> Cell + Copy + Send + Sync, tally: &Tally) -> u64 {
    let orbits = Orbits::new(cells, turn);
    let east = |steps: i32| (first.0 + steps, first.1);
    let from = |steps: i32| {
        let start = east(steps);
        // All orbits but that of a central cell are full, so most starts cannot come to the right total.
        if cells % orbits.full_size != orbits.size(orbits.of(start)) % orbits.full_size {
            return 0;
        }
        let mut growth = Growth::new(&orbits);
        (0..=steps).for_each(|steps| growth.close(orbits.of(east(steps))));
        let mut walks =
            Walks { orbits: &orbits, turn, cells, centre: first, tally, growth, trail: vec![], seed: vec![] };
        let hole = if steps == 0 { (0, 0) } else { walks.widened((0, 0), east(steps - 1)) };
        walks.fill(Walker { at: start, facing: SOUTH, depth: 1, left: cells, gap: usize::MAX, hole })
    };
    // From any further out, the start and its image could not be joined.
    (0..=cells as i32 / 2).into_par_iter().map(from).sum()
}

#[derive(Clone, Copy)]
struct Walker {
    at: Cell,
    facing: Cell,
    /// The cells on the way from the start to here, without the dead ends that the walker has come back from.
    depth: usize,
    /// The cells of the shape that are still to be placed.
    left: usize,
    /// The fewest steps from the trail to its image.
    gap: usize,
    /// The width and height, in steps, of a box that any ring round the empty cells met so far must span.
    hole: (usize, usize),
}

#[derive(Clone)]
struct Walks<'a, Turn> {
    orbits: &'a Orbits,
    turn: Turn,
    cells: usize,
    /// In half steps.
    centre: Cell,
    tally: &'a Tally<'a>,
    growth: Growth<'a>,
    /// The filled cells met so far, each with its depth, and their orbits.
    trail: Vec<(Cell, usize)>,
    seed: Vec<Orbit>,
}

/// `fill` and `follow` return the number of shapes that agree with the answers so far.
impl<Turn: Fn(Cell) -> Cell + Copy + Send + Sync> Walks<'_, Turn> {
    /// The walker has stepped into a new cell.
    fn fill(&mut self, walker: Walker) -> u64 {
        let (cell, turn) = (walker.at, self.turn);
        let orbit = self.orbits.of(cell);
        let Some(left) = walker.left.checked_sub(self.orbits.size(orbit)) else { return 0 };
        self.trail.push((cell, walker.depth));
        self.seed.push(orbit);
        let gaps = self.trail.iter().map(|&(other, _)| distance(cell, turn(other)).min(distance(turn(cell), other)));
        let gap = gaps.fold(walker.gap, usize::min);
        let shapes = if gap <= 1 {
            self.growth.count(&self.seed, left, self.tally)
        } else {
            self.follow(Walker { left, gap, ..walker })
        };
        self.trail.pop();
        self.seed.pop();
        shapes
    }

    /// The rule for mazes: turn left at an empty cell; step into a filled one, and turn right.
    fn follow(&mut self, walker: Walker) -> u64 {
        if !self.may_close_ring(walker) {
            return 0;
        }
        let Walker { at: (x, y), facing: (dx, dy), .. } = walker;
        let ahead = (x + dx, y + dy);
        let stepped = |depth: usize| Walker { at: ahead, facing: (dy, -dx), depth, ..walker };
        let orbit = self.orbits.of(ahead);
        if self.growth.is_open(orbit) {
            self.growth.close(orbit);
            let filled = |walks: &mut Self| walks.fill(stepped(walker.depth + 1));
            let empty = |walks: &mut Self| walks.follow(Walker { hole: walks.widened(walker.hole, ahead), ..walker });
            let (filled, empty) = if self.trail.len() < SHARED_TRAIL {
                let mut other = self.clone();
                rayon::join(|| filled(self), || empty(&mut other))
            } else {
                (filled(self), empty(self))
            };
            self.growth.reopen(orbit);
            return filled + empty;
        }
        let next = match self.trail.iter().find(|&&(cell, _)| cell == ahead) {
            Some(&(_, depth)) => stepped(depth),
            None => Walker { facing: (-dy, dx), ..walker },
        };
        // Back at the start without meeting its image, the walker has gone round an island.
        if (next.at, next.facing) == (self.trail[0].0, SOUTH) { 0 } else { self.follow(next) }
    }

    /// False only if no shape can come of this walk. Most walks end here.
    fn may_close_ring(&self, walker: Walker) -> bool {
        let full_size = self.orbits.full_size;
        // A bridge over the gap takes an orbit for each of its cells. One that used an orbit twice would be no cheaper:
        // it would hold a ring of its own, outside the start, with more orbits than the start is steps from its image.
        let bridge = (walker.gap - 1) * full_size;
        // The ring is as long as the edge of its box at least, and dead ends are no part of it.
        let ring = 2 * (walker.hole.0 + walker.hole.1);
        let dead_ends = (self.trail.len() - walker.depth) * full_size;
        bridge <= walker.left && ring + dead_ends <= self.cells
    }

    /// The box once it also surrounds `empty` and the cell opposite.
    fn widened(&self, hole: (usize, usize), empty: Cell) -> (usize, usize) {
        let span = |at: i32, centre: i32| (2 * at).abs_diff(centre) as usize + 2;
        (hole.0.max(span(empty.0, self.centre.0)), hole.1.max(span(empty.1, self.centre.1)))
    }
}

fn distance(a: Cell, b: Cell) -> usize {
    (a.0.abs_diff(b.0) + a.1.abs_diff(b.1)) as usize
}
