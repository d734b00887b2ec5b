//! The fire demon, which burns every enemy beside it.

use bismar_game::Side;

use crate::rules::Assumption::*;
use crate::rules::Mechanism;
use crate::{Piece, Position, Square, Wanted};

pub(super) fn burn() -> Mechanism {
    Mechanism::ruling_out(&[PlainMoves, PlainChecks]).on_open_board().capturing_on_the_way()
}

impl Position {
    fn burns(&self, piece: Piece) -> bool {
        piece.is_piece() && self.rules.burners.contains(&piece.kind())
    }

    /// Whether a piece of `side` that ends its move here is burnt.
    pub fn is_scorching(&self, square: Square, side: Side) -> bool {
        let mut demons =
            self.rules.burners.iter().flat_map(|&kind| self.board.squares_of(self.rules.piece(!side, kind)));
        demons.any(|demon| demon.distance(square) == 1)
    }

    /// The enemies that the piece on `from` would burn by ending a move on `to`.
    pub fn fuel(&self, from: Square, to: Square) -> impl Iterator<Item = Square> + '_ {
        let piece = self.board[from];
        let is_lit = self.burns(piece) && !self.is_scorching(to, piece.side());
        to.neighbours().filter(move |&square| is_lit && self.board[square].belongs_to(!piece.side()))
    }

    pub fn has_fire(&self) -> bool {
        !self.rules.burners.is_empty()
    }

    pub(crate) fn burn(&mut self, at: Square, has_promoted: bool) {
        let side = self.now.mover;
        if self.is_scorching(at, side) {
            self.board.lift(at);
            self.note_capture();
        } else if self.burns(self.board[at]) && (self.rules.spec.burn_on_promotion || !has_promoted) {
            for square in at.neighbours() {
                if self.board[square].belongs_to(!side) {
                    self.board.lift(square);
                    self.note_capture();
                }
            }
        }
    }

    /// A demon of `by`'s that can move next to `square` and burn it.
    pub(crate) fn burning_threat(&self, square: Square, by: Side) -> Option<Square> {
        let profiles = self.rules.burners.iter().map(|&kind| self.rules.profile(by, kind));
        let mut demons = profiles.flat_map(|profile| {
            self.board.squares_of(profile.piece).iter().map(move |&from| (from, profile))
        });
        let found = demons.find(|&(from, profile)| {
            let mut is_burnt = false;
            let mut visit = |to: Square| is_burnt |= to.distance(square) == 1 && !self.is_scorching(to, by);
            self.routes(from, profile, Wanted::All, &mut visit);
            if from.distance(square) <= 4 {
                let powers = &self.rules.piece_type(profile.kind()).powers;
                powers
                    .iter()
                    .for_each(|power| self.power_routes(power, from, profile, Wanted::All, &mut visit));
            }
            is_burnt
        });
        found.map(|(from, _)| from)
    }
}
