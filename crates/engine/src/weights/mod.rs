//! Weights: named integers for the search, the evaluation and the ranking of moves, and perhaps a network.

mod catalogue;
mod file;
mod rows;
mod shipped;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use bismar_tafl::Point;
use bismar_variants::Variant;
use serde::{Deserialize, Serialize};

pub use file::{Origin, WeightsFile};
pub use shipped::{default_weights, shipped_panel};

pub(crate) use catalogue::FeatureSet;

use crate::fairy;
use crate::network::Network;
use crate::tafl::Schema;
use catalogue::Catalogue;
use rows::RowReader;

/// Of blobs, and of files without chances.
const FORMAT: u32 = 1;
const FORMAT_WITH_CHANCES: u32 = 2;
const SEARCH: &str = "search.";
pub(crate) const ORDER: &str = "order.";

/// Whether it steers the search, so that 0 is a setting like any other and does not switch it off.
fn is_parameter(name: &str) -> bool {
    name.starts_with(SEARCH) || name.starts_with(ORDER)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tunable {
    /// `TABLE.KEY`, such as `search.width` or `eval.attackers`.
    pub name: String,
    pub untuned: i32,
    pub min: i32,
    pub max: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    #[error(
        "these weights have the features `{found}`, and this variant needs `{needed}`: tune some for it, or use \"untuned\""
    )]
    OtherFeatures { found: String, needed: String },
    #[error(
        "`{0}` is not a feature set of this release: it knows tafl-7x7 to tafl-19x19, and such as fairy-8x8-K.P.Q"
    )]
    UnknownFeatures(String),
    #[error("`{name}` is not a weight or search parameter: {remedy}")]
    UnknownName { name: String, remedy: String },
    #[error("`{name}` is {value}: give a value from {min} to {max}")]
    OutOfRange { name: String, value: i32, min: i32, max: i32 },
    #[error(
        "the network's row `{name}` {fault}: restore the table [network] as the tune wrote it, or remove it"
    )]
    BadRow { name: String, fault: &'static str },
    #[error("these weights have format {0}, and this release reads up to {1}: upgrade Bismar")]
    Newer(u32, u32),
    #[error("the weights are damaged: {0}")]
    Damaged(String),
}

#[derive(Clone)]
pub struct Weights {
    catalogue: Arc<Catalogue>,
    values: Vec<i32>,
    network: Option<Arc<Network>>,
}

/// Weights as tickets name them: values alone, so that renaming an experiment changes no hash.
#[derive(Serialize, Deserialize)]
struct Blob<'a> {
    format: u32,
    features: String,
    #[serde(borrow)]
    values: BTreeMap<&'a str, i32>,
    #[serde(borrow, default, skip_serializing_if = "BTreeMap::is_empty")]
    network: BTreeMap<&'a str, String>,
}

impl Weights {
    /// A first guess from the rules.
    pub fn untuned(variant: &Variant) -> Weights {
        let catalogue = FeatureSet::of(variant).catalogue();
        let mut values: Vec<i32> = catalogue.tunables.iter().map(|tunable| tunable.untuned).collect();
        if let (FeatureSet::Fairy(schema), Some(rules)) = (&catalogue.set, variant.fairy_rules()) {
            fairy::guess(schema, rules, &mut values);
        }
        Weights { catalogue, values, network: None }
    }

    /// What a file or blob means by the names that it leaves out: nothing for a weight, so that a feature
    /// added later is ignored, and the untuned value for a parameter.
    fn blank(features: &str) -> Result<Weights, WeightsError> {
        let catalogue = FeatureSet::named(features)?.catalogue();
        let value = |tunable: &Tunable| if is_parameter(&tunable.name) { tunable.untuned } else { 0 };
        let values = catalogue.tunables.iter().map(value).collect();
        Ok(Weights { catalogue, values, network: None })
    }

    pub fn to_blob(&self) -> Vec<u8> {
        let values = self.iter().filter(|&(name, value)| value != 0 || is_parameter(name)).collect();
        let blob =
            Blob { format: FORMAT, features: self.features(), values, network: self.row_texts().collect() };
        serde_json::to_vec(&blob).expect("string keys")
    }

    pub fn from_blob(bytes: &[u8]) -> Result<Weights, WeightsError> {
        let blob: Blob =
            serde_json::from_slice(bytes).map_err(|error| WeightsError::Damaged(error.to_string()))?;
        if blob.format > FORMAT {
            return Err(WeightsError::Newer(blob.format, FORMAT));
        }
        let mut weights = Weights::blank(&blob.features)?;
        blob.values.into_iter().try_for_each(|(name, value)| weights.set(name, value))?;
        let mut rows = RowReader::new(&weights);
        blob.network.iter().try_for_each(|(name, text)| rows.read(name, text))?;
        let network = rows.finish();
        Ok(Weights { network, ..weights })
    }

