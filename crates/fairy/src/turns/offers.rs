//! Moves that take more than one choice: offers and refusals, a promotion that the pawn's owner picks, and
//! removals in an order of the mover's choosing.

use bismar_game::Side;

use crate::frame::Pending;
use crate::moves::retain_from;
use crate::rules::Assumption::*;
use crate::rules::Mechanism;
use crate::spec::{Offers, Picker, Spec};
use crate::{Action, Move, Position};

pub(crate) fn offers(spec: &Spec) -> Option<Mechanism> {
    match spec.offers {
        Offers::None => None,
        Offers::Refusal | Offers::RefusalOfAll | Offers::Compromise => Some(
            Mechanism::ruling_out(&[NoOffers, IndependentMoves])
                .needs(&[OwnPieces], "these both decide who picks a move"),
        ),
    }
}

impl Position {
    /// Whether the chooser is in the middle of a move, so that the pieces do not show how things stand.
    pub fn is_undecided(&self) -> bool {
        !matches!(self.now.pending, Pending::Nothing | Pending::Refused(_))
    }

    fn owner_picks_promotion(&self) -> bool {
        self.now.chooser != self.now.mover && self.rules.spec.promotion_picker == Picker::Owner
    }

    pub(crate) fn choices(&mut self, moves: &mut Vec<Move>) {
        let first = moves.len();
        match self.now.pending {
            Pending::Offered(_) if self.rules.spec.offers != Offers::Compromise => {
                moves.extend([Move::ACCEPT, Move::REFUSE])
            }
            Pending::Either(one, other) => moves.extend([one, other]),
            Pending::Removing => Side::BOTH.into_iter().for_each(|side| self.removals(side, moves)),
            Pending::Offered(offer) | Pending::Refused(offer) => {
                self.filtered_moves(moves);
                retain_from(moves, first, |legal| legal != offer);
            }
            Pending::Promoting(step) => {
                self.filtered_moves(moves);
                retain_from(moves, first, |legal| legal.is_step() && legal.unpromoted() == step);
            }
            Pending::Nothing | Pending::Trial => {
                self.filtered_moves(moves);
                if self.owner_picks_promotion() {
                    leave_promotions_open(first, moves);
                }
            }
        }
    }

    /// Takes one choice. Returns the move to make, once that is settled.
    pub(crate) fn negotiate(&mut self, chosen: Move) -> Option<Move> {
        let (mover, offers) = (self.now.mover, self.rules.spec.offers);
        let (pending, chooser) = match std::mem::replace(&mut self.now.pending, Pending::Nothing) {
            Pending::Offered(offer) if chosen == Move::ACCEPT => return Some(offer),
            Pending::Offered(offer) if chosen == Move::REFUSE => (Pending::Refused(offer), mover),
            Pending::Offered(offer) => (Pending::Either(offer, chosen), !mover),
            Pending::Nothing if chosen.action() == Action::Null => return Some(chosen),
            Pending::Nothing
                if offers == Offers::RefusalOfAll
                    || offers != Offers::None && self.count_filtered(|_| true) > 1 =>
            {
                (Pending::Offered(chosen), if offers == Offers::Compromise { mover } else { !mover })
            }
            Pending::Nothing if self.is_promotion_open(chosen) => (Pending::Promoting(chosen), mover),
            _ => return Some(chosen),
        };
        (self.now.pending, self.now.chooser) = (pending, chooser);
        None
    }

    fn is_promotion_open(&mut self, chosen: Move) -> bool {
        let may_promote = || {
            self.rules
                .profile(self.now.mover, self.board[chosen.from()].kind())
                .may_promote_from(chosen.from())
        };
        self.owner_picks_promotion()
            && chosen.is_step()
            && may_promote()
            && self.count_filtered(|legal| legal.unpromoted() == chosen) > 1
    }

    fn count_filtered(&mut self, counts: impl Fn(Move) -> bool) -> usize {
        self.with_list(|position, moves| {
            position.filtered_moves(moves);
            moves.iter().filter(|&&legal| counts(legal)).count()
        })
    }

    pub(super) fn has_removals(&mut self) -> bool {
        Side::BOTH.iter().all(|&side| !self.board.royals(side).is_empty())
            && self.with_list(|position, mated| {
                Side::BOTH.into_iter().for_each(|side| position.removals(side, mated));
                !mated.is_empty()
            })
    }
}

/// Merges the forms of each step that has several.
fn leave_promotions_open(first: usize, moves: &mut Vec<Move>) {
    let mut index = first;
    while index < moves.len() {
        let step = moves[index].unpromoted();
        let is_form = |other: Move| other.is_step() && other.unpromoted() == step;
        if moves[index].becomes().is_some()
            && moves[first..].iter().filter(|&&other| is_form(other)).count() > 1
        {
            moves[index] = step;
            retain_from(moves, index + 1, |other| !is_form(other));
        }
        index += 1;
    }
}
