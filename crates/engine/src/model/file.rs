//! Weights as a TOML file that a person can read and compare.

use std::collections::BTreeSet;
use std::fmt::Write;

use bismar_game::Definition;
use bismar_input::{InputError, Source};
use bismar_variants::Variant;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::schema::WeightsError;
use super::weights::{Lookup, Weights};
use crate::chances::Chances;

/// Each has only added to what a file may hold.
const NEWEST_FORMAT: u32 = 3;
const HEADER_KEYS: [&str; 4] = ["format", "features", "origin", "chances"];
const NETWORK: &str = "network";

#[derive(Clone, Debug, PartialEq)]
pub struct WeightsFile {
    pub weights: Weights,
    /// None for weights that no tune made.
    pub origin: Option<Origin>,
    /// What their scores meant in the game of their origin.
    pub chances: Option<Chances>,
}

/// The tune that made some weights.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Origin {
    pub variant: String,
    pub experiment: String,
    pub signature: String,
    /// The rules and the array that they were trained on.
    pub definition: Definition,
}

#[derive(Deserialize)]
struct Version {
    format: Spanned<u32>,
}

#[derive(Deserialize)]
struct Header {
    features: Spanned<String>,
    origin: Option<Origin>,
    chances: Option<Spanned<Chances>>,
}

#[derive(Serialize)]
struct WrittenHeader<'a> {
    format: u32,
    features: String,
    origin: Option<&'a Origin>,
    chances: Option<&'a Chances>,
}

impl From<Weights> for WeightsFile {
    fn from(weights: Weights) -> Self {
        WeightsFile { weights, origin: None, chances: None }
    }
}

impl WeightsFile {
    pub fn is_trained_on(&self, variant: &Variant) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.definition == *variant.definition())
    }

    pub(crate) fn decode(source: &Source, lookup: Lookup) -> Result<WeightsFile, InputError> {
        let refuse = |span, error: WeightsError| source.locate(span, InputError::new(error));
        // Read alone, because a newer format may have changed everything else.
        let Version { format } = source.toml()?;
        if *format.get_ref() > NEWEST_FORMAT {
            return Err(refuse(format.span(), WeightsError::Newer(*format.get_ref(), NEWEST_FORMAT)));
        }
        let Header { features, origin, chances } = source.toml()?;
        if let Some(chances) = chances.as_ref().filter(|chances| !chances.get_ref().is_sound()) {
            let remedy = "give rising `scores`, with a chance from 0 to 1 in `wins` and `losses` for each";
            return Err(source.error(chances.span(), "these are not chances", remedy));
        }
        let schema = lookup(features.get_ref()).map_err(|error| refuse(features.span(), error))?;
        let (mut weights, mut named, mut rows) = (Weights::zero(schema), BTreeSet::new(), Vec::new());
        let document = DeTable::parse(source.text()).map_err(InputError::new)?;
        for (table, entries) in
            document.get_ref().iter().filter(|(key, _)| !HEADER_KEYS.contains(&key.get_ref().as_ref()))
        {
            let DeValue::Table(entries) = entries.get_ref() else {
                let message = format_args!("`{}` is not a table of weights", table.get_ref());
                return Err(source.error(
                    table.span(),
                    message,
                    "put it under a heading such as [search] or [eval]",
                ));
            };
            for (key, value) in entries {
                let name = format!("{}.{}", table.get_ref(), key.get_ref());
                if !named.insert(name.to_ascii_lowercase()) {
                    return Err(source.error(
                        key.span(),
                        format_args!("`{name}` is given twice"),
                        "keep one",
                    ));
                }
                if table.get_ref().eq_ignore_ascii_case(NETWORK) {
                    let text = value.get_ref().as_str().unwrap_or_default();
                    weights
                        .read_row(key.get_ref(), text, &mut rows)
                        .map_err(|error| refuse(key.span(), error))?;
                    continue;
                }
                let number = value
                    .get_ref()
                    .as_integer()
                    .and_then(|n| i32::from_str_radix(n.as_str(), n.radix()).ok());
                let Some(number) = number else {
                    return Err(source.error(
                        value.span(),
                        format_args!("`{name}` is not a weight"),
                        "give a whole number, such as -120",
                    ));
                };
                weights
                    .set(&name, number)
                    .map_err(|error| refuse(key.span().start..value.span().end, error))?;
            }
        }
        Ok(WeightsFile {
            weights: weights.with_rows(rows),
            origin,
            chances: chances.map(Spanned::into_inner),
        })
    }

    /// Leaves out the search parameters that have their defaults.
    pub fn to_toml(&self) -> String {
        self.write(self.weights.changed_params().chain(self.weights.weights()))
    }

    pub fn to_full_toml(&self) -> String {
        self.write(self.weights.iter())
    }

    /// The oldest that has what these weights use.
    fn format(&self) -> u32 {
        let Weights { schema, network, .. } = &self.weights;
        let is_new_network =
            network.as_ref().is_some_and(|it| it.width() != 2 || schema.layout.perspectives.len() != 1);
        if is_new_network
            || self.weights.weights().any(|(name, value)| value != 0 && name.starts_with("policy"))
        {
            return NEWEST_FORMAT;
        }
        1 + u32::from(self.chances.is_some())
    }

    fn write<'a>(&self, entries: impl Iterator<Item = (&'a str, i32)>) -> String {
        let header = WrittenHeader {
            format: self.format(),
            features: self.weights.features(),
            origin: self.origin.as_ref(),
            chances: self.chances.as_ref(),
        };
        let mut text = toml::to_string(&header).expect("a definition came from TOML");
        let mut current = "";
        for (name, value) in entries {
            let (table, key) = name.split_once('.').expect("every weight is in a table");
            if table != current {
                current = table;
                let _ = writeln!(text, "\n[{table}]");
            }
            let _ = writeln!(text, "{key} = {value}");
        }
        if self.weights.has_network() {
            let _ = writeln!(text, "\n[{NETWORK}]");
        }
        for (name, row) in self.weights.rows() {
            let _ = writeln!(text, "{name} = \"{row}\"");
        }
        text
    }
}
