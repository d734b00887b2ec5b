/// The mean score from 0 to 1, or `None` without observations.
pub fn score(counts: &[u64]) -> Option<f64> {
    let total: u64 = counts.iter().sum();
    let points: u64 = counts.iter().zip(0..).map(|(count, cell)| count * cell).sum();
    (total > 0).then(|| points as f64 / (total as f64 * (counts.len() - 1) as f64))
}

/// The score of each of so many cells.
pub(crate) fn values(cells: usize) -> impl Iterator<Item = f64> {
    (0..cells).map(move |cell| cell as f64 / (cells - 1) as f64)
}

/// Counts in which an empty cell holds a thousandth of an observation, so that no outcome is impossible.
pub(crate) struct Sample {
    pub total: f64,
    pub shares: Vec<f64>,
}

impl Sample {
    pub fn new(counts: &[u64]) -> Self {
        let filled = counts.iter().map(|&count| if count == 0 { 0.001 } else { count as f64 });
        let total = filled.clone().sum();
        Sample { total, shares: filled.map(|count| count / total).collect() }
    }

    /// Normalized Elo for each standard deviation that the mean score is above ½.
    pub fn nelo_scale(&self) -> f64 {
        let games_per_observation = (self.shares.len() - 1) as f64 / 2.0;
        800.0 / (std::f64::consts::LN_10 * libm::sqrt(games_per_observation))
    }
}

pub(crate) fn expectation(shares: &[f64], of: impl Fn(f64) -> f64) -> f64 {
    shares.iter().zip(values(shares.len())).map(|(share, value)| share * of(value)).sum()
}

pub(crate) fn mean_and_deviation(shares: &[f64]) -> (f64, f64) {
    let mean = expectation(shares, |value| value);
    (mean, libm::sqrt(expectation(shares, |value| (value - mean) * (value - mean))))
}
