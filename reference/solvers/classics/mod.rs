//! The references of the classic holes.

mod art;
mod grids;
mod sequences;
mod strings;

use super::{Puzzle, Refusal};

pub static PUZZLES: [Puzzle; 23] = [
    Puzzle { name: "bar-chart", solver: |input, _| art::bar_chart(input) },
    Puzzle { name: "diamond", solver: |input, _| art::diamond(input) },
    Puzzle { name: "seven-segment", solver: |input, _| art::seven_segment(input) },
    Puzzle { name: "sierpinski", solver: |input, _| art::sierpinski(input) },
    Puzzle { name: "times-table", solver: |input, _| art::times_table(input) },
    Puzzle { name: "islands", solver: |input, _| grids::islands(input) },
    Puzzle { name: "life", solver: |input, _| grids::life(input) },
    Puzzle { name: "maze", solver: |input, _| grids::maze(input) },
    Puzzle { name: "minesweeper", solver: |input, _| grids::minesweeper(input) },
    Puzzle { name: "spiral", solver: |input, _| grids::spiral(input) },
    Puzzle { name: "collatz", solver: |input, _| sequences::collatz(input) },
    Puzzle { name: "cubes", solver: |input, _| sequences::cubes(input) },
    Puzzle { name: "fizz-buzz", solver: |input, _| sequences::fizz_buzz(input) },
    Puzzle { name: "look-and-say", solver: |input, _| sequences::look_and_say(input) },
    Puzzle { name: "partitions", solver: |input, _| sequences::partitions(input) },
    Puzzle { name: "primes", solver: |input, _| sequences::primes(input) },
    Puzzle { name: "root-two", solver: |input, _| sequences::root_two(input) },
    Puzzle { name: "brackets", solver: |input, _| strings::brackets(input) },
    Puzzle { name: "caesar", solver: |input, _| strings::caesar(input) },
    Puzzle { name: "edit-distance", solver: |input, _| strings::edit_distance(input) },
    Puzzle { name: "reverse-words", solver: |input, _| strings::reverse_words(input) },
    Puzzle { name: "roman-numerals", solver: |input, _| strings::roman_numerals(input) },
    Puzzle { name: "spell-number", solver: |input, _| strings::spell_number(input) },
];

type Answer = Result<String, Refusal>;

fn no_input(input: &str) -> Result<(), Refusal> {
    if input.is_empty() { Ok(()) } else { Err(Refusal("this puzzle takes no input".into())) }
}

/// The text, if it is 1 to 1,000 of these characters.
fn made_of<'a>(text: &'a str, chars: &str) -> Result<&'a str, Refusal> {
    let fits = (1..=1000).contains(&text.len()) && text.chars().all(|c| chars.contains(c));
    fits.then_some(text).ok_or_else(|| Refusal(format!("the text must be 1 to 1000 of the characters `{chars}`")))
}

fn lines(rows: impl IntoIterator<Item = impl ToString>) -> String {
    rows.into_iter().map(|row| row.to_string().trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}
