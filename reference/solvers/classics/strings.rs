//! Words and other text.

use super::{Answer, made_of};
use crate::{Refusal, input::number};

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";
const LETTERS_AND_SPACE: &str = "abcdefghijklmnopqrstuvwxyz ";

fn two_parts(input: &str) -> Result<(&str, &str), Refusal> {
    input.split_once(' ').ok_or(Refusal("the input is two parts with a space between them".into()))
}

pub fn brackets(input: &str) -> Answer {
    let mut left = Vec::new();
    for bracket in made_of(input, "()[]")?.chars() {
        if left.pop_if(|last| matches!((*last, bracket), ('(', ')') | ('[', ']'))).is_none() {
            left.push(bracket);
        }
    }
    Ok(left.len().to_string())
}

pub fn caesar(input: &str) -> Answer {
    let (shift, text) = two_parts(input)?;
    let shift = number("the shift", shift, 0..=25)? as u8;
    let shifted = |byte: u8| if byte == b' ' { ' ' } else { char::from(b'a' + (byte - b'a' + shift) % 26) };
    Ok(made_of(text, LETTERS_AND_SPACE)?.bytes().map(shifted).collect())
}

pub fn edit_distance(input: &str) -> Answer {
    let (from, to) = two_parts(input)?;
    let mut row: Vec<usize> = (0..=made_of(to, LETTERS)?.len()).collect();
    for letter in made_of(from, LETTERS)?.bytes() {
        let mut next = vec![row[0] + 1];
        for (at, other) in to.bytes().enumerate() {
            next.push((row[at] + usize::from(letter != other)).min(row[at + 1] + 1).min(next[at] + 1));
        }
        row = next;
    }
    Ok(row[to.len()].to_string())
}

pub fn reverse_words(input: &str) -> Answer {
    Ok(made_of(input, LETTERS_AND_SPACE)?.split_whitespace().rev().collect::<Vec<_>>().join(" "))
}

pub fn roman_numerals(input: &str) -> Answer {
    let mut rest = number("the number", input, 1..=3999)?;
    let mut numeral = String::new();
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    for (value, letters) in values.into_iter().zip("M CM D CD C XC L XL X IX V IV I".split(' ')) {
        numeral += &letters.repeat((rest / value) as usize);
        rest %= value;
    }
    Ok(numeral)
}

pub fn spell_number(input: &str) -> Answer {
    Ok(spelled(number("the number", input, 0..=999)? as usize))
}

fn spelled(n: usize) -> String {
    const SMALL: &str = "zero one two three four five six seven eight nine ten \
        eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
    const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
    let with_rest = |start: String, joint: &str, rest| if rest == 0 { start } else { start + joint + &spelled(rest) };
    match n {
        100.. => with_rest(spelled(n / 100) + " hundred", " and ", n % 100),
        20.. => with_rest(TENS[n / 10 - 2].into(), "-", n % 10),
        _ => SMALL.split(' ').nth(n).unwrap_or_default().into(),
    }
}
