//! The flags of the default output validator in the Kattis problem package format, 2025-09.

use super::{Tolerance, number};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KattisFlags {
    case_sensitive: bool,
    pub(super) space_change_sensitive: bool,
    tolerance: Option<Tolerance>,
}

impl KattisFlags {
    pub fn parse(arguments: &[String]) -> Result<Self, String> {
        let mut flags = Self::default();
        let mut absolute = None;
        let mut relative = None;
        let mut words = arguments.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let slots = match word {
                "case_sensitive" | "space_change_sensitive" => {
                    *(if word == "case_sensitive" {
                        &mut flags.case_sensitive
                    } else {
                        &mut flags.space_change_sensitive
                    }) = true;
                    continue;
                }
                "float_tolerance" => vec![&mut absolute, &mut relative],
                "float_absolute_tolerance" => vec![&mut absolute],
                "float_relative_tolerance" => vec![&mut relative],
                _ => return Err(format!("`{word}` is not a flag of the default validator")),
            };
            let value = words
                .next()
                .and_then(|text| number::parse(text.as_bytes()))
                .map(|(_, value)| value)
                .filter(|value| (0.0..f64::INFINITY).contains(value));
            let value = value.ok_or(format!("`{word}` needs a number from 0 up after it"))?;
            if slots.into_iter().any(|slot| slot.replace(value).is_some()) {
                return Err(format!("`{word}` sets a tolerance that is set already"));
            }
        }
        flags.tolerance = absolute
            .or(relative)
            .map(|_| Tolerance { absolute: absolute.unwrap_or(0.0), relative: relative.unwrap_or(0.0) });
        Ok(flags)
    }

    pub(super) fn same_token(self, expected: &[u8], got: &[u8]) -> bool {
        match self.tolerance.filter(|_| number::parse(expected).is_some()) {
            Some(tolerance) => expected == got || tolerance.allows(expected, got),
            None => expected == got || (!self.case_sensitive && expected.eq_ignore_ascii_case(got)),
        }
    }
}
