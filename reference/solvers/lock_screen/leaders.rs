//! One set of dots to stand for all its mirror images: the greatest of them, their leader.
//!
//! A leader without its lowest dot is a leader too. So adding a lower dot to each leader of one size, and
//! keeping the results that lead, makes each leader of the next size exactly once, and in order.

use super::grid::Grid;
use super::set::Set;
use super::symmetry::{self, Symmetry};

/// A set under each symmetry, itself first. A grid with fewer symmetries leaves the rest empty.
#[derive(Clone, Copy)]
pub struct Images<const WORDS: usize>([Set<WORDS>; symmetry::MOST]);

impl<const WORDS: usize> Images<WORDS> {
    pub fn set(&self) -> Set<WORDS> {
        self.0[0]
    }

    /// How many symmetries leave the set, which is not empty, as it is.
    fn matches(&self) -> usize {
        self.0.iter().filter(|&&image| image == self.set()).count()
    }

    fn toggled(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] ^ other.0[index]))
    }
}

pub struct Leaders<const WORDS: usize> {
    symmetries: Vec<Symmetry>,
    dots: Vec<Images<WORDS>>,
}

impl<const WORDS: usize> Leaders<WORDS> {
    pub fn new(grid: Grid) -> Self {
        let symmetries = symmetry::all(grid);
        let image = |index: usize, dot: usize| symmetries.get(index).map_or(Set::EMPTY, |moved| Set::of(moved[dot]));
        let dots = (0..grid.size()).map(|dot| Images(std::array::from_fn(|index| image(index, dot)))).collect();
        Self { symmetries, dots }
    }

    pub fn images(&self, set: Set<WORDS>) -> Images<WORDS> {
        set.dots().fold(Images([Set::EMPTY; symmetry::MOST]), |images, dot| images.toggled(&self.dots[dot]))
    }

    /// How many sets a leader stands for.
    pub fn weight(&self, leader: &Images<WORDS>) -> usize {
        self.symmetries.len() / leader.matches()
    }

    /// The leaders that are `leader` and one lower dot, in order.
    pub fn children(&self, leader: Set<WORDS>) -> impl Iterator<Item = Images<WORDS>> {
        let (images, lowest) = (self.images(leader), leader.dots().next().unwrap_or(self.dots.len()));
        let children = self.dots[..lowest].iter().map(move |dot| images.toggled(dot));
        children.filter(|child| child.0.iter().all(|&image| image <= child.set()))
    }

    /// The leader of a set without `dot`, and where the symmetry that makes it the leader puts `dot`.
    pub fn without(&self, images: &Images<WORDS>, dot: usize) -> (Set<WORDS>, usize) {
        let rest = images.toggled(&self.dots[dot]);
        let (mut leader, mut best) = (rest.set(), 0);
        for (index, &image) in rest.0.iter().enumerate().skip(1) {
            (leader, best) = std::hint::select_unpredictable(image > leader, (image, index), (leader, best));
        }
        (leader, self.symmetries[best][dot])
    }
}
