use super::{Effort, Kind, burnside_sum, cost, fixed, plain, redelmeier, solve};
use std::sync::Mutex;

const KINDS: [(Kind, &str); 3] = [(Kind::Fixed, "fixed"), (Kind::OneSided, "one-sided"), (Kind::Free, "free")];

/// OEIS A001168, from n = 1.
const FIXED: [u128; 24] = [
    1,
    2,
    6,
    19,
    63,
    216,
    760,
    2725,
    9910,
    36446,
    135268,
    505861,
    1903890,
    7204874,
    27394666,
    104592937,
    400795844,
    1540820542,
    5940738676,
    22964779660,
    88983512783,
    345532572678,
    1344372335524,
    5239988770268,
];
/// OEIS A000988, from n = 1.
const ONE_SIDED: [u128; 24] = [
    1,
    1,
    2,
    7,
    18,
    60,
    196,
    704,
    2500,
    9189,
    33896,
    126759,
    476270,
    1802312,
    6849777,
    26152418,
    100203194,
    385221143,
    1485200848,
    5741256764,
    22245940545,
    86383382827,
    336093325058,
    1309998125640,
];
/// OEIS A000105, from n = 1.
const FREE: [u128; 24] = [
    1,
    1,
    2,
    5,
    12,
    35,
    108,
    369,
    1285,
    4655,
    17073,
    63600,
    238591,
    901971,
    3426576,
    13079255,
    50107909,
    192622052,
    742624232,
    2870671950,
    11123060678,
    43191857688,
    168047007728,
    654999700403,
];

fn refusal(input: &str, budget: f64) -> String {
    solve(input, Effort { budget, ..Effort::default() }).unwrap_err().0
}

#[test]
fn every_kind_agrees_with_growing_shapes_in_a_set() {
    for (kind, name) in KINDS {
        for cells in 1..=10 {
            let answer = solve(&format!("{cells} {name}"), Effort::default());
            assert_eq!(answer, Ok(plain::count(cells, kind).to_string()), "{cells} {name}");
        }
    }
}

#[test]
fn fixed_counts_agree_with_redelmeier() {
    for (cells, expected) in (1..).zip(redelmeier::counts(14)) {
        assert_eq!(fixed::count(cells, &|_| {}), expected, "n = {cells}");
    }
}

/// Pruning depends on n, so each n is a case of its own. Comparing sums shows that they divide exactly too.
#[test]
fn burnside_sums_are_exact_multiples_of_the_published_counts() {
    for ((kind, name), counts) in KINDS.into_iter().zip([FIXED, ONE_SIDED, FREE]) {
        for (cells, count) in (1..).zip(counts) {
            assert_eq!(burnside_sum(cells, kind, &|_| {}), count * kind.symmetries(), "{cells} {name}");
        }
    }
}

#[test]
fn the_default_budget_reaches_the_documented_sizes() {
    for (cells, kind) in [(35, Kind::Fixed), (32, Kind::OneSided), (32, Kind::Free)] {
        assert!(Effort::default().affords(cost(cells, kind)), "{cells} {kind:?}");
    }
}

#[test]
fn estimates_are_finite_and_never_fall() {
    for (kind, name) in KINDS {
        for cells in 1..super::MAX_INPUT as usize {
            let (this, next) = (cost(cells, kind), cost(cells + 1, kind));
            assert!(0.0 < this.seconds && this.seconds <= next.seconds && next.seconds.is_finite(), "{cells} {name}");
            assert!(this.bytes <= next.bytes && next.bytes.is_finite(), "{cells} {name}");
        }
    }
}

#[test]
fn a_refusal_names_the_largest_size_that_fits() {
    for (kind, name) in KINDS {
        let budget = cost(20, kind).seconds;
        let message = refusal(&format!("80 {name}"), budget);
        assert!(message.contains(&format!("the largest that fits is 20 {name}")), "{message}");
        assert!(solve(&format!("20 {name}"), Effort { budget, ..Effort::default() }).is_ok());
        assert!(refusal(&format!("21 {name}"), budget).contains("out of reach"));
    }
}

#[test]
fn no_budget_lifts_the_hard_limit() {
    assert_eq!(refusal("53 fixed", f64::INFINITY), "n must be at most 52, whatever the budget");
    assert!(refusal("1000 fixed", 1e30).contains("the largest that fits is 52 fixed"));
}

#[test]
fn malformed_input_names_the_field() {
    for (input, field) in [("", "n must"), ("0", "n must"), ("five free", "n must"), ("5 loose", "the kind must")] {
        assert!(refusal(input, 1.0).starts_with(field), "{input}");
    }
    assert_eq!(solve("4, free", Effort::default()), Ok("5".into()));
}

#[test]
fn progress_is_a_fraction() {
    let seen = Mutex::new(Vec::new());
    solve("16 free", Effort { progress: &|done| seen.lock().unwrap().push(done), ..Effort::default() }).unwrap();
    let seen = seen.into_inner().unwrap();
    assert!(!seen.is_empty() && seen.iter().all(|done| (0.0..=1.0 + 1e-9).contains(done)));
}
