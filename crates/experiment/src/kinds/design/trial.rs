//! A design that the search has taken up, and what its games have shown.

use bismar_game::{GameResult, Side};
use bismar_ticket::{GameRecord, Hash};
use serde::{Deserialize, Serialize};

use super::plan::DesignPlan;
use super::space::Levels;
use crate::base::BasePlan;
use crate::machine::{Training, Work, is_unresolved, stronger_side};

/// A shorter game was over at once.
const SHORT_PLIES: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Trial {
    pub levels: Levels,
    pub batches: Vec<Batch>,
    /// None until proofs have been sought.
    pub is_broken: Option<bool>,
    /// The player who learns on it, if any.
    pub pilot: Work,
    pub training: Option<Training>,
}

/// A design's games in one round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Batch {
    /// Where its games end, in the stream of equal players and in that of unequal ones.
    pub end: u64,
    pub skill_end: u64,
    /// Empty where the setting's own player plays.
    pub players: Vec<Hash>,
    pub score: Share,
    pub undecided: Share,
    pub short: Share,
    /// Games longer than the preferred length.
    pub long: Share,
    /// The stronger player's score.
    pub skill: Share,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Share {
    pub successes: f64,
    pub trials: f64,
}

impl Share {
    fn add(&mut self, success: impl Into<f64>) {
        *self = Share { successes: self.successes + success.into(), trials: self.trials + 1.0 };
    }
}

impl Trial {
    pub fn games(&self) -> u64 {
        self.batches.last().map_or(0, |batch| batch.end)
    }

    pub fn skill_games(&self) -> u64 {
        self.batches.last().map_or(0, |batch| batch.skill_end)
    }

    pub fn player(&self) -> Option<Hash> {
        self.training.as_ref()?.results()?.first().copied()
    }
}

impl Batch {
    pub fn record(&mut self, plan: &BasePlan, design: &DesignPlan, game: &GameRecord) {
        self.score.add(points(plan, game, Side::A));
        self.undecided.add(game.result == GameResult::Draw || is_unresolved(plan, game));
        self.short.add(game.moves.len() < SHORT_PLIES);
        design.preferred_plies.iter().for_each(|&plies| self.long.add(game.moves.len() > plies as usize));
    }

    pub fn record_skill(&mut self, plan: &BasePlan, number: u64, game: &GameRecord) {
        self.skill.add(points(plan, game, stronger_side(number)));
    }
}

fn points(plan: &BasePlan, game: &GameRecord, side: Side) -> f64 {
    if is_unresolved(plan, game) { 0.5 } else { game.result.half_points(side) as f64 / 2.0 }
}
