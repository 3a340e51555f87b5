//! Rectangles of cells.

use super::{Answer, lines, made_of};
use crate::{Refusal, input::number};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// A row and a column.
type Cell = (i32, i32);

struct Grid {
    height: i32,
    width: i32,
    /// Those that hold `#`.
    marked: BTreeSet<Cell>,
}

impl Grid {
    fn parse(input: &str) -> Result<Self, Refusal> {
        let rows: Vec<&str> = made_of(input, ".#\n")?.lines().collect();
        if rows.iter().any(|row| row.len() != rows[0].len()) {
            return Err(Refusal("the rows must be of one length".into()));
        }
        let marked = (0..).zip(&rows).flat_map(|(y, row)| row.match_indices('#').map(move |(x, _)| (y, x as i32)));
        Ok(Self { height: rows.len() as i32, width: rows[0].len() as i32, marked: marked.collect() })
    }

    fn marked_around(&self, (y, x): Cell) -> u32 {
        let near = (y - 1..=y + 1).flat_map(|row| (x - 1..=x + 1).map(move |column| (row, column)));
        near.filter(|cell| *cell != (y, x) && self.marked.contains(cell)).count() as u32
    }

    fn draw(&self, symbol: impl Fn(Cell) -> char) -> String {
        lines((0..self.height).map(|y| (0..self.width).map(|x| symbol((y, x))).collect::<String>()))
    }

    /// The fewest steps to each cell that can be reached through cells like `start`.
    fn distances(&self, start: Cell) -> BTreeMap<Cell, i32> {
        let mut found = BTreeMap::from([(start, 0)]);
        let mut pending = VecDeque::from([start]);
        while let Some((y, x)) = pending.pop_front() {
            for next in [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)] {
                let is_inside = (0..self.height).contains(&next.0) && (0..self.width).contains(&next.1);
                if is_inside
                    && self.marked.contains(&next) == self.marked.contains(&start)
                    && !found.contains_key(&next)
                {
                    found.insert(next, found[&(y, x)] + 1);
                    pending.push_back(next);
                }
            }
        }
        found
    }
}

pub fn islands(input: &str) -> Answer {
    let grid = Grid::parse(input)?;
    let is_first_of_its_island = |cell: &&Cell| grid.distances(**cell).keys().next() == Some(cell);
    Ok(grid.marked.iter().filter(is_first_of_its_island).count().to_string())
}

pub fn life(input: &str) -> Answer {
    let grid = Grid::parse(input)?;
    Ok(grid.draw(|cell| match (grid.marked_around(cell), grid.marked.contains(&cell)) {
        (3, _) | (2, true) => '#',
        _ => '.',
    }))
}

pub fn maze(input: &str) -> Answer {
    let grid = Grid::parse(input)?;
    let goal = (grid.height - 1, grid.width - 1);
    if grid.marked.contains(&(0, 0)) || grid.marked.contains(&goal) {
        return Err(Refusal("the first and the last cell must be open".into()));
    }
    Ok(grid.distances((0, 0)).get(&goal).unwrap_or(&-1).to_string())
}

pub fn minesweeper(input: &str) -> Answer {
    let grid = Grid::parse(input)?;
    Ok(grid.draw(|cell| if grid.marked.contains(&cell) { '#' } else { (b'0' + grid.marked_around(cell) as u8).into() }))
}

pub fn spiral(input: &str) -> Answer {
    let size = number("the size", input, 1..=100)?;
    let value = |y: u64, x: u64| {
        let ring = y.min(x).min(size - 1 - y).min(size - 1 - x);
        let side = size - 2 * ring;
        let along = y + x - 2 * ring;
        size * size - side * side + 1 + if y <= x { along } else { 4 * (side - 1) - along }
    };
    Ok(lines((0..size).map(|y| (0..size).map(|x| value(y, x).to_string()).collect::<Vec<_>>().join(" "))))
}
