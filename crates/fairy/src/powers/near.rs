//! Small special moves: a king's first leap, a blocked pawn's sidestep, and changing places with a friend.

use crate::rules::Power;
use crate::{Action, Move, Piece, Position, Profile, Square, Vector};

impl Position {
    /// Two king steps to an empty square, by way of one that is not attacked.
    pub(super) fn king_leaps(&self, from: Square, over_pieces: bool, visit: &mut dyn FnMut(Square)) {
        let king = self.board[from];
        if !king.has(Piece::UNMOVED) || self.now.checker.is_some() {
            return;
        }
        let is_open = |&via: &Square| {
            (self.board[via].is_empty() || over_pieces && self.board[via].is_piece())
                && self.threat_to(via, king).is_none()
        };
        for via in from.neighbours().filter(is_open) {
            via.neighbours()
                .filter(|&to| from.distance(to) == 2 && self.board[to].is_empty())
                .for_each(&mut *visit);
        }
    }

    pub(super) fn sidesteps(&self, from: Square, profile: &Profile, visit: &mut dyn FnMut(Square)) {
        let y = profile.side.sign();
        let ahead = self.board[from + Vector { x: 0, y }];
        if ahead.belongs_to(!profile.side) && self.rules.piece_type(ahead.kind()).has(Power::Sidestep) {
            [-1, 1]
                .map(|x| from + Vector { x, y })
                .into_iter()
                .filter(|&to| self.board[to].is_empty())
                .for_each(visit);
        }
    }

    /// With a piece of the next kind in the order that the side still has.
    pub(super) fn swaps(&self, from: Square, moves: &mut Vec<Move>) {
        let side = self.now.mover;
        let later = self.rules.swap_order.iter().skip(self.now.extras.swaps[side].into());
        let partners = later
            .map(|&kind| self.board.squares_of(self.rules.piece(side, kind)))
            .find(|pieces| !pieces.is_empty());
        moves.extend(
            partners
                .into_iter()
                .flatten()
                .filter(|&&to| to != from)
                .map(|&to| Move::new(Action::Swap, from, to)),
        );
    }

    /// Passing the ball back along a clear line, which is the same as changing places.
    pub(super) fn throws(&self, from: Square, moves: &mut Vec<Move>) {
        let side = self.now.mover;
        let is_behind =
            |to: &Square| self.board[*to].belongs_to(side) && from.vector_to(*to).y * side.sign() < 0;
        let catchers = (0..8).map(|way| self.board.blocker(from, way)).filter(is_behind);
        moves.extend(catchers.map(|to| Move::new(Action::Swap, from, to)));
    }

    pub(crate) fn swap_pieces(&mut self, from: Square, to: Square) {
        let (one, other) = (self.board.lift(from), self.board.lift(to));
        self.board.put(to, one.without(Piece::UNMOVED));
        self.board.put(from, other.without(Piece::UNMOVED));
        self.settle_castling(self.now.mover);
        if let Some(place) = self.rules.swap_order.iter().position(|&kind| kind == other.kind()) {
            self.now.extras.swaps[self.now.mover] = place as u8 + 1;
        }
    }
}
