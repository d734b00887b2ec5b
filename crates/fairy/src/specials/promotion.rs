//! Promotion, chosen or automatic.

use crate::spec::{Capture, Drops, Promotion, Rebirth, Stuck};
use crate::{Kind, Move, Piece, Position, Profile, Square, Stock};

impl Position {
    /// Appends a step with each promotion that it allows, and without one if it may.
    pub(crate) fn promotions(&self, step: Move, profile: &Profile, moves: &mut Vec<Move>) {
        let (spec, piece_type) = (&self.rules.spec, self.rules.piece_type(profile.kind()));
        let zone = &piece_type.promotion_zone[profile.side];
        let (starts_in, ends_in, is_stuck) =
            (zone.contains(step.from()), zone.contains(step.to()), profile.stuck.contains(step.to()));
        let is_capture = self.is_capture(step);
        if is_capture && matches!(spec.capture, Capture::Rifle | Capture::Mutate) {
            return moves.push(step);
        }
        let may = match piece_type.promotion {
            Promotion::Forced | Promotion::InZone => ends_in,
            Promotion::TouchingZone => starts_in || ends_in,
            Promotion::EnteringZone => is_stuck || if starts_in { is_capture } else { ends_in },
            Promotion::OnCapture => false,
            Promotion::OptionalOnCapture => {
                is_capture
                    && self
                        .victims(step)
                        .all(|victim| !self.forces_change(self.board[victim], self.board[step.from()]))
            }
        };
        if may {
            let options =
                piece_type.promotes_to.iter().filter(|&&kind| self.may_become(kind, step, is_capture));
            moves.extend(options.map(|&kind| step.becoming(kind)));
        }
        if !(may && piece_type.promotion == Promotion::Forced || is_stuck && spec.stuck == Stuck::MustPromote)
        {
            moves.push(step);
        }
    }

    fn may_become(&self, kind: Kind, step: Move, is_capture: bool) -> bool {
        let (spec, side) = (&self.rules.spec, self.now.mover);
        let piece = self.rules.piece(side, kind);
        self.rules
            .piece_type(kind)
            .spec
            .limit
            .is_none_or(|limit| self.board.squares_of(piece).len() < limit.into())
            && (spec.drops != Drops::Hostages || self.board.stock(Stock::Prison, piece) > 0)
            && (spec.rebirth != Rebirth::Capturer
                || !is_capture
                || self.can_go_home(side, kind, step.from(), step.to()))
    }

    /// Whether taking `victim` leaves a piece that promotes by capturing no choice.
    fn forces_change(&self, victim: Piece, capturer: Piece) -> bool {
        self.rules.piece_type(victim.kind()).is_promoted_form() || self.contagion(victim, capturer).is_some()
    }

    fn contagion(&self, victim: Piece, capturer: Piece) -> Option<Kind> {
        self.rules
            .piece_type(victim.kind())
            .gives
            .filter(|_| self.rules.spec.contagion && !capturer.is_royal())
    }

    /// What a capture turns the capturer into, without a choice.
    #[inline]
    pub(crate) fn change_by_capture(&self, capturer: Piece, victims: &[(Square, Piece)]) -> Option<Kind> {
        let piece_type = self.rules.piece_type(capturer.kind());
        let is_automatic = match piece_type.promotion {
            Promotion::OnCapture => true,
            Promotion::OptionalOnCapture => {
                victims.iter().any(|victim| self.forces_change(victim.1, capturer))
            }
            _ => false,
        };
        let caught = victims.iter().rev().find_map(|victim| self.contagion(victim.1, capturer));
        caught.or(piece_type.promotes_to.first().copied().filter(|_| is_automatic))
    }

    pub(crate) fn promote(&mut self, at: Square, kind: Kind) {
        let (was, side, piece_type) = (self.board[at], self.now.mover, self.rules.piece_type(kind));
        let is_marked = self.rules.traits.marks_promoted && !piece_type.is_promoted_form();
        let flags =
            (self.rules.piece(side, kind).0 & Piece::ROYAL) | (Piece::PROMOTED * u32::from(is_marked));
        self.board.replace(at, was.with_kind(kind).without(Piece::UNMOVED).with(flags));
        self.now.clock = 0;
        if self.rules.spec.drops == Drops::Hostages {
            self.board.store(Stock::Prison, Piece::new(side, kind), -1);
            self.board.store(Stock::Prison, Piece::new(side, was.kind()), 1);
        }
    }
}