    /// The name of the feature set, such as `tafl-11x11`.
    pub fn features(&self) -> String {
        self.catalogue.set.to_string()
    }

    pub fn check_fit(&self, variant: &Variant) -> Result<(), WeightsError> {
        let needed = FeatureSet::of(variant);
        if self.catalogue.set == needed {
            return Ok(());
        }
        Err(WeightsError::OtherFeatures { found: self.features(), needed: needed.to_string() })
    }

    /// A search parameter's name may omit `search.`.
    pub fn get(&self, name: &str) -> Option<i32> {
        self.catalogue.index(name).map(|index| self.values[index])
    }

    pub fn set(&mut self, name: &str, value: i32) -> Result<(), WeightsError> {
        let Some(index) = self.catalogue.index(name) else {
            let known = self.catalogue.tunables.iter().map(|tunable| tunable.name.trim_start_matches(SEARCH));
            let remedy = match bismar_input::nearest(name.trim_start_matches(SEARCH), known) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "`bismar weights VARIANT` lists them".to_owned(),
            };
            return Err(WeightsError::UnknownName { name: name.to_owned(), remedy });
        };
        let Tunable { min, max, .. } = self.catalogue.tunables[index];
        if !(min..=max).contains(&value) {
            return Err(WeightsError::OutOfRange { name: name.to_owned(), value, min, max });
        }
        self.values[index] = value;
        Ok(())
    }

    pub fn with(&self, changes: &BTreeMap<String, i32>) -> Result<Weights, WeightsError> {
        let mut changed = self.clone();
        changes.iter().try_for_each(|(name, &value)| changed.set(name, value))?;
        Ok(changed)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, i32)> {
        self.catalogue
            .tunables
            .iter()
            .zip(&self.values)
            .map(|(tunable, &value)| (tunable.name.as_str(), value))
    }

    pub(crate) fn feature_set(&self) -> &FeatureSet {
        &self.catalogue.set
    }

    /// Whether the family has a network that a tune can train.
    pub fn can_have_network(&self) -> bool {
        self.catalogue.set.layout().is_some()
    }

    pub(crate) fn values(&self) -> &[i32] {
        &self.values
    }

    pub fn has_network(&self) -> bool {
        self.network.is_some()
    }

    pub(crate) fn network(&self) -> Option<&Arc<Network>> {
        self.network.as_ref()
    }

    pub(crate) fn with_network(&self, network: Network) -> Weights {
        Weights { network: Some(Arc::new(network)), ..self.clone() }
    }

    /// A weighted mean with `others` of the same features, in which these weights have the share that is left.
    pub(crate) fn blended(&self, others: &[(Weights, f64)]) -> Weights {
        let mean = |(index, &own): (usize, &i32)| {
            let shifts = others.iter().map(|(other, share)| share * f64::from(other.values[index] - own));
            f64::from(own) + shifts.sum::<f64>()
        };
        self.rounded(&Vec::from_iter(self.values.iter().enumerate().map(mean)))
    }

    /// Rounds each real value into its weight's range.
    pub(crate) fn rounded(&self, values: &[f64]) -> Weights {
        let round =
            |(tunable, &value): (&Tunable, &f64)| (libm::round(value) as i32).clamp(tunable.min, tunable.max);
        Weights { values: self.catalogue.tunables.iter().zip(values).map(round).collect(), ..self.clone() }
    }
}

impl PartialEq for Weights {
    fn eq(&self, other: &Weights) -> bool {
        self.catalogue.set == other.catalogue.set
            && self.values == other.values
            && self.network == other.network
    }
}

impl Eq for Weights {}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().filter(|&(_, value)| value != 0)).finish()
    }
}

pub fn tunables(variant: &Variant) -> Vec<Tunable> {
    let untuned = Weights::untuned(variant);
    let tunables = untuned.catalogue.tunables.iter().zip(untuned.values);
    tunables.map(|(tunable, untuned)| Tunable { untuned, ..tunable.clone() }).collect()
}

/// The evaluation's square tables, each with a value for every cell of the board by the cell's name.
pub fn square_tables(weights: &Weights, variant: &Variant) -> Vec<(String, Vec<(String, i32)>)> {
    let schema = match (FeatureSet::of(variant), variant.fairy_rules()) {
        (FeatureSet::Tafl(schema), _) => schema,
        (_, rules) => return rules.map(|rules| fairy::square_tables(rules, weights)).unwrap_or_default(),
    };
    let spread = |table: String| {
        let value = |point| weights.get(&format!("{table}.{}", schema.representative(point)));
        let cells =
            Point::all(schema.size).filter_map(|point| Some((point.to_string(), value(point)?))).collect();
        (table, cells)
    };
    Schema::square_tables().map(spread).into()
}
