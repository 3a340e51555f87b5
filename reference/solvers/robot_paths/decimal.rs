//! Multiplying many numbers, and printing a huge one, by halves: fast multiplication pays off only
//! on operands of like size, and the halves can go to different cores.

use dashu_int::{UBig, ops::DivRem};

/// Below these sizes, splitting costs more than it saves.
const FEW_FACTORS: usize = 32;
const FEW_DIGITS: usize = 20_000;

pub fn product(factors: &[u64]) -> UBig {
    if factors.len() <= FEW_FACTORS {
        return factors.iter().fold(UBig::ONE, |product, &factor| product * factor);
    }
    let (left, right) = factors.split_at(factors.len() / 2);
    let (left, right) = rayon::join(|| product(left), || product(right));
    left * right
}

pub fn digits(number: &UBig) -> String {
    use dashu_int::ops::BitTest;
    let most_digits = (number.bit_len() as f64 * std::f64::consts::LOG10_2) as usize + 1;
    let halvings = most_digits.div_ceil(FEW_DIGITS).next_power_of_two().ilog2() as usize;
    let piece = most_digits.div_ceil(1 << halvings);
    let mut fives: Vec<UBig> = Vec::new();
    for _ in 0..halvings {
        fives.push(fives.last().map_or_else(|| UBig::from(5u8).pow(piece), UBig::sqr));
    }
    padded(number, piece << halvings, &fives).trim_start_matches('0').into()
}

/// Exactly `width` digits. The last of `fives` is 5 to the power of half that, and each is the square
/// of the one before. Dividing by 10^h is a shift and a division by 5^h, which is a third shorter.
fn padded(number: &UBig, width: usize, fives: &[UBig]) -> String {
    let Some((five, smaller)) = fives.split_last() else {
        let digits = number.to_string();
        return "0".repeat(width - digits.len()) + &digits;
    };
    let half = width / 2;
    let (low_bits, shifted) = number.clone().split_bits(half);
    let (high, rest) = shifted.div_rem(five);
    let low = (rest << half) + low_bits;
    let (high, low) = rayon::join(|| padded(&high, half, smaller), || padded(&low, half, smaller));
    high + &low
}
