use bismar_game::{Game, Outcome};

use crate::network::Inputs;

pub(crate) type MoveOf<J> = <<J as Judge>::Game as Game>::Move;

/// What the search needs to know about a family of games beyond their rules.
///
/// A judge keeps what it learns about each position of the current line under that position's `ply`.
/// The search assesses a position before it asks anything else about it or about its children.
pub(crate) trait Judge {
    type Game: Game;

    /// The game is not over.
    fn assess(&mut self, game: &Self::Game, ply: usize) -> Assessment<MoveOf<Self>>;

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
    /// The chooser loses next move unless it plays an evasion.
    pub threatened: bool,
    pub winning_move: Option<M>,
}

/// A judge that shows how its scores come from its weights, so that they can be fitted. Each method is about
/// the position assessed at ply 0.
pub(crate) trait Explain: Judge {
    fn shares(&self, game: &Self::Game) -> Shares;

    /// The terms of [`Shares::linear`].
    fn explain_score(&self, game: &Self::Game, terms: &mut Vec<Term>);

    fn network_inputs(&self, game: &Self::Game) -> Inputs;

    /// The rank of each of these moves, in units of [`RANK_UNITS`].
    fn explain_ranks(&self, game: &Self::Game, moves: &[MoveOf<Self>]) -> Vec<Vec<Term>>;
}

/// The two parts of side A's score, in units of [`EVAL_UNITS`].
pub(crate) struct Shares {
    pub linear: i32,
    pub network: i32,
}

/// Evaluation weights are in tenths of a point.
pub(crate) const EVAL_UNITS: i32 = 10;
/// A move that ranks this much higher is e times as likely to be played.
pub(crate) const RANK_UNITS: i32 = 64;

/// `count` times the weight at `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    pub index: u16,
    pub count: i16,
}
