//! The emperor, which goes anywhere but may not take what is protected.

use bismar_game::Side;

use crate::rules::Assumption::*;
use crate::rules::Mechanism;
use crate::spec::EmperorTakes;
use crate::{Move, Position, Profile, Square, Wanted};

pub(super) fn emperor() -> Mechanism {
    Mechanism::ruling_out(&[PlainChecks, UnconditionalCaptures])
}

impl Position {
    fn emperors(&self, side: Side) -> impl Iterator<Item = Square> + '_ {
        self.rules
            .emperors
            .iter()
            .flat_map(move |&kind| self.board.squares_of(self.rules.piece(side, kind)))
            .copied()
    }

    /// Whether a piece of `side` other than the one on `square` could capture there.
    fn is_protected(&self, square: Square, side: Side) -> bool {
        self.emperors(side).any(|emperor| emperor != square) || self.is_attacked(square, side)
    }

    pub(super) fn emperor_squares(&self, profile: &Profile, wanted: Wanted, visit: &mut dyn FnMut(Square)) {
        let enemy = !profile.side;
        if wanted == Wanted::All {
            self.rules
                .geometry
                .places
                .iter()
                .filter(|&square| self.board[square].is_empty())
                .for_each(&mut *visit);
        }
        // An enemy emperor protects all the others, which spares trying each.
        if self.rules.spec.emperor_takes == EmperorTakes::Unprotected && self.emperors(enemy).next().is_some()
        {
            self.emperors(enemy).for_each(visit);
        } else {
            self.board.pieces_of(enemy).for_each(visit);
        }
    }

    pub(crate) fn obeys_emperor_rule(&mut self, step: Move) -> bool {
        let (enemy, to) = (!self.now.mover, step.to());
        match self
            .victim_at_end(step)
            .filter(|_| self.rules.emperors.contains(&self.board[step.from()].kind()))
        {
            None => true,
            Some(_) if self.rules.spec.emperor_takes == EmperorTakes::Unprotected => {
                !self.after(step, |after| after.is_protected(to, enemy))
            }
            Some(victim) => !victim.is_royal() || !self.is_protected(to, enemy),
        }
    }

    pub(crate) fn emperor_threat(&self, square: Square, by: Side) -> Option<Square> {
        self.emperors(by).next().filter(|_| !self.is_protected(square, !by))
    }
}
