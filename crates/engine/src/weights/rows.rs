//! A network as files and blobs hold it: each row by name, as base64 of 16-bit little-endian numbers.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;

use super::{Catalogue, FeatureSet, Weights, WeightsError};
use crate::network::{Network, Row, UNITS};

#[derive(Debug)]
pub(super) struct RowNames {
    names: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl RowNames {
    pub fn new(set: &FeatureSet) -> RowNames {
        let names = match set {
            FeatureSet::Tafl(schema) => schema.network_rows(),
            FeatureSet::Fairy(_) => Vec::new(),
        };
        RowNames { numbers: names.iter().cloned().zip(0..).collect(), names }
    }
}

/// A network that is being read. The rows left out are zero.
pub(super) struct RowReader {
    catalogue: Arc<Catalogue>,
    rows: Vec<Row>,
}

impl RowReader {
    pub fn new(weights: &Weights) -> RowReader {
        RowReader { catalogue: weights.catalogue.clone(), rows: Vec::new() }
    }

    pub fn read(&mut self, name: &str, text: &str) -> Result<(), WeightsError> {
        let refuse = |fault| WeightsError::BadRow { name: name.to_owned(), fault };
        let number = *self
            .catalogue
            .rows
            .numbers
            .get(&name.to_ascii_lowercase())
            .ok_or_else(|| refuse("is unknown"))?;
        let bytes = BASE64.decode(text.trim()).ok().filter(|bytes| bytes.len() == 2 * UNITS);
        let bytes = bytes.ok_or_else(|| refuse("is damaged"))?;
        let row = Row(std::array::from_fn(|unit| i16::from_le_bytes([bytes[2 * unit], bytes[2 * unit + 1]])));
        self.rows.resize(self.catalogue.rows.names.len(), Row::default());
        self.rows[number] = row;
        Ok(())
    }

    pub fn finish(self) -> Option<Arc<Network>> {
        let is_empty = self.rows.iter().all(|row| *row == Row::default());
        self.catalogue
            .set
            .layout()
            .filter(|_| !is_empty)
            .map(|layout| Arc::new(Network::new(layout, self.rows)))
    }
}

impl Weights {
    /// The name and text of each row of the network that is not zero.
    pub(super) fn row_texts(&self) -> impl Iterator<Item = (&str, String)> {
        let rows =
            self.catalogue.rows.names.iter().zip(self.network.iter().flat_map(|network| network.rows()));
        rows.filter(|(_, row)| **row != Row::default())
            .map(|(name, row)| (name.as_str(), BASE64.encode(row.0.map(i16::to_le_bytes).as_flattened())))
    }
}
