use serde::{Deserialize, Serialize};

/// Bounds on an expected score or a rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    pub lower: f64,
    pub upper: f64,
}

impl Interval {
    pub const ANY: Interval = Interval { lower: 0.0, upper: 1.0 };

    pub fn width(self) -> f64 {
        self.upper - self.lower
    }

    pub fn middle(self) -> f64 {
        self.lower.midpoint(self.upper)
    }

    /// The least distance from ½ that the interval allows.
    pub fn least_imbalance(self) -> f64 {
        (self.lower - 0.5).max(0.5 - self.upper).max(0.0)
    }

    /// The greatest distance from ½ that the interval allows.
    pub fn most_imbalance(self) -> f64 {
        (self.lower - 0.5).abs().max((self.upper - 0.5).abs())
    }
}
