//! Elo and normalized Elo, as Fishtest defines them.

use std::f64::consts::{LN_10, SQRT_2};

use crate::Interval;
use crate::counts::{Sample, expectation, mean_and_deviation};

/// The normal distribution's 97.5th percentile.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// Scores beyond a thousandth from either end give the same Elo, about ±1,200.
pub fn from_score(score: f64) -> f64 {
    let score = score.clamp(0.001, 0.999);
    400.0 * libm::log10(score / (1.0 - score))
}

pub fn to_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-elo * LN_10 / 400.0))
}

/// The normal approximation, for a sample whose size was fixed beforehand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub score: f64,
    /// The 95% interval of the score. It may reach beyond 0 or 1.
    pub interval: Interval,
    pub nelo: f64,
    /// Half the width of the 95% interval of `nelo`.
    pub nelo95: f64,
    /// The likelihood of superiority.
    pub los: f64,
}

impl Estimate {
    pub fn new(counts: &[u64]) -> Self {
        let sample = Sample::new(counts);
        let (score, deviation) = mean_and_deviation(&sample.shares);
        let error = deviation / libm::sqrt(sample.total);
        let moment = |power| expectation(&sample.shares, |x| libm::pow((x - score) / deviation, power));
        let t = (score - 0.5) / deviation;
        let variance_of_t = (1.0 - t * moment(3.0) + t * t * (moment(4.0) - 1.0) / 4.0).max(0.0);
        Estimate {
            score,
            interval: Interval { lower: score - Z * error, upper: score + Z * error },
            nelo: sample.nelo_scale() * t,
            nelo95: sample.nelo_scale() * Z * libm::sqrt(variance_of_t / sample.total),
            los: libm::erfc((0.5 - score) / error / SQRT_2) / 2.0,
        }
    }

    /// Half the width of the 95% interval of the Elo.
    pub fn elo95(&self) -> f64 {
        (from_score(self.interval.upper) - from_score(self.interval.lower)) / 2.0
    }

    /// Whether the counts are many and varied enough for the approximation to mean anything.
    pub fn suits(counts: &[u64]) -> bool {
        let total: u64 = counts.iter().sum();
        total >= 20 && counts.iter().all(|count| total - count >= 5)
    }
}
