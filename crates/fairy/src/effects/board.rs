//! Effects of the board itself: two boards, shared squares, trails and shrinking.

use crate::rules::Assumption::*;
use crate::rules::Mechanism;
use crate::spec::{Layers, Spec};
use crate::{Action, Move, Piece, Position, Square, Wanted};

pub(crate) fn layers(spec: &Spec) -> Option<Mechanism> {
    let mechanism = Mechanism::ruling_out(&[OneLayer, PlainMoves]);
    match spec.layers {
        Layers::One => None,
        Layers::Alice => Some(mechanism),
        Layers::SharedCells => Some(mechanism.rules_out(&[UnsharedSquares, PlainChecks]).needs(
            &[PlainCaptures],
            "a capture on a shared square takes two pieces, and the effect can handle only one",
        )),
    }
}

pub(crate) fn shrinking(spec: &Spec) -> Option<Mechanism> {
    (spec.shrink_from_move > 0).then(|| {
        Mechanism::ruling_out(&[PlainMoves]).needs(&[FlatBoard, OneLayer], "only one flat board can shrink")
    })
}

pub(crate) fn trail(spec: &Spec) -> Option<Mechanism> {
    spec.trail.then(|| {
        Mechanism::ruling_out(&[PlainMoves, RareZugzwang])
            .needs(&[OneLayer], "a wall cannot stand on one layer of a square")
    })
}

impl Position {
    /// Where a piece that moves to `to` ends.
    #[inline(always)]
    pub fn landing(&self, to: Square) -> Square {
        if self.rules.spec.layers == Layers::Alice { to.twin() } else { to }
    }

    /// Passes a piece that has just moved to the other board.
    pub(super) fn transfer(&mut self, at: Square) {
        if self.rules.spec.layers == Layers::Alice && self.board[at].is_piece() {
            self.board.shift(at, at.twin());
        }
    }

    /// A royal piece's step must be safe on the board where it makes it, too.
    pub(crate) fn is_safe_before_transfer(&mut self, step: Move) -> bool {
        let (from, to, side) = (step.from(), step.to(), self.now.mover);
        if step.action() != Action::Step || !self.board[from].is_royal() {
            return true;
        }
        let moment = self.board.moment();
        if self.board[to].is_piece() {
            self.board.lift(to);
        }
        self.board.shift(from, to);
        let is_safe = self.checker(side).is_none();
        self.board.return_to(moment);
        is_safe
    }

    /// Whether the mated king has a flight that fails only on the other board.
    pub(crate) fn has_apparent_flight(&mut self) -> bool {
        let side = self.now.mover;
        let mut flights = Vec::new();
        for &king in self.board.royals(side) {
            let profile = self.rules.profile(side, self.board[king].kind());
            self.routes(king, profile, Wanted::All, &mut |to| flights.push(Move::step(king, to)));
        }
        flights.into_iter().any(|flight| self.is_safe_before_transfer(flight))
    }

    /// In a shared square that its first piece has left, the second takes its place.
    pub(crate) fn close_ranks(&mut self, left: Square) {
        let square = self.rules.geometry.ground(left);
        if self.rules.spec.layers == Layers::SharedCells
            && self.board[square].is_empty()
            && self.board[square.twin()].is_piece()
        {
            self.board.shift(square.twin(), square);
        }
    }

    pub(super) fn leave_trail(&mut self, left: Square) {
        if self.rules.spec.trail && self.board[left].is_empty() {
            self.board.put(left, Piece::WALL);
        }
    }

    /// Walls off all that lies outside the pieces' rectangle.
    pub(super) fn shrink(&mut self) {
        let first_move = u32::from(self.rules.spec.shrink_from_move);
        if first_move == 0 || self.move_number() < first_move || self.now.pending.is_trial() {
            return;
        }
        let pieces = self.board.occupied().filter(|&square| self.board[square].is_piece());
        let (files, ranks) = pieces.fold((0u32, 0u32), |(files, ranks), square| {
            (files | 1 << square.file(), ranks | 1 << square.rank())
        });
        let is_within = |lines: u32, line: usize| lines >> line != 0 && lines << (31 - line) != 0;
        let (last_file, last_rank) = (self.rules.geometry.files - 1, self.rules.geometry.ranks - 1);
        if files & ranks & 1 != 0 && files >> last_file & ranks >> last_rank != 0 {
            return;
        }
        let squares = self.rules.geometry.squares;
        for square in squares
            .iter()
            .filter(|square| !is_within(files, square.file()) || !is_within(ranks, square.rank()))
        {
            if self.board[square].is_empty() {
                self.board.put(square, Piece::WALL);
            }
        }
    }
}
