//! Capture by mating: a piece goes when it would be checkmated if it were its side's only royal piece.

use bismar_game::Side;

use crate::frame::Pending;
use crate::moves::retain_from;
use crate::rules::Assumption::*;
use crate::rules::Mechanism;
use crate::spec::Capture;
use crate::{Action, Move, Position, Square, Wanted};

pub(super) fn all_together() -> Mechanism {
    Mechanism::ruling_out(&[PlainCaptures, CapturesByMoving, SafeMovesAreLegal, NoFurtherChoices])
        .needs(&[OneLayer], "capture by mating needs a single board")
}

pub(super) fn in_order() -> Mechanism {
    all_together()
        .rules_out(&[IndependentMoves])
        .needs(&[SingleMoveTurns, NoOffers], "removals in order need turns of one move")
        .needs(
            &[IndependentTurns, OwnPieces],
            "removals in order need a side that freely chooses its own moves",
        )
}

impl Position {
    /// Ordinary captures count here, as attacks and as defences.
    fn is_mated(&mut self, square: Square) -> bool {
        let piece = self.board[square];
        let side = piece.side();
        if !self.is_attacked(square, !side) {
            return false;
        }
        let frame = self.now;
        (self.now.mover, self.now.pending) = (side, Pending::Trial);
        let saves = |position: &mut Position, defence: Move| {
            let at = match defence.action() {
                Action::Castle if defence.via() == Some(square) => defence.place().unwrap_or(square),
                Action::Swap if defence.to() == square => defence.from(),
                _ if defence.from() == square => defence.to(),
                _ => square,
            };
            position.after(defence, |after| !after.is_attacked(at, !side))
        };
        let is_saved = self.with_list(|position, moves| {
            // Most pieces can simply step away.
            position.moves_of(square, position.rules.profile(side, piece.kind()), Wanted::All, moves);
            moves.drain(..).any(|flight| saves(position, flight)) || {
                position.candidates(Wanted::All, moves);
                moves.iter().any(|&defence| saves(position, defence))
            }
        });
        self.now = frame;
        !is_saved
    }

    /// Appends a removal for each of a side's pieces that is mated.
    pub(crate) fn removals(&mut self, side: Side, moves: &mut Vec<Move>) {
        let first = moves.len();
        moves.extend(
            self.board
                .pieces_of(side)
                .filter(|&square| self.board[square].side() == side)
                .map(|square| Move::new(Action::Remove, square, square)),
        );
        retain_from(moves, first, |removal| self.is_mated(removal.to()));
    }

    pub(super) fn remove_mated_pieces(&mut self) {
        if self.rules.spec.capture != Capture::Mate || self.now.pending.is_trial() {
            return;
        }
        self.with_list(|position, mated| {
            loop {
                position.removals(!position.now.mover, mated);
                if mated.is_empty() {
                    return;
                }
                mated.drain(..).for_each(|removal| position.take_off(removal.to()));
            }
        });
    }

    /// Whether a move that has been applied leaves the mover's royal piece mated, with nothing to redeem it.
    pub(crate) fn has_mated_itself(&mut self) -> bool {
        let side = self.now.mover;
        let &[royal] = self.board.royals(side) else { return false };
        if self.board.royals(!side).is_empty() || !self.is_mated(royal) {
            return false;
        }
        self.rules.spec.capture == Capture::Mate
            || self.with_list(|position, mated| {
                position.removals(!side, mated);
                mated.is_empty()
            })
    }
}
