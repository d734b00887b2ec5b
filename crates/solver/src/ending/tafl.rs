//! Tables of tafl.

use bismar_game::Side;
use bismar_input::InputError;
use bismar_tafl::{ATTACKERS, Bits, DEFENDERS, Piece, Point, Position, Tafl, study, text};
use bismar_variants::AnyGame;

use super::family::{Family, Man, Material, SQUARES, Square, Symmetry};
use crate::solvable::Timeless;

/// A man is his place in [`Piece::ALL`].
pub(super) struct TaflTables(Tafl);

fn piece_of(man: Man) -> Piece {
    Piece::ALL[man as usize]
}

impl TaflTables {
    pub fn new(start: &Tafl) -> TaflTables {
        TaflTables(start.timeless())
    }
}

impl Family for TaflTables {
    type Game = Tafl;

    fn adopt(&self, game: &AnyGame) -> Tafl {
        let AnyGame::Tafl(game) = game else { panic!("the game is not of the tables' variant") };
        game.timeless()
    }

    /// A layout knows only the special men that its start has.
    fn board_for(&self, men: &[Man]) -> Tafl {
        let mut start = Position::empty(self.0.size(), ATTACKERS);
        let pieces = Piece::ALL
            .into_iter()
            .filter(|&piece| piece == Piece::KING || men.contains(&(piece.index() as Man)));
        start.pieces.extend(Point::all(start.size).zip(pieces));
        Tafl::new(self.0.rules(), &start)
    }

    fn squares(&self, man: Man) -> Option<Vec<Square>> {
        let points =
            Point::all(self.0.size()).filter(|&at| study::may_stand(self.0.layout(), at, piece_of(man)));
        Some(points.map(|point| point.index() as Square).collect())
    }

    fn symmetries(&self, _men: &[Man]) -> Vec<Symmetry> {
        let (layout, size) = (self.0.layout(), self.0.size());
        let images = |symmetry: usize| {
            let mut images = vec![0; SQUARES];
            Point::all(size)
                .for_each(|at| images[at.index()] = at.oriented(size, symmetry).index() as Square);
            images
        };
        size.symmetries()
            .filter(|&it| layout.keeps_regions(it) && layout.camps.is_kept_by(size, it))
            .map(images)
            .collect()
    }

    #[inline]
    fn set_up(&self, game: &mut Tafl, men: &[Man], squares: &[Square], mover: Side) -> bool {
        game.set_up(
            men.iter().zip(squares).map(|(&man, &at)| (Point::from_index(at.into()), piece_of(man))),
            mover,
        );
        true
    }

    #[inline]
    fn read(&self, game: &Tafl, men: &mut Vec<(Man, Square)>) -> bool {
        let board = game.board();
        for side in Side::BOTH {
            for row in 1..game.size().ranks + 1 {
                for at in Bits(board.pieces(side).row(row)).map(|column| Point::at(row, column)) {
                    men.push((board.piece_of(side, at).index() as Man, at.index() as Square));
                }
            }
        }
        game.berserker().is_none()
    }

    /// The king's list is the defenders', whichever comes first.
    fn parse(&self, first: &str, second: &str) -> Result<(Material, Side), InputError> {
        let side = if first.contains(['K', 'k']) { DEFENDERS } else { ATTACKERS };
        let mut men = Vec::new();
        for (side, list) in [(side, first), (!side, second)] {
            for letter in list.chars().filter(|letter| !" ,".contains(*letter)) {
                let cased =
                    if side == ATTACKERS { letter.to_ascii_lowercase() } else { letter.to_ascii_uppercase() };
                men.push(Piece::from_letter(cased).map(|piece| piece.index() as Man).ok_or_else(|| {
                    let remedy = "write t for an attacker, T for a defender, K for the king, and one of cnmg for a special man";
                    InputError::with_remedy(format!("the {} have no piece `{letter}`", text::side_name(side)), remedy)
                })?);
            }
        }
        if men.iter().filter(|&&man| piece_of(man) == Piece::KING).count() != 1 {
            return Err(InputError::with_remedy("the defenders must have one king", "write it as in tttvKT"));
        }
        Ok((Material::new(men), side))
    }

    fn letters(&self, men: &[Man], side: Side) -> String {
        let mut pieces =
            Vec::from_iter(men.iter().map(|&man| piece_of(man)).filter(|piece| piece.side() == side));
        pieces.sort_by_key(|&piece| piece != Piece::KING);
        pieces.into_iter().map(Piece::letter).collect()
    }

    fn position_text(&self, game: &Tafl) -> String {
        text::position_text(&game.position())
    }
}
