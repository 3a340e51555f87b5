//! What a `{name}` in the template of a random input stands for.

use serde::Deserialize;
use toml::Value;

const MAX_LENGTH: i64 = 10_000_000;
const NOT_A_RANGE: &str = "a range is two whole numbers, the lower first, as in [1, 60]";

/// Some items, joined.
pub struct Slot {
    pub item: Item,
    /// `None` for exactly one.
    pub length: Option<[i64; 2]>,
    pub separator: String,
}

pub enum Item {
    /// Both ends are included.
    Number([i64; 2]),
    /// One that is listed twice comes twice as often.
    Word(Vec<String>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    range: Option<Value>,
    words: Option<Vec<String>>,
    chars: Option<String>,
    length: Option<Value>,
    separator: Option<String>,
}

impl Slot {
    pub fn parse(written: &Value) -> Result<Self, String> {
        let one = |item| Self { item, length: None, separator: String::new() };
        let slot = match written {
            Value::Table(_) => Self::of_table(
                written.clone().try_into().map_err(|error: toml::de::Error| error.message().to_owned())?,
            )?,
            Value::Array(items) if items.iter().any(Value::is_str) => {
                one(Item::Word(written.clone().try_into().map_err(|_| "in a list of words, each needs quotes")?))
            }
            _ => one(Item::Number(range(written)?)),
        };
        match (&slot.item, slot.length) {
            (Item::Word(words), _) if words.is_empty() => Err("there is nothing here to draw from".into()),
            (_, Some([least, most])) if least < 0 || most > MAX_LENGTH => {
                Err(format!("`length` goes from 0 to {MAX_LENGTH}"))
            }
            _ => Ok(slot),
        }
    }

    fn of_table(table: Table) -> Result<Self, String> {
        let (item, separator) = match (table.range, table.words, table.chars) {
            (Some(written), None, None) => (Item::Number(range(&written)?), " "),
            (None, Some(words), None) => (Item::Word(words), " "),
            (None, None, Some(chars)) => (Item::Word(chars.chars().map(String::from).collect()), ""),
            _ => return Err("this needs one of `range`, `words` and `chars`".into()),
        };
        let length = table.length.as_ref().map(range).transpose()?;
        Ok(Self { item, length, separator: table.separator.unwrap_or(separator.into()) })
    }

    /// `pick` gives a number from a range.
    pub fn draw(&self, mut pick: impl FnMut([i64; 2]) -> i128) -> String {
        let length = self.length.map_or(1, &mut pick);
        let item = |_| match &self.item {
            Item::Number(range) => pick(*range).to_string(),
            Item::Word(words) => words[pick([0, words.len() as i64 - 1]) as usize].clone(),
        };
        (0..length).map(item).collect::<Vec<_>>().join(&self.separator)
    }

    pub fn most_bytes(&self) -> u64 {
        let longest = match &self.item {
            Item::Number(range) => range.iter().map(|end| end.to_string().len()).max(),
            Item::Word(words) => words.iter().map(String::len).max(),
        };
        (longest.unwrap_or(0) + self.separator.len()) as u64 * self.length.map_or(1, |[_, most]| most as u64)
    }
}

fn range(written: &Value) -> Result<[i64; 2], String> {
    let numbers: Vec<i64> =
        written.as_integer().map_or_else(|| written.clone().try_into().unwrap_or_default(), |only| vec![only]);
    match numbers[..] {
        [only] => Ok([only, only]),
        [low, high] if low <= high => Ok([low, high]),
        _ => Err(NOT_A_RANGE.into()),
    }
}
