use bismar_stats::balance::Evidence;
use serde::Serialize;

use crate::words::{percent, range};

/// The chance that one range is wrong.
const LEVEL: f64 = 0.05;

/// What some games say, taken as independent.
#[derive(Clone, Copy, Serialize)]
pub struct Score {
    /// Losses, draws and wins.
    pub counts: [u64; 3],
    pub score: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
}

impl Score {
    pub fn of(counts: [u64; 3]) -> Score {
        let score = bismar_stats::score(&counts);
        let interval = score.map(|_| Evidence::new(&counts).interval(LEVEL));
        Score { counts, score, lower: interval.map(|it| it.lower), upper: interval.map(|it| it.upper) }
    }

    pub fn games(self) -> u64 {
        self.counts.iter().sum()
    }

    /// The score and its range.
    pub fn texts(self) -> [String; 2] {
        [self.score.map(percent), self.lower.zip(self.upper).map(|(lower, upper)| range(lower, upper))]
            .map(|text| text.unwrap_or_else(|| "–".to_owned()))
    }
}
