//! Where a piece is reborn.

use bismar_game::Side;

use crate::{Geometry, PieceType, Square};

/// One side's home squares for one kind, by the file and the colour of the square from which a piece goes there.
pub(crate) struct Homes([[Square; 2]; 32]);

impl Homes {
    /// A pawn's home is on the same file, and another piece's has the same colour. A piece without a home has
    /// the far end of the file.
    pub fn new(side: Side, piece_type: &PieceType, geometry: &Geometry) -> Homes {
        let homes: Vec<Square> =
            piece_type.home[side].iter().filter(|&home| geometry.ground(home) == home).collect();
        let home = |file: usize, is_light: bool| {
            let fits = |home: &&Square| {
                if piece_type.spec.pawn { home.file() == file } else { home.is_light() == is_light }
            };
            let far_end = Square::new(file, if side == Side::A { geometry.ranks - 1 } else { 0 });
            *homes.iter().find(fits).or(homes.first()).unwrap_or(&far_end)
        };
        Homes(std::array::from_fn(|file| [false, true].map(|is_light| home(file, is_light))))
    }

    pub fn of(&self, square: Square) -> Square {
        self.0[square.file()][usize::from(square.is_light())]
    }
}
