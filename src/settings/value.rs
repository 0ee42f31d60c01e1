use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

/// A value that a caller of the API gave, not yet checked. Each check takes the `name` that its message should use.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    Object(Vec<(String, Value)>),
}

impl Value {
    pub fn is_not(&self, name: &str, expected: &str) -> String {
        let found = match self {
            Self::Null => "null".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Number(value) => value.to_string(),
            Self::Text(text) => format!("\"{text}\""),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Object(_) => "an object".to_owned(),
        };
        format!("{name} must be {expected}, not {found}")
    }

    pub fn number(&self, name: &str) -> Result<f64, String> {
        match *self {
            Self::Number(value) if value.is_finite() => Ok(value),
            _ => Err(self.is_not(name, "a number")),
        }
    }

    pub fn number_in(&self, name: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
        match *self {
            Self::Number(value) if range.contains(&value) => Ok(value),
            _ => Err(self.is_not(name, &format!("a number from {} to {}", range.start(), range.end()))),
        }
    }

    /// A list of `N` coordinates, none further than `limit` from zero.
    pub fn point<const N: usize>(&self, name: &str, limit: f64) -> Result<[f64; N], String> {
        let mut point = [0.0; N];
        match self {
            Self::List(items) if items.len() == N => {
                for (coordinate, item) in point.iter_mut().zip(items) {
                    *coordinate = item.number_in(&format!("each coordinate of {name}"), -limit..=limit)?;
                }
                Ok(point)
            }
            _ => Err(self.is_not(name, &format!("a list of {N} numbers"))),
        }
    }

    pub fn text(&self, name: &str) -> Result<&str, String> {
        if let Self::Text(text) = self { Ok(text) } else { Err(self.is_not(name, "text")) }
    }

    /// The position of this word among `words`.
    pub fn one_of(&self, name: &str, words: &[&str]) -> Result<usize, String> {
        let position = words.iter().position(|word| matches!(self, Self::Text(text) if text == word));
        position.ok_or_else(|| self.is_not(name, &format!("one of {}", words.join(", "))))
    }

    pub fn members(&self, name: &str) -> Result<&[(String, Value)], String> {
        if let Self::Object(members) = self { Ok(members) } else { Err(self.is_not(name, "an object")) }
    }

    /// The members called `keys` of an object that has no others.
    pub fn fields<const N: usize>(&self, name: &str, keys: [&str; N]) -> Result<[Option<&Value>; N], String> {
        let mut fields = [None; N];
        for (key, value) in self.members(name)? {
            let position = keys.iter().position(|known| known == key);
            fields[position.ok_or_else(|| format!("{name} has no {key}; it takes {}", keys.join(", ")))?] = Some(value);
        }
        Ok(fields)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_none(),
            Self::Bool(value) => out.serialize_bool(*value),
            Self::Number(value) => out.serialize_f64(*value),
            Self::Text(text) => out.serialize_str(text),
            Self::List(items) => out.collect_seq(items),
            Self::Object(members) => out.collect_map(members.iter().map(|(key, value)| (key, value))),
        }
    }
}
