//! Who moves next, and who chooses.

pub(crate) mod offers;
pub(crate) mod series;

use crate::frame::Pending;
use crate::spec::Capture;
use crate::{Move, Position};

impl Position {
    #[inline(always)]
    pub(crate) fn take_turn(&mut self, made: Move) {
        if self.rules.traits.has_long_turns {
            return self.move_in_series(made);
        }
        self.move_pieces(made);
        if self.rules.spec.capture == Capture::MateInOrder && self.has_removals() {
            self.now.pending = Pending::Removing;
            return;
        }
        (self.now.mover, self.now.chooser) = (!self.now.mover, !self.now.mover);
        self.now.turn += 1;
    }
}
