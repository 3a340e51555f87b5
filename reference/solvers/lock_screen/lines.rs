//! The straight lines of dots through each dot.

use super::grid::{Grid, gcd};

/// A whole line, edge to edge, as seen from one dot on it. Dot numbers along a line are evenly spaced.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Line {
    step: u8,
    lower: u8,
    higher: u8,
}

impl Line {
    /// The line through two different dots, as seen from the first.
    fn joining(grid: Grid, dot: usize, other: usize) -> Self {
        let place = |dot: usize| ((dot / grid.columns) as isize, (dot % grid.columns) as isize);
        let (low, high, (row, column)) = (place(dot.min(other)), place(dot.max(other)), place(dot));
        let parts = gcd(high.0.abs_diff(low.0), high.1.abs_diff(low.1)) as isize;
        let (rise, run) = ((high.0 - low.0) / parts, (high.1 - low.1) / parts);
        let is_inside = |steps: isize| {
            (0..grid.rows as isize).contains(&(row + steps * rise))
                && (0..grid.columns as isize).contains(&(column + steps * run))
        };
        Self {
            step: (rise * grid.columns as isize + run) as u8,
            lower: (1..).take_while(|&steps| is_inside(-steps)).count() as u8,
            higher: (1..).take_while(|&steps| is_inside(steps)).count() as u8,
        }
    }

    pub fn length(self) -> usize {
        usize::from(self.lower + self.higher) + 1
    }

    /// Whether `other`, which is on the line, is next to `dot`.
    pub fn adjoins(self, dot: usize, other: usize) -> bool {
        dot.abs_diff(other) == usize::from(self.step)
    }

    /// The dots on one side of `dot`, nearest first.
    pub fn ray(self, dot: usize, upwards: bool) -> impl Iterator<Item = usize> {
        let (length, step) =
            if upwards { (self.higher, isize::from(self.step)) } else { (self.lower, -isize::from(self.step)) };
        (0..isize::from(length)).map(move |index| dot.wrapping_add_signed((index + 1) * step))
    }
}

pub struct Lines {
    size: usize,
    joining: Vec<Line>,
    crossing: Vec<Vec<Line>>,
}

impl Lines {
    pub fn new(grid: Grid) -> Self {
        let size = grid.size();
        let line = |dot, other| if dot == other { Line::default() } else { Line::joining(grid, dot, other) };
        let joining = (0..size * size).map(|pair| line(pair / size, pair % size)).collect();
        let mut lines = Self { size, joining, crossing: Vec::new() };
        lines.crossing = (0..size)
            .map(|dot| {
                let higher = lines.neighbours(dot).filter(|&other| other > dot);
                higher.map(|other| lines.joining(dot, other)).filter(|line| line.lower > 0).collect()
            })
            .collect();
        lines
    }

    /// The line through two different dots, as seen from the first.
    pub fn joining(&self, dot: usize, other: usize) -> Line {
        self.joining[dot * self.size + other]
    }

    /// The lines that go on to both sides of `dot`.
    pub fn crossing(&self, dot: usize) -> &[Line] {
        &self.crossing[dot]
    }

    /// The dots that `dot` reaches without passing over another.
    pub fn neighbours(&self, dot: usize) -> impl Iterator<Item = usize> {
        (0..self.size).filter(move |&other| other != dot && self.joining(dot, other).adjoins(dot, other))
    }
}
