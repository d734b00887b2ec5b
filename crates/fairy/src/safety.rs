//! Whether a candidate move leaves the mover's royal piece safe, and obeys the rules about the check it gives.
//!
//! The sure way is to make the move and look. A [`Guard`] tells the few moves that need it from the rest.

use bismar_game::Side;

use crate::rules::Assumption::*;
use crate::rules::Mechanism;
use crate::rules::profile::Aim;
use crate::spec::{Facing, Layers, Repetition, Royalty, SeveralRoyals, Spec, TurnCheck};
use crate::{Action, Move, Piece, PieceType, Position, Square};

pub(crate) fn royalty(spec: &Spec) -> Option<Mechanism> {
    Some(match spec.royalty {
        Royalty::Check => Mechanism::ruling_out(&[]).needs(
            &[CapturesByMoving],
            "pieces that are not taken by moving give no check, so it needs royalty = \"capture\"",
        ),
        Royalty::Capture => Mechanism::ruling_out(&[CheckRule]),
    })
}

pub(crate) fn several_royals(spec: &Spec) -> Option<Mechanism> {
    match spec.several_royals {
        SeveralRoyals::Last => None,
        SeveralRoyals::All => Some(Mechanism::ruling_out(&[UnlimitedChecks])),
        SeveralRoyals::Each | SeveralRoyals::Duple => Some(Mechanism::ruling_out(&[PlainPins])),
    }
}

pub(crate) fn checks(spec: &Spec) -> Option<Mechanism> {
    (!spec.checks).then(|| Mechanism::ruling_out(&[UnlimitedChecks]))
}

/// It rules nothing out, since a [`Guard`] watches the line between the kings.
pub(crate) fn facing(spec: &Spec) -> Option<Mechanism> {
    match spec.facing {
        Facing::Allowed | Facing::Illegal | Facing::Attack => None,
        Facing::Bikjang => Some(Mechanism::ruling_out(&[]).refused_if(
            !spec.pass,
            &["pass"],
            "bikjang is claimed by a pass, so it needs pass = true",
        )),
    }
}

/// It can be taken en passant.
pub(crate) fn royal_pawn(piece_type: &PieceType) -> Option<Mechanism> {
    (piece_type.spec.royal && piece_type.spec.pawn).then(|| Mechanism::ruling_out(&[PlainPins]))
}

/// It checks the side that moves it.
pub(crate) fn neutral(piece_type: &PieceType) -> Option<Mechanism> {
    piece_type.spec.neutral.then(|| {
        Mechanism::ruling_out(&[PlainRoutes, PlainPins])
            .needs(&[UnsharedSquares], "neutral pieces cannot share squares")
    })
}

/// A rectangle of the grid, or a union of them with the squares where their files and ranks cross.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Area {
    files: u32,
    ranks: u32,
}

impl Area {
    const ALL: Area = Area { files: u32::MAX, ranks: u32::MAX };

    #[inline]
    pub fn add_between(&mut self, one: Square, other: Square) {
        let span = |a: usize, b: usize| (2u32 << a.max(b)).wrapping_sub(1 << a.min(b));
        self.files |= span(one.file(), other.file());
        self.ranks |= span(one.rank(), other.rank());
    }

    #[inline(always)]
    pub fn contains(self, square: Square) -> bool {
        self.files >> square.file() & self.ranks >> square.rank() & 1 != 0
    }
}

/// What is known about the safety of one position's moves before any is tried.
#[derive(Clone, Copy, Debug)]
pub struct Guard {
    /// The royal piece that must be kept out of check.
    king: Option<Square>,
    /// A move that leaves it may open an attack.
    danger: Area,
    /// Whether a move that enters it may do so too, by giving a hopper a hurdle.
    minds_entry: bool,
    /// In check, a move of another piece is no answer unless it touches this.
    rescue: Area,
}

impl Guard {
    /// Whether it depends only on a move's origin if it needs a look.
    #[inline]
    pub(crate) fn is_calm(&self) -> bool {
        !self.minds_entry
    }

    #[inline]
    fn doubt_all(&mut self) {
        (self.danger, self.minds_entry) = (Area::ALL, true);
    }
}

