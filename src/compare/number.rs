//! Decimal numbers within a tolerance, decided exactly where floating point is too close to call.

use dashu_int::{IBig, ops::Abs};

/// Past this many digits, or this exponent, a number is left to floating point.
const MAX_EXACT_DIGITS: usize = 2000;

/// A number is right if it is within either.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    pub fn allows(self, expected: &[u8], got: &[u8]) -> bool {
        let (Some((expected_text, expected)), Some((got_text, got))) = (parse(expected), parse(got)) else {
            return false;
        };
        let error = (expected - got).abs();
        let allowed = self.absolute.max(self.relative * expected.abs());
        let rounding = 8.0 * f64::EPSILON * expected.abs().max(got.abs()).max(allowed) + f64::MIN_POSITIVE;
        let roughly = error.is_finite() && error <= allowed;
        if (error - allowed).abs() > rounding {
            roughly
        } else {
            self.allows_exactly(expected_text, got_text).unwrap_or(roughly)
        }
    }

    fn allows_exactly(self, expected: &str, got: &str) -> Option<bool> {
        let expected = exact(expected)?;
        let got = exact(got)?;
        // The shortest text of a tolerance is the decimal that its author wrote.
        let absolute = exact(&format!("{:e}", self.absolute))?;
        let relative = exact(&format!("{:e}", self.relative))?;
        let relative = (relative.0 * &expected.0, relative.1 + expected.1);
        let numbers = [expected, got, absolute, relative];
        let scale = numbers.iter().map(|(_, exponent)| *exponent).min()?;
        let [expected, got, absolute, relative] =
            numbers.map(|(digits, exponent)| digits * IBig::from(10).pow((exponent - scale) as usize));
        Some((expected - got).abs() <= absolute.max(relative.abs()))
    }
}

/// Digits with an optional sign, point and exponent: no hex, `nan` or `inf`.
pub fn parse(token: &[u8]) -> Option<(&str, f64)> {
    let text = str::from_utf8(token).ok().filter(|text| text.bytes().all(|byte| b"0123456789+-.eE".contains(&byte)))?;
    Some((text, text.parse().ok()?))
}

/// The digits, and the power of ten that they are multiplied by.
fn exact(text: &str) -> Option<(IBig, i64)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent =
        exponent.parse::<i64>().ok().filter(|e| e.unsigned_abs().max(text.len() as u64) <= MAX_EXACT_DIGITS as u64)?;
    Some((format!("{whole}{fraction}").parse().ok()?, exponent - fraction.len() as i64))
}
