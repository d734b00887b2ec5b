//! Which weights there are. Weights serve every variant that has their feature set.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use bismar_tafl::{MAX_SIZE, MIN_SIZE};
use bismar_variants::{AnyGame, Variant};

use super::rows::RowNames;
use super::{SEARCH, Tunable, WeightsError};
use crate::judge::EVAL_UNITS;
use crate::network::Layout;
use crate::search::Params;
use crate::{fairy, tafl};

const REMEMBERED_CATALOGUES: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FeatureSet {
    Tafl(tafl::Schema),
    Fairy(fairy::Schema),
}

impl FeatureSet {
    pub(super) fn of(variant: &Variant) -> FeatureSet {
        match variant.start() {
            AnyGame::Tafl(game) => FeatureSet::Tafl(tafl::Schema { size: game.size() }),
            AnyGame::Fairy(game) => FeatureSet::Fairy(fairy::Schema::of(game.position().rules())),
        }
    }

    pub(super) fn named(name: &str) -> Result<FeatureSet, WeightsError> {
        let tafl = (MIN_SIZE..=MAX_SIZE).step_by(2).map(|size| FeatureSet::Tafl(tafl::Schema { size }));
        let mut known = tafl.chain(fairy::Schema::named(name).map(FeatureSet::Fairy));
        known
            .find(|set| set.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| WeightsError::UnknownFeatures(name.into()))
    }

    pub fn points_per_logit(&self) -> f64 {
        match self {
            FeatureSet::Tafl(schema) => schema.points_per_logit(),
            FeatureSet::Fairy(schema) => schema.points_per_logit(),
        }
    }

    /// What the terms of a score add up to for each point.
    pub fn eval_units(&self) -> i32 {
        match self {
            FeatureSet::Tafl(_) => EVAL_UNITS,
            FeatureSet::Fairy(_) => EVAL_UNITS * fairy::PHASES,
        }
    }

    pub fn layout(&self) -> Option<Layout> {
        match self {
            FeatureSet::Tafl(schema) => Some(schema.network_layout()),
            FeatureSet::Fairy(_) => None,
        }
    }

    /// The last few are kept, because every ticket loads weights.
    pub(super) fn catalogue(self) -> Arc<Catalogue> {
        static RECENT: Mutex<Vec<Arc<Catalogue>>> = Mutex::new(Vec::new());
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        recent.iter().find(|known| known.set == self).cloned().unwrap_or_else(|| {
            recent.insert(0, Arc::new(Catalogue::new(self)));
            recent.truncate(REMEMBERED_CATALOGUES);
            recent[0].clone()
        })
    }
}

impl fmt::Display for FeatureSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FeatureSet::Tafl(tafl::Schema { size }) => write!(f, "tafl-{size}x{size}"),
            FeatureSet::Fairy(schema) => schema.fmt(f),
        }
    }
}

#[derive(Debug)]
pub(super) struct Catalogue {
    pub set: FeatureSet,
    /// The search parameters, then the family's weights.
    pub tunables: Vec<Tunable>,
    indices: HashMap<String, usize>,
    pub rows: RowNames,
}

impl Catalogue {
    fn new(set: FeatureSet) -> Catalogue {
        let (changed, weights): (&[(&str, i32)], _) = match &set {
            FeatureSet::Tafl(schema) => (&[], schema.weights()),
            FeatureSet::Fairy(schema) => (fairy::SEARCH_PARAMS, schema.weights()),
        };
        let param = |&(name, usual, min, max)| {
            let untuned = changed.iter().find(|param| param.0 == name).map_or(usual, |param| param.1);
            Tunable { name: format!("{SEARCH}{name}"), untuned, min, max }
        };
        let tunables: Vec<Tunable> = Params::DECLARED.iter().map(param).chain(weights).collect();
        let indices =
            tunables.iter().enumerate().map(|(index, tunable)| (tunable.name.clone(), index)).collect();
        Catalogue { rows: RowNames::new(&set), set, tunables, indices }
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied().or_else(|| {
            let name = name.to_ascii_lowercase();
            self.indices.get(&name).or_else(|| self.indices.get(&format!("{SEARCH}{name}"))).copied()
        })
    }
}
