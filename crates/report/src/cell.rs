//! The typed cells of an export.

use std::borrow::Cow;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Integer,
    Real,
    Text,
    /// A list of integers, any of which may be null.
    Integers,
}

pub type Column = (&'static str, Type);

/// A cell of any column may be null.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell<'a> {
    Null,
    Integer(i64),
    Real(f64),
    Text(Cow<'a, str>),
    Integers(Vec<Option<i32>>),
}

impl From<u64> for Cell<'_> {
    fn from(number: u64) -> Self {
        Cell::Integer(number.try_into().unwrap_or(i64::MAX))
    }
}

impl From<i32> for Cell<'_> {
    fn from(number: i32) -> Self {
        Cell::Integer(number.into())
    }
}

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        Cell::Real(number)
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Cell::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Cell::Text(text.into())
    }
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Cell::Null, Into::into)
    }
}

/// The export of a report's main figures. Scripts rely on its columns, so a new one goes last.
#[derive(Default)]
pub struct SummaryRows<'a> {
    pub columns: &'static [Column],
    pub rows: Vec<Vec<Cell<'a>>>,
}

/// The name that the JSON report gives to a value of an enum.
pub fn json_name(value: impl Serialize) -> Cell<'static> {
    serde_json::to_value(value).ok().and_then(|name| name.as_str().map(str::to_owned)).into()
}
