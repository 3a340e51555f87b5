//! Befunge-93: an 80 by 25 torus of signed bytes, and a stack of 64-bit numbers that wrap.

use super::streams::Streams;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};

const WIDTH: usize = 80;
const HEIGHT: usize = 25;
const RIGHT: [usize; 2] = [1, 0];
const LEFT: [usize; 2] = [WIDTH - 1, 0];
const DOWN: [usize; 2] = [0, 1];
const UP: [usize; 2] = [0, HEIGHT - 1];

type Grid = [[u8; WIDTH]; HEIGHT];

pub fn run(source: &[u8], streams: &mut Streams<impl Read, impl Write>) -> io::Result<()> {
    let mut grid = parse(source)?;
    let mut stack: Vec<i64> = Vec::new();
    let mut place = [0, 0];
    let mut direction = RIGHT;
    let mut is_in_string = false;
    let step = |[x, y]: [usize; 2], [dx, dy]: [usize; 2]| [(x + dx) % WIDTH, (y + dy) % HEIGHT];
    loop {
        let mut pop = || stack.pop().unwrap_or(0);
        match grid[place[1]][place[0]] {
            b'"' => is_in_string = !is_in_string,
            byte if is_in_string => stack.push((byte as i8).into()),
            digit @ b'0'..=b'9' => stack.push((digit - b'0').into()),
            operator @ (b'+' | b'-' | b'*' | b'/' | b'%' | b'`') => {
                let [right, left] = [pop(), pop()];
                stack.push(calculate(operator, left, right));
            }
            b'!' => {
                let is_zero = pop() == 0;
                stack.push(is_zero.into());
            }
            b'>' => direction = RIGHT,
            b'<' => direction = LEFT,
            b'v' => direction = DOWN,
            b'^' => direction = UP,
            b'?' => direction = [RIGHT, LEFT, DOWN, UP][RandomState::new().hash_one(()) as usize % 4],
            b'_' => direction = if pop() == 0 { RIGHT } else { LEFT },
            b'|' => direction = if pop() == 0 { DOWN } else { UP },
            b':' => {
                let top = pop();
                stack.extend([top, top]);
            }
            b'\\' => {
                let swapped = [pop(), pop()];
                stack.extend(swapped);
            }
            b'$' => _ = pop(),
            b'.' => write!(streams.output, "{} ", pop())?,
            b',' => streams.output.write_all(&[pop() as u8])?,
            b'#' => place = step(place, direction),
            b'g' => {
                let value = cell(&mut grid, pop(), pop()).map_or(0, |byte| *byte as i8);
                stack.push(value.into());
            }
            b'p' => {
                let target = cell(&mut grid, pop(), pop());
                let value = pop() as u8;
                target.into_iter().for_each(|byte| *byte = value);
            }
            b'&' => stack.push(read_number(streams)?.unwrap_or(-1)),
            b'~' => stack.push(streams.read()?.map_or(-1, i64::from)),
            b'@' => return Ok(()),
            _ => {}
        }
        place = step(place, direction);
    }
}

fn calculate(operator: u8, left: i64, right: i64) -> i64 {
    match operator {
        b'+' => left.wrapping_add(right),
        b'-' => left.wrapping_sub(right),
        b'*' => left.wrapping_mul(right),
        b'`' => (left > right).into(),
        _ if right == 0 => 0,
        b'/' => left.wrapping_div(right),
        _ => left.wrapping_rem(right),
    }
}

fn cell(grid: &mut Grid, y: i64, x: i64) -> Option<&mut u8> {
    grid.get_mut(usize::try_from(y).ok()?)?.get_mut(usize::try_from(x).ok()?)
}

/// Passes over whatever comes before a digit, and leaves what follows the last one.
fn read_number(streams: &mut Streams<impl Read, impl Write>) -> io::Result<Option<i64>> {
    let mut sign = 1;
    while !streams.peek()?.is_some_and(|byte| byte.is_ascii_digit()) {
        let Some(byte) = streams.read()? else { return Ok(None) };
        sign = if byte == b'-' { -1 } else { 1 };
    }
    let mut number = 0i64;
    while let Some(digit) = streams.peek()?.filter(u8::is_ascii_digit) {
        streams.read()?;
        number = number.wrapping_mul(10).wrapping_add(sign * i64::from(digit - b'0'));
    }
    Ok(Some(number))
}

fn parse(source: &[u8]) -> io::Result<Grid> {
    let mut grid = [[b' '; WIDTH]; HEIGHT];
    for (y, line) in source.split(|&byte| byte == b'\n').enumerate() {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        for (x, &byte) in line.iter().enumerate().filter(|(_, byte)| **byte != b' ') {
            let outside =
                || io::Error::other(format!("line {} reaches past the grid of {WIDTH} by {HEIGHT} bytes", y + 1));
            *cell(&mut grid, y as i64, x as i64).ok_or_else(outside)? = byte;
        }
    }
    Ok(grid)
}
