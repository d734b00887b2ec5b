//! Weights: named integers for the search, the evaluation and the ranking of moves, and perhaps a network.

mod file;
mod rows;
mod shipped;

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex};

use bismar_tafl::{MAX_SIZE, MIN_SIZE, Point};
use bismar_variants::{AnyGame, Variant};
use serde::{Deserialize, Serialize};

pub use file::{Origin, WeightsFile};
pub use shipped::default_weights;

use crate::network::{Layout, Network};
use crate::search::Params;
use crate::tafl::Schema;
use rows::{RowNames, RowReader};

/// Of weight files and weight blobs.
const FORMAT: u32 = 1;
const SEARCH: &str = "search.";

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
    #[error("`{0}` is not a feature set of this release: it knows tafl-7x7 to tafl-19x19")]
    UnknownFeatures(String),
    #[error("`{name}` is not a weight or search parameter: {remedy}")]
    UnknownName { name: String, remedy: String },
    #[error("`{name}` is {value}: give a value from {min} to {max}")]
    OutOfRange { name: String, value: i32, min: i32, max: i32 },
    #[error(
        "the network's row `{name}` {fault}: restore the table [network] as the tune wrote it, or remove it"
    )]
    BadRow { name: String, fault: &'static str },
    #[error("these weights have format {0}, and this release reads up to {FORMAT}: upgrade Bismar")]
    Newer(u32),
    #[error("the weights are damaged: {0}")]
    Damaged(String),
}

/// Which weights there are. Weights serve every variant that has their feature set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FeatureSet {
    Tafl(Schema),
}

impl FeatureSet {
    fn of(variant: &Variant) -> FeatureSet {
        match variant.start() {
            AnyGame::Tafl(game) => FeatureSet::Tafl(Schema { size: game.size() }),
        }
    }

    fn named(name: &str) -> Result<FeatureSet, WeightsError> {
        let mut known = (MIN_SIZE..=MAX_SIZE).step_by(2).map(|size| FeatureSet::Tafl(Schema { size }));
        known
            .find(|set| set.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| WeightsError::UnknownFeatures(name.into()))
    }

    pub fn points_per_logit(self) -> f64 {
        let FeatureSet::Tafl(schema) = self;
        schema.points_per_logit()
    }

    pub fn layout(self) -> Layout {
        let FeatureSet::Tafl(schema) = self;
        schema.network_layout()
    }

    /// Built once for each of the few sets, because every ticket loads weights.
    fn catalogue(self) -> &'static Catalogue {
        static BUILT: LazyLock<Mutex<HashMap<FeatureSet, &'static Catalogue>>> =
            LazyLock::new(Mutex::default);
        let mut built = BUILT.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        built.entry(self).or_insert_with(|| Box::leak(Box::new(Catalogue::new(self))))
    }
}

impl fmt::Display for FeatureSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let FeatureSet::Tafl(Schema { size }) = self;
        write!(f, "tafl-{size}x{size}")
    }
}

#[derive(Debug)]
struct Catalogue {
    set: FeatureSet,
    /// The search parameters, then the family's weights.
    tunables: Vec<Tunable>,
    indices: HashMap<String, usize>,
    rows: RowNames,
}

impl Catalogue {
    fn new(set: FeatureSet) -> Catalogue {
        let FeatureSet::Tafl(schema) = set;
        let param =
            |&(name, untuned, min, max)| Tunable { name: format!("{SEARCH}{name}"), untuned, min, max };
        let tunables: Vec<Tunable> = Params::DECLARED.iter().map(param).chain(schema.weights()).collect();
        let indices =
            tunables.iter().enumerate().map(|(index, tunable)| (tunable.name.clone(), index)).collect();
        Catalogue { set, tunables, indices, rows: RowNames::new(set) }
    }

    fn index(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied().or_else(|| {
            let name = name.to_ascii_lowercase();
            self.indices.get(&name).or_else(|| self.indices.get(&format!("{SEARCH}{name}"))).copied()
        })
    }
}

#[derive(Clone)]
pub struct Weights {
    catalogue: &'static Catalogue,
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
    /// A first guess from the rules of the family, the same for every variant.
    pub fn untuned(variant: &Variant) -> Weights {
        let catalogue = FeatureSet::of(variant).catalogue();
        let values = catalogue.tunables.iter().map(|tunable| tunable.untuned).collect();
        Weights { catalogue, values, network: None }
    }

    /// What a file or blob means by the names that it leaves out: nothing for a weight, so that a feature
    /// added later is ignored, and the untuned value for a search parameter.
    fn blank(features: &str) -> Result<Weights, WeightsError> {
        let catalogue = FeatureSet::named(features)?.catalogue();
        let mut values: Vec<i32> = Params::DECLARED.iter().map(|&(_, untuned, ..)| untuned).collect();
        values.resize(catalogue.tunables.len(), 0);
        Ok(Weights { catalogue, values, network: None })
    }

    pub fn to_blob(&self) -> Vec<u8> {
        let values = self.iter().filter(|&(name, value)| value != 0 || name.starts_with(SEARCH)).collect();
        let blob =
            Blob { format: FORMAT, features: self.features(), values, network: self.row_texts().collect() };
        serde_json::to_vec(&blob).expect("string keys")
    }

    pub fn from_blob(bytes: &[u8]) -> Result<Weights, WeightsError> {
        let blob: Blob =
            serde_json::from_slice(bytes).map_err(|error| WeightsError::Damaged(error.to_string()))?;
        if blob.format > FORMAT {
            return Err(WeightsError::Newer(blob.format));
        }
        let mut weights = Weights::blank(&blob.features)?;
        blob.values.into_iter().try_for_each(|(name, value)| weights.set(name, value))?;
        let mut rows = RowReader::new(&weights);
        blob.network.iter().try_for_each(|(name, text)| rows.read(name, text))?;
        Ok(Weights { network: rows.finish(), ..weights })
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

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, i32)> + '_ {
        self.catalogue
            .tunables
            .iter()
            .zip(&self.values)
            .map(|(tunable, &value)| (tunable.name.as_str(), value))
    }

    pub(crate) fn feature_set(&self) -> FeatureSet {
        self.catalogue.set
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
    FeatureSet::of(variant).catalogue().tunables.clone()
}

/// The evaluation's square tables, each with a value for every cell of the board by the cell's name.
pub fn square_tables(weights: &Weights, variant: &Variant) -> Vec<(String, Vec<(String, i32)>)> {
    let FeatureSet::Tafl(schema) = FeatureSet::of(variant);
    let spread = |table: String| {
        let value = |point| weights.get(&format!("{table}.{}", schema.representative(point)));
        let cells =
            Point::all(schema.size).filter_map(|point| Some((point.to_string(), value(point)?))).collect();
        (table, cells)
    };
    Schema::square_tables().map(spread).into()
}