impl Position {
    #[inline(always)]
    pub fn guard(&self) -> Guard {
        let (rules, side) = (&*self.rules, self.now.mover);
        let mut guard = Guard { king: None, danger: Area::default(), minds_entry: false, rescue: Area::ALL };
        if let (Some(checker), &[king]) = (self.now.checker, self.board.royals(side))
            && !rules.traits.has_effects
            && rules.traits.has_plain_checks
            && !rules.profile(!side, self.board[checker].kind()).wanders
        {
            guard.rescue = Area::default();
            guard.rescue.add_between(king, checker);
        }
        let keeps_safe = rules.spec.royalty == Royalty::Check;
        match *self.board.royals(side) {
            _ if rules.traits.tries_all => guard.doubt_all(),
            [king] if keeps_safe && self.now.checker.is_none() => self.watch_king(king, &mut guard),
            [_] if keeps_safe => guard.doubt_all(),
            [] if keeps_safe && rules.has_royals(side) => guard.doubt_all(),
            _ => {}
        }
        if rules.spec.facing != Facing::Allowed {
            self.watch_facing(&mut guard);
        }
        guard
    }

    /// Notes where the pieces that might reach the king by a hop, a lame leap or a bent route can be helped
    /// or hindered.
    #[inline(always)]
    fn watch_king(&self, king: Square, guard: &mut Guard) {
        guard.king = Some(king);
        for &kind in &self.rules.blockable {
            let profile = self.rules.profile(!self.now.mover, kind);
            for &from in self.board.squares_of(profile.piece) {
                if matches!(self.aim(profile, from, king), Aim::Roundabout | Aim::Perhaps) {
                    if profile.wanders {
                        return guard.doubt_all();
                    }
                    guard.danger.add_between(from, king);
                    guard.minds_entry |= profile.hops;
                }
            }
        }
    }

    fn watch_facing(&self, guard: &mut Guard) {
        match (self.board.royals(self.now.mover), self.board.royals(!self.now.mover)) {
            (&[king], &[other]) if guard.king.is_some() && !self.kings_face() => {
                let Some(direction) = king.bearing(other) else { return };
                let screen = self.board.blocker(king, direction);
                if self.board.blocker(screen, direction) == other {
                    guard.danger.add_between(screen, screen);
                }
            }
            _ => guard.doubt_all(),
        }
    }

    /// Whether the piece on `from` is the king, or may shield it.
    #[inline(always)]
    pub(crate) fn is_tied(&self, guard: &Guard, from: Square) -> bool {
        let Some(king) = guard.king else { return guard.danger.contains(from) };
        let is_pinned = |direction: usize| {
            let behind = self.board.blocker(from, direction);
            let range = self.rules.reach[!self.now.mover][self.board[behind].index()][direction];
            u32::from(range) >= king.distance(behind) && self.board.blocker(king, direction) == from
        };
        from == king || guard.danger.contains(from) || king.bearing(from).is_some_and(is_pinned)
    }

    /// False if a move surely leaves the check standing.
    #[inline(always)]
    pub fn may_answer_check(&self, guard: &Guard, candidate: Move) -> bool {
        let (from, to) = (candidate.from(), candidate.to());
        let crowns = || candidate.becomes().is_some_and(|kind| self.rules.piece_type(kind).spec.royal);
        guard.rescue.contains(to) || guard.rescue.contains(from) || !candidate.is_direct() || crowns()
    }

    #[inline(always)]
    pub fn is_safe(&mut self, guard: &Guard, candidate: Move) -> bool {
        let (from, to, spec) = (candidate.from(), candidate.to(), &self.rules.spec);
        if spec.royalty == Royalty::Check && !self.may_answer_check(guard, candidate) {
            return false;
        }
        let needs_trial = !candidate.is_direct()
            || guard.minds_entry && guard.danger.contains(to)
            || match candidate.action() {
                Action::Drop => self.is_drop_in_doubt(candidate),
                _ => {
                    self.is_tied(guard, from)
                        || self.rules.traits.has_guarded_captures && self.board[to].is_piece()
                }
            };
        !needs_trial || self.survives_trial(candidate)
    }

