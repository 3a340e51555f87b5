//! Whether one path on the 3 x 3 grid is a valid pattern.

use super::grid::Grid;
use super::{Effort, Refusal, input};

const PHONE: Grid = Grid { rows: 3, columns: 3 };

pub fn solve(text: &str, _: Effort) -> Result<String, Refusal> {
    let dot = |(index, field): (usize, &str)| {
        Ok(input::number(&format!("dot {}", index + 1), field.trim(), 1..=9)? as usize - 1)
    };
    let path: Vec<usize> = text.split(',').enumerate().map(dot).collect::<Result<_, Refusal>>()?;
    let mut used = [false; 9];
    let is_valid = path.windows(2).all(|stroke| {
        used[stroke[0]] = true;
        PHONE.allows(&used, stroke[0], stroke[1])
    });
    Ok(u8::from(is_valid).to_string())
}
