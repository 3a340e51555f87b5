//! The last three strokes of a pattern, counted without drawing them.
//!
//! Each ray from a dot offers at most one move: to the first unused dot on it. So the ways to make one stroke
//! from a dot are its live rays, those that still hold an unused dot. Call that number `moves`.
//!
//! The ways to make two strokes from an unused dot p are the sum of `moves` over the dots q that p reaches,
//! less one for each q, whose ray to p is spent. That ray lives on if there is an unused dot behind p, which
//! gives back two for each line on which p has unused dots to both sides.
//!
//! The ways to make three strokes are the sum of those over the dots that the pattern's end reaches.
//!
//! A pattern uses few of the dots, so nearly every line through a dot is as it is on the empty grid. Each step
//! here is therefore one vector operation that is right for the empty grid, and then a repair along the few
//! lines that hold a used dot.

use super::grid::{Grid, MAX_SIZE};
use super::lines::{Line, Lines};

/// How many strokes [`Board::three_strokes`] counts.
pub const STROKES: usize = 3;

/// A number for each dot. Arithmetic wraps, because a step may overshoot before its repair; every finished
/// figure is at most 255 x 254.
type Vector = [u16; MAX_SIZE];
const ZEROS: Vector = [0; MAX_SIZE];
const YES: u16 = u16::MAX;
const MINUS_ONE: u16 = 1u16.wrapping_neg();

#[derive(Clone)]
struct Tally {
    /// Zero for a used dot.
    moves: Vector,
    /// The ways to make two strokes, without the `moves` of the dots that are reached over a used dot.
    onward: Vector,
}

const NOTHING: Tally = Tally { moves: ZEROS, onward: ZEROS };

/// What depends only on the grid.
pub struct Tables {
    size: usize,
    /// The size, rounded up so that vector loops have no remainder.
    width: usize,
    lines: Lines,
    /// For each dot, [`YES`] at its neighbours.
    neighbours: Vec<Vector>,
    empty: Tally,
    /// For each dot, what using it changes on the empty grid.
    changes: Vec<Tally>,
}

impl Tables {
    pub fn new(grid: Grid) -> Self {
        let (size, lines) = (grid.size(), Lines::new(grid));
        let mut neighbours = vec![ZEROS; size];
        for (dot, mask) in neighbours.iter_mut().enumerate() {
            lines.neighbours(dot).for_each(|other| mask[other] = YES);
        }
        let width = size.next_multiple_of(16);
        let mut tables = Self { size, width, lines, neighbours, empty: NOTHING, changes: Vec::new() };
        let mut empty = NOTHING;
        for dot in 0..size {
            tables.add_moves(&mut empty, dot, tables.lines.neighbours(dot).count() as u16);
            add(&mut empty.onward[dot], 2 * tables.lines.crossing(dot).len() as u16);
            let mut change = NOTHING;
            for other in tables.lines.neighbours(dot) {
                let loss = Loss::on(tables.lines.joining(dot, other), dot, |_| true);
                tables.add_loss(&mut change, loss, MINUS_ONE);
            }
            tables.changes.push(change);
        }
        Self { empty, ..tables }
    }

    /// Changes the `moves` of one dot, and the sums that they are part of.
    fn add_moves(&self, tally: &mut Tally, dot: usize, amount: u16) {
        add(&mut tally.moves[dot], amount);
        for (onward, is_neighbour) in tally.onward[..self.width].iter_mut().zip(&self.neighbours[dot]) {
            add(onward, amount & is_neighbour);
        }
        add(&mut tally.onward[dot], amount.wrapping_neg());
    }

    /// A `sign` of [`MINUS_ONE`] applies the loss, and 1 takes it back.
    fn add_loss(&self, tally: &mut Tally, loss: Option<Loss>, sign: u16) {
        if let Some(Loss { dot, was_between }) = loss {
            self.add_moves(tally, dot, sign);
            add(&mut tally.onward[dot], sign.wrapping_mul(2 * u16::from(was_between)));
        }
    }
}

/// When the outermost unused dot of a line is used, the next unused one loses a live ray.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Loss {
    dot: usize,
    /// Whether it had unused dots to both sides until then.
    was_between: bool,
}

impl Loss {
    fn on(line: Line, used: usize, is_unused: impl Fn(usize) -> bool) -> Option<Self> {
        let [mut lower, mut higher] =
            [false, true].map(|upwards| line.ray(used, upwards).filter(|&dot| is_unused(dot)));
        match (lower.next(), higher.next()) {
            (Some(dot), None) => Some(Self { dot, was_between: lower.next().is_some() }),
            (None, Some(dot)) => Some(Self { dot, was_between: higher.next().is_some() }),
            _ => None,
        }
    }
}

