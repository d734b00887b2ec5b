use std::fmt::Debug;

use serde::{Deserialize, Serialize};

use crate::{Outcome, Side};

/// A move as records store it. Its meaning never depends on the order of move generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MoveCode(pub u64);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("`{text}` is not a move: {remedy}")]
    Syntax { text: String, remedy: String },
    #[error("`{text}` is illegal: {reason}")]
    Illegal { text: String, reason: String },
    #[error("`{text}` comes after the end of the game ({ending})")]
    GameOver { text: String, ending: &'static str },
}

/// A two-player game in progress, with the history that its rules need.
///
/// A *move* is any one choice, whether or not it shifts a man. Sides need not alternate, and the
/// side that chooses need not own the man that moves.
pub trait Game: Clone {
    type Move: Copy + Eq + Debug;

    /// The side that picks the next move.
    fn chooser(&self) -> Side;

    /// How the game has ended. While this is `None` there is at least one legal move.
    fn outcome(&self) -> Option<Outcome>;

    /// Appends each legal move once, in an order that depends only on the state. What it appends
    /// after the game's end is unspecified.
    fn legal_moves(&self, moves: &mut Vec<Self::Move>);

    /// The number of moves that [`Game::legal_moves`] would append.
    fn count_moves(&self) -> u64 {
        let mut moves = Vec::new();
        self.legal_moves(&mut moves);
        moves.len() as u64
    }

    /// The number of legal moves after `legal`: none, if it ends the game.
    fn count_replies_to(&mut self, legal: Self::Move) -> u64 {
        self.play(legal);
        let count = if self.outcome().is_none() { self.count_moves() } else { 0 };
        self.undo();
        count
    }

    /// The sum of [`Game::count_replies_to`] over some legal moves.
    fn count_replies(&mut self, moves: &[Self::Move]) -> u64 {
        moves.iter().map(|&legal| self.count_replies_to(legal)).sum()
    }

    /// Whether [`Game::legal_moves`] would append `candidate`, which may come from another position.
    fn is_legal(&self, candidate: Self::Move) -> bool {
        let mut moves = Vec::new();
        self.legal_moves(&mut moves);
        moves.contains(&candidate)
    }

    /// Makes a move that the caller knows to be legal.
    fn play(&mut self, legal: Self::Move);

    /// Takes back the last move played.
    fn undo(&mut self);

    /// A hash of the position and the chooser, the same on every machine.
    fn key(&self) -> u64;

    fn encode(&self, legal: Self::Move) -> MoveCode;

    /// The move with this code, if there is one. It may be illegal here.
    fn decode(&self, code: MoveCode) -> Option<Self::Move>;

    /// Text that tells this move from every other legal one.
    fn move_text(&self, legal: Self::Move) -> String;
}
