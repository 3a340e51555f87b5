//! Counts the shapes of one width, on all cores.
//!
//! While the left half of a row is decided, the filled slots of the right half stay as they are, and the other
//! way round. Frontiers that differ there cannot meet, so they fall into groups that need no locks and are small
//! enough for a core's cache. They are dealt into new groups twice a row.

use super::frontier::Frontier;
use super::group::{Exit, Explorer, Group};
use super::strip::Strip;
use rayon::prelude::*;

/// Where the empty frontier comes from.
const START: Exit = Exit { group: u32::MAX, number: 0 };
/// The share of the time that goes on finding the frontiers.
const EXPLORING: f64 = 0.6;

/// Every way to add a row.
struct Row {
    halves: [Vec<Group>; 2],
    /// The frontiers at the end of a row whose shapes may stop there, each with its excess.
    whole: Vec<(Exit, u32)>,
}

/// The shapes whose bounding box has the strip's width as its shorter side.
pub fn count(strip: Strip, progress: &dyn Fn(f64)) -> u128 {
    let row = explore(strip);
    let mut counts: Vec<Vec<u128>> = Vec::new();
    let mut total = 0;
    for rows in 1..=strip.most_rows() {
        progress(EXPLORING + (1.0 - EXPLORING) * f64::from(rows - 1) / f64::from(strip.most_rows()));
        for half in &row.halves {
            let arriving = |exit: Exit| match counts.get(exit.group as usize) {
                Some(group) => group[exit.number as usize],
                None => u128::from(rows == 1 && exit.group == START.group),
            };
            counts = half.par_iter().with_max_len(1).map(|group| group.carry(arriving)).collect();
        }
        if rows >= strip.width {
            let finished = row.whole.iter().filter(|&&(_, excess)| rows + excess == strip.cells);
            let shapes: u128 = finished.map(|(exit, _)| counts[exit.group as usize][exit.number as usize]).sum();
            // Each tall shape stands for a wide one too.
            total += if rows > strip.width { 2 * shapes } else { shapes };
        }
    }
    total
}

/// Adds rows until no new frontier turns up.
fn explore(strip: Strip) -> Row {
    let middle = strip.width / 2;
    let mut halves = [0..middle, middle..strip.width].map(|columns| {
        let groups = 2 << (strip.width - columns.len() as u32);
        (0..groups).map(|_| Explorer::new(columns.clone())).collect::<Vec<_>>()
    });
    let group_of = |frontier: Frontier, half: usize| match half {
        0 => frontier.filled >> (middle + 1) << 1 | u32::from(frontier.right_wall),
        _ => (frontier.filled & ((1 << middle) - 1)) << 1 | u32::from(frontier.left_wall),
    };
    let mut whole = Vec::new();
    let mut leaving = vec![vec![(Frontier::default().pack(), START)]];
    for half in [0, 1].into_iter().cycle() {
        if leaving.iter().all(Vec::is_empty) {
            break;
        }
        for (key, exit) in leaving.into_iter().flatten() {
            let frontier = Frontier::unpack(key);
            halves[half][group_of(frontier, half) as usize].arrivals.push((key, exit));
            if half == 0 && frontier.is_whole() {
                whole.push((exit, frontier.excess));
            }
        }
        let explore = |(group, explorer): (usize, &mut Explorer)| {
            explorer.explore(strip).map(|(key, number)| (key, Exit { group: group as u32, number })).collect()
        };
        // The groups differ widely in size, so each is a task of its own.
        leaving = halves[half].par_iter_mut().enumerate().with_max_len(1).map(explore).collect();
    }
    Row { halves: halves.map(|half| half.into_iter().map(Explorer::finish).collect()), whole }
}

#[cfg(test)]
mod tests {
    use super::super::frontier::MAX_WIDTH;
    use super::{Strip, count};

    /// The shapes that span a square with the fewest cells have a closed form, which checks strips far wider
    /// than any whole count that a test can wait for.
    #[test]
    fn the_leanest_shapes_in_a_square_match_their_closed_form() {
        for width in [2, 3, 4, 9, 19, MAX_WIDTH] {
            let side = u128::from(width);
            let staircases = (1..side).fold(1, |paths, step| paths * (side - 1 + step) / step);
            let expected = 8 * staircases + 4 * side - 3 * side * side - 8;
            assert_eq!(count(Strip { width, cells: 2 * width - 1 }, &|_| {}), expected, "width {width}");
        }
    }
}
