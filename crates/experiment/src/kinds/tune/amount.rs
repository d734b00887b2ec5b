use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A value that SPSA tunes. Only an outside engine's option can be real.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "this is not a number")]
#[schemars(inline)]
pub enum Amount {
    Whole(i32),
    Real(f64),
}

impl Amount {
    pub fn get(self) -> f64 {
        match self {
            Amount::Whole(number) => number.into(),
            Amount::Real(number) => number,
        }
    }

    pub fn whole(self) -> Option<i32> {
        if let Amount::Whole(number) = self { Some(number) } else { None }
    }

    /// As our own engine takes them.
    pub(super) fn all_whole(values: impl IntoIterator<Item = (String, Amount)>) -> BTreeMap<String, i32> {
        values.into_iter().map(|(name, value)| (name, value.get() as i32)).collect()
    }

    pub(super) fn parse(text: &str) -> Option<Amount> {
        let real = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Amount::Real);
        text.parse().ok().map(Amount::Whole).or_else(real)
    }
}

/// A real one keeps its point, and never has an exponent, which an engine may not read.
impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Amount::Real(number) if number.fract() == 0.0 => write!(f, "{number:.1}"),
            amount => write!(f, "{}", amount.get()),
        }
    }
}
