//! What a table asks of a family of games.

use bismar_game::{Game, Side};
use bismar_input::InputError;
use bismar_variants::AnyGame;

use crate::solvable::Solvable;

/// A family's own code for a piece, or for a token that stands on no square. Tokens sort last.
pub(super) type Man = u32;
/// Below [`SQUARES`].
pub(super) type Square = u16;
pub(super) const SQUARES: usize = 1024;
/// The image of each square.
pub(super) type Symmetry = Vec<Square>;

/// The men of an ending, in order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Material(pub(super) Vec<Man>);

impl Material {
    pub(super) fn new(men: impl IntoIterator<Item = Man>) -> Material {
        let mut men = Vec::from_iter(men);
        men.sort_unstable();
        Material(men)
    }
}

impl std::borrow::Borrow<[Man]> for Material {
    fn borrow(&self) -> &[Man] {
        &self.0
    }
}

pub(super) trait Family: Sync {
    /// It has no repetition and no move limit.
    type Game: Solvable;

    /// A game of this variant, as one of those.
    fn adopt(&self, game: &AnyGame) -> Self::Game;

    /// A game for [`Family::set_up`].
    fn board_for(&self, men: &[Man]) -> Self::Game;

    /// Where a man may stand. None for a token.
    fn squares(&self, man: Man) -> Option<Vec<Square>>;

    /// Those that keep the value of every position of these men. The identity is the first.
    fn symmetries(&self, men: &[Man]) -> Vec<Symmetry>;

    /// One that does so if the men and the move change sides too.
    fn mirror(&self, _men: &[Man]) -> Option<Symmetry> {
        None
    }

    /// The other side's man, where there is a mirror.
    fn swapped(&self, man: Man) -> Man {
        man
    }

    /// No two men share a square, and no move stands played. False if no play could lead there.
    fn set_up(&self, game: &mut Self::Game, men: &[Man], squares: &[Square], mover: Side) -> bool;

    /// Appends each man with its square. False if they and the side to move do not tell all.
    fn read(&self, game: &Self::Game, men: &mut Vec<(Man, Square)>) -> bool;

    /// A move's two squares, if all that it does is to shift one man and give the other side the move.
    fn shift(&self, _game: &Self::Game, _legal: <Self::Game as Game>::Move) -> Option<(Square, Square)> {
        None
    }

    /// The piece on the board by which a list of material names a man, if it does.
    fn plain(&self, man: Man) -> Option<Man> {
        Some(man)
    }

    /// The material that two lists of letters name, and the side of the first.
    fn parse(&self, first: &str, second: &str) -> Result<(Material, Side), InputError>;

    /// The letters of one side's men.
    fn letters(&self, men: &[Man], side: Side) -> String;

    fn position_text(&self, game: &Self::Game) -> String;

    fn name(&self, material: &Material) -> String {
        format!("{}v{}", self.letters(&material.0, Side::A), self.letters(&material.0, Side::B))
    }
}
