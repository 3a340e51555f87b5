//! Reads the numbers of a puzzle's input, and names the field that is wrong.

use super::Refusal;
use std::ops::RangeInclusive;

/// The comma-separated fields of `input`, one for each name.
pub fn fields<'a, const N: usize>(input: &'a str, names: [&str; N]) -> Result<[&'a str; N], Refusal> {
    let found: Vec<&str> = input.split(',').map(str::trim).filter(|_| !input.is_empty()).collect();
    let shape = names.join(",");
    found.try_into().map_err(|found: Vec<&str>| match names.get(found.len()) {
        Some(missing) => Refusal(format!("{missing} is missing: the input is `{shape}`")),
        None => Refusal(format!("the input is `{shape}`, but it has {} fields", found.len())),
    })
}

pub fn number(name: &str, text: &str, range: RangeInclusive<u64>) -> Result<u64, Refusal> {
    let shown: String = text.chars().take(40).collect();
    let is_digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match text.parse() {
        Ok(value) if is_digits && range.contains(&value) => Ok(value),
        _ => Err(Refusal(format!(
            "{name} must be a whole number from {} to {}, not `{shown}`",
            range.start(),
            range.end()
        ))),
    }
}
