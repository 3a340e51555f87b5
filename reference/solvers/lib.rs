//! The built-in reference solvers. They are a crate of their own so that they are optimised more than the judge.

mod classics;
mod effort;
mod input;
mod lock_screen;
mod polyominoes;
mod robot_paths;

pub use effort::{DEFAULT_BUDGET, Effort};

/// The input is not valid, or is out of reach. What is refused does not depend on the machine.
#[derive(Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

pub struct Puzzle {
    pub name: &'static str,
    solver: fn(&str, Effort) -> Result<String, Refusal>,
}

static PUZZLES: [Puzzle; 4] = [
    Puzzle { name: "lock-screen", solver: lock_screen::solve },
    Puzzle { name: "lock-screen-path", solver: lock_screen::path::solve },
    Puzzle { name: "polyominoes", solver: polyominoes::solve },
    Puzzle { name: "robot-paths", solver: robot_paths::solve },
];

fn all() -> impl Iterator<Item = &'static Puzzle> {
    PUZZLES.iter().chain(&classics::PUZZLES)
}

pub fn find(name: &str) -> Option<&'static Puzzle> {
    all().find(|puzzle| puzzle.name == name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(|puzzle| puzzle.name)
}

impl Puzzle {
    /// The answer, without a newline.
    pub fn solve(&self, input: &[u8], effort: Effort) -> Result<String, Refusal> {
        (self.solver)(String::from_utf8_lossy(input).trim(), effort)
    }
}
