use serde::{Deserialize, Serialize};

/// What a progress display shows. It is quick to make, however large the experiment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub games: u64,
    /// The most that can be counted in the end. It falls as streams stop early.
    pub max_games: u64,
    pub phase: String,
    /// At most [`Progress::MAX_LINES`].
    pub lines: Vec<ProgressLine>,
}

/// An expected score as it stands: side A's, or the candidate's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProgressLine {
    /// May hold a name that the user wrote.
    pub label: String,
    pub games: u64,
    pub score: Option<f64>,
    pub lower: f64,
    pub upper: f64,
    /// A few words, or none.
    pub note: String,
}

impl Progress {
    pub const MAX_LINES: usize = 12;
}
