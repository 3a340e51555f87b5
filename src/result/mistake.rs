//! The common mistakes that `diagnose` can name.

use Mistake::*;
use serde::{Deserialize, Serialize};

/// Most telling first: of those that explain every wrong answer, the first is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mistake {
    UnclearFunction,
    ProcessLimit,
    /// 0 for 1, or 1 for 0: a wrong decision, which is not to be called off by one.
    Flipped,
    Signed32,
    Unsigned32,
    Signed64,
    Unsigned64,
    OneTooHigh,
    OneTooLow,
    OffByOne,
    Scientific,
    FloatingPoint,
    ExtraText,
    WaitsForInput,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PossibleMistakes {
    pub mistakes: Vec<Mistake>,
    /// Of a wrong output's words, to hold against a pitfall's.
    pub fingerprint: Option<blake3::Hash>,
}

impl Mistake {
    pub fn id_and_hint(self) -> Option<(&'static str, &'static str)> {
        Some(match self {
            UnclearFunction => (
                "unclear-function",
                "It cannot be known which of its functions is the answer, so the last was called. Put the answer last, or leave it unnamed.",
            ),
            ProcessLimit => {
                ("process-limit", "It was refused a process or a thread, because it had as many as the limit allows.")
            }
            Flipped => return None,
            Signed32 => (
                "overflow-32",
                "Overflow at 32 bits: each wrong answer is the right one wrapped to a signed 32-bit integer.",
            ),
            Unsigned32 => (
                "overflow-32",
                "Overflow at 32 bits: each wrong answer is the right one wrapped to an unsigned 32-bit integer.",
            ),
            Signed64 => (
                "overflow-64",
                "Overflow at 64 bits: each wrong answer is the right one wrapped to a signed 64-bit integer.",
            ),
            Unsigned64 => (
                "overflow-64",
                "Overflow at 64 bits: each wrong answer is the right one wrapped to an unsigned 64-bit integer.",
            ),
            OneTooHigh => ("off-by-one", "Off by one: each wrong answer is one too high."),
            OneTooLow => ("off-by-one", "Off by one: each wrong answer is one too low."),
            OffByOne => ("off-by-one", "Off by one: each wrong answer is one away from the right one."),
            Scientific => (
                "scientific-notation",
                "Scientific notation: the answers are about right, but are not written out in full.",
            ),
            FloatingPoint => (
                "floating-point",
                "Floating-point precision loss: the leading digits are right, and the rest, or the form, are a float's.",
            ),
            ExtraText => (
                "extra-text",
                "Prompts or debug text: the right answer is there, with other text around it. That belongs on stderr.",
            ),
            WaitsForInput => (
                "waits-for-input",
                "It waits for input that never comes: it reads past the end of what it is given, or sits idle until the limit.",
            ),
        })
    }
}
