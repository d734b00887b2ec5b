//! An interval for the score between players who were trained apart. It covers their luck as well as the games'.
//!
//! The players are the independent units, and each game bears on two of them. So the variance is the jackknife's,
//! leaving out one player at a time, and the interval is a t interval.

use crate::counts::values;
use crate::student::critical_value;
use crate::{Interval, score};

/// The first planned look. Each later one has twice the games.
pub const FIRST_LOOK: u64 = 128;
/// A verdict ends play before its time only if it holds at this share of the error rate, or each look would be
/// another chance for luck to end it.
pub const EARLY_SHARE: f64 = 0.2;
/// The chance of saying that a settled score is still moving.
const FALSE_MOVEMENT: f64 = 0.15;

/// The next planned look after so many games.
pub fn next_look(games: u64) -> u64 {
    (games + 1).next_power_of_two().max(FIRST_LOOK)
}

/// The players of sides A and B in a game. Each run of `players` games seats everyone once on each side, and nobody
/// meets himself, so that the score does not depend on the size of the panel.
pub fn seats(game: u64, players: usize) -> [usize; 2] {
    let (round, a) = (game / players as u64, (game % players as u64) as usize);
    [a, (a + 1 + (round % (players as u64 - 1)) as usize) % players]
}

pub struct Estimate {
    score: f64,
    /// Of the score: from the games' chance alone, and in all.
    noise: f64,
    variance: f64,
    freedom: usize,
    games: f64,
}

impl Estimate {
    /// Takes side A's counts in the games of each of three or more players, and the counts of lines if each line of
    /// a book was played several times. None until every player has played, and two lines are done.
    pub fn new(players: &[[u64; 3]], lines: Option<&[u64]>) -> Option<Estimate> {
        let all = [0, 1, 2].map(|cell| players.iter().map(|counts| counts[cell]).sum::<u64>() / 2);
        let (size, games, mean) = (players.len() as f64, total(&all), score(&all)?);
        let mut squares = 0.0;
        for counts in players {
            let others = games - total(counts);
            let shift = (score(counts)? - mean) * total(counts) / others.max(1.0);
            squares += shift * shift;
        }
        let noise = variance_of_mean(&all);
        // The jackknife sees each game's own chance twice over. Half of that excess stays, to pay for the looks.
        let jackknife = squares * (size - 1.0) / size;
        let variance = (jackknife - noise * size / (size - 2.0) / 2.0).max(noise);
        let (by_line, freedom) = match lines {
            Some(lines) => {
                (variance_of_mean(lines), (total(lines) as usize).min(players.len()).checked_sub(1)?)
            }
            None => (0.0, players.len() - 1),
        };
        let variance = variance + (by_line - noise).max(0.0);
        (freedom > 0).then_some(Estimate { score: mean, noise: noise.max(by_line), variance, freedom, games })
    }

    /// Wilson's, for as many independent games as would give this variance, so that it leans away from 0 and 1.
    pub fn interval(&self, alpha: f64) -> Interval {
        let (t, score) = (critical_value(self.freedom, alpha), self.score);
        let padded = (score * self.games + 1.0) / (self.games + 2.0);
        let pull = t * t * self.variance / (padded * (1.0 - padded));
        let reach = libm::sqrt(pull * (score * (1.0 - score) + pull / 4.0));
        let [lower, upper] = [-reach, reach].map(|reach| (score + pull / 2.0 + reach) / (1.0 + pull));
        Interval { lower: lower.clamp(0.0, score), upper: upper.clamp(score, 1.0) }
    }

    /// The share of the interval's width that would be left after twice the games.
    pub fn narrowing(&self) -> f64 {
        libm::sqrt(1.0 - self.noise / self.variance / 2.0)
    }
}

/// Whether the players' scores changed together from one stretch of their training to the next.
pub fn is_moving(changes: &[f64]) -> bool {
    let size = changes.len() as f64;
    let mean = changes.iter().sum::<f64>() / size;
    let variance = changes.iter().map(|change| (change - mean) * (change - mean)).sum::<f64>() / (size - 1.0);
    changes.len() > 1
        && mean.abs() > critical_value(changes.len() - 1, FALSE_MOVEMENT) * libm::sqrt(variance / size)
}

fn total(counts: &[u64]) -> f64 {
    counts.iter().sum::<u64>() as f64
}

/// A loss and a win are added, so that a run of like results does not look certain.
fn variance_of_mean(counts: &[u64]) -> f64 {
    let mut padded = counts.to_vec();
    [0, counts.len() - 1].into_iter().for_each(|cell| padded[cell] += 1);
    let (mean, size) = (score(&padded).unwrap_or(0.5), total(&padded));
    let squares = padded
        .iter()
        .zip(values(counts.len()))
        .map(|(&count, value)| count as f64 * (value - mean) * (value - mean));
    squares.sum::<f64>() / size / (size - 2.0).max(1.0)
}
