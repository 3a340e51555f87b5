//! Numbers, and lists of them.

use super::{Answer, lines, made_of, no_input};
use crate::input::number;
use dashu_int::{UBig, ops::SquareRoot};

pub fn collatz(input: &str) -> Answer {
    let next = |&n: &u64| (n > 1).then(|| if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
    Ok((std::iter::successors(Some(number("the start", input, 1..=1_000_000)?), next).count() - 1).to_string())
}

pub fn cubes(input: &str) -> Answer {
    no_input(input)?;
    Ok(lines((1..=20).map(|n| n * n * n)))
}

pub fn fizz_buzz(input: &str) -> Answer {
    no_input(input)?;
    Ok(lines((1..=100).map(|n| match (n % 3, n % 5) {
        (0, 0) => "FizzBuzz".into(),
        (0, _) => "Fizz".into(),
        (_, 0) => "Buzz".into(),
        _ => n.to_string(),
    })))
}

pub fn look_and_say(input: &str) -> Answer {
    let runs = made_of(input, "0123456789")?.as_bytes().chunk_by(u8::eq);
    Ok(runs.map(|run| format!("{}{}", run.len(), run[0] as char)).collect())
}

pub fn partitions(input: &str) -> Answer {
    let total = number("the number", input, 1..=400)? as usize;
    let mut ways = vec![0u64; total + 1];
    ways[0] = 1;
    for part in 1..=total {
        for sum in part..=total {
            ways[sum] += ways[sum - part];
        }
    }
    Ok(ways[total].to_string())
}

pub fn primes(input: &str) -> Answer {
    no_input(input)?;
    Ok(lines((2..200).filter(|n| (2..*n).all(|divisor| n % divisor != 0))))
}

pub fn root_two(input: &str) -> Answer {
    no_input(input)?;
    let digits = (UBig::from(100u8).pow(500) * 2u8).sqrt().to_string();
    Ok(format!("1.{}", &digits[1..]))
}
