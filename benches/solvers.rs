//! The built-in solvers at their reach, and beside the plain solvers where those reach too.
//!
//! `cargo bench --bench solvers [-- DIR]`. With a DIR, every row of its `lock-screen.tsv` (M, N, d, count)
//! and `polyominoes.tsv` (n, fixed, one-sided, free) is checked first.

#[path = "../reference/solvers/lock_screen/grid.rs"]
#[expect(dead_code, reason = "the plain solver needs only part of it")]
mod grid;
#[path = "../reference/solvers/lock_screen/plain.rs"]
mod plain_lock_screen;
#[path = "../reference/solvers/polyominoes/plain.rs"]
mod plain_polyominoes;
#[path = "../reference/solvers/robot_paths/plain.rs"]
mod plain_robot_paths;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Fixed,
    OneSided,
    Free,
}

/// Each with its target in seconds, and its answer where that is known. The polyominoes are from OEIS A001168,
/// A000988 and A000105; the lock screens are from separate subset and ray-counting programs.
const REACH: [(&str, &str, f64, &str); 10] = [
    ("polyominoes", "30 fixed", 5.0, "18946775782611174"),
    ("polyominoes", "35 fixed", 60.0, ""),
    ("polyominoes", "30 one-sided", 10.0, "4736694001644862"),
    ("polyominoes", "30 free", 10.0, "2368347037571252"),
    ("polyominoes", "32 one-sided", 60.0, ""),
    ("polyominoes", "32 free", 60.0, ""),
    ("lock-screen", "5,5,25", 10.0, "85826288749533593158256"),
    ("lock-screen", "16,16,6", 5.0, "23481756762736"),
    ("lock-screen", "8,8,8", 60.0, ""),
    ("robot-paths", "1000000,1000000", 0.5, ""),
];

fn main() {
    std::env::args().skip(1).filter(|word| !word.starts_with('-')).for_each(|folder| check_tables(Path::new(&folder)));
    println!("{:12} {:16} {:>9} {:>9}", "puzzle", "input", "seconds", "target");
    for (puzzle, input, target, known) in REACH {
        let (answer, seconds) = timed(|| solve(puzzle, input));
        assert!(known.is_empty() || answer == known, "{puzzle} {input}: {answer}");
        println!("{puzzle:12} {input:16} {seconds:9.3} {target:9}");
    }
    println!("\n{:12} {:16} {:>9} {:>9} {:>7}", "puzzle", "input", "seconds", "plain", "ratio");
    let plain: [(&str, &str, &dyn Fn() -> String); 5] = [
        ("polyominoes", "12 fixed", &|| plain_polyominoes::count(12, Kind::Fixed).to_string()),
        ("polyominoes", "12 one-sided", &|| plain_polyominoes::count(12, Kind::OneSided).to_string()),
        ("polyominoes", "12 free", &|| plain_polyominoes::count(12, Kind::Free).to_string()),
        ("lock-screen", "5,5,7", &|| plain_lock_screen::count(grid::Grid { rows: 5, columns: 5 }, 7).to_string()),
        ("robot-paths", "4000,4000", &|| plain_robot_paths::count(4000, 4000).to_string()),
    ];
    for (puzzle, input, plain) in plain {
        let ((answer, seconds), (plain_answer, plain_seconds)) = (timed(|| solve(puzzle, input)), timed(plain));
        assert_eq!(answer, plain_answer);
        println!("{puzzle:12} {input:16} {seconds:9.3} {plain_seconds:9.2} {:7.0}", plain_seconds / seconds);
    }
}

fn check_tables(folder: &Path) {
    let rows = |name: &str| {
        std::fs::read_to_string(folder.join(name))
            .unwrap()
            .lines()
            .skip(1)
            .map(|line| line.split('\t').map(String::from).collect())
            .collect::<Vec<Vec<_>>>()
    };
    let (screens, shapes) = (rows("lock-screen.tsv"), rows("polyominoes.tsv"));
    screens.iter().for_each(|row| assert_eq!(solve("lock-screen", &row[..3].join(",")), row[3], "{row:?}"));
    for row in &shapes {
        assert_eq!(
            ["fixed", "one-sided", "free"].map(|kind| solve("polyominoes", &format!("{} {kind}", row[0]))),
            row[1..4],
            "{row:?}"
        );
    }
    println!("all {} rows agree\n", screens.len() + shapes.len());
}

fn solve(puzzle: &str, input: &str) -> String {
    let done = Command::new(env!("CARGO_BIN_EXE_underpar")).args(["solve", puzzle, input]).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8_lossy(&done.stdout).trim_end().into()
}

fn timed(work: impl Fn() -> String) -> (String, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}
