//! JSON values whose numbers keep their digits, so that no two are taken as equal because of a rounding.

use serde_json::value::RawValue;
use std::{collections::BTreeMap, fmt};

const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Json {
    Null,
    Bool(bool),
    /// As it was written.
    Number(String),
    Text(String),
    Array(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

impl Json {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let raw = serde_json::from_slice(bytes.strip_prefix(crate::text::BOM).unwrap_or(bytes));
        raw.and_then(|raw| Self::of(raw, 0))
            .map_err(|error| error.to_string().replace(" at line 1 column", " at column"))
    }

    fn of(raw: &RawValue, depth: usize) -> serde_json::Result<Self> {
        let text = raw.get();
        Ok(match text.as_bytes()[0] {
            _ if depth > MAX_DEPTH => {
                return Err(serde::de::Error::custom(format!("it nests more than {MAX_DEPTH} deep")));
            }
            b'n' => Self::Null,
            b't' | b'f' => Self::Bool(text == "true"),
            b'"' => Self::Text(serde_json::from_str(text)?),
            b'[' => Self::Array(
                serde_json::from_str::<Vec<_>>(text)?
                    .into_iter()
                    .map(|item| Self::of(item, depth + 1))
                    .collect::<Result<_, _>>()?,
            ),
            b'{' => {
                let members = serde_json::from_str::<BTreeMap<String, _>>(text)?.into_iter();
                Self::Object(
                    members
                        .map(|(key, value)| Ok((key, Self::of(value, depth + 1)?)))
                        .collect::<serde_json::Result<_>>()?,
                )
            }
            _ => Self::Number(text.into()),
        })
    }

    pub fn integer(value: impl Into<i128>) -> Self {
        Self::Number(value.into().to_string())
    }

    /// It always has a point or an exponent.
    pub fn double(value: f64) -> Self {
        Self::Number(format!("{value:?}"))
    }

    pub fn number<T: std::str::FromStr>(&self) -> Option<T> {
        if let Self::Number(text) = self { text.parse().ok() } else { None }
    }

    /// Of an array; anything else has none.
    pub fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    /// Its start, for a message.
    pub fn brief(&self) -> String {
        crate::text::excerpt(self.to_string().as_bytes(), 60)
    }

    /// Numbers by their size, and other values by what they hold.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => {
                let roughly = |value: &Self| value.number::<f64>().unwrap_or_default() + 0.0;
                roughly(self).total_cmp(&roughly(other)).then_with(|| a.cmp(b))
            }
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Array(a), Self::Array(b)) => {
                a.iter().zip(b).map(|(a, b)| a.order(b)).find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
            }
            _ if self.rank() == other.rank() => self.to_string().cmp(&other.to_string()),
            _ => self.rank().cmp(&other.rank()),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Null => 0,
            Self::Bool(_) => 1,
            Self::Number(_) => 2,
            Self::Text(_) => 3,
            Self::Array(_) => 4,
            Self::Object(_) => 5,
        }
    }
}

pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// On one line, with no spaces.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let comma = |at: usize| if at == 0 { "" } else { "," };
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => value.fmt(f),
            Self::Number(text) => f.write_str(text),
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::Array(items) => {
                f.write_str("[")?;
                items.iter().enumerate().try_for_each(|(at, item)| write!(f, "{}{item}", comma(at)))?;
                f.write_str("]")
            }
            Self::Object(members) => {
                f.write_str("{")?;
                members
                    .iter()
                    .enumerate()
                    .try_for_each(|(at, (key, value))| write!(f, "{}{}:{value}", comma(at), quoted(key)))?;
                f.write_str("}")
            }
        }
    }
}
