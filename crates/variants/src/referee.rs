use bismar_game::{MoveCode, MoveError, Outcome, Side};
use bismar_input::InputError;
use serde::Serialize;

use crate::AnyGame;

/// A game of any family, for all that is off the hot path. It refuses whatever is illegal.
pub trait Referee: Send {
    fn chooser(&self) -> Side;
    fn outcome(&self) -> Option<Outcome>;
    /// None once the game is over.
    fn legal_moves(&self) -> Vec<MoveCode>;
    fn count_moves(&self) -> u64;
    /// The moves in a game's text, without its turn numbers and the like.
    fn split_moves(&self, text: &str) -> Vec<String>;
    /// A game's text with its ranks counted from 1, if it counts them from 0.
    fn with_our_ranks(&self, _game: &str) -> Option<String> {
        None
    }
    /// The legal move that `text` names, in any notation of the family.
    fn parse_move(&self, text: &str) -> Result<MoveCode, MoveError>;
    fn move_text(&self, code: MoveCode) -> String;
    fn play(&mut self, code: MoveCode) -> Result<(), MoveError>;
    /// Makes a move, and returns it as the game's players write it, with its captures. [`Referee::parse_move`] reads that too.
    fn play_noted(&mut self, code: MoveCode) -> Result<String, MoveError>;
    /// What a player points at to make a legal move.
    fn gesture(&self, code: MoveCode) -> Gesture;
    /// From now on an ending that a player would have to claim stops no move, as in a record where nobody did.
    fn waive_claims(&mut self) {}
    /// The position and the side to move, as `--position` takes them.
    fn position_text(&self) -> String;
    fn diagram(&self) -> String;
    fn men(&self) -> Vec<Man>;
    /// The men in hand: a kind of the [`crate::BoardView`], once for each man.
    fn reserves(&self) -> Vec<usize> {
        Vec::new()
    }

    /// In the same form, the captured men who wait to be exchanged.
    fn prisoners(&self) -> Vec<usize> {
        Vec::new()
    }
    /// None at the start, and after a move that shifted nothing.
    fn last_step(&self) -> Option<Step>;
    /// The cell of a king who has been taken and is still on the board, as in tafl.
    fn fallen(&self) -> Option<usize> {
        None
    }
    /// Whether neither side has the men to force a win.
    fn lacks_mating_material(&self) -> bool {
        false
    }
    /// Why this position is hard to win, where the family can tell.
    fn stronghold(&self) -> Option<Stronghold>;
    fn game(&self) -> &AnyGame;

    /// Reads a move and makes it.
    fn play_text(&mut self, text: &str) -> Result<MoveCode, MoveError> {
        let code = self.parse_move(text)?;
        self.play(code).map(|()| code)
    }

    /// Makes the moves of a game's text, and returns how many there were. `made` plies came before them.
    fn play_line(&mut self, written: &str, made: usize) -> Result<usize, InputError> {
        let shifted = self.with_our_ranks(written);
        let remedy =
            if shifted.is_some() { "the moves count ranks from 0, and this message from 1" } else { "" };
        let moves = self.split_moves(shifted.as_deref().unwrap_or(written));
        for (text, ply) in moves.iter().zip(made + 1..) {
            self.play_text(text)
                .map_err(|error| InputError::with_remedy(format!("ply {ply}: {error}"), remedy))?;
        }
        Ok(moves.len())
    }
}

/// Indices into the cells and kinds of the variant's [`crate::BoardView`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Man {
    pub cell: usize,
    pub kind: usize,
}

/// A pass or an answer to an offer has nothing to point at. Several moves may have the same cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Gesture {
    /// The kind that is taken from the hand first.
    pub dropped: Option<usize>,
    /// In order: where the piece stands, where it takes on the way, where it goes, and where a victim or a wall is put.
    pub cells: Vec<usize>,
    /// The kind that the piece becomes, or that it lets in.
    pub becomes: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    pub from: usize,
    pub to: usize,
    pub captured: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Stronghold {
    pub cause: Cause,
    /// The men who show it: the wall, the king's group, or the attackers who shut him in.
    pub cells: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Fortress,
    Anchor,
    KingCutOff,
}

impl Cause {
    /// The name that records store.
    pub const fn name(self) -> &'static str {
        match self {
            Cause::Fortress => "fortress",
            Cause::Anchor => "anchor",
            Cause::KingCutOff => "king-cut-off",
        }
    }
}
