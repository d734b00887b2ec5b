//! Principal variation search under a node budget, for any game that has a [`Judge`].

mod choice;
mod node;
mod params;
mod plans;
mod quiescence;
mod root;
mod table;
#[cfg(test)]
mod tests;

use std::time::Instant;

use bismar_game::{Game, Outcome, Side};

pub(crate) use choice::Choice;
pub(crate) use params::{Params, params};

use crate::Budget;
use crate::judge::{Judge, MoveOf};
use plans::Plans;
use table::Table;

pub(crate) const MAX_PLY: usize = 96;

/// The score of a win on the board. A win in `n` plies scores `WIN - n`.
pub const WIN: i32 = 30_000;
/// No evaluation is larger.
pub(crate) const MAX_EVAL: i32 = 20_000;
const INFINITY: i32 = WIN + 1;

/// Whether a score stands for a line that ends the game, as opposed to an evaluation.
pub fn is_proved(score: i32) -> bool {
    score.abs() > MAX_EVAL + 1
}

/// The clock and the caller are asked this often, in nodes.
const POLL_INTERVAL: u64 = 32;
/// The first iteration may make so many nodes past the budget. Only a freak position needs them all.
const OVERDRAFT: u64 = 2048;

/// The budget ran out, so the score that was being worked out means nothing.
struct Stopped;

type Score = Result<i32, Stopped>;

/// What a player keeps from move to move within one game.
pub(crate) struct Searcher<J: Judge> {
    judge: J,
    params: Params,
    table: Table<MoveOf<J>>,
    /// The move lists of the current line, end to end.
    stack: Vec<MoveOf<J>>,
}

/// One search in progress.
struct Search<'a, J: Judge> {
    game: J::Game,
    judge: &'a mut J,
    params: Params,
    table: &'a mut Table<MoveOf<J>>,
    stack: &'a mut Vec<MoveOf<J>>,
    killers: [[Option<MoveOf<J>>; 2]; MAX_PLY],
    plans: Plans,
    budget: &'a Budget<'a>,
    nodes: u64,
    /// The node count at which the budget is next looked at.
    next_check: u64,
    is_first_iteration: bool,
}

/// The scores that matter to a node, from its chooser's view.
#[derive(Clone, Copy)]
struct Window {
    alpha: i32,
    beta: i32,
}

impl Window {
    fn just_above(alpha: i32) -> Window {
        Window { alpha, beta: alpha + 1 }
    }

    fn is_open(self) -> bool {
        self.beta > self.alpha + 1
    }
}

impl<J: Judge> Searcher<J> {
    pub fn new(judge: J, params: Params) -> Self {
        Searcher { judge, params, table: Table::new(), stack: Vec::new() }
    }
}

impl<J: Judge> Search<'_, J> {
    /// The score of `chosen` for the side that chooses it, searched to `depth` below it. Each call is a node.
    #[inline(always)]
    fn score_move(&mut self, chosen: MoveOf<J>, depth: i32, window: Window, ply: usize) -> Score {
        if self.nodes >= self.next_check {
            self.check_budget()?;
        }
        self.nodes += 1;
        let chooser = self.game.chooser();
        self.game.play(chosen);
        let score = if let Some(outcome) = self.judge.outcome(&self.game) {
            Ok(self.outcome_score(outcome, chooser, WIN - (ply as i32 + 1)))
        } else if let Some(outcome) = self.judge.cycle(&self.game, ply) {
            Ok(self.outcome_score(outcome, chooser, MAX_EVAL + 1))
        } else if self.game.chooser() == chooser {
            self.score_position(depth, window, ply + 1)
        } else {
            let reversed = Window { alpha: -window.beta, beta: -window.alpha };
            self.score_position(depth, reversed, ply + 1).and_then(|reply| match -reply {
                score if self.judge.makes_plans() && score > window.alpha => {
                    self.unless_answered(score, ply + 1)
                }
                score => Ok(score),
            })
        };
        self.game.undo();
        score
    }

    /// Depth goes on falling below zero, and so counts the plies of quiescence.
    #[inline(always)]
    fn score_position(&mut self, depth: i32, window: Window, ply: usize) -> Score {
        if depth > 0 { self.node(depth, window, ply) } else { self.quiesce(-depth, window, ply) }
    }

    /// Tries `chosen` cheaply first, and in full only if it might beat alpha.
    #[inline(always)]
    fn scout(&mut self, chosen: MoveOf<J>, depth: i32, reduction: i32, window: Window, ply: usize) -> Score {
        let mut attempt = (depth - reduction, Window::just_above(window.alpha));
        loop {
            let score = self.score_move(chosen, attempt.0, attempt.1, ply)?;
            attempt = if score <= window.alpha {
                return Ok(score);
            } else if attempt.0 < depth {
                (depth, attempt.1)
            } else if window.is_open() && !attempt.1.is_open() && score < window.beta {
                (depth, window)
            } else {
                return Ok(score);
            };
        }
    }

    /// Plies taken off the move of this `rank`, leaving it `depth - 1` at most and 1 at least.
    fn reduction(&self, depth: i32, rank: i32) -> i32 {
        let log = |x: i32| (x.max(1) as u32).pow(2).ilog2() as i32;
        (self.params.reduction * log(depth) * log(rank) / 400).min(depth - 2).max(0)
    }

    fn outcome_score(&self, outcome: Outcome, side: Side, win: i32) -> i32 {
        match outcome.result.winner() {
            Some(winner) if winner == side => win,
            Some(_) => -win,
            None => self.params.draw_score * side.sign(),
        }
    }

    /// The score of a position in which no move could be tried, if that is because the game is over.
    fn dead_end_score(&self, ply: usize) -> Option<i32> {
        self.judge
            .dead_end(&self.game)
            .map(|outcome| self.outcome_score(outcome, self.game.chooser(), WIN - ply as i32))
    }

    #[cold]
    fn check_budget(&mut self) -> Result<(), Stopped> {
        let limit = self.budget.nodes.saturating_add(if self.is_first_iteration { OVERDRAFT } else { 0 });
        let is_late = (!self.is_first_iteration || self.nodes >= OVERDRAFT)
            && self.budget.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if self.nodes >= limit || is_late || (self.budget.stop)().is_break() {
            return Err(Stopped);
        }
        self.next_check = limit.min(self.nodes + POLL_INTERVAL);
        Ok(())
    }
}

/// The score of a chooser at `ply` who loses after `plies` more.
fn loss_after(plies: i32, ply: usize) -> i32 {
    ply as i32 + plies - WIN
}
