use super::*;
use std::collections::HashSet;
use std::sync::Mutex;

type Cell = (i8, i8);
type Shape = Vec<Cell>;
type Symmetry = fn(Cell) -> Cell;

const HALF_TURN: Symmetry = |(x, y)| (-x, -y);
const QUARTER_TURN: Symmetry = |(x, y)| (-y, x);
const AXIS: Symmetry = |(x, y)| (-x, y);
const DIAGONAL: Symmetry = |(x, y)| (y, x);

fn at_origin(mut shape: Shape) -> Shape {
    shape.sort_unstable();
    let (left, top) = shape[0];
    shape.iter().map(|&(x, y)| (x - left, y - top)).collect()
}

fn around((x, y): Cell) -> [Cell; 4] {
    [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
}

/// Every fixed shape of one cell, then of two, and so on.
fn fixed_shapes() -> impl Iterator<Item = HashSet<Shape>> {
    let mut shapes = HashSet::<Shape>::new();
    std::iter::repeat_with(move || {
        let mut grown = HashSet::from_iter(shapes.is_empty().then(|| vec![(0, 0)]));
        for shape in &shapes {
            let beside = shape.iter().copied().flat_map(around).filter(|cell| !shape.contains(cell));
            grown.extend(beside.map(|cell| at_origin([&shape[..], &[cell]].concat())));
        }
        shapes = grown;
        shapes.clone()
    })
}

fn is_connected(shape: &[Cell]) -> bool {
    let mut reached = vec![shape[0]];
    let mut done = 0;
    while let Some(&cell) = reached.get(done) {
        done += 1;
        for next in around(cell) {
            if shape.contains(&next) && !reached.contains(&next) {
                reached.push(next);
            }
        }
    }
    reached.len() == shape.len()
}

#[test]
fn agrees_with_testing_every_fixed_shape() {
    for (cells, shapes) in (1..=11).zip(fixed_shapes()) {
        let keeping = |symmetry: Symmetry| {
            shapes.iter().filter(|&shape| at_origin(shape.iter().copied().map(symmetry).collect()) == *shape).count()
                as u128
        };
        let expected = Rotations { half_turn: keeping(HALF_TURN), quarter_turn: keeping(QUARTER_TURN) };
        assert_eq!(rotations(cells, &|_| {}), expected, "{cells} cells");
        assert_eq!(
            mirrors(cells, &|_| {}),
            Mirrors { axis: keeping(AXIS), diagonal: keeping(DIAGONAL) },
            "{cells} cells"
        );
    }
}

/// Reaches larger rings than the list of all shapes does. A shape of even size is the copies of one connected piece,
/// so try every piece at every offset.
#[test]
fn rings_agree_with_joining_turned_copies_of_a_piece() {
    for (size, pieces) in (1..=7).zip(fixed_shapes()) {
        let joined = |turn: Symmetry, copies: usize| {
            let mut shapes = HashSet::new();
            let offsets = || -2 * size..=2 * size;
            for (a, b) in offsets().flat_map(|a| offsets().map(move |b| (a, b))) {
                let images = |&cell: &Cell| {
                    std::iter::successors(Some(cell), |&cell| Some(turn(cell)).map(|(x, y)| (x + a, y + b)))
                        .take(copies)
                };
                let wholes = pieces.iter().map(|piece| at_origin(piece.iter().flat_map(images).collect()));
                shapes.extend(wholes.filter(|whole| whole.is_sorted_by(|a, b| a < b) && is_connected(whole)));
            }
            shapes.len() as u128
        };
        assert_eq!(rotations(2 * size as usize, &|_| {}).half_turn, joined(HALF_TURN, 2), "halves of {size}");
        if size <= 6 {
            let quarter_turn = rotation::quarter_turn(4 * size as usize, &Tally::new(1.0, &|_| {}));
            assert_eq!(u128::from(quarter_turn), joined(QUARTER_TURN, 4), "quarters of {size}");
        }
    }
}

/// Large enough for the search to be shared among threads.
#[test]
fn gives_the_published_counts_by_burnside() {
    let published: [(usize, u128, u128, u128); 2] =
        [(21, 88983512783, 22245940545, 11123060678), (24, 5239988770268, 1309998125640, 654999700403)];
    for (cells, fixed, one_sided, free) in published {
        let (turns, flips) = (rotations(cells, &|_| {}), mirrors(cells, &|_| {}));
        assert_eq!(fixed + turns.half_turn + 2 * turns.quarter_turn, 4 * one_sided);
        assert_eq!(4 * one_sided + 2 * flips.axis + 2 * flips.diagonal, 8 * free);
    }
}

#[test]
fn progress_is_a_fraction_that_ends_at_one() {
    let reports = Mutex::new(Vec::new());
    mirrors(22, &|done| reports.lock().unwrap().push(done));
    let reports = reports.into_inner().unwrap();
    assert!(reports.len() > 10 && reports.iter().all(|done| (0.0..=1.0).contains(done)));
    assert_eq!(reports.last(), Some(&1.0));
}

#[test]
fn costs_are_finite_and_rise() {
    for cost in [rotations_cost, mirrors_cost] {
        assert!((1..1000).all(|cells| cost(cells).seconds < cost(cells + 1).seconds));
        assert!(cost(1000).seconds.is_finite());
    }
}