    /// Whether a lone royal piece's step is safe, where that depends only on what attacks its end. Such steps are most
    /// of the moves that need a trial, and this spares making them.
    #[inline(always)]
    fn is_safe_step(&mut self, step: Move) -> Option<bool> {
        let (traits, side, from, to) = (&self.rules.traits, self.now.mover, step.from(), step.to());
        let is_plain = traits.has_check_rule
            && !(traits.tries_all
                || traits.limits_answers
                || traits.has_guarded_captures
                || traits.may_lose_royals)
            && !traits.routes_wander
            && self.rules.spec.facing == Facing::Allowed
            && step == Move::step(from, to)
            && self.board.royals(side) == [from];
        is_plain.then(|| {
            let king = self.board[from];
            self.board.veil(from, Piece::EMPTY);
            let attacker = self.find_attacker(to, !side, |by| by != to);
            self.board.veil(from, king);
            attacker.is_none()
        })
    }

    #[inline(never)]
    pub(crate) fn survives_trial(&mut self, candidate: Move) -> bool {
        if let Some(is_safe) = self.is_safe_step(candidate) {
            return is_safe;
        }
        let (spec, side) = (&self.rules.spec, self.now.mover);
        let must_unface =
            spec.facing != Facing::Allowed && (spec.facing != Facing::Bikjang || self.kings_face());
        if must_unface && spec.facing == Facing::Bikjang && candidate.action() == Action::Pass {
            return true;
        }
        let (keeps_safe, forbids_repeats) =
            (spec.royalty == Royalty::Check, spec.repetition == Repetition::Illegal);
        let is_two_boards = spec.layers == Layers::Alice;
        if keeps_safe
            && (candidate.action() == Action::Castle && !self.is_castling_way_safe(candidate)
                || is_two_boards && !self.is_safe_before_transfer(candidate))
            || self.rules.traits.has_guarded_captures
                && !(self.obeys_lion_trading(candidate) && self.obeys_emperor_rule(candidate))
            || self.rules.traits.limits_answers && !self.is_lawful_answer(candidate)
        {
            return false;
        }
        let must_look =
            keeps_safe || must_unface || self.rules.traits.tries_all || candidate.action() == Action::Drop;
        let is_sound = |after: &mut Position| {
            !(keeps_safe && after.is_exposed(side) || must_unface && after.kings_face())
                && after.obeys_rules_of_checking(candidate)
        };
        (!must_look || self.after(candidate, is_sound)) && !(forbids_repeats && self.would_repeat(candidate))
    }

    /// After `side`'s move: whether its royal piece could be taken, even en passant. An enemy whose own has just exploded
    /// takes nothing.
    #[inline(always)]
    pub(crate) fn is_exposed(&self, side: Side) -> bool {
        self.checker(side).is_some() && !(self.rules.traits.has_blasts && self.lacks_royal(!side))
            || self.en_passants().iter().any(|en_passant| {
                self.board[en_passant.pawn].has(Piece::ROYAL) && self.board[en_passant.pawn].belongs_to(side)
            })
    }

    /// The move has been applied.
    #[inline(always)]
    fn obeys_rules_of_checking(&mut self, made: Move) -> bool {
        let (spec, enemy) = (&self.rules.spec, !self.now.mover);
        if spec.capture.is_by_mating() {
            return !self.has_mated_itself();
        }
        let is_drop = made.action() == Action::Drop;
        if !(self.rules.traits.limits_checks || is_drop) {
            return true;
        }
        if self.is_promotion_hostile(made) {
            return false;
        }
        if self.checker(enemy).is_none() {
            return true;
        }
        let is_early = spec.turn_check == TurnCheck::LastMoveOnly && self.moves_left_in_turn() > 1;
        if !spec.checks || is_early || is_drop && !spec.drop_checks {
            return false;
        }
        let may_not_mate =
            is_drop && made.becomes().is_some_and(|kind| self.rules.piece_type(kind).spec.no_drop_mate);
        let spares_a_royal = spec.several_royals == SeveralRoyals::All
            && self
                .board
                .royals(enemy)
                .iter()
                .any(|&royal| self.threat_to(royal, self.board[royal]).is_none());
        !(may_not_mate || spares_a_royal) || self.has_reply()
    }

    /// Whether the other side has a safe move, once one has been applied.
    fn has_reply(&mut self) -> bool {
        self.now.mover = !self.now.mover;
        self.now.checker = self.checker(self.now.mover);
        self.has_safe_move()
    }

    fn would_repeat(&mut self, candidate: Move) -> bool {
        self.play(candidate);
        let repeats = self.now.repeats > 0;
        self.undo();
        repeats
    }
}
