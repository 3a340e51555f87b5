//! Counts the unlock patterns of exactly d dots on an M x N grid.

mod grid;
pub mod path;
mod plain;

use super::{Effort, Refusal, input};
use grid::Grid;

const MAX_STEPS: f64 = 2e10;

pub fn solve(text: &str, _: Effort) -> Result<String, Refusal> {
    let [rows, columns, dots] = input::fields(text, ["M", "N", "d"])?;
    let (rows, columns) = (input::number("M", rows, 1..=16)? as usize, input::number("N", columns, 1..=16)? as usize);
    let (grid, dots) = (Grid { rows, columns }, input::number("d", dots, 1..=(rows * columns) as u64)? as usize);
    let moves = |used: usize| if rows.min(columns) == 1 && used > 0 { 2 } else { grid.size() - used };
    if (0..dots).map(|used| moves(used) as f64).product::<f64>() > MAX_STEPS {
        return Err(Refusal(format!("d = {dots} on {rows} x {columns} is out of reach")));
    }
    Ok(plain::count(grid, dots).to_string())
}
