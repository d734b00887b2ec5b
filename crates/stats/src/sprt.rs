//! The generalised sequential probability ratio test, after Van den Bergh's notes for Fishtest.

use serde::{Deserialize, Serialize};

use crate::counts::{Sample, mean_and_deviation, values};
use crate::elo;

/// Beyond this, the likeliest distribution under a normalized bound may not be found.
pub const MAX_NORMALIZED_BOUND: f64 = 100.0;

/// Beyond this, scores no longer give different Elo.
pub const MAX_LOGISTIC_BOUND: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub model: Model,
    /// The chance of passing when the truth is `elo0`.
    pub alpha: f64,
    /// The chance of failing when the truth is `elo1`.
    pub beta: f64,
}

/// The scale of the bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Model {
    #[default]
    Normalized,
    Logistic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Passed,
    Failed,
    Undecided,
}

impl Sprt {
    /// The usual test for a small gain.
    pub const GAIN: Sprt = Sprt::new(0.0, 5.0);

    /// Normalized bounds, with error rates of 5%.
    pub const fn new(elo0: f64, elo1: f64) -> Self {
        Sprt { elo0, elo1, model: Model::Normalized, alpha: 0.05, beta: 0.05 }
    }

    /// The log-likelihood ratios at which the test fails and passes.
    pub fn bounds(&self) -> [f64; 2] {
        [libm::log(self.beta / (1.0 - self.alpha)), libm::log((1.0 - self.beta) / self.alpha)]
    }

    /// The log-likelihood ratio of `elo1` to `elo0`.
    pub fn llr(&self, counts: &[u64]) -> f64 {
        let sample = Sample::new(counts);
        sample.total
            * sample.shares.iter().zip(self.ratios(&sample)).map(|(share, ratio)| share * ratio).sum::<f64>()
    }

    /// What the observations `part` add to the ratio of the `whole` that includes them.
    pub fn llr_share(&self, whole: &[u64], part: &[u64]) -> f64 {
        part.iter().zip(self.ratios(&Sample::new(whole))).map(|(&count, ratio)| count as f64 * ratio).sum()
    }

    /// The evidence of one observation in each cell.
    fn ratios(&self, sample: &Sample) -> Vec<f64> {
        let [null, alternative] = [self.elo0, self.elo1].map(|bound| match self.model {
            Model::Normalized => likeliest_with_t(&sample.shares, bound / sample.nelo_scale()),
            Model::Logistic => tilt(&sample.shares, |value| value - elo::to_score(bound)),
        });
        alternative.iter().zip(null).map(|(q1, q0)| libm::log(q1 / q0)).collect()
    }

    pub fn decide(&self, counts: &[u64]) -> Decision {
        let [fail, pass] = self.bounds();
        match self.llr(counts) {
            llr if llr >= pass => Decision::Passed,
            llr if llr <= fail => Decision::Failed,
            _ => Decision::Undecided,
        }
    }
}

/// The likeliest distribution whose mean is `t` standard deviations above ½, by fixed-point iteration.
fn likeliest_with_t(shares: &[f64], t: f64) -> Vec<f64> {
    let mut likeliest = vec![1.0 / shares.len() as f64; shares.len()];
    for _ in 0..100 {
        let (mean, deviation) = mean_and_deviation(&likeliest);
        let next = tilt(shares, |value| {
            let z = (value - mean) / deviation;
            value - 0.5 - t * deviation * (1.0 + z * z) / 2.0
        });
        let settled = next.iter().zip(&likeliest).all(|(new, old)| (new - old).abs() < 1e-12);
        likeliest = next;
        if settled {
            break;
        }
    }
    likeliest
}

/// The distribution under which the sample is likeliest, of those where `offset` has a mean of zero.
fn tilt(shares: &[f64], offset: impl Fn(f64) -> f64) -> Vec<f64> {
    let cells: Vec<(f64, f64)> = shares.iter().copied().zip(values(shares.len()).map(offset)).collect();
    let multiplier = lagrange_multiplier(&cells);
    cells.iter().map(|(share, offset)| share / (1.0 + multiplier * offset)).collect()
}

/// The root of the decreasing `Σ share·offset / (1 + λ·offset)`: Newton's steps, or bisection where one
/// would leave the bracket.
fn lagrange_multiplier(cells: &[(f64, f64)]) -> f64 {
    let mut low = -1.0 / cells.iter().map(|cell| cell.1).fold(f64::MIN_POSITIVE, f64::max);
    let mut high = -1.0 / cells.iter().map(|cell| cell.1).fold(-f64::MIN_POSITIVE, f64::min);
    let mut root = 0.0;
    for _ in 0..200 {
        let (mut value, mut fall) = (0.0, 0.0);
        for (share, offset) in cells {
            let term = offset / (1.0 + root * offset);
            value += share * term;
            fall += share * term * term;
        }
        if value > 0.0 {
            low = root
        } else {
            high = root
        }
        let newton = root + value / fall;
        if (newton - root).abs() <= 1e-15 * (1.0 + root.abs()) {
            break;
        }
        let next = if low < newton && newton < high { newton } else { (low + high) / 2.0 };
        if next == low || next == high {
            break;
        }
        root = next;
    }
    root
}
