//! What the engine asks of a family of games: its moves, its tactical facts and its features.
//!
//! A family learns nothing, and keeps only caches. What it works out about a position goes into that position's
//! [`Family::Facts`], which [`Linear::update`] fills before anything else is asked.

pub(crate) mod chess;
pub(crate) mod tafl;

use std::ops::ControlFlow;

use bismar_game::{Game, Kernels, Outcome, Side};
use fearless_simd::Simd;

use crate::correction::PARTS;
use crate::history::{Histories, Landing, Slot};
use crate::model::network::Dense;
use crate::model::{Term, Weights};
use crate::move_list::MoveList;

pub(crate) type Move<F> = <<F as Family>::Game as Game>::Move;
/// A table's name, and its value for each square by the square's name.
pub type SquareTable = (String, Vec<(String, i32)>);

/// A weight takes over this share of what training added to a relative's weight.
pub(crate) struct Counterpart {
    pub own: usize,
    pub theirs: usize,
    pub share: f64,
}

/// A game that the engine has a family for.
pub(crate) trait Playable: Game {
    type Family: Searchable<Game = Self>;

    /// The weights have been checked to fit.
    fn family(&self, weights: &Weights, kernels: Kernels) -> Self::Family;

    /// The name of its schema.
    fn feature_set(&self) -> String;

    /// Replaces those of the schema's untuned weights that depend on the rules.
    fn guess(&self, _values: &mut [i32]) {}

    /// Whether the two games are won by like means, so that what was learnt in one helps in the other.
    fn is_akin(&self, other: &Self) -> bool;

    /// Which weights of a game that is akin stand for which of this one.
    fn counterparts(&self, relative: &Self) -> Vec<Counterpart>;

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
        histories: Histories,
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
    fn is_bad_capture(&self, _game: &Self::Game, _facts: &Self::Facts, _capture: Move<Self>) -> bool {
        false
    }

    /// Whether a quiet move loses more than so many points by exchange.
    fn loses_more(&self, _game: &Self::Game, _facts: &Self::Facts, _quiet: Move<Self>, _points: i32) -> bool {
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
    /// Whether [`Linear::update`] leaves anything to [`Linear::complete`].
    const HAS_LAZY_EVALUATION: bool = false;

    /// Fills in the facts of a game that is not over, from those before its last move if they are known.
    fn update(
        &mut self,
        game: &Self::Game,
        parent: Option<&Self::Facts>,
        facts: &mut Self::Facts,
    ) -> Status<Move<Self>>;

    /// Turns a lazy evaluation into the full one.
    fn complete(&mut self, _game: &Self::Game, _facts: &mut Self::Facts) {}

    /// The same, if a cache has the score. The facts may then be too few for a fit.
    fn recall(&mut self, _game: &Self::Game, _facts: &mut Self::Facts) -> bool {
        false
    }

    /// Side A's score, in tenths of a point.
    fn linear(&self, game: &Self::Game, facts: &Self::Facts) -> i32;

    /// What side A's lead of so many points is worth, where the rules make it hard to turn into a win.
    fn scale(&self, game: &Self::Game, facts: &Self::Facts, points: i32, draw_score: i32) -> i32;

    /// Keys of the parts of a position in which a lasting error of the evaluation may lie.
    fn structure(&self, _game: &Self::Game, _facts: &Self::Facts) -> [u64; PARTS] {
        [0; PARTS]
    }

    /// False in a position that would mislead a fit. The network then has no say either.
    fn is_learnable(&self, _facts: &Self::Facts) -> bool {
        true
    }

    /// The terms of [`Linear::linear`].
    fn terms(&self, game: &Self::Game, facts: &Self::Facts) -> Vec<Term>;
}

/// What a network sees, from one side's perspective.
pub(crate) trait Inputs: Family {
    /// Those of its schema's layout.
    const PERSPECTIVES: &[Side];

    fn sparse_inputs(&self, game: &Self::Game, side: Side, visit: impl FnMut(usize));

    /// Visits each sparse input that the last move added (true) or removed. False if it changed them all.
    fn changed_inputs(&self, game: &Self::Game, side: Side, visit: impl FnMut(usize, bool)) -> bool;

    fn dense_inputs<S: Simd>(&self, simd: S, game: &Self::Game, facts: &Self::Facts, side: Side) -> Dense;
}

/// A move whose learnt weights add up to this much more is e times as likely to be played.
pub(crate) const POLICY_UNITS: i32 = 64;

/// A move's policy features, as a fit sees them.
#[derive(Clone, Default)]
pub(crate) struct PolicyTerms {
    pub terms: Vec<Term>,
    /// In logits, what the parameters add, which a fit leaves alone.
    pub fixed: f32,
}

/// The scores by which quiet moves are ordered.
pub(crate) trait Policy: Family {
    /// The number of values of [`Slot::piece`].
    fn pieces(&self) -> usize;

    fn slot(&self, game: &Self::Game, quiet: Move<Self>) -> Slot;

    fn last_landing(&self, game: &Self::Game) -> Landing;

    /// Lists all the chooser's moves, each scored by its policy features and its histories.
    fn score_moves(
        &mut self,
        game: &Self::Game,
        facts: &mut Self::Facts,
        histories: Histories,
        list: &mut MoveList,
    );

    /// The move that a key of that list stands for.
    fn scored_move(&self, facts: &Self::Facts, key: u32) -> Move<Self>;

    /// The position has had a full evaluation.
    fn policy_terms(&self, game: &Self::Game, facts: &Self::Facts, moves: &[Move<Self>]) -> Vec<PolicyTerms>;
}

/// What a turn of many moves is played for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    Win,
    Gain,
}

/// What a legal move of such a turn seems to do, before it is made.
#[derive(Clone, Copy)]
pub(crate) struct Lead<M> {
    pub chosen: M,
    /// What it brings for the rest of the turn, and how promising it leaves the next move.
    pub gain: i32,
    pub hope: i32,
    /// Lines whose changes have the same wrapping sum lead to the same position.
    pub change: u64,
    pub ends_turn: bool,
    pub may_win: bool,
}

/// What a family can find by other means than the alternating search.
pub(crate) trait Solvers: Family {
    /// Whether turns are so long that each is searched as a whole.
    fn has_series(&self) -> bool {
        false
    }

    /// Appends one for each legal move. The facts are only room to work in.
    fn leads(
        &self,
        _game: &Self::Game,
        _facts: &mut Self::Facts,
        _aim: Aim,
        _leads: &mut Vec<Lead<Move<Self>>>,
    ) {
    }

    /// The first move of a proof that the chooser can force a draw or better. Each move made is paid for from `nodes`.
    fn drawing_move(
        &self,
        _game: &Self::Game,
        _nodes: &mut u64,
        _stop: &dyn Fn() -> ControlFlow<()>,
    ) -> Option<Move<Self>> {
        None
    }
}
