use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ByResult<T> {
    pub a: T,
    pub b: T,
    pub draw: T,
}

/// Game length by result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lengths {
    /// Bin `i` holds the games of `i * bin_plies` plies up to, but not including, `(i + 1) * bin_plies`.
    pub bin_plies: u32,
    /// Three lists of one length, 32 at most.
    pub bins: ByResult<Vec<u64>>,
    pub mean_plies: ByResult<Option<f64>>,
}

/// Game numbers, as `bismar game` takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypicalGames {
    /// The first game in the bin that holds the median length.
    pub median: ByResult<Option<u64>>,
    pub shortest: Option<u64>,
}

/// The interval as it stood after so many games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub games: u64,
    pub score: Option<f64>,
    pub lower: f64,
    pub upper: f64,
}
