use std::collections::BTreeMap;

use bismar_engine::Chances;
use bismar_ticket::{Hash, Model, PieceValue};
use serde::{Deserialize, Serialize};

use super::amount::Amount;
use crate::duel::MatchReport;
use crate::kind::{Conclusions, Trained};
use crate::machine::{Phase, StreamReport};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TuneFindings {
    pub tune: Box<TuneReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TuneReport {
    /// The blob of the result. Until the confirmation begins: the best so far, or for SPSA the start.
    pub weights: Hash,
    pub start: Hash,
    /// Tuned against starting weights. It has no pairs until the training is over.
    pub confirmation: MatchReport,
    /// Whether the finished confirmation shows the tuned weights to be stronger.
    pub gained: bool,
    /// Empty for SPSA.
    pub generations: Vec<Generation>,
    /// From games between unequal armies, the most valuable first. Empty for SPSA and for tafl.
    #[serde(default)]
    pub piece_values: Vec<PieceValue>,
    /// What the tuned weights' scores meant in their games against themselves.
    #[serde(default)]
    pub chances: Option<Chances>,
    /// Empty for a fit.
    pub paths: Vec<SpsaPath>,
    /// An outside engine's tuned options, as `params` takes them. `weights` are then only the openings' guide.
    #[serde(default)]
    pub options: BTreeMap<String, Amount>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Generation {
    /// Side A's losses, draws and wins in the training games.
    pub counts: [u64; 3],
    /// What its fit was asked to learn, where the plan leaves that open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<Model>,
    /// The fit's result, once it is in.
    pub weights: Option<Hash>,
    pub positions: Option<u64>,
    /// On held-out games.
    pub loss_before: Option<f64>,
    pub loss_after: Option<f64>,
    /// The fitted weights against the best before them.
    pub gate: Option<MatchReport>,
    pub accepted: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpsaPath {
    pub name: String,
    pub start: Amount,
    pub min: Amount,
    pub max: Amount,
    /// The present value, rounded.
    pub value: Amount,
    /// Pairs played and the value then: about 64 points, evenly spaced.
    pub path: Vec<(u64, f64)>,
    /// Set once the run is over.
    pub flag: Option<SpsaFlag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpsaFlag {
    HardlyMoved,
    OnLimit,
}

impl TuneReport {
    /// What was tuned, for people.
    pub fn subject(&self) -> &'static str {
        if self.options.is_empty() { "weights" } else { "options" }
    }

    pub fn is_unchanged(&self) -> bool {
        self.weights == self.start && self.paths.iter().all(|path| path.value.get() == path.start.get())
    }

    pub(crate) fn endings(&self) -> impl Iterator<Item = &String> {
        let gates = self.generations.iter().filter_map(|generation| generation.gate.as_ref());
        gates.chain([&self.confirmation]).flat_map(|duel| duel.endings.keys())
    }

    /// None for an outside engine, whose result is its options.
    pub(crate) fn trained(&self, proposal: usize) -> Option<Trained<'_>> {
        let trained =
            Trained { proposal, player: None, weights: self.weights, chances: self.chances.as_ref() };
        self.options.is_empty().then_some(trained)
    }
}

impl Conclusions for TuneFindings {
    fn endings(&self) -> Vec<&String> {
        self.tune.endings().collect()
    }

    fn chances(&self, stream: &StreamReport) -> Option<&Chances> {
        self.tune.chances.as_ref().filter(|_| stream.phase == Phase::SelfPlay)
    }

    fn trained(&self) -> Vec<Trained<'_>> {
        self.tune.trained(0).into_iter().collect()
    }
}
