//! What a player keeps between searches, and what one search keeps along its line.

use std::time::Instant;

use bismar_game::{Game, Outcome, Side};

use super::budget::Budget;
use super::choice::Choice;
use super::plans::Memory;
use super::table::TranspositionTable;
use crate::evaluator::{Evaluator, Frame};
use crate::family::{Move, Searchable, Status};
use crate::history::{History, Landing, Recent};
use crate::model::Params;
use crate::move_list::MoveList;
use crate::score::Window;

pub(super) const MAX_PLY: usize = 96;
/// The clock and the caller are asked this often, in nodes.
pub(super) const POLL_INTERVAL: u64 = 32;
/// The first iteration may make so many nodes past the budget. Only a freak position needs them all.
const OVERDRAFT: u64 = 2048;

/// The budget ran out, so the score that was being worked out means nothing.
pub(super) struct Stopped;

pub(super) type Score = Result<i32, Stopped>;

/// What a player keeps from move to move within one game.
pub(crate) struct Searcher<F: Searchable> {
    pub(super) evaluator: Evaluator<F>,
    pub(super) table: TranspositionTable<Move<F>>,
    pub(super) history: History,
    pub(super) stack: Box<[Ply<F>; MAX_PLY]>,
    /// The moves that the nodes of the current line have picked, end to end.
    pub(super) picked: Vec<Move<F>>,
    pub(super) memory: Memory<Move<F>>,
}

/// One position of the current line.
pub(super) struct Ply<F: Searchable> {
    pub frame: Frame<F>,
    /// Side A's, unless the chooser is threatened.
    pub eval: Option<i32>,
    /// The move that led here.
    pub last: Landing,
    /// Whether its parent expects it to cut off.
    pub is_cut: bool,
    pub killers: [Option<Move<F>>; 2],
    pub scored: MoveList,
}

/// One search in progress.
pub(super) struct Search<'a, F: Searchable> {
    pub game: F::Game,
    pub evaluator: &'a mut Evaluator<F>,
    pub params: Params,
    pub table: &'a mut TranspositionTable<Move<F>>,
    pub history: &'a mut History,
    pub stack: &'a mut [Ply<F>; MAX_PLY],
    pub picked: &'a mut Vec<Move<F>>,
    pub budget: &'a Budget<'a>,
    pub choice: Choice,
    /// The chooser at the root, and the nodes that his solvers could make.
    pub player: Side,
    pub expected_nodes: u64,
    pub memory: &'a mut Memory<Move<F>>,
    pub nodes: u64,
    /// The node count at which the budget is next looked at.
    pub next_check: u64,
    /// The depth of the iteration at hand.
    pub iteration: i32,
}

impl<F: Searchable> Searcher<F> {
    pub fn new(evaluator: Evaluator<F>) -> Self {
        let ply = |_| Ply {
            frame: Frame::default(),
            eval: None,
            last: Landing::default(),
            is_cut: false,
            killers: [None; 2],
            scored: MoveList::default(),
        };
        let Ok(stack) = Vec::from_iter((0..MAX_PLY).map(ply)).try_into() else { panic!("the same length") };
        let history = History::new(evaluator.family.pieces(), evaluator.params.history_limit);
        Searcher {
            evaluator,
            table: TranspositionTable::new(),
            history,
            stack,
            picked: Vec::new(),
            memory: Memory::default(),
        }
    }
}

impl<F: Searchable> Search<'_, F> {
    #[inline(always)]
    pub fn family(&self) -> &F {
        &self.evaluator.family
    }

    #[inline(always)]
    pub fn facts(&self, ply: usize) -> &F::Facts {
        &self.stack[ply].frame.facts
    }

    /// The position's key in the table. Without the clock, a score from before the move limit drew nearer would
    /// outbid any progress.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.game.key() ^ u64::from(self.family().move_clock(&self.game)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// Comes before all else that is asked about the position at `ply`, or about its children.
    #[inline(always)]
    pub fn evaluate(&mut self, window: Window, ply: usize) -> (i32, Status<Move<F>>) {
        let (earlier, later) = self.stack.split_at_mut(ply);
        let parent = earlier.last().map(|parent| &parent.frame);
        let (score, status) = self.evaluator.evaluate(&self.game, parent, &mut later[0].frame, window);
        later[0].last = self.evaluator.family.last_landing(&self.game);
        self.nodes += status.extra_nodes;
        (score, status)
    }

    /// The moves that led to an evaluated position.
    #[inline(always)]
    pub fn recent(&self, ply: usize) -> Recent {
        [
            self.stack[ply].last,
            ply.checked_sub(1).map_or(Landing::default(), |parent| self.stack[parent].last),
        ]
    }

    pub fn outcome_score(&self, outcome: Outcome, side: Side, win: i32) -> i32 {
        match outcome.result.winner() {
            Some(winner) if winner == side => win,
            Some(_) => -win,
            None => self.params.draw_score * side.sign(),
        }
    }

    #[cold]
    pub fn check_budget(&mut self) -> Result<(), Stopped> {
        let limit = self.budget.nodes.saturating_add(if self.iteration == 1 { OVERDRAFT } else { 0 });
        let is_late = (self.iteration > 1 || self.nodes >= OVERDRAFT)
            && self.budget.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if self.nodes >= limit || is_late || (self.budget.stop)().is_break() {
            return Err(Stopped);
        }
        self.next_check = limit.min(self.nodes + POLL_INTERVAL);
        Ok(())
    }
}
