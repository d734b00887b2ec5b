//! What a judge finds by its own means: a forced draw, and wins within one long turn, the player's and those that
//! his moves allow.

use std::collections::HashMap;
use std::time::Instant;

use bismar_game::{Game, MoveCode, Side};

use super::{Score, Search, Stopped, WIN, loss_after};
use crate::Analysis;
use crate::judge::{Judge, MoveOf};

/// The budget is divided by these for the player's own win, and for each answer to a line of his.
const OWN_SHARE: u64 = 2;
const ANSWER_SHARE: u64 = 4;
/// The same for the proof of a draw.
const DRAW_SHARE: u64 = 4;

pub(super) struct Plans {
    player: Side,
    answer_nodes: u64,
    /// By position, the length of the opponent's win, if one was found.
    answers: HashMap<u64, Option<usize>>,
}

impl Plans {
    pub fn new(player: Side, nodes: u64) -> Plans {
        Plans { player, answer_nodes: nodes / ANSWER_SHARE, answers: HashMap::new() }
    }
}

impl<J: Judge> Search<'_, J> {
    pub(super) fn planned_win(&mut self, nodes: u64) -> Option<Analysis> {
        let line = self.judge.makes_plans().then(|| self.plan(nodes / OWN_SHARE)).flatten()?;
        let pv: Vec<MoveCode> = line.into_iter().map(|chosen| self.game.encode(chosen)).collect();
        let (best, score, depth) = (*pv.first()?, WIN - pv.len() as i32, pv.len() as u32);
        Some(Analysis { best, score, near_best: vec![(best, score)], depth, pv, nodes: self.nodes })
    }

    /// The first move of a proof that the player cannot be made to lose.
    pub(super) fn proved_draw(&mut self, nodes: u64) -> Option<MoveOf<J>> {
        let mut left = nodes / DRAW_SHARE;
        let first = self.judge.prove_draw(&self.game, &mut left, self.budget.stop);
        self.nodes += nodes / DRAW_SHARE - left;
        first
    }

    /// A proved draw replaces whatever the search thinks no better.
    pub(super) fn no_worse_than(&self, draw: Option<MoveOf<J>>, analysis: Analysis) -> Analysis {
        let score = self.params.draw_score * self.game.chooser().sign();
        let Some(draw) = draw.filter(|_| analysis.score <= score) else { return analysis };
        let best = self.game.encode(draw);
        Analysis { best, score, near_best: vec![(best, score)], pv: vec![best], ..analysis }
    }

    /// `score` is for the side whose turn has just ended at `ply`. If that is the player, and the opponent can now
    /// win, it is a loss instead. Looking costs much, so only a line that would be chosen is worth it.
    #[cold]
    pub(super) fn unless_answered(&mut self, score: i32, ply: usize) -> Score {
        if self.game.chooser() == self.plans.player {
            return Ok(score);
        }
        let key = self.game.key();
        if !self.plans.answers.contains_key(&key) {
            let is_short = self.budget.nodes.saturating_sub(self.nodes) < self.plans.answer_nodes;
            let answer = self.plan(self.plans.answer_nodes).map(|line| line.len());
            // A look that the budget cut short must not clear a line, unless the first iteration needs it.
            if answer.is_none() && self.next_check < u64::MAX && is_short {
                return Err(Stopped);
            }
            self.plans.answers.insert(key, answer);
        }
        Ok(self.plans.answers[&key].map_or(score, |length| loss_after(length as i32, ply)))
    }

    /// Takes at most `nodes`, and half of the time that is left.
    fn plan(&mut self, nodes: u64) -> Option<Vec<MoveOf<J>>> {
        let budget = self.budget;
        let halfway =
            budget.deadline.map(|deadline| deadline - deadline.saturating_duration_since(Instant::now()) / 2);
        let stop = || halfway.is_some_and(|halfway| Instant::now() >= halfway) || (budget.stop)().is_break();
        let allowed = nodes.min(budget.nodes.saturating_sub(self.nodes));
        let mut left = allowed;
        let line = self.judge.plan(&mut self.game, &mut left, &stop);
        self.nodes += allowed - left;
        line
    }
}
