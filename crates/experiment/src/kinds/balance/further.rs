//! How many games explain a proposal after its verdict: between unequal players, and after each first move.

use super::plan::BalancePlan;
use crate::base::{Field, Setting};
use crate::limits;
use crate::machine::{SKILL_RATIO, can_be_unequal};

/// They take at most this share of a proposal's effort.
const SHARE: f64 = 0.2;
/// The most at an effort of 1.
const SKILL_GAMES: f64 = 64.0;
const FIRST_MOVE_GAMES: f64 = 192.0;
const GAMES_A_FIRST_MOVE: f64 = 16.0;
/// What a game between unequal players costs, in games between equals.
const SKILL_PRICE: f64 = (SKILL_RATIO + 1) as f64 / 2.0;

#[derive(Clone, Copy, Default)]
pub(super) struct FurtherGames {
    pub skill: u64,
    pub first_moves: u64,
}

impl FurtherGames {
    pub fn count(self) -> u64 {
        self.skill + self.first_moves
    }

    /// In games between equals.
    pub fn price(self) -> f64 {
        self.skill as f64 * SKILL_PRICE + self.first_moves as f64
    }
}

impl BalancePlan {
    /// For a start with so many `first_moves`, whose games on the top rung take so many nodes.
    pub(super) fn further_games(
        &self,
        field: &Field,
        setting: &Setting,
        first_moves: usize,
        nodes_a_game: u64,
    ) -> FurtherGames {
        if !self.explains {
            return FurtherGames::default();
        }
        let by_panel = setting.panel.as_ref().map(|panel| panel.budget / nodes_a_game.max(1));
        let allowance = SHARE * by_panel.unwrap_or(self.games_per_rung(field)) as f64;
        let (effort, supply) = (self.effort.factor, field.openings.supply());
        let pairs = (effort * SKILL_GAMES).min(allowance / 2.0 / SKILL_PRICE) as u64 / 2;
        let skill =
            if setting.players.last().is_some_and(can_be_unequal) { 2 * pairs.min(supply) } else { 0 };
        let first_moves = if field.openings.book.is_empty() { first_moves as f64 } else { 0.0 };
        let wanted = effort * FIRST_MOVE_GAMES.min(GAMES_A_FIRST_MOVE * first_moves);
        FurtherGames { skill, first_moves: wanted.min(allowance - skill as f64 * SKILL_PRICE) as u64 }
    }

    /// The most for all the proposals.
    pub(super) fn explaining_games(&self, field: &Field) -> u64 {
        let games =
            field.settings.iter().map(|setting| self.further_games(field, setting, usize::MAX, 1).count());
        games.max().unwrap_or(0) * self.contenders(field).min(limits::DETAILED) as u64
    }
}
