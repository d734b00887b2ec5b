//! How games end.

pub(crate) mod connect;
pub(crate) mod counting;
mod mate;
pub(crate) mod material;
pub(crate) mod race;
pub(crate) mod repetition;

use std::cmp::Ordering;

use bismar_game::{Outcome, Side};

use crate::frame::Pending;
use crate::rules::Assumption::*;
use crate::rules::Mechanism;
use crate::rules::endings::Ending;
use crate::spec::*;
use crate::{Action, Move, Position, Rules};

pub(crate) fn stalemate(spec: &Spec) -> Option<Mechanism> {
    let mechanism = Mechanism::ruling_out(&[OnlyMateWins]);
    match spec.stalemate {
        Stalemate::Draw => None,
        Stalemate::Loss | Stalemate::FewerMen | Stalemate::MoreMen => Some(mechanism),
        Stalemate::Win => Some(mechanism.rules_out(&[RareZugzwang])),
        Stalemate::Pass => Some(mechanism.rules_out(&[IndependentMoves])),
    }
}

pub(crate) fn full_board(spec: &Spec) -> Option<Mechanism> {
    spec.full_board.then(|| Mechanism::ruling_out(&[OnlyMateWins]))
}

pub(crate) fn komi(spec: &Spec) -> Option<Mechanism> {
    spec.komi.map(|komi| Mechanism::ruling_out(&[]).refused_if(!komi.is_finite(), &[], "it must be a number"))
}

impl Rules {
    /// Whether a side can win only by giving mate, repetition and the move limit aside.
    pub fn only_mate_wins(&self) -> bool {
        let spec = &self.spec;
        self.traits.has_check_rule
            && self.endings.sudden.is_empty()
            && !self.endings.judges_mates
            && (spec.checkmate, spec.stalemate, spec.komi) == (Verdict::Loss, Stalemate::Draw, None)
    }
}

impl Position {
    /// Whether another pass would end the game.
    pub(crate) fn follows_pass(&self) -> bool {
        self.now.last.is_some_and(|last| last.action() == Action::Pass)
            && self.rules.endings.sudden.contains(&Ending::Passes)
    }

    pub fn outcome(&mut self) -> Option<Outcome> {
        self.plain_outcome().or_else(|| (!self.has_legal_move()).then(|| self.outcome_without_moves()))
    }

    /// Every ending but mate and stalemate, which cost a search for a move.
    #[inline(always)]
    pub fn plain_outcome(&mut self) -> Option<Outcome> {
        for index in 0..self.rules.endings.sudden.len() {
            if let Some(outcome) = self.sudden_outcome(self.rules.endings.sudden[index]) {
                return Some(outcome);
            }
        }
        let (spec, now) = (&self.rules.spec, &self.now);
        let quiet = if spec.move_limit_in == Unit::Turns && self.rules.traits.has_long_turns {
            now.quiet_turns.min(now.clock)
        } else {
            now.clock
        };
        let is_repeated = now.repeats >= spec.repetition_count - 1;
        let is_too_long = spec.move_limit > 0 && quiet >= spec.move_limit;
        if is_repeated || is_too_long || now.extras.count > now.extras.count_limit {
            return self.slow_outcome(is_repeated, is_too_long);
        }
        None
    }

    #[inline]
    fn sudden_outcome(&mut self, ending: Ending) -> Option<Outcome> {
        match ending {
            Ending::RoyalTaken => self.royal_taken(),
            Ending::Extinction => self.extinction(),
            Ending::Goal => self.goal_reached(),
            Ending::CheckLimit => {
                let winner = Side::BOTH
                    .into_iter()
                    .find(|&side| self.now.extras.checks[side] >= self.rules.spec.check_limit);
                winner.map(|side| Outcome::win(side, "check-limit"))
            }
            Ending::Castling => self.castling_goal(),
            Ending::Connection => self.connection_made(),
            Ending::FullBoard => {
                let is_full = !self.rules.geometry.squares.iter().any(|square| self.is_vacant(square));
                is_full.then(|| self.drawn("full-board"))
            }
            Ending::MoveRepetition => self.move_repetition(),
            Ending::OnlyPromotions => self.has_only_promotions().then(|| self.drawn("stalemate")),
            Ending::BareKing => self.bare_king(),
            Ending::Passes => self.ending_by_pass(),
            Ending::Impasse => self.impasse(),
        }
    }

