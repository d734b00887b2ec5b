//! Effects of the board itself: two boards, shared cells, trails and shrinking.

use crate::spec::Layers;
use crate::{Action, Man, Move, Position, Square, Wanted};

impl Position {
    /// Where a man who moves to `to` ends.
    #[inline(always)]
    pub fn landing(&self, to: Square) -> Square {
        if self.rules.spec.layers == Layers::Alice { to.twin() } else { to }
    }

    /// Passes a man who has just moved to the other board.
    pub(super) fn transfer(&mut self, at: Square) {
        if self.rules.spec.layers == Layers::Alice && self.board[at].is_man() {
            self.board.shift(at, at.twin());
        }
    }

    /// A royal man's step must be safe on the board where he makes it, too.
    pub(crate) fn is_safe_before_transfer(&mut self, step: Move) -> bool {
        let (from, to, side) = (step.from(), step.to(), self.now.mover);
        if step.action() != Action::Step || !self.board[from].is_royal() {
            return true;
        }
        let moment = self.board.moment();
        if self.board[to].is_man() {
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

    /// In a shared cell that its first man has left, the second takes his place.
    pub(crate) fn close_ranks(&mut self, left: Square) {
        let cell = self.rules.geometry.ground(left);
        if self.rules.spec.layers == Layers::SharedCells
            && self.board[cell].is_empty()
            && self.board[cell.twin()].is_man()
        {
            self.board.shift(cell.twin(), cell);
        }
    }

    pub(super) fn leave_trail(&mut self, left: Square) {
        if self.rules.spec.trail && self.board[left].is_empty() {
            self.board.put(left, Man::WALL);
        }
    }

    /// Walls off all that lies outside the men's rectangle.
    pub(super) fn shrink(&mut self) {
        let first_move = u32::from(self.rules.spec.shrink_from_move);
        if first_move == 0 || self.move_number() < first_move || self.now.pending.is_trial() {
            return;
        }
        let men = self.board.occupied().filter(|&cell| self.board[cell].is_man());
        let (files, ranks) = men
            .fold((0u32, 0u32), |(files, ranks), cell| (files | 1 << cell.file(), ranks | 1 << cell.rank()));
        let is_within = |lines: u32, line: usize| lines >> line != 0 && lines << (31 - line) != 0;
        let (last_file, last_rank) = (self.rules.geometry.files - 1, self.rules.geometry.ranks - 1);
        if files & ranks & 1 != 0 && files >> last_file & ranks >> last_rank != 0 {
            return;
        }
        let cells = self.rules.geometry.cells;
        for cell in
            cells.iter().filter(|cell| !is_within(files, cell.file()) || !is_within(ranks, cell.rank()))
        {
            if self.board[cell].is_empty() {
                self.board.put(cell, Man::WALL);
            }
        }
    }
}
