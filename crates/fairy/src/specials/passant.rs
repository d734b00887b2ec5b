//! Capture in passing.

use bismar_game::mix;

use crate::legal::retain_from;
use crate::{Action, Move, Position, Square, Vector};

/// A pawn who may be taken on a cell that he has just crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Passant {
    pub crossed: Square,
    pub pawn: Square,
}

impl Position {
    #[inline(always)]
    pub(crate) fn passants(&self) -> &[Passant] {
        &self.passants[self.now.passants.0 as usize..]
    }

    pub(crate) fn add_passant(&mut self, passant: Passant) {
        self.passants.push(passant);
        self.now.passants.1 = self.passants.len() as u32;
    }

    /// Whether a FEN names every long step of such a pawn, and where he landed: so Fairy-Stockfish writes
    /// those that also step aslant.
    pub(crate) fn is_oblique_pawn(&self, pawn: Square) -> bool {
        self.rules.piece(self.board[pawn].kind()).steps_aslant
    }

    /// Whether it belongs to the position that a pawn has crossed this cell.
    pub(crate) fn matters(&self, passant: Passant) -> bool {
        let enemy = !self.board[passant.pawn].side();
        let can_take = |from: Square| {
            self.rules.piece(self.board[from].kind()).takes_passant
                && self.may_travel(from, passant.crossed, enemy)
        };
        self.find_attacker(passant.crossed, enemy, can_take).is_some() || self.is_oblique_pawn(passant.pawn)
    }

    /// A capture that may not be made, as by a pinned man, does not make a position another.
    #[cold]
    pub(crate) fn passant_key(&mut self) -> u64 {
        let may_take = self.rules.traits.has_long_turns
            || self.with_list(|position, captures| {
                position.passant_moves(0, captures);
                let guard = position.guard();
                captures.iter().any(|&capture| position.is_safe(&guard, capture))
            });
        let keys = self.passants().iter().map(|it| mix(it.crossed.index() as u64, it.pawn.index() as u64));
        keys.filter(|_| may_take).fold(0, |all, key| all ^ key)
    }

    /// A pawn has made a quiet step of more than one cell.
    pub(crate) fn note_stride(&mut self, from: Square, to: Square) {
        let geometry = &self.rules.geometry;
        let (from, way) = (geometry.origin(from), geometry.displacement(from, to));
        let steps = way.length() as i32;
        if way.x % steps != 0 || way.y % steps != 0 {
            return;
        }
        let step = Vector { x: way.x / steps, y: way.y / steps };
        let pawn = self.landing(to);
        let mut crossed = from;
        for _ in 1..steps {
            crossed = self.rules.geometry.step(crossed, step).0;
            let passant = Passant { crossed, pawn };
            if self.board[crossed].is_empty() && self.board[pawn].is_man() && self.matters(passant) {
                self.add_passant(passant);
            }
        }
    }

    /// The mover's steps begin at `first`.
    #[inline(always)]
    pub(crate) fn passant_moves(&self, first: usize, moves: &mut Vec<Move>) {
        let side = self.now.mover;
        for &Passant { crossed, pawn } in self.passants() {
            if !self.board[pawn].belongs_to(!side) || !self.board[crossed].is_empty() {
                continue;
            }
            self.find_attacker(crossed, side, |from| {
                let (man, step) = (self.board[from], Move::new(Action::Passant, from, crossed));
                let is_known = |known: &Move| {
                    known.action() == Action::Passant && (known.from(), known.to()) == (from, crossed)
                };
                if self.rules.piece(man.kind()).takes_passant
                    && from != pawn
                    && self.may_move_in_turn(man)
                    && !moves[first..].iter().any(is_known)
                {
                    // A quiet step to the same cell would have the same name.
                    retain_from(moves, first, |known| known.unpromoted() != Move::step(from, crossed));
                    self.offer(step.with_via(pawn), self.rules.profile(side, man.kind()), moves);
                }
                false
            });
        }
    }
}
