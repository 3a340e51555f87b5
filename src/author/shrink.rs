//! Makes a failing input smaller, step by step, for as long as it still fails.

use crate::challenge::{Item, Slot};
use crate::language::template;
use crate::signature::{Call, Signature, shrink};
use regex::Regex;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

/// Tells whether an input still fails. `None` means that time is up.
pub type Test<'a> = dyn FnMut(&str) -> Option<bool> + 'a;

/// Shortens each of a template's lists, and moves its numbers towards 0, as far as their ranges let it.
pub fn within_ranges(pattern: &str, ranges: &BTreeMap<String, Slot>, input: &str, fails: &mut Test) -> Option<()> {
    let mut values = items_in(pattern, ranges, input)?;
    loop {
        let before = values.clone();
        for (name, slot) in ranges {
            let mut items = values.get(&**name)?.clone();
            let mut fails_with = |items: &[String]| {
                fails(&template::fill(pattern, |other| {
                    Some(if other == name { items } else { values.get(other)? }.join(&ranges.get(other)?.separator))
                }))
            };
            let least = slot.length.map_or(1, |[least, _]| least as usize);
            let mut run = items.len().next_power_of_two();
            while run > 0 {
                let mut at = 0;
                while at + run <= items.len() && items.len() - run >= least {
                    let fewer = [&items[..at], &items[at + run..]].concat();
                    if fails_with(&fewer)? { items = fewer } else { at += run }
                }
                run /= 2;
            }
            if let Item::Number([low, high]) = slot.item {
                for at in 0..items.len() {
                    let with = |value: i128| [&items[..at], &[value.to_string()], &items[at + 1..]].concat();
                    let goal = 0.clamp(low, high).into();
                    items[at] =
                        lower(items[at].parse().ok()?, goal, &mut |value| fails_with(&with(value)))?.to_string();
                }
            }
            values.insert(name, items);
        }
        if values == before {
            return Some(());
        }
    }
}

/// What each placeholder was filled with.
fn items_in<'a>(
    pattern: &'a str,
    ranges: &BTreeMap<String, Slot>,
    input: &str,
) -> Option<BTreeMap<&'a str, Vec<String>>> {
    let of_item = |slot: &Slot| match &slot.item {
        Item::Number(_) => "-?[0-9]+".to_owned(),
        Item::Word(words) => {
            let mut words: Vec<String> = words.iter().map(|word| regex::escape(word)).collect();
            words.sort_by_key(|word| std::cmp::Reverse(word.len()));
            words.join("|")
        }
    };
    let mut whole = regex::escape(&template::fill(pattern, |name| ranges.contains_key(name).then(|| "\0".into())));
    for name in template::placeholders(pattern) {
        let slot = ranges.get(name)?;
        let item = of_item(slot);
        let more = if slot.length.is_some() {
            format!("(?:{}(?:{item}))*|", regex::escape(&slot.separator))
        } else {
            String::new()
        };
        whole = whole.replacen('\0', &format!("((?:{item}){more})"), 1);
    }
    let found = Regex::new(&format!(r"\A{whole}\n?\z")).ok()?.captures(input)?;
    let items = |(name, text): (&'a str, Option<regex::Match>)| {
        let slot = ranges.get(name)?;
        let item = Regex::new(&of_item(slot)).ok()?;
        let items: Vec<String> = item.find_iter(text?.as_str()).map(|found| found.as_str().into()).collect();
        (items.join(&slot.separator) == text?.as_str()).then_some((name, items))
    };
    template::placeholders(pattern).zip(found.iter().skip(1)).map(items).collect()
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
