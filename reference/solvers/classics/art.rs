//! Pictures made of characters.

use super::{Answer, lines, made_of, no_input};
use crate::{Refusal, input::number};

pub fn bar_chart(input: &str) -> Answer {
    let heights: Vec<u64> = input.split(' ').map(|word| number("a height", word, 0..=9)).collect::<Result<_, _>>()?;
    let top = heights.iter().max().filter(|top| **top > 0).ok_or(Refusal("one height must be above 0".into()))?;
    let row = |level| heights.iter().map(|&height| if height >= level { '#' } else { ' ' }).collect::<String>();
    Ok(lines((1..=*top).rev().map(row)))
}

pub fn diamond(input: &str) -> Answer {
    let size = number("the size", input, 1..=100)? as usize;
    let row = |width: usize| " ".repeat(size - width) + &"#".repeat(2 * width - 1);
    Ok(lines((1..size).chain((1..=size).rev()).map(row)))
}

pub fn seven_segment(input: &str) -> Answer {
    const ROWS: [&str; 3] =
        [" _     _  _     _  _  _  _  _ ", "| |  | _| _||_||_ |_   ||_||_|", "|_|  ||_  _|  | _||_|  ||_| _|"];
    let digits = made_of(input, "0123456789")?;
    let row = |all: &str| digits.bytes().map(|digit| &all[usize::from(digit - b'0') * 3..][..3]).collect::<String>();
    Ok(lines(ROWS.map(row)))
}

pub fn sierpinski(input: &str) -> Answer {
    no_input(input)?;
    let row =
        |y: usize| " ".repeat(15 - y) + &(0..=y).map(|x| if x & y == x { "* " } else { "  " }).collect::<String>();
    Ok(lines((0..16).map(row)))
}

pub fn times_table(input: &str) -> Answer {
    no_input(input)?;
    Ok(lines((1..=12).map(|row| (1..=12).map(|column| format!("{:4}", row * column)).collect::<String>())))
}
