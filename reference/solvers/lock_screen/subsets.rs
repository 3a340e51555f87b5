//! A dynamic programme over the sets of used dots.
//!
//! How a pattern may go on depends on which dots it has used and where it ends, but not on their order. So
//! it is enough to know, for each set and each end in it, how many patterns there are. Each such number is a
//! sum over the set without that end, so the sets are worked through by size, a layer at a time, and only the
//! [`super::leaders`] among them. The last layer is not stored, and stops three dots short: [`ending`] counts
//! the rest.

use super::Cost;
use super::counter::{self, Counter};
use super::ending::{self, Board, Tables};
use super::grid::Grid;
use super::index::Index;
use super::leaders::{Images, Leaders};
use super::progress::Progress;
use super::set::Set;
use super::symmetry;
use dashu_int::UBig;
use rayon::prelude::*;

/// How many sets a thread takes at a time.
const BATCH: usize = 256;

/// `dots` must be more than [`ending::STROKES`].
pub fn count(grid: Grid, dots: usize, report: &(dyn Fn(f64) + Sync)) -> UBig {
    let (drawn, tables) = (dots - ending::STROKES, Some(&Tables::new(grid)));
    match words(grid) {
        1 => count_with::<1, u32>(grid, drawn, tables, report),
        2 => count_with::<2, u32>(grid, drawn, tables, report),
        _ => count_with::<4, u32>(grid, drawn, tables, report),
    }
}

/// The patterns of `drawn` dots, or of three more if there are `tables` for the ending.
pub fn count_with<const WORDS: usize, C: Counter>(
    grid: Grid,
    drawn: usize,
    tables: Option<&Tables>,
    report: &(dyn Fn(f64) + Sync),
) -> UBig {
    let between = |to, from| grid.between(from, to).fold(Set::EMPTY, |set, dot| set ^ Set::of(dot));
    let between = (0..grid.size()).map(|to| (0..grid.size()).map(|from| between(to, from)).collect()).collect();
    let total = (1..=drawn).map(|size| layer_seconds(grid, size)).sum::<f64>() + ending_seconds(grid, drawn);
    let progress = Progress::new(total, report);
    let programme = Programme { grid, drawn, tables, between, leaders: Leaders::<WORDS>::new(grid), progress };
    let sets = vec![Set::EMPTY];
    programme.run(Layer::<WORDS, C> { size: 0, index: Index::new(&sets, 0), sets, patterns: Vec::new() })
}

/// The leaders of one size.
struct Layer<const WORDS: usize, C> {
    size: usize,
    sets: Vec<Set<WORDS>>,
    index: Index,
    /// For each set in turn, how many patterns end at each of its dots.
    patterns: Vec<C>,
}

struct Programme<'a, const WORDS: usize> {
    grid: Grid,
    drawn: usize,
    tables: Option<&'a Tables>,
    /// The dots that the stroke between two dots passes over.
    between: Vec<Vec<Set<WORDS>>>,
    leaders: Leaders<WORDS>,
    progress: Progress<'a>,
}

/// For each end of one set: the leader of the other dots, the end's image beside it, and the leader's place.
type Sources<const WORDS: usize> = Vec<(Set<WORDS>, usize, usize)>;

