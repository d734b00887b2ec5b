//! Elo ratings for a field of players: the Bradley-Terry model, fitted to the scores of their pairs of games.
//!
//! The intervals come from the sandwich estimate of variance. So they allow for draws, for the shared openings of a
//! pair, and for results that no order of the players explains.

use std::f64::consts::LN_10;

use crate::counts::values;
use crate::elo::Z;
use crate::regression::logistic;

const ELO_A_LOGIT: f64 = 400.0 / LN_10;
/// Each meeting is credited with so much of a pair won and of a pair lost, so that a clean sweep has a finite rating.
const PRIOR: f64 = 0.5;

type Matrix = Vec<Vec<f64>>;

/// The pairs between two players, from the first one's view.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    pub players: [usize; 2],
    pub pairs: [u64; 5],
}

/// Against the mean of the field, with a 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub elo: f64,
    pub lower: f64,
    pub upper: f64,
}

/// The meetings must connect all the players.
pub fn ratings(players: usize, meetings: &[Meeting]) -> Vec<Rating> {
    let mut logits = vec![0.0; players];
    for _ in 0..100 {
        let mut surplus = vec![0.0; players];
        for meeting in meetings {
            let excess = meeting.sum(&logits, |score, expected| score - expected);
            surplus[meeting.players[0]] += excess;
            surplus[meeting.players[1]] -= excess;
        }
        let steps = Vec::from_iter(response(meetings, &logits).iter().map(|row| dot(row, &surplus)));
        // Far from the answer, a whole step of Newton's would overshoot.
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        logits.iter_mut().zip(&steps).for_each(|(logit, step)| *logit += step / longest.max(1.0));
        if longest < 1e-10 {
            break;
        }
    }
    let noise = laplacian(meetings, &logits, |score, expected| (score - expected) * (score - expected));
    let rating = |(row, logit): (&Vec<f64>, &f64)| {
        let variance = dot(row, &Vec::from_iter(noise.iter().map(|other| dot(other, row))));
        let (elo, reach) = (ELO_A_LOGIT * logit, ELO_A_LOGIT * Z * libm::sqrt(variance));
        Rating { elo, lower: elo - reach, upper: elo + reach }
    };
    response(meetings, &logits).iter().zip(&logits).map(rating).collect()
}

impl Meeting {
    /// Sums a function of each pair's score and of the score that the ratings expect.
    fn sum(&self, logits: &[f64], of: impl Fn(f64, f64) -> f64) -> f64 {
        let expected = logistic(logits[self.players[0]] - logits[self.players[1]]);
        let counts =
            self.pairs.iter().zip([PRIOR, 0.0, 0.0, 0.0, PRIOR]).map(|(&count, prior)| count as f64 + prior);
        counts.zip(values(5)).map(|(count, score)| count * of(score, expected)).sum()
    }
}

fn laplacian(meetings: &[Meeting], logits: &[f64], of: impl Fn(f64, f64) -> f64) -> Matrix {
    let mut matrix = vec![vec![0.0; logits.len()]; logits.len()];
    for meeting in meetings {
        let (weight, [one, other]) = (meeting.sum(logits, &of), meeting.players);
        for (row, column) in [(one, other), (other, one)] {
            matrix[row][row] += weight;
            matrix[row][column] -= weight;
        }
    }
    matrix
}

/// How each rating moves with each player's points. Adding 1 throughout pins the mean, which no game tells.
fn response(meetings: &[Meeting], logits: &[f64]) -> Matrix {
    let mut matrix = laplacian(meetings, logits, |_, expected| expected * (1.0 - expected));
    matrix.iter_mut().flatten().for_each(|entry| *entry += 1.0);
    // Gauss-Jordan in place. The matrix is positive definite, so no pivot is zero.
    for pivot in 0..matrix.len() {
        let scale = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|entry| *entry /= scale);
        let leading = matrix[pivot].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|(index, _)| *index != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&leading).for_each(|(entry, lead)| *entry -= factor * lead);
        }
    }
    matrix
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

#[cfg(test)]
mod tests {
    use bismar_game::Random;

    use super::*;
    use crate::elo::{Estimate, from_score, to_score};

    #[test]
    fn two_players_get_the_elo_and_the_interval_of_their_match() {
        let pairs = [300, 2000, 5000, 2600, 500];
        let [one, other] = ratings(2, &[Meeting { players: [0, 1], pairs }])[..] else { panic!() };
        let estimate = Estimate::new(&pairs);
        assert!(
            (one.elo - other.elo - from_score(estimate.score)).abs() < 0.01
                && (one.elo + other.elo).abs() < 1e-9
        );
        assert!((one.upper - one.lower - estimate.elo95()).abs() < 0.01);
    }

    #[test]
    fn a_clean_sweep_and_a_meeting_without_games_stay_finite() {
        let meetings = [
            Meeting { players: [0, 1], pairs: [0, 0, 0, 0, 5000] },
            Meeting { players: [0, 2], pairs: [0; 5] },
        ];
        let rated = ratings(3, &meetings);
        assert!(
            rated.iter().all(|it| it.lower < it.elo && it.upper.is_finite())
                && rated[0].elo > rated[1].elo + 1000.0
        );
    }

    #[test]
    fn the_intervals_of_a_round_robin_hold_the_truth_95_times_in_100() {
        let (truth, mut random, mut held) = ([-150.0, -20.0, 30.0, 140.0], Random::new(1), 0);
        for _ in 0..500 {
            let mut meet = |players: [usize; 2]| {
                let (expected, mut pairs) = (to_score(truth[players[0]] - truth[players[1]]), [0; 5]);
                (0..100).for_each(|_| pairs[(0..4).filter(|_| random.unit() < expected).count()] += 1);
                Meeting { players, pairs }
            };
            let rated = ratings(4, &[[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]].map(&mut meet));
            held +=
                rated.iter().zip(truth).filter(|(it, truth)| (it.lower..it.upper).contains(truth)).count();
        }
        assert!((1860..1950).contains(&held), "{held} of 2000");
    }
}
