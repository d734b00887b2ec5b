//! What the engine asks of a family of games: its moves, its tactical facts and its features.
//!
//! A family learns nothing, and keeps only caches. What it works out about a position goes into that position's
//! [`Family::Facts`], which [`Linear::update`] fills before anything else is asked.

pub(crate) mod chess;
pub(crate) mod tafl;

use std::ops::ControlFlow;

use bismar_game::{Game, Kernels, Outcome};
use fearless_simd::Simd;

use crate::history::{History, Slot};
use crate::model::{Term, Weights};
use crate::move_list::MoveList;

pub(crate) type Move<F> = <<F as Family>::Game as Game>::Move;
/// A table's name, and its value for each square by the square's name.
pub type SquareTable = (String, Vec<(String, i32)>);

/// A game that the engine has a family for.
pub(crate) trait Playable: Game {
    type Family: Searchable<Game = Self>;

    /// The weights have been checked to fit.
    fn family(&self, weights: &Weights, kernels: Kernels) -> Self::Family;

    /// The name of its schema.
    fn feature_set(&self) -> String;

    /// Replaces those of the schema's untuned weights that depend on the rules.
    fn guess(&self, _values: &mut [i32]) {}

    fn idle_params(&self) -> Vec<&'static str> {
        Vec::new()
    }

    fn square_tables(&self, weights: &Weights) -> Vec<SquareTable>;
}

pub(crate) trait Family {
    type Game: Game;
    type Facts: Default;
}

pub(crate) trait Searchable: Moves + Tactics + Linear + Inputs + Policy + Solvers {}

impl<F: Moves + Tactics + Linear + Inputs + Policy + Solvers> Searchable for F {}

#[derive(Clone, Copy)]
pub(crate) enum MoveKind {
    /// The moves that may save a threatened chooser.
    Evasions,
    Captures,
    /// Quiet moves that end the game or threaten to win it. Unless `all`, only threats that are hard to answer.
    Threats {
        all: bool,
    },
    /// Quiet moves that threaten the enemy's king, or with which one's own threatens to win.
    Checks,
}

/// Which moves there are, by stage. They are pseudo-legal: most are never tried, so legality can wait.
pub(crate) trait Moves: Family {
    /// Appends those of one kind, likeliest first.
    fn generate(
        &self,
        game: &Self::Game,
        facts: &Self::Facts,
        kind: MoveKind,
        history: &History,
        moves: &mut Vec<Move<Self>>,
    );

    /// Whether a move from another position could have been generated here.
    fn is_pseudo_legal(&self, game: &Self::Game, _facts: &Self::Facts, stray: Move<Self>) -> bool {
        game.is_legal(stray)
    }

    fn is_legal(&self, _game: &Self::Game, _facts: &Self::Facts, _pseudo_legal: Move<Self>) -> bool {
        true
    }

    /// The other moves that a symmetry of the position makes just like this one.
    fn mirror_images(&self, _game: &Self::Game, _chosen: Move<Self>) -> Vec<Move<Self>> {
        Vec::new()
    }
}

/// What is tactically true of a position or a move. The defaults claim nothing, and so prune nothing.
pub(crate) trait Tactics: Family {
    /// How the game has ended. It may miss an ending for want of a legal move.
    fn outcome(&self, game: &Self::Game) -> Option<Outcome> {
        game.outcome()
    }

    /// The plies towards a move limit, once that is near enough to scale the evaluation, and until then 0.
    fn move_clock(&self, _game: &Self::Game) -> u32 {
        0
    }

    /// Where the last `plies` hold a cycle: how the game ends if neither side leaves it.
    fn repetition(&self, _game: &Self::Game, _plies: usize) -> Option<Outcome> {
        None
    }

    /// A move that does nothing, where doing nothing is surely no better than the best move.
    fn null_move(&self, _game: &Self::Game, _facts: &Self::Facts) -> Option<Move<Self>> {
        None
    }

    /// Whether a move wins something at once, as a capture or a promotion does.
    fn is_noisy(&self, _game: &Self::Game, _facts: &Self::Facts, _chosen: Move<Self>) -> bool {
        false
    }

    /// Whether a capture loses by exchange.
    fn is_bad_capture(&self, _game: &Self::Game, _capture: Move<Self>) -> bool {
        false
    }

