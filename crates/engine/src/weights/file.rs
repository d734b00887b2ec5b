//! Weights as a TOML file that a person can read and compare.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use bismar_game::Definition;
use bismar_input::{InputError, Source};
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::rows::RowReader;
use super::{FORMAT, Weights, WeightsError};

const HEADER_KEYS: [&str; 3] = ["format", "features", "origin"];
const NETWORK: &str = "network";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeightsFile {
    pub weights: Weights,
    /// None for weights that no tune made.
    pub origin: Option<Origin>,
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
}

#[derive(Serialize)]
struct WrittenHeader<'a> {
    format: u32,
    features: String,
    origin: Option<&'a Origin>,
}

impl WeightsFile {
    pub fn read(path: impl AsRef<Path>) -> Result<WeightsFile, InputError> {
        WeightsFile::parse(&Source::read(path)?)
    }

    pub fn parse(source: &Source) -> Result<WeightsFile, InputError> {
        let refuse = |span, error: WeightsError| source.locate(span, InputError::new(error));
        // Read alone, because a newer format may have changed everything else.
        let Version { format } = source.toml()?;
        if *format.get_ref() > FORMAT {
            return Err(refuse(format.span(), WeightsError::Newer(*format.get_ref())));
        }
        let Header { features, origin } = source.toml()?;
        let mut weights =
            Weights::blank(features.get_ref()).map_err(|error| refuse(features.span(), error))?;
        let (mut named, mut rows) = (BTreeSet::new(), RowReader::new(&weights));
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
                    rows.read(key.get_ref(), text).map_err(|error| refuse(key.span(), error))?;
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
        let network = rows.finish();
        Ok(WeightsFile { weights: Weights { network, ..weights }, origin })
    }

    pub fn to_toml(&self) -> String {
        let header =
            WrittenHeader { format: FORMAT, features: self.weights.features(), origin: self.origin.as_ref() };
        let mut text = toml::to_string(&header).expect("a definition came from TOML");
        let mut current = "";
        for (name, value) in self.weights.iter() {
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
        for (name, row) in self.weights.row_texts() {
            let _ = writeln!(text, "{name} = \"{row}\"");
        }
        text
    }
}
