//! The scores by which moves are ordered.

use bismar_fairy::{Action, Move, Piece, Position};

use super::linear::LinearWeights;
use super::params::POLICY;
use super::placement::Sums;
use super::tactics::prize_from;
use super::trace::Tapered;
use crate::history::{Continuation, History, Slot};
use crate::model::Weights;

pub(super) struct MoveScorer {
    check: i32,
    /// For each point that the move gains in the square tables.
    square: i32,
    drop_penalty: i32,
    /// For stepping into a pawn's attack, or out of one.
    pawn_danger: i32,
    /// In a turn of several moves, for each point that the piece could take next.
    preparation: i32,
}

/// The piece that stands on a move's end square after it.
#[inline(always)]
fn arriving(position: &Position, chosen: Move) -> Piece {
    chosen.becomes().map_or(position.board()[chosen.from()], |kind| Piece::new(position.mover(), kind))
}

#[inline(always)]
pub(super) fn slot(position: &Position, chosen: Move) -> Slot {
    Slot { piece: arriving(position, chosen).index(), from: chosen.from().index(), to: chosen.to().index() }
}

#[inline(always)]
pub(super) fn last_slot(position: &Position) -> Slot {
    position.last_move().map_or(Slot::default(), |last| Slot {
        piece: position.board()[last.to()].index(),
        from: last.from().index(),
        to: last.to().index(),
    })
}

/// Each move's histories, in the units of its policy features.
#[inline(always)]
pub(super) fn histories(position: &Position, history: &History) -> impl Fn(Move) -> i32 {
    let last = Continuation::of(last_slot(position));
    move |chosen| 2 * history.score(slot(position, chosen), last)
}

impl MoveScorer {
    pub fn new(weights: &Weights) -> MoveScorer {
        let [check, square, drop_penalty, pawn_danger, preparation] =
            POLICY.map(|(name, ..)| weights.get(name).expect("the schema declares it"));
        MoveScorer { check, square, drop_penalty, pawn_danger, preparation }
    }

    /// Scores moves by their policy features, in the order in which they were generated.
    #[inline(always)]
    pub fn scores(
        &self,
        position: &Position,
        linear: &LinearWeights,
        sums: &Sums,
    ) -> impl FnMut(Move) -> i32 {
        let (rules, board, side) = (position.rules(), position.board(), position.mover());
        let (placement, phase) = (&linear.placement, linear.phase(sums));
        let (pawn_attacks, target) = (&linear.pawns(sums).attacks[!side], board.chief_royal(!side));
        // Whoever chooses the enemy's move wants the worst.
        let (gain_sign, own_sign) = (position.chooser().sign(), position.chooser().sign() * side.sign());
        let mut origin = (None, Tapered::default(), 0);
        let (moves_twice, mut last_capture, mut put_backs) = (position.may_move_twice(), None, 0);
        move |chosen| {
            let (from, to, piece) = (chosen.from(), chosen.to(), arriving(position, chosen));
            if !piece.is_piece() || chosen.action() == Action::Pass {
                return -self.check;
            }
            let is_drop = chosen.action() == Action::Drop;
            // One piece's moves come together, so what it leaves is worked out once.
            if !is_drop && origin.0 != Some(from) {
                let worth = placement.worth(position, board[from], from);
                origin = (Some(from), worth, i32::from(pawn_attacks.contains(from)));
            }
            let (before, escape) = if is_drop { (placement.in_hand(piece), 0) } else { (origin.1, origin.2) };
            let (mut gain, mut penalties) =
                (placement.worth(position, piece, to) - before, i32::from(is_drop));
            if !chosen.is_direct()
                && let Some((taken, reborn, place)) = position.put_back(chosen)
            {
                gain +=
                    placement.worth(position, reborn, place) - placement.worth(position, board[taken], taken);
                // Otherwise the many forms of one capture would crowd out all other moves.
                put_backs =
                    if last_capture.replace((from, to)) == Some((from, to)) { put_backs + 1 } else { 0 };
                penalties += put_backs;
            }
            let mut score =
                gain_sign * self.square * gain.points(phase).clamp(-400, 400) - self.drop_penalty * penalties;
            let to = if is_drop { to } else { position.landing(to) };
            if target
                .is_some_and(|target| position.seems_to_attack(rules.profile(side, piece.kind()), to, target))
            {
                score += own_sign * self.check;
            }
            if moves_twice {
                score += self.preparation * prize_from(position, &linear.worths, piece, to);
            } else if sums.pawns[!side] > 0 && !rules.piece_type(piece.kind()).spec.pawn {
                score += own_sign * self.pawn_danger * (escape - i32::from(pawn_attacks.contains(to)));
            }
            score
        }
    }
}

/// Puts the forms of each capture in order of where its victim is worth the least to its side.
pub(super) fn sort_put_backs(position: &Position, linear: &LinearWeights, sums: &Sums, moves: &mut [Move]) {
    let (phase, side) = (linear.phase(sums), position.mover());
    let capture = |chosen: &Move| (chosen.from(), chosen.to(), chosen.becomes());
    for forms in moves.chunk_by_mut(|one, other| capture(one) == capture(other)) {
        forms.sort_by_cached_key(|&form| {
            let (_, reborn, place) = position.put_back(form)?;
            let worth = linear.placement.worth(position, reborn, place).points(phase);
            // Equals go by the mover's own view of the board, or one colour would fare better.
            Some((-position.chooser().sign() * worth, position.rules().geometry.seen_by(side, place)))
        });
    }
}
