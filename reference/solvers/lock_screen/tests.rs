use super::counter::Counter;
use super::*;
use proptest::prelude::*;
use std::sync::Mutex;

fn grids(longest: usize) -> impl Iterator<Item = Grid> {
    (1..=longest).flat_map(move |rows| (1..=longest).map(move |columns| Grid { rows, columns }))
}

fn patterns(rows: usize, columns: usize, dots: usize) -> String {
    solve(&format!("{rows},{columns},{dots}"), Effort::default()).unwrap()
}

fn refusal(input: &str, budget: f64) -> String {
    solve(input, Effort { budget, ..Effort::default() }).unwrap_err().0
}

/// The programme all the way, which shares nothing with the ending.
fn without_ending<C: Counter>(grid: Grid, dots: usize) -> UBig {
    subsets::count_with::<1, C>(grid, dots, None, &|_| {})
}

fn every_method_counts(grid: Grid, dots: usize, expected: &UBig) {
    for method in Method::ALL.into_iter().filter(|method| method.cost(grid, dots).is_some()) {
        assert_eq!(&method.count(grid, dots, &|_| {}), expected, "{method:?}, {grid:?}, d = {dots}");
    }
}

#[test]
fn a_phone_has_the_figures_of_oeis_a163889() {
    let found: Vec<String> = (1..=9).map(|dots| patterns(3, 3, dots)).collect();
    assert_eq!(found, ["9", "56", "320", "1624", "7152", "26016", "72912", "140704", "140704"]);
}

#[test]
fn every_method_agrees_with_drawing_every_pattern() {
    for grid in grids(MAX_SIDE).filter(|grid| grid.size() <= 36) {
        for dots in 1..=grid.size() {
            let expected = plain::count(grid, dots);
            every_method_counts(grid, dots, &expected.into());
            assert_eq!(without_ending::<u32>(grid, dots), expected.into(), "{grid:?}, d = {dots}");
            if expected * grid.size() as u64 > 300_000 {
                break;
            }
        }
    }
}

#[test]
fn the_ending_agrees_with_the_programme_on_crowded_grids() {
    for grid in grids(8).filter(|grid| grid.size() <= 16) {
        for dots in 4..=grid.size() {
            assert_eq!(subsets::count(grid, dots, &|_| {}), without_ending::<u32>(grid, dots), "{grid:?}, d = {dots}");
        }
    }
}

#[test]
fn the_search_agrees_with_the_programme_on_large_grids() {
    for (rows, columns, dots) in [(16, 16, 5), (9, 15, 5), (16, 8, 5), (5, 13, 6), (8, 8, 6), (2, 16, 7), (5, 5, 8)] {
        let grid = Grid { rows, columns };
        assert_eq!(search::count(grid, dots, &|_| {}), subsets::count(grid, dots, &|_| {}), "{grid:?}, d = {dots}");
    }
    let largest = Grid { rows: MAX_SIDE, columns: MAX_SIDE };
    assert_eq!(search::count(largest, 3, &|_| {}), subsets::count_with::<4, u32>(largest, 3, None, &|_| {}));
}

#[test]
fn each_counter_holds_what_it_claims_and_counts_alike() {
    let factorial = |number: usize| (1..=number).map(UBig::from).product::<UBig>();
    assert!(factorial(u32::MAX_DOTS - 1) <= u32::MAX.into());
    assert!(factorial(u64::MAX_DOTS - 1) <= u64::MAX.into());
    assert!(factorial(u128::MAX_DOTS - 1) <= u128::MAX.into());
    let grid = Grid { rows: 4, columns: 4 };
    for count in [without_ending::<u32>, without_ending::<u64>, without_ending::<u128>] {
        assert_eq!(count(grid, 16), without_ending::<UBig>(grid, 16));
    }
}

#[test]
fn progress_rises_to_the_end() {
    for method in [Method::Search, Method::Subsets] {
        let seen = Mutex::new(Vec::new());
        method.count(Grid { rows: 4, columns: 5 }, 7, &|done| seen.lock().unwrap().push(done));
        let seen = seen.into_inner().unwrap();
        assert!(seen.is_sorted() && seen[0] < 0.1 && (0.999..=1.0).contains(&seen[seen.len() - 1]), "{method:?}");
    }
}

#[test]
fn the_promised_sizes_fit_the_default_budget() {
    let effort = Effort::default();
    for (side, dots) in (1..=25).map(|dots| (5, dots)).chain([(16, 6), (8, 8)]) {
        assert!(effort.affords(choose(Grid { rows: side, columns: side }, dots, effort).1), "{side},{side},{dots}");
    }
}

#[test]
fn every_estimate_is_finite() {
    for grid in grids(MAX_SIDE) {
        let Cost { seconds, bytes } = choose(grid, grid.size(), Effort::default()).1;
        assert!(seconds < 1e100 && bytes < 1e100, "{grid:?}");
    }
}

#[test]
fn what_is_refused_names_the_largest_size_that_fits() {
    let reason = refusal("16,16,256", Effort::default().budget);
    assert!(reason.starts_with("16,16,256 is out of reach") && reason.contains("fits is 16,16,7 "), "{reason}");

    let budget = 0.01;
    let reason = refusal("6, 5, 30", budget);
    let dots: usize = reason.split("fits is 6,5,").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(solve(&format!("6,5,{dots}"), Effort { budget, ..Effort::default() }).is_ok());
    assert!(refusal(&format!("6,5,{}", dots + 1), budget).contains("out of reach"));
}

#[test]
fn malformed_input_names_the_field() {
    for (input, start) in [
        ("", "M is missing"),
        ("3,3", "d is missing"),
        ("3,3,4,5", "the input is `M,N,d`"),
        ("0,3,1", "M must be"),
        ("3,17,1", "N must be"),
        ("3,x,1", "N must be"),
        ("3,3,0", "d must be"),
        ("3,3,-1", "d must be"),
        ("3,3,10", "d must be a whole number from 1 to 9"),
    ] {
        let reason = refusal(input, 1.0);
        assert!(reason.starts_with(start), "{input}: {reason}");
    }
    assert_eq!(solve("3, 3, 4", Effort::default()).unwrap(), "1624");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn transposing_changes_nothing(rows in 1..=MAX_SIDE, columns in 1..=MAX_SIDE, dots in 3..=9usize) {
        let grid = Grid { rows, columns };
        let is_quick = |&dots: &usize| choose(grid, dots, Effort::default()).1.seconds < 0.005;
        let dots = (1..=dots.min(grid.size())).rev().find(is_quick).unwrap();
        prop_assert_eq!(patterns(rows, columns, dots), patterns(columns, rows, dots));
    }

    #[test]
    fn the_last_dot_can_always_be_reached((rows, columns) in (1..=8usize).prop_flat_map(|rows| (Just(rows), 2..=16 / rows))) {
        prop_assert_eq!(patterns(rows, columns, rows * columns), patterns(rows, columns, rows * columns - 1));
    }
}
