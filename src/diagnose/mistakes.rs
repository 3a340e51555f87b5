//! The common mistakes that could explain one failed case. Pure.

use crate::compare::is_space;
use crate::result::Mistake::{self, *};
use crate::result::PossibleMistakes;
use crate::sandbox::{Breach, Ending, Execution};
use crate::verdict::Verdict;
use dashu_int::{IBig, ops::Abs};

/// Longer outputs are only fingerprinted.
const MAX_EXAMINED: usize = 1 << 16;

/// What a function's wrapper writes to stderr when it has had to guess.
const GUESSED_FUNCTION: &str = "underpar: cannot tell which function is the answer";

const OF_NUMBERS: [Mistake; 10] =
    [Flipped, Signed32, Unsigned32, Signed64, Unsigned64, OneTooHigh, OneTooLow, OffByOne, Scientific, FloatingPoint];

/// `end_of_input` is what the program's runtime says when it reads past the end.
pub fn find(verdict: Verdict, run: &Execution, expected: &[u8], end_of_input: &[String]) -> Option<PossibleMistakes> {
    if verdict == Verdict::Accepted {
        return None;
    }
    let stderr = String::from_utf8_lossy(&run.stderr);
    let is_waiting = match verdict {
        Verdict::WrongAnswer | Verdict::RuntimeError => end_of_input.iter().any(|words| stderr.contains(words)),
        _ => run.ending == Ending::Stopped(Breach::Wall) && run.usage.was_idle && !run.usage.met_process_limit,
    };
    let mut possible = if verdict == Verdict::WrongAnswer {
        of_wrong_answer(expected, &run.stdout)
    } else {
        PossibleMistakes::default()
    };
    possible.mistakes.extend(stderr.contains(GUESSED_FUNCTION).then_some(UnclearFunction));
    possible.mistakes.extend(run.usage.met_process_limit.then_some(ProcessLimit));
    possible.mistakes.extend(is_waiting.then_some(WaitsForInput));
    possible.mistakes.sort();
    Some(possible)
}

fn of_wrong_answer(expected: &[u8], got: &[u8]) -> PossibleMistakes {
    let mut hasher = blake3::Hasher::new();
    words(got).for_each(|word| _ = hasher.update(word).update(b" "));
    let mut mistakes = Vec::new();
    if expected.len().max(got.len()) <= MAX_EXAMINED {
        let differing = || words(expected).zip(words(got)).filter(|(wanted, printed)| wanted != printed);
        let are_aligned = words(expected).count() == words(got).count() && differing().next().is_some();
        mistakes.extend(OF_NUMBERS.into_iter().filter(|mistake| {
            are_aligned && differing().all(|(wanted, printed)| turns(*mistake, wanted, printed) == Some(true))
        }));
        mistakes.extend(has_extra_text(expected, got).then_some(ExtraText));
    }
    PossibleMistakes { mistakes, fingerprint: Some(hasher.finalize()) }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_space).filter(|word| !word.is_empty())
}

/// The right words are there, in order, among others that hold letters or a prompt.
fn has_extra_text(expected: &[u8], got: &[u8]) -> bool {
    let is_padding = |byte: &u8| b":=>?!,;.()[]\"'".contains(byte);
    let holds = |printed: &[u8], wanted: &[u8]| {
        let bare = printed.strip_suffix(b".").or(printed.strip_suffix(b"!")).unwrap_or(printed);
        let ends_with_it = |word: &[u8]| {
            word.strip_suffix(wanted).is_some_and(|before| {
                before.last().is_none_or(|last| *last != b'.' && *last != b',' && is_padding(last))
            })
        };
        ends_with_it(printed) || ends_with_it(bare)
    };
    let mut printed = words(got);
    let chatter = |text: &[u8]| text.iter().filter(|byte| byte.is_ascii_alphabetic() || b":>?".contains(byte)).count();
    words(expected).next().is_some()
        && chatter(got) > chatter(expected)
        && words(expected).all(|wanted| printed.any(|word| holds(word, wanted)))
}

/// Whether the mistake turns the one number into the other.
fn turns(mistake: Mistake, wanted: &[u8], printed: &[u8]) -> Option<bool> {
    let wanted = str::from_utf8(wanted).ok()?;
    let printed = str::from_utf8(printed).ok()?;
    let integers = || Some((wanted.parse::<IBig>().ok()?, printed.parse::<IBig>().ok()?));
    let wraps = |bits: usize, is_signed: bool| {
        let (wanted, printed) = integers()?;
        let span = IBig::ONE << bits;
        let lowest = if is_signed { -(&span >> 1) } else { IBig::ZERO };
        let range = lowest.clone()..lowest + &span;
        Some(range.contains(&printed) && !range.contains(&wanted) && (wanted - printed) % span == IBig::ZERO)
    };
    let is_near = |share: f64| {
        let wanted = wanted.parse::<f64>().ok()?;
        let printed = printed.parse::<f64>().ok()?;
        Some((wanted - printed).abs() <= share * wanted.abs() && wanted.is_finite())
    };
    match mistake {
        Flipped => Some([wanted, printed].iter().all(|word| ["0", "1"].contains(word))),
        Signed32 | Unsigned32 => wraps(32, mistake == Signed32),
        Signed64 | Unsigned64 => wraps(64, mistake == Signed64),
        OneTooHigh => integers().map(|(wanted, printed)| printed - wanted == IBig::ONE),
        OneTooLow => integers().map(|(wanted, printed)| wanted - printed == IBig::ONE),
        OffByOne => integers().map(|(wanted, printed)| (wanted - printed).abs() == IBig::ONE),
        Scientific => Some(printed.contains(['e', 'E']) && !wanted.contains(['e', 'E']) && is_near(1e-5)?),
        // A double holds integers to 2^53 and a float to 2^24, each with a few roundings on the way.
        FloatingPoint => match integers() {
            Some((whole, _)) => Some(
                (whole.clone().abs() > IBig::ONE << 46 && is_near(1e-12)?)
                    || (whole.abs() > IBig::ONE << 24
                        && is_near(1e-6)?
                        && printed.parse::<f32>().ok()? as f64 == printed.parse::<f64>().ok()?),
            ),
            None => is_near(1e-5),
        },
        UnclearFunction | ProcessLimit | ExtraText | WaitsForInput => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mistake_is_told_from_its_neighbours() {
        for (expected, got, first) in [
            ("3000000000", "-1294967296", Some(Signed32)),
            ("8000000000", "3705032704", Some(Unsigned32)),
            ("1 18446744073709551615", "1 -1", Some(Signed32)),
            ("30000000000000000000", "11553255926290448384", Some(Unsigned64)),
            ("28", "29", Some(OneTooHigh)),
            ("0", "1", Some(Flipped)),
            ("123456789012", "1.23457e+11", Some(Scientific)),
            ("760365888182828026538367852", "760365888182828068405395456", Some(FloatingPoint)),
            ("28", "28.0", Some(FloatingPoint)),
            ("28", "Enter R,C: 28", Some(ExtraText)),
            ("28", "rows=3\nanswer:28.", Some(ExtraText)),
            ("28", "answer: 128", None),
            ("28", "answer: -28", None),
            ("28", "28 28", None),
            ("100000000", "100000002", None),
            ("28", "", None),
        ] {
            assert_eq!(of_wrong_answer(expected.as_bytes(), got.as_bytes()).mistakes.first().copied(), first, "{got}");
        }
    }
}