    /// Whether a quiet move loses more than so many points by exchange.
    fn loses_more(&self, _game: &Self::Game, _quiet: Move<Self>, _points: i32) -> bool {
        false
    }

    /// Whether a capture surely wins fewer than so many points.
    fn gains_less(&self, _game: &Self::Game, _capture: Move<Self>, _points: i32) -> bool {
        false
    }
}

pub(crate) struct Status<M> {
    /// The chooser must play an evasion, so the evaluation is nothing to stand on.
    pub threatened: bool,
    pub winning_move: Option<M>,
    /// The nodes that finding this out counts for, so that a budget bounds the work.
    pub extra_nodes: u64,
}

/// The linear evaluation.
pub(crate) trait Linear: Family {
    /// Fills in the facts of a game that is not over, from those before its last move if they are known.
    fn update(
        &mut self,
        game: &Self::Game,
        parent: Option<&Self::Facts>,
        facts: &mut Self::Facts,
    ) -> Status<Move<Self>>;

    /// Turns a lazy evaluation into the full one. False if they are the same in this family.
    fn complete(&mut self, _game: &Self::Game, _facts: &mut Self::Facts) -> bool {
        false
    }

    /// Side A's score, in tenths of a point.
    fn linear(&self, game: &Self::Game, facts: &Self::Facts) -> i32;

    /// What side A's lead of so many points is worth, where the rules make it hard to turn into a win.
    fn scale(&self, game: &Self::Game, facts: &Self::Facts, points: i32, draw_score: i32) -> i32;

    /// The terms of [`Linear::linear`]. None in a position that would mislead a fit.
    fn terms(&self, game: &Self::Game, facts: &Self::Facts) -> Option<Vec<Term>>;
}

/// What a network sees. The defaults suit a family whose schema has no network.
pub(crate) trait Inputs: Family {
    fn sparse_inputs(&self, _game: &Self::Game, _visit: impl FnMut(usize)) {}

    /// Visits each sparse input that the last move added (true) or removed. False if it changed them all.
    fn changed_inputs(&self, _game: &Self::Game, _visit: impl FnMut(usize, bool)) -> bool {
        false
    }

    /// Two to a word, the first in the low half.
    fn dense_inputs<S: Simd>(&self, _simd: S, _game: &Self::Game, _facts: &Self::Facts) -> [u32; 32] {
        [0; 32]
    }
}

/// The scores by which quiet moves are ordered.
pub(crate) trait Policy: Family {
    /// Whether a fit learns the policy from [`Policy::policy_terms`].
    const IS_LEARNT: bool = false;

    /// The number of values of [`Slot::piece`].
    fn pieces(&self) -> usize;

    fn slot(&self, game: &Self::Game, quiet: Move<Self>) -> Slot;

    fn last_slot(&self, game: &Self::Game) -> Slot;

    /// Lists all the chooser's moves, each scored by its policy features and its histories.
    fn score_moves(
        &mut self,
        game: &Self::Game,
        facts: &mut Self::Facts,
        history: &History,
        list: &mut MoveList,
    );

    /// The move that a key of that list stands for.
    fn scored_move(&self, facts: &Self::Facts, key: u32) -> Move<Self>;

    fn policy_terms(&self, _game: &Self::Game, _facts: &Self::Facts, moves: &[Move<Self>]) -> Vec<Vec<Term>> {
        vec![Vec::new(); moves.len()]
    }
}

/// What a family can find by other means than the search. Each move made is paid for from `nodes`.
pub(crate) trait Solvers: Family {
    /// Whether [`Solvers::winning_series`] can ever find anything.
    fn has_series(&self) -> bool {
        false
    }

    /// A win by the chooser's own moves alone.
    fn winning_series(
        &mut self,
        _game: &Self::Game,
        _nodes: &mut u64,
        _stop: &dyn Fn() -> bool,
    ) -> Option<Vec<Move<Self>>> {
        None
    }

    /// The first move of a proof that the chooser can force a draw or better.
    fn drawing_move(
        &self,
        _game: &Self::Game,
        _nodes: &mut u64,
        _stop: &dyn Fn() -> ControlFlow<()>,
    ) -> Option<Move<Self>> {
        None
    }
}