/// The grid with some dots used.
pub struct Board<'a> {
    tables: &'a Tables,
    used: Vec<usize>,
    /// [`YES`] at the unused dots.
    unused: Vector,
    /// Entry i holds for the first i of `used`, so that going back costs nothing.
    tallies: Vec<Tally>,
    /// The ways to make two strokes from each unused dot, and zero for a used one.
    two_strokes: Vector,
}

impl<'a> Board<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        let tallies = vec![tables.empty.clone()];
        Self { tables, used: Vec::new(), unused: [YES; MAX_SIZE], tallies, two_strokes: tables.empty.onward }
    }

    /// The patterns of one, two or three dots.
    pub fn short_patterns(tables: &Tables, dots: usize) -> u64 {
        let sum = |vector: &Vector| vector.iter().copied().map(u64::from).sum();
        [tables.size as u64, sum(&tables.empty.moves), sum(&tables.empty.onward)][dots - 1]
    }

    /// Makes `dots` the used ones. The more of its start the list shares with the last one, the less it costs.
    pub fn set_used(&mut self, dots: &[usize]) {
        let shared = self.used.iter().zip(dots).take_while(|(old, new)| old == new).count();
        self.used.drain(shared..).for_each(|dot| self.unused[dot] = YES);
        dots[shared..].iter().for_each(|&dot| self.push(dot));
        self.count_two_strokes();
    }

    /// The ways to go on for three more strokes from the used dot `end`.
    pub fn three_strokes(&self, end: usize) -> u32 {
        let reached = self.two_strokes[..self.tables.width].iter().zip(&self.tables.neighbours[end]);
        let mut ways = reached.fold(0u32, |sum, (ways, is_neighbour)| sum.wrapping_add(u32::from(ways & is_neighbour)));
        for &over in &self.used {
            let line = self.tables.lines.joining(end, over);
            if line.length() > 2 && line.adjoins(end, over) {
                let beyond = line.ray(end, over > end).find(|&dot| self.unused[dot] == YES);
                ways += beyond.map_or(0, |dot| u32::from(self.two_strokes[dot]));
            }
        }
        ways
    }

    fn push(&mut self, dot: usize) {
        let (tables, depth) = (self.tables, self.used.len());
        if self.tallies.len() == depth + 1 {
            self.tallies.push(NOTHING);
        }
        let (earlier, later) = self.tallies.split_at_mut(depth + 1);
        let (before, tally, change) = (&earlier[depth], &mut later[0], &tables.changes[dot]);
        for index in 0..tables.width.min(MAX_SIZE) {
            tally.moves[index] = before.moves[index].wrapping_add(change.moves[index]);
            tally.onward[index] = before.onward[index].wrapping_add(change.onward[index]);
        }
        for (index, &other) in self.used.iter().enumerate() {
            let line = tables.lines.joining(dot, other);
            let is_repaired = || self.used[..index].iter().any(|&earlier| tables.lines.joining(dot, earlier) == line);
            if line.length() > 2 && !is_repaired() {
                let assumed = Loss::on(line, dot, |_| true);
                let real = Loss::on(line, dot, |dot| self.unused[dot] == YES);
                if assumed != real {
                    tables.add_loss(tally, assumed, 1);
                    tables.add_loss(tally, real, MINUS_ONE);
                }
            }
        }
        self.used.push(dot);
        self.unused[dot] = 0;
        for &used in &self.used {
            if tally.moves[used] != 0 {
                tables.add_moves(tally, used, tally.moves[used].wrapping_neg());
            }
        }
    }

    fn count_two_strokes(&mut self) {
        let Tally { moves, onward } = &self.tallies[self.used.len()];
        for ((ways, onward), is_unused) in
            self.two_strokes[..self.tables.width].iter_mut().zip(onward).zip(&self.unused)
        {
            *ways = onward & is_unused;
        }
        let is_unused = |&dot: &usize| self.unused[dot] == YES;
        for &over in &self.used {
            for line in self.tables.lines.crossing(over) {
                // A stroke over several used dots is counted at the lowest of them.
                if let Some(low) = line.ray(over, false).next().filter(is_unused)
                    && let Some(high) = line.ray(over, true).find(is_unused)
                {
                    add(&mut self.two_strokes[low], moves[high]);
                    add(&mut self.two_strokes[high], moves[low]);
                }
            }
        }
    }
}

fn add(number: &mut u16, amount: u16) {
    *number = number.wrapping_add(amount);
}

/// The time, on two cores, to put the last of `used` dots on a board and count on from `ends` of them.
pub fn seconds(grid: Grid, used: usize, ends: usize) -> f64 {
    let (size, used, ends) = (grid.size() as f64, used as f64, ends as f64);
    1e-9 * (used * (15.0 + 0.15 * size) + ends * (1.5 * used + 0.05 * size))
}
