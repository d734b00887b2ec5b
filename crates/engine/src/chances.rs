//! What a player's scores say about how a game will end.
//!
//! No curve is assumed: a lead that often ends in a draw would fit none. Results are tallied round fixed scores,
//! and then made to rise with the score.

use bismar_game::{GameResult, Side};
use serde::{Deserialize, Serialize};

use crate::score::is_proved;

const KNOTS: [i32; 23] = [
    -3200, -2000, -1400, -1000, -700, -500, -350, -240, -160, -100, -50, 0, 50, 100, 160, 240, 350, 500, 700,
    1000, 1400, 2000, 3200,
];
/// What one position adds to the two knots round its score.
const SHARES: u64 = 16;
/// A knot with fewer positions is left out.
const LEAST_POSITIONS: u64 = 20;

/// Side A's chances of a win and of a loss at each of its `scores`, with straight lines between.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chances {
    pub scores: Vec<i32>,
    pub wins: Vec<f64>,
    pub losses: Vec<f64>,
}

/// For each knot, side A's losses, draws and wins after such a score. Empty until there is one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoreTally(Vec<[u64; 3]>);

impl Chances {
    /// Side A's chances of a loss, a draw and a win.
    pub fn at(&self, score: i32) -> [f64; 3] {
        if is_proved(score) {
            return if score > 0 { [0.0, 0.0, 1.0] } else { [1.0, 0.0, 0.0] };
        }
        let (below, above, share) = neighbours(&self.scores, score);
        let [loss, win] =
            [&self.losses, &self.wins].map(|at| rounded(at[below] + share * (at[above] - at[below])));
        [loss, rounded(1.0 - loss - win).max(0.0), win]
    }

    pub fn is_sound(&self) -> bool {
        let is_share = |(win, loss): (&f64, &f64)| *win >= 0.0 && *loss >= 0.0 && win + loss < 1.002;
        !self.scores.is_empty()
            && [self.wins.len(), self.losses.len()] == [self.scores.len(); 2]
            && self.scores.is_sorted_by(|lower, higher| lower < higher)
            && self.scores.iter().all(|&score| score > i32::MIN && !is_proved(score))
            && self.wins.iter().zip(&self.losses).all(is_share)
    }
}

impl ScoreTally {
    /// `score` is side A's.
    pub fn record(&mut self, score: i32, result: GameResult) {
        if !is_proved(score) {
            self.0.resize(KNOTS.len(), [0; 3]);
            let ((below, above, share), cell) = (neighbours(&KNOTS, score), result.half_points(Side::A));
            let upper = (share * SHARES as f64 + 0.5) as u64;
            self.0[below][cell] += SHARES - upper;
            self.0[above][cell] += upper;
        }
    }

    /// This tally, `times` over, and the other.
    pub fn mixed(&self, times: u64, other: &ScoreTally) -> ScoreTally {
        let own = |knot: usize, cell: usize| self.0.get(knot).map_or(0, |counts| counts[cell]);
        let mixed = other
            .0
            .iter()
            .enumerate()
            .map(|(knot, counts)| [0, 1, 2].map(|cell| times * own(knot, cell) + counts[cell]));
        ScoreTally(mixed.collect())
    }

    pub fn chances(&self) -> Option<Chances> {
        let total = |counts: &[u64; 3]| counts.iter().sum::<u64>();
        let knots =
            KNOTS.into_iter().zip(&self.0).filter(|(_, counts)| total(counts) >= LEAST_POSITIONS * SHARES);
        let (scores, counts): (Vec<i32>, Vec<[u64; 3]>) = knots.unzip();
        let wins = rising(counts.iter().map(|counts| [counts[2], total(counts)]));
        let saved = rising(counts.iter().map(|counts| [counts[1] + counts[2], total(counts)]));
        let losses = saved.into_iter().map(|saved| rounded(1.0 - saved)).collect();
        (!scores.is_empty()).then(|| Chances {
            scores,
            wins: wins.into_iter().map(rounded).collect(),
            losses,
        })
    }
}

/// The places of the knots below and above `score`, and how far it lies from the one to the other.
fn neighbours(knots: &[i32], score: i32) -> (usize, usize, f64) {
    let above = knots.partition_point(|&knot| knot < score).min(knots.len() - 1);
    let below = above.saturating_sub(1);
    let share = f64::from(score - knots[below]) / f64::from((knots[above] - knots[below]).max(1));
    (below, above, share.clamp(0.0, 1.0))
}

/// Isotonic regression of parts among wholes: neighbours that are out of order are pooled.
fn rising(shares: impl Iterator<Item = [u64; 2]>) -> Vec<f64> {
    let ratio = |[part, whole]: [u64; 2]| part as f64 / whole as f64;
    let mut pools: Vec<([u64; 2], usize)> = Vec::new();
    for share in shares {
        let mut pool = (share, 1);
        while let Some(([part, whole], size)) = pools.pop_if(|last| ratio(last.0) > ratio(pool.0)) {
            pool = ([pool.0[0] + part, pool.0[1] + whole], pool.1 + size);
        }
        pools.push(pool);
    }
    pools.into_iter().flat_map(|(share, size)| std::iter::repeat_n(ratio(share), size)).collect()
}

fn rounded(share: f64) -> f64 {
    libm::round(share * 1000.0) / 1000.0
}

#[cfg(test)]
mod tests {
    use bismar_game::Random;

    use super::*;
    use crate::WIN;

    #[test]
    fn a_lead_that_is_often_drawn_gets_its_true_chances() {
        let truth = |score: i32| {
            let ahead = 1.0 / (1.0 + libm::exp(-f64::from(score) / 200.0));
            [1.0 - ahead, 0.4 * ahead, 0.6 * ahead]
        };
        let (mut tally, mut random) = (ScoreTally::default(), Random::new(1));
        assert_eq!(tally.chances(), None);
        for _ in 0..200_000 {
            let (score, luck) = (random.below(2400) as i32 - 1200, random.unit());
            let [loss, draw, _] = truth(score);
            let result = if luck < loss {
                GameResult::B
            } else if luck < loss + draw {
                GameResult::Draw
            } else {
                GameResult::A
            };
            tally.record(score, result);
        }
        let chances = tally.chances().unwrap();
        assert!(chances.is_sound() && chances.wins.is_sorted());
        for score in [-5000, -420, 0, 75, 900] {
            let errors =
                chances.at(score).into_iter().zip(truth(score)).map(|(said, truth)| (said - truth).abs());
            assert!(errors.fold(0.0, f64::max) < 0.025, "{score}: {:?}", chances.at(score));
        }
        assert_eq!(chances.at(3 - WIN), [1.0, 0.0, 0.0]);
    }
}