    #[cold]
    fn slow_outcome(&mut self, is_repeated: bool, is_too_long: bool) -> Option<Outcome> {
        if self.now.pending != Pending::Nothing || !self.has_legal_move() {
            return None;
        }
        let is_counted_out = self.now.extras.count > self.now.extras.count_limit;
        (is_repeated.then(|| self.repetition_outcome()).flatten())
            .or_else(|| is_too_long.then(|| self.drawn("move-rule")))
            .or_else(|| is_counted_out.then(|| self.drawn("counting")))
    }

    /// In check, where the rules know check.
    #[inline]
    pub fn is_checked(&self) -> bool {
        self.now.checker.is_some() && self.rules.spec.royalty == Royalty::Check
    }

    fn outcome_without_moves(&mut self) -> Outcome {
        let side = self.now.mover;
        if self.is_checked() && (!self.rules.spec.mate_needs_flight || self.has_apparent_flight()) {
            return self.verdict(self.mate_verdict(), side, "checkmate");
        }
        let verdict = match self.rules.spec.stalemate {
            Stalemate::Loss => Verdict::Loss,
            Stalemate::Win => Verdict::Win,
            Stalemate::Draw | Stalemate::Pass => Verdict::Draw,
            rule @ (Stalemate::FewerMen | Stalemate::MoreMen) => {
                let lead = self.board.pieces_on_board(side).cmp(&self.board.pieces_on_board(!side));
                match if rule == Stalemate::MoreMen { lead } else { lead.reverse() } {
                    Ordering::Greater => Verdict::Win,
                    Ordering::Equal => Verdict::Draw,
                    Ordering::Less => Verdict::Loss,
                }
            }
        };
        self.verdict(verdict, side, "stalemate")
    }

    /// The side that made the last move, or that would have.
    fn last_mover(&self) -> Side {
        self.past.last().map_or(!self.now.mover, |frame| frame.mover)
    }

    fn verdict(&self, verdict: Verdict, side: Side, ending: &'static str) -> Outcome {
        match verdict {
            Verdict::Win => Outcome::win(side, ending),
            Verdict::Loss => Outcome::win(!side, ending),
            Verdict::Draw => self.drawn(ending),
        }
    }

    /// A draw, unless points decide it.
    fn drawn(&self, ending: &'static str) -> Outcome {
        let points = |side: Side| {
            let in_hand = if self.rules.spec.komi_counts_hand { self.points_in_hand(side) } else { 0 };
            f64::from(in_hand + self.points_on_board(side, |_| true))
        };
        let lead = self.rules.spec.komi.map(|komi| points(Side::A) - points(Side::B) - komi);
        match lead {
            Some(lead) if lead > 0.0 => Outcome::win(Side::A, ending),
            Some(lead) if lead < 0.0 => Outcome::win(Side::B, ending),
            _ => Outcome::draw(ending),
        }
    }

    fn ending_by_pass(&self) -> Option<Outcome> {
        let is_pass = |last: Option<Move>| {
            last.is_some_and(|last| last.action() == Action::Pass && last.wall().is_none())
        };
        if !is_pass(self.now.last) || self.now.pending != Pending::Nothing {
            return None;
        }
        if self.rules.spec.facing == Facing::Bikjang && self.kings_face() {
            return Some(self.drawn("bikjang"));
        }
        let before = self.past.iter().rev().find(|frame| frame.pending == Pending::Nothing)?;
        is_pass(before.last).then(|| self.drawn("double-pass"))
    }
}
