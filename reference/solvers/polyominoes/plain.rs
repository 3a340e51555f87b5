//! The obviously right way: grow every shape by one square, and keep one of each in a set.

use super::Kind;
use std::collections::HashSet;

type Shape = Vec<(i8, i8)>;

pub fn count(cells: usize, kind: Kind) -> usize {
    let mut shapes = HashSet::from([vec![(0, 0)]]);
    for _ in 1..cells {
        shapes = shapes.iter().flat_map(grown).map(|shape| representative(shape, kind)).collect();
    }
    shapes.len()
}

fn grown(shape: &Shape) -> impl Iterator<Item = Shape> {
    let neighbours = shape.iter().flat_map(|&(x, y)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]);
    neighbours.filter(|cell| !shape.contains(cell)).map(|cell| [&shape[..], &[cell]].concat())
}

/// The least of a shape's equals, each moved to the origin and sorted.
fn representative(shape: Shape, kind: Kind) -> Shape {
    let mirrored = (kind == Kind::Free).then(|| shape.iter().map(|&(x, y)| (-x, y)).collect());
    let turns =
        |shape: Shape| std::iter::successors(Some(shape), |shape| Some(shape.iter().map(|&(x, y)| (y, -x)).collect()));
    let equals =
        [shape].into_iter().chain(mirrored).flat_map(|side| turns(side).take(if kind == Kind::Fixed { 1 } else { 4 }));
    equals.map(at_origin).min().unwrap_or_default()
}

fn at_origin(mut shape: Shape) -> Shape {
    shape.sort_unstable();
    let (left, top) = shape[0];
    shape.iter().map(|&(x, y)| (x - left, y - top)).collect()
}