impl<const WORDS: usize> Programme<'_, WORDS> {
    fn run<C: Counter>(&self, mut layer: Layer<WORDS, C>) -> UBig {
        while layer.size < C::MAX_DOTS {
            if layer.size + 1 == self.drawn {
                return self.finish(&layer);
            }
            layer = self.next(&layer);
        }
        let Layer { size, sets, index, patterns } = layer;
        self.run(Layer { size, sets, index, patterns: patterns.into_par_iter().map(C::Wider::from).collect() })
    }

    fn next<C: Counter>(&self, layer: &Layer<WORDS, C>) -> Layer<WORDS, C> {
        let size = layer.size + 1;
        let children = |&set| self.leaders.children(set).map(|child| child.set());
        let sets: Vec<_> = layer.sets.par_iter().flat_map_iter(children).collect();
        let mut patterns = vec![C::default(); sets.len() * size];
        let seconds_per_set = layer_seconds(self.grid, size) / sets.len() as f64;
        let fill = |(sets, patterns): (&[Set<WORDS>], &mut [C])| {
            let mut sources = Sources::new();
            for (&set, patterns) in sets.iter().zip(patterns.chunks_mut(size)) {
                self.count_by_end(layer, &self.leaders.images(set), &mut sources, patterns);
            }
            self.progress.advance(seconds_per_set * sets.len() as f64);
        };
        let (index, ()) = rayon::join(
            || Index::new(&sets, size),
            || sets.par_chunks(BATCH).zip(patterns.par_chunks_mut(BATCH * size)).for_each(fill),
        );
        Layer { size, sets, index, patterns }
    }

    /// Adds up the layer after this one as it is made.
    fn finish<C: Counter>(&self, layer: &Layer<WORDS, C>) -> UBig {
        let seconds = layer_seconds(self.grid, self.drawn) + ending_seconds(self.grid, self.drawn);
        let add_up = |parents: &[Set<WORDS>]| {
            let mut board = self.tables.map(Board::new);
            let (mut sources, mut patterns, mut dots) = (Sources::new(), vec![C::default(); self.drawn], Vec::new());
            let (mut total, mut sets) = (UBig::ZERO, 0);
            for images in parents.iter().flat_map(|&parent| self.leaders.children(parent)) {
                self.count_by_end(layer, &images, &mut sources, &mut patterns);
                // Highest first, because consecutive sets differ in their lowest dots.
                dots.clear();
                dots.extend(images.set().dots());
                dots.reverse();
                board.iter_mut().for_each(|board| board.set_used(&dots));
                let weight = self.leaders.weight(&images);
                for (&end, patterns) in dots.iter().rev().zip(&patterns) {
                    let endings = board.as_ref().map_or(1, |board| board.three_strokes(end));
                    total += Into::<UBig>::into(patterns.clone()) * (endings as usize * weight);
                }
                sets += weight;
            }
            self.progress.advance(seconds * sets as f64 / binomial(self.grid.size(), self.drawn));
            total
        };
        let batch = (layer.sets.len() / BATCH).clamp(1, BATCH);
        // Some batches have far more children than others, so none may be tied to its neighbours.
        layer.sets.par_chunks(batch).with_max_len(1).map(add_up).sum()
    }

    /// The patterns that use exactly one set, by their end. `layer` is the one below the set's.
    fn count_by_end<C: Counter>(
        &self,
        layer: &Layer<WORDS, C>,
        images: &Images<WORDS>,
        sources: &mut Sources<WORDS>,
        patterns: &mut [C],
    ) {
        // Finding all the places first lets the reads from memory overlap.
        sources.clear();
        sources.extend(images.set().dots().map(|end| {
            let (rest, end) = self.leaders.without(images, end);
            (rest, end, layer.index.place(rest))
        }));
        for (&(rest, end, place), patterns) in sources.iter().zip(patterns) {
            let between = &self.between[end];
            let mut sum = C::from(u8::from(layer.size == 0));
            for (shorter, previous) in layer.patterns[place * layer.size..][..layer.size].iter().zip(rest.dots()) {
                sum.add_if(between[previous].is_within(rest), shorter);
            }
            *patterns = sum;
        }
    }
}

pub fn cost(grid: Grid, dots: usize) -> Cost {
    let drawn = dots - ending::STROKES;
    // The dearest ending so far, so that a longer pattern never fits a budget that a shorter one does not.
    let ending = (1..=drawn).map(|size| ending_seconds(grid, size)).fold(0.0, f64::max);
    let seconds = (1..=drawn).map(|size| layer_seconds(grid, size)).sum::<f64>() + ending;
    // Two layers are held at once, both in the counter of the later one.
    let bytes =
        |size: usize, counter: f64| leaders(grid, size) * (size as f64 * counter + 16.0 * words(grid) as f64 + 2.0);
    let pair = |size: usize| bytes(size - 1, counter::bytes(size)) + bytes(size, counter::bytes(size));
    Cost { seconds, bytes: (1..drawn).map(pair).fold(0.0, f64::max) + 1e7 }
}

fn layer_seconds(grid: Grid, size: usize) -> f64 {
    let (dots, words) = (size as f64, words(grid) as f64);
    leaders(grid, size) * 1e-9 * (1.0 + words) * (15.0 + 7.0 * dots + 0.55 * dots * dots)
}

fn ending_seconds(grid: Grid, size: usize) -> f64 {
    leaders(grid, size) * ending::seconds(grid, size, size)
}

/// Nearly: a few sets are their own mirror images.
fn leaders(grid: Grid, size: usize) -> f64 {
    binomial(grid.size(), size) / symmetry::count(grid) as f64
}

fn binomial(all: usize, chosen: usize) -> f64 {
    (0..chosen).map(|index| (all - index) as f64 / (index + 1) as f64).product()
}

fn words(grid: Grid) -> usize {
    grid.size().div_ceil(64).next_power_of_two()
}
