//! An interval that may be watched: the betting confidence sequence of Waudby-Smith and Ramdas,
//! "Estimating means of bounded random variables by betting" (2024).

use serde::{Deserialize, Serialize};

use crate::Interval;
use crate::counts::values;

/// The share of its wealth that each of eight gamblers stakes on every observation.
const STAKES: [f64; 8] = [0.5, 0.25, 0.125, 0.0625, 0.03125, 0.015625, 0.0078125, 0.00390625];

/// Finds a bound to twelve decimal places.
const BISECTIONS: u32 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Balanced,
    FavoursA,
    FavoursB,
    Undecided,
}

impl Verdict {
    pub fn of(interval: Interval, margin: f64) -> Verdict {
        match interval {
            _ if interval.most_imbalance() <= margin => Verdict::Balanced,
            Interval { lower: 0.5.., .. } => Verdict::FavoursA,
            Interval { upper: ..=0.5, .. } => Verdict::FavoursB,
            _ => Verdict::Undecided,
        }
    }
}

/// Side A's counts, in the two forms that bound its score from below and from above.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Evidence {
    for_a: Vec<u64>,
    for_b: Vec<u64>,
}

impl Evidence {
    pub fn new(counts: &[u64]) -> Self {
        Evidence::with_unresolved(counts, 0)
    }

    /// An unresolved game counts against whichever side a bound would favour, so the interval holds
    /// however those games would have ended.
    pub fn with_unresolved(counts: &[u64], unresolved: u64) -> Self {
        let mut for_a = counts.to_vec();
        let mut for_b: Vec<u64> = counts.iter().rev().copied().collect();
        for_a[0] += unresolved;
        for_b[0] += unresolved;
        Evidence { for_a, for_b }
    }

    /// Takes the counts as they would be at their worst for side A, and at their best.
    pub fn between(worst: &[u64], best: &[u64]) -> Self {
        Evidence { for_a: worst.to_vec(), for_b: best.iter().rev().copied().collect() }
    }

    /// The evidence of `factor` times as many games with the same shares.
    pub fn scaled(&self, factor: f64) -> Self {
        let scale = |counts: &[u64]| counts.iter().map(|&n| libm::round(n as f64 * factor) as u64).collect();
        Evidence { for_a: scale(&self.for_a), for_b: scale(&self.for_b) }
    }

    /// Holds the expected score at every sample size at once, with probability `1 - alpha` or more.
    pub fn interval(&self, alpha: f64) -> Interval {
        Interval { lower: lower_bound(&self.for_a, alpha), upper: 1.0 - lower_bound(&self.for_b, alpha) }
    }

    /// Whether the interval lies within `lower..=upper`. It needs no bisection.
    pub fn is_within(&self, lower: f64, upper: f64, alpha: f64) -> bool {
        exceeds(&self.for_a, lower, alpha) && exceeds(&self.for_b, 1.0 - upper, alpha)
    }

    pub fn verdict(&self, alpha: f64, margin: f64) -> Verdict {
        let reaches_margin = |counts| exceeds(counts, 0.5 - margin, alpha);
        match (reaches_margin(&self.for_a), reaches_margin(&self.for_b)) {
            (true, true) => Verdict::Balanced,
            (true, false) if exceeds(&self.for_a, 0.5, alpha) => Verdict::FavoursA,
            (false, true) if exceeds(&self.for_b, 0.5, alpha) => Verdict::FavoursB,
            _ => Verdict::Undecided,
        }
    }
}

/// Whether the counts show that the expected score is at least `mean`.
pub fn exceeds(counts: &[u64], mean: f64, alpha: f64) -> bool {
    mean <= 0.0 || (mean < 1.0 && log_wealth(counts, mean) >= libm::log(2.0 / alpha))
}

/// The logarithm of the gamblers' mean wealth after betting that the expected score is above `mean`.
pub fn log_wealth(counts: &[u64], mean: f64) -> f64 {
    let wealth = STAKES.map(|stake| {
        let cells = counts.iter().zip(values(counts.len())).filter(|(count, _)| **count > 0);
        cells.map(|(&count, value)| count as f64 * libm::log1p(stake * (value / mean - 1.0))).sum::<f64>()
    });
    let most = wealth.into_iter().fold(f64::MIN, f64::max);
    let relative: f64 = wealth.iter().map(|log| libm::exp(log - most)).sum();
    most + libm::log(relative / STAKES.len() as f64)
}

fn lower_bound(counts: &[u64], alpha: f64) -> f64 {
    let (mut shown, mut unshown) = (0.0, 1.0);
    for _ in 0..BISECTIONS {
        let middle = (shown + unshown) / 2.0;
        if exceeds(counts, middle, alpha) { shown = middle } else { unshown = middle }
    }
    shown
}
