//! How the search uses a family's solvers: for a forced draw, and for wins within one long turn, the player's and
//! those that his moves allow.

use std::time::Instant;

use bismar_game::{Game, MoveCode};

use super::budget::Analysis;
use super::state::{Score, Search, Stopped};
use crate::family::{Move, Searchable};
use crate::score::{WIN, loss_after};

/// The budget is divided by these for the player's own win, for each answer to a line of his, and for a draw.
const OWN_SHARE: u64 = 2;
const ANSWER_SHARE: u64 = 4;
const DRAW_SHARE: u64 = 4;

impl<F: Searchable> Search<'_, F> {
    pub fn win_by_series(&mut self) -> Option<Analysis> {
        let line = self.family().has_series().then(|| self.series(self.expected_nodes / OWN_SHARE))??;
        let pv: Vec<MoveCode> = line.into_iter().map(|chosen| self.game.encode(chosen)).collect();
        let (best, score, depth) = (*pv.first()?, WIN - pv.len() as i32, pv.len() as u32);
        Some(Analysis { best, score, near_best: vec![(best, score)], depth, pv, nodes: self.nodes })
    }

    /// The first move of a proof that the player cannot be made to lose.
    pub fn proved_draw(&mut self) -> Option<Move<F>> {
        let allowed = self.expected_nodes / DRAW_SHARE;
        let mut left = allowed;
        let first = self.family().drawing_move(&self.game, &mut left, self.budget.stop);
        self.nodes += allowed - left;
        first
    }

    /// A proved draw replaces whatever the search thinks no better.
    pub fn no_worse_than(&self, draw: Option<Move<F>>, analysis: Analysis) -> Analysis {
        let score = self.params.draw_score * self.player.sign();
        let Some(draw) = draw.filter(|_| analysis.score <= score) else { return analysis };
        let best = self.game.encode(draw);
        Analysis { best, score, near_best: vec![(best, score)], pv: vec![best], ..analysis }
    }

    /// `score` is for the side whose turn has just ended at `ply`. If that is the player, and the opponent can now
    /// win, it is a loss instead. Looking costs much, so only a line that would be chosen is worth it, and only
    /// once the first iteration has put the moves in order.
    #[cold]
    pub fn unless_answered(&mut self, score: i32, ply: usize) -> Score {
        if self.game.chooser() == self.player || self.iteration == 1 {
            return Ok(score);
        }
        let (key, nodes) = (self.game.key(), self.expected_nodes / ANSWER_SHARE);
        if !self.answers.contains_key(&key) {
            let is_short = self.budget.nodes.saturating_sub(self.nodes) < nodes;
            let answer = self.series(nodes).map(|line| line.len());
            // A look that the budget cut short must not clear a line.
            if answer.is_none() && is_short {
                return Err(Stopped);
            }
            self.answers.insert(key, answer);
        }
        Ok(self.answers[&key].map_or(score, |length| loss_after(length as i32, ply)))
    }

    /// Takes at most `nodes`, and half of the time that is left.
    fn series(&mut self, nodes: u64) -> Option<Vec<Move<F>>> {
        let budget = self.budget;
        let halfway =
            budget.deadline.map(|deadline| deadline - deadline.saturating_duration_since(Instant::now()) / 2);
        let stop = || halfway.is_some_and(|halfway| Instant::now() >= halfway) || (budget.stop)().is_break();
        let allowed = nodes.min(budget.nodes.saturating_sub(self.nodes));
        let mut left = allowed;
        let line = self.evaluator.family.winning_series(&self.game, &mut left, &stop);
        self.nodes += allowed - left;
        line
    }
}
