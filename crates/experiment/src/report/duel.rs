use std::collections::BTreeMap;

use bismar_engine::Chances;
use bismar_game::BySide;
use bismar_stats::sprt::Decision;
use bismar_ticket::{Hash, PieceValue, StreamId};
use serde::{Deserialize, Serialize};

use super::{Lengths, TypicalGames};

/// All from the candidate's view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchReport {
    /// Pairs worth 0, ½, 1, 1½ and 2 points. One in which an engine failed is left out.
    pub pairs: [u64; 5],
    pub score: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    pub elo: Option<f64>,
    pub elo_lower: Option<f64>,
    pub elo_upper: Option<f64>,
    pub nelo: Option<f64>,
    pub llr: Option<f64>,
    pub llr_bounds: Option<[f64; 2]>,
    /// The SPRT's. Without one: `passed` or `failed` if the finished match's interval is above or below ½.
    pub verdict: Decision,
    pub interval: IntervalKind,
    pub stream: StreamId,
    pub games: u64,
    /// The candidate's losses, draws and wins with each side.
    pub sides: BySide<[u64; 3]>,
    /// The share of all the games.
    pub draw_rate: Option<f64>,
    pub distinct: u64,
    pub distinct_estimated: bool,
    pub mean_plies: Option<f64>,
    pub endings: BTreeMap<String, u64>,
    /// Draws by cause.
    pub draws: BTreeMap<String, u64>,
    /// Games ended by an engine's fault, by ending.
    pub candidate_faults: BTreeMap<String, u64>,
    pub baseline_faults: BTreeMap<String, u64>,
    pub lengths: Lengths,
    pub typical: TypicalGames,
    /// At sizes that grow by a quarter each time, and last at the present one. A gate has none.
    pub history: Vec<MatchStep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IntervalKind {
    /// The 95% interval of a finished match whose length was fixed beforehand.
    Fixed,
    /// A wider 95% interval that holds however the match was watched or stopped.
    Sequential,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchStep {
    pub games: u64,
    pub elo: f64,
    /// The sequential interval.
    pub elo_lower: f64,
    pub elo_upper: f64,
    pub llr: Option<f64>,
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
    pub options: BTreeMap<String, i32>,
}

impl TuneReport {
    /// What was tuned, for people.
    pub fn subject(&self) -> &'static str {
        if self.options.is_empty() { "weights" } else { "options" }
    }

    pub fn is_unchanged(&self) -> bool {
        self.weights == self.start && self.paths.iter().all(|path| path.value == path.start)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Generation {
    /// Side A's losses, draws and wins in the training games.
    pub counts: [u64; 3],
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
    pub start: i32,
    pub min: i32,
    pub max: i32,
    /// The present value, rounded.
    pub value: i32,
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
