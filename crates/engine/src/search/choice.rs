//! How a search picks among the moves at its root.

use bismar_game::{MoveCode, Random, mix};

use crate::score::MAX_EVAL;

#[derive(Clone, Copy)]
pub(crate) enum Choice {
    Best,
    /// The best, and a list of those that score within so many points of it.
    NearBest {
        tolerance: i32,
    },
    /// A softmax of the scores, with a temperature in points.
    Sample {
        temperature: f64,
        seed: u64,
    },
}

/// A move at the root.
#[derive(Clone, Copy)]
pub(super) struct RootMove<M> {
    pub chosen: M,
    /// Exact for the best move and those within the tolerance of it; otherwise an upper bound.
    pub score: i32,
    pub noise: i32,
}

impl Choice {
    /// How far below the best a score must still be exact.
    pub(super) fn slack(self) -> i32 {
        if let Choice::NearBest { tolerance } = self { tolerance.clamp(0, MAX_EVAL) + 1 } else { 0 }
    }

    /// The best of the scores plus Gumbel noise is a draw from their softmax. So a move need only be searched
    /// for whether it beats the leader, as always.
    pub(super) fn noise(self, code: MoveCode) -> i32 {
        let Choice::Sample { temperature, seed } = self else { return 0 };
        let uniform = Random::new(mix(seed, code.0)).unit().max(f64::MIN_POSITIVE);
        libm::round(-temperature * libm::log(-libm::log(uniform))) as i32
    }

    /// One of a move's mirror images, the first of which is the move itself.
    pub(super) fn image<M: Copy>(self, images: &[M]) -> M {
        if let Choice::Sample { seed, .. } = self { *Random::new(seed).pick(images) } else { images[0] }
    }
}

impl<M> RootMove<M> {
    /// What the moves are compared by. Noise never reorders lines that end the game.
    pub fn merit(&self) -> i32 {
        shifted(self.score, self.noise)
    }

    /// The score that gives this move that merit.
    pub fn score_for(&self, merit: i32) -> i32 {
        shifted(merit, -self.noise)
    }
}

/// A line that ends the game keeps its score.
fn shifted(score: i32, by: i32) -> i32 {
    if score.abs() > MAX_EVAL { score } else { (score + by).clamp(-MAX_EVAL, MAX_EVAL) }
}
