use std::ops::ControlFlow;

use bismar_game::{Game, Outcome};

use crate::network::Inputs;

pub(crate) type MoveOf<J> = <<J as Judge>::Game as Game>::Move;

/// What the search needs to know about a family of games beyond their rules.
///
/// A judge keeps what it learns about each position of the current line under that position's `ply`.
/// The search assesses a position before it asks anything else about it or about its children.
pub(crate) trait Judge {
    type Game: Game;

    /// Whether the first iteration cuts its quiescence short once it has used up the budget.
    const HURRIES: bool = false;
    /// The fewest plies in which a threatened chooser can lose.
    const SOONEST_LOSS: i32 = 2;

    /// How the game has ended. It may miss an ending that [`Judge::dead_end`] finds.
    #[inline(always)]
    fn outcome(&self, game: &Self::Game) -> Option<Outcome> {
        game.outcome()
    }

    /// How the game has ended, if the search has found no move to try.
    fn dead_end(&self, _game: &Self::Game) -> Option<Outcome> {
        None
    }

    /// Whether a move from another position is one that this judge could have proposed here.
    #[inline(always)]
    fn knows(&self, game: &Self::Game, _ply: usize, stray: MoveOf<Self>) -> bool {
        game.is_legal(stray)
    }

    /// Whether a proposed move is legal. Most are never tried, so the question can wait until then.
    #[inline(always)]
    fn admits(&self, _game: &Self::Game, _ply: usize, _proposed: MoveOf<Self>) -> bool {
        true
    }

    /// Whether a late move gives away too much to be worth a search of this depth.
    #[inline(always)]
    fn is_reckless(&self, _game: &Self::Game, _late: MoveOf<Self>, _depth: i32) -> bool {
        false
    }

    /// Whether a capture loses more than it wins, and so is no better than a quiet move.
    #[inline(always)]
    fn is_losing(&self, _game: &Self::Game, _capture: MoveOf<Self>) -> bool {
        false
    }

    /// Whether a capture cannot make up for a score that is this far short.
    #[inline(always)]
    fn falls_short(&self, _game: &Self::Game, _capture: MoveOf<Self>, _deficit: i32) -> bool {
        false
    }

    /// Whether [`Judge::plan`] can ever find anything.
    #[inline(always)]
    fn makes_plans(&self) -> bool {
        false
    }

    /// A win by the chooser's own moves alone, found by other means than the search. Each move made is paid
    /// for from `nodes`.
    fn plan(
        &mut self,
        _game: &mut Self::Game,
        _nodes: &mut u64,
        _stop: &dyn Fn() -> bool,
    ) -> Option<Vec<MoveOf<Self>>> {
        None
    }

    /// The first move of a proof that the chooser can force a draw or better. It is paid for from `nodes`.
    fn prove_draw(
        &self,
        _game: &Self::Game,
        _nodes: &mut u64,
        _stop: &dyn Fn() -> ControlFlow<()>,
    ) -> Option<MoveOf<Self>> {
        None
    }

    /// The other moves that a symmetry of the position makes just like this one.
    #[inline(always)]
    fn mirror_images(&self, _game: &Self::Game, _chosen: MoveOf<Self>) -> Vec<MoveOf<Self>> {
        Vec::new()
    }

    /// The game is not over.
    fn assess(&mut self, game: &Self::Game, ply: usize) -> Assessment<MoveOf<Self>>;

    /// Like [`Judge::assess`], but a score well outside these bounds may be a rough one.
    #[inline(always)]
    fn assess_within(
        &mut self,
        game: &Self::Game,
        ply: usize,
        _alpha: i32,
        _beta: i32,
    ) -> Assessment<MoveOf<Self>> {
        self.assess(game, ply)
    }

    /// The nodes that the last assessment at `ply` counts for besides its own, so that a budget bounds the work.
    #[inline(always)]
    fn surcharge(&self, _ply: usize) -> u64 {
        0
    }

    /// The moves that may save a threatened chooser.
    fn evasions(&self, game: &Self::Game, ply: usize, moves: &mut Vec<MoveOf<Self>>);

    /// Captures, likeliest first.
    fn captures(&self, game: &Self::Game, ply: usize, moves: &mut Vec<MoveOf<Self>>);

    /// Quiet moves that end the game or threaten to win it. Unless `all`, only threats that are hard to answer.
    fn threats(&self, game: &Self::Game, ply: usize, all: bool, moves: &mut Vec<MoveOf<Self>>);

    /// Ranks all the chooser's moves for [`Judge::next_ranked`].
    fn rank_moves(&mut self, game: &Self::Game, ply: usize);

    fn next_ranked(&mut self, ply: usize) -> Option<MoveOf<Self>>;

    /// Makes a move rank higher from now on, or for a negative `bonus` lower.
    fn remember(&mut self, game: &Self::Game, quiet: MoveOf<Self>, bonus: i32);

    /// A move that does nothing, where doing nothing is surely no better than the best move.
    fn null_move(&self, game: &Self::Game, ply: usize) -> Option<MoveOf<Self>>;

    /// Where the last `plies` hold a cycle: how the game ends if neither side leaves it.
    fn cycle(&self, game: &Self::Game, plies: usize) -> Option<Outcome>;
}

pub(crate) struct Assessment<M> {
    /// The chooser's view, about 100 to a pawn or an attacker.
    pub score: i32,
    /// The chooser must play an evasion, so the score is nothing to stand on.
    pub threatened: bool,
    pub winning_move: Option<M>,
}

/// A judge that shows how its scores come from its weights, so that they can be fitted. Each method is about
/// the position assessed at ply 0.
pub(crate) trait Explain: Judge {
    /// Whether the family's ranking of moves is fitted too.
    const FITS_RANKS: bool = false;

    /// A family without a network has no offset to give a fit.
    fn shares(&self, _game: &Self::Game) -> Shares {
        Shares::default()
    }

    /// The terms of [`Shares::linear`].
    fn explain_score(&self, game: &Self::Game, terms: &mut Vec<Term>);

    /// Whether the score here is the sum of its terms.
    fn is_linear(&self, _game: &Self::Game) -> bool {
        true
    }

    /// None if the family has no network.
    fn network_inputs(&self, _game: &Self::Game) -> Option<Inputs> {
        None
    }

    /// The rank of each of these moves, in units of [`RANK_UNITS`].
    fn explain_ranks(&self, _game: &Self::Game, moves: &[MoveOf<Self>]) -> Vec<Vec<Term>> {
        vec![Vec::new(); moves.len()]
    }
}

/// The two parts of side A's score, in units of [`EVAL_UNITS`].
#[derive(Default)]
pub(crate) struct Shares {
    pub linear: i32,
    pub network: i32,
}

/// Evaluation weights are in tenths of a point. A family may count in finer units still.
pub(crate) const EVAL_UNITS: i32 = 10;
/// A move that ranks this much higher is e times as likely to be played.
pub(crate) const RANK_UNITS: i32 = 64;

/// `count` times the weight at `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    pub index: u16,
    pub count: i16,
}
