//! Counts the paths across an R x C grid that move only right or down.

mod plain;

use super::{Refusal, input};

const MAX_SIDE: u64 = 5000;

pub fn solve(text: &str) -> Result<String, Refusal> {
    let [rows, columns] = input::fields(text, ["R", "C"])?;
    Ok(plain::count(input::number("R", rows, 1..=MAX_SIDE)?, input::number("C", columns, 1..=MAX_SIDE)?).to_string())
}
