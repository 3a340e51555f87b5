//! Makes a failing input smaller, step by step, for as long as it still fails.

use crate::language::template;
use crate::signature::{Call, Signature, shrink};
use regex::Regex;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

/// Tells whether an input still fails. `None` means that time is up.
pub type Test<'a> = dyn FnMut(&str) -> Option<bool> + 'a;

/// Moves each of a template's numbers towards 0, as far as its range lets it.
pub fn within_ranges(pattern: &str, ranges: &BTreeMap<String, [i64; 2]>, input: &str, fails: &mut Test) -> Option<()> {
    let names: Vec<&str> = template::placeholders(pattern).collect();
    let hole = regex::escape(&template::fill(pattern, |name| ranges.contains_key(name).then(|| "\0".into())));
    let found = Regex::new(&format!(r"\A{}\z", hole.replace('\0', r"(-?[0-9]+?)"))).ok()?.captures(input)?;
    let mut values: BTreeMap<&str, i128> = names
        .into_iter()
        .zip(found.iter().skip(1))
        .map(|(name, text)| Some((name, text?.as_str().parse().ok()?)))
        .collect::<Option<_>>()?;
    loop {
        let before = values.clone();
        for (name, [low, high]) in ranges {
            let with = |value: i128| {
                template::fill(pattern, |other| {
                    if other == name { Some(value) } else { values.get(other).copied() }.map(|value| value.to_string())
                })
            };
            let least = lower(*values.get(&**name)?, 0.clamp(*low, *high).into(), &mut |value| fails(&with(value)))?;
            values.insert(name, least);
        }
        if values == before {
            return Some(());
        }
    }
}

/// The few values nearest the goal, where a bug about remainders shows, and then ever shorter strides.
fn lower(mut value: i128, goal: i128, fails: &mut dyn FnMut(i128) -> Option<bool>) -> Option<i128> {
    let direction = (value - goal).signum();
    for near in (0..(value - goal).abs().min(12)).map(|step| goal + step * direction) {
        if fails(near)? {
            return Some(near);
        }
    }
    let mut stride = (value - goal) / 2;
    while stride != 0 {
        if (value - goal).abs() > stride.abs() && fails(value - stride)? { value -= stride } else { stride /= 2 }
    }
    Some(value)
}

/// Drops elements and calls, and lowers numbers, as far as the types and `is_allowed` let it.
pub fn typed(signature: &Signature, input: &str, is_allowed: impl Fn(&[Call]) -> bool, fails: &mut Test) -> Option<()> {
    let mut calls = signature.calls(input.as_bytes()).ok()?;
    let mut tried = HashSet::new();
    loop {
        let candidates = shrink::smaller(signature, &calls).filter(|smaller| is_allowed(smaller));
        let with_input = candidates.map(|smaller| (signature.input(&smaller), smaller));
        let mut new = with_input.filter(|(input, _)| tried.insert(blake3::hash(input.as_bytes())));
        let smaller =
            new.find_map(|(input, smaller)| fails(&input).map_or(Some(None), |fails| fails.then_some(Some(smaller))));
        drop(new);
        calls = smaller??;
    }
}

/// Drops lines and words, and lowers numbers. Only the reference can tell whether the result is valid.
pub fn text(mut input: String, fails: &mut Test) -> Option<()> {
    let [lines, words, numbers] =
        [r".*\n", r"[ \t]+\S+|\S+[ \t]+", "[0-9]+"].map(|pattern| Regex::new(pattern).expect("the pattern is valid"));
    let spans =
        |pattern: &Regex, text: &str| pattern.find_iter(text).map(|found| found.range()).collect::<Vec<Range<usize>>>();
    loop {
        let before = input.clone();
        for pieces in [&lines, &words] {
            let mut run = spans(pieces, &input).len().next_power_of_two() / 2;
            while run > 0 {
                let mut at = 0;
                while let Some(dropped) = spans(pieces, &input).get(at..at + run) {
                    match without(&input, dropped[0].start..dropped[run - 1].end, run, fails)? {
                        Some(shorter) => input = shorter,
                        None => at += run,
                    }
                }
                run /= 2;
            }
        }
        // The last first, so that the spans before it stay true.
        for span in spans(&numbers, &input).into_iter().rev() {
            let Ok(value) = input[span.clone()].parse() else { continue };
            if span.start == 0 && count_of(&input).is_some() {
                continue;
            }
            let with = |value: i128| format!("{}{value}{}", &input[..span.start], &input[span.end..]);
            let least = lower(value, 0, &mut |value| fails(&with(value)))?;
            if least != value {
                input = with(least);
            }
        }
        if input == before {
            return Some(());
        }
    }
}

/// Where the first line is the number of lines or of words that follow: that number, and the rest.
fn count_of(input: &str) -> Option<(usize, &str)> {
    let (first, rest) = input.split_once('\n')?;
    first
        .parse()
        .ok()
        .filter(|&count| count > 0 && (count == rest.lines().count() || count == rest.split_whitespace().count()))
        .map(|count| (count, rest))
}

/// The input less a span of `pieces` pieces, if that still fails. A leading count is kept true.
fn without(input: &str, span: Range<usize>, pieces: usize, fails: &mut Test) -> Option<Option<String>> {
    let mut shorter = [&input[..span.start], &input[span.end..]].concat();
    if let Some((count, rest)) = count_of(input) {
        let head = input.len() - rest.len();
        if span.start < head {
            return Some(None);
        }
        shorter = format!("{}\n{}", count.saturating_sub(pieces), &shorter[head..]);
        if count_of(&shorter).is_none() {
            return Some(None);
        }
    }
    Some((!shorter.trim().is_empty() && fails(&shorter)?).then_some(shorter))
}
