//! Counts that run while play goes on: checks given, and the moves of an ending without pawns.

use bismar_game::Side;

use crate::frame::Pending;
use crate::rules::Assumption::*;
use crate::rules::Mechanism;
use crate::spec::Spec;
use crate::{Kind, Position};

pub(crate) fn check_limit(spec: &Spec) -> Option<Mechanism> {
    (spec.check_limit > 0).then(|| Mechanism::ruling_out(&[OnlyMateWins]))
}

impl Position {
    pub(crate) fn update_counts(&mut self) {
        if self.now.pending != Pending::Nothing {
            return;
        }
        if self.rules.spec.check_limit > 0 && self.now.checker.is_some() && self.now.last.is_some() {
            let checks = &mut self.now.extras.checks[!self.now.mover];
            *checks = checks.saturating_add(1);
        }
        let Some(whole_board) = self.rules.spec.counting.as_ref().map(|counting| counting.board) else {
            return;
        };
        let (mover, is_counting) = (self.now.mover, self.now.extras.count_limit > 0);
        let is_bare = |side: Side| self.board.pieces_on_board(side) == 1;
        let is_newly_bare = self.now.has_captured && is_bare(mover);
        if is_counting && !is_newly_bare {
            self.now.extras.count += u16::from(self.now.last.is_some());
            return;
        }
        let is_pawn_left = |kind: Kind| {
            self.rules.piece_type(kind).spec.pawn
                && Side::BOTH
                    .iter()
                    .any(|&side| !self.board.squares_of(self.rules.piece(side, kind)).is_empty())
        };
        if self.rules.kinds().any(is_pawn_left) {
            return;
        }
        let pieces = (self.board.pieces_on_board(Side::A) + self.board.pieces_on_board(Side::B)) as u16;
        let (moves, count) = match [mover, !mover].into_iter().find(|&side| is_bare(side)) {
            Some(bare) => {
                (self.hunt_limit(!bare).unwrap_or(whole_board), 2 * pieces - u16::from(bare != mover))
            }
            None => (whole_board, 0),
        };
        (self.now.extras.count_limit, self.now.extras.count) =
            (moves.saturating_mul(2).clamp(1, u16::MAX - 1), count);
    }

    fn hunt_limit(&self, hunter: Side) -> Option<u16> {
        let has = |pieces: &[Kind], kind: Kind| {
            self.board.squares_of(self.rules.piece(hunter, kind)).len()
                >= pieces.iter().filter(|&&other| other == kind).count()
        };
        let hunts = self
            .rules
            .endings
            .hunts
            .iter()
            .filter(|hunt| hunt.pieces.iter().all(|&kind| has(&hunt.pieces, kind)));
        hunts.map(|hunt| hunt.moves).min()
    }
}
