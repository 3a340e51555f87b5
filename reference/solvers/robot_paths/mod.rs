//! Counts the paths across an R x C grid that move only right or down.
//!
//! A path is R-1 moves down and C-1 moves right in any order, so the count is a binomial coefficient.
//! [`factors`] finds its prime factors without ever forming a factorial, and [`decimal`] multiplies
//! and prints them.

mod decimal;
mod factors;
#[cfg(test)]
mod plain;
#[cfg(test)]
mod tests;

use super::effort::Cost;
use super::{Effort, Refusal, input};

/// Keeps R + C within 64 bits.
const MAX_SIDE: u64 = 1_000_000_000_000_000_000;

pub fn solve(text: &str, effort: Effort) -> Result<String, Refusal> {
    let [rows, columns] = input::fields(text, ["R", "C"])?;
    let (rows, columns) = (input::number("R", rows, 1..=MAX_SIDE)?, input::number("C", columns, 1..=MAX_SIDE)?);
    if !effort.affords(cost(rows, columns)) {
        let longer = rows.max(columns);
        let largest = |grid: &dyn Fn(u64) -> (u64, u64)| {
            let fits = |side: u64| effort.affords(cost(grid(side).0, grid(side).1));
            grid((0..63).rev().fold(1, |side, bit| {
                if side + (1 << bit) <= MAX_SIDE && fits(side + (1 << bit)) { side + (1 << bit) } else { side }
            }))
        };
        let (square, thin) = (largest(&|side| (side, side)), largest(&|side| (side, longer)));
        let largest = format!("{},{}, or {},{}", square.0, square.1, thin.0, thin.1);
        return Err(effort.refuse(&format!("{rows},{columns}"), cost(rows, columns), Some(largest)));
    }
    Ok(count(rows, columns, effort.progress))
}

fn count(rows: u64, columns: u64, progress: &(dyn Fn(f64) + Sync)) -> String {
    let factors = factors::of_binomial(rows + columns - 2, rows.min(columns) - 1);
    progress(0.1);
    let product = decimal::product(&factors);
    progress(0.4);
    decimal::digits(&product)
}

/// Printing dominates, and grows a little faster than the number of digits.
fn cost(rows: u64, columns: u64) -> Cost {
    let (few, many) = ((rows.min(columns) - 1) as f64, rows.max(columns) as f64);
    let digits = if few == 0.0 {
        1.0
    } else {
        (few * (many / few).ln_1p() + many * (few / many).ln_1p()) / std::f64::consts::LN_10
    };
    Cost { seconds: 0.15 * (digits / 6e5).powf(1.25), bytes: 8.0 * few + 20.0 * digits }
}
