use super::*;
use dashu_int::UBig;
use proptest::prelude::*;

fn paths(rows: u64, columns: u64) -> UBig {
    count(rows, columns, &|_| {}).parse().unwrap()
}

#[test]
fn it_agrees_with_adding_up_the_grid() {
    for (rows, columns) in
        (1..=40).flat_map(|rows| (1..=40).map(move |columns| (rows, columns))).chain([(54, 42), (48, 54), (700, 1000)])
    {
        assert_eq!(paths(rows, columns), plain::count(rows, columns), "{rows},{columns}");
    }
}

#[test]
fn a_thin_grid_may_be_very_long() {
    assert_eq!(paths(3, MAX_SIDE), UBig::from(MAX_SIDE) * (MAX_SIDE + 1) / 2u8);
    assert_eq!(paths(MAX_SIDE, 1), UBig::ONE);
}

#[test]
fn printing_by_halves_keeps_every_zero() {
    for number in [UBig::from(10u8).pow(90_000), UBig::from(10u8).pow(90_000) - 1u8, UBig::from(10u8).pow(50_001) + 7u8]
    {
        assert_eq!(decimal::digits(&number), number.to_string());
    }
}

#[test]
fn what_is_refused_names_a_size_that_fits() {
    let effort = Effort { budget: 0.001, ..Effort::default() };
    let Refusal(reason) = solve("900000, 800000", effort).unwrap_err();
    let largest = reason.split("the largest that fits is ").nth(1).unwrap().split(", or").next().unwrap();
    assert!(solve(largest, effort).is_ok(), "{reason}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn pascals_rule_holds_and_transposing_changes_nothing(rows in 2..60_000u64, columns in 2..200_000u64) {
        prop_assert_eq!(paths(rows, columns), paths(rows - 1, columns) + paths(columns - 1, rows));
    }
}
