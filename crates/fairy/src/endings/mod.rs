//! How games end.

mod counting;
mod material;
mod race;
mod repetition;

use std::cmp::Ordering;

use bismar_game::{BySide, Outcome, Side};

use crate::rules::{kind_named, kinds_named};
use crate::spec::*;
use crate::turns::Pending;
use crate::{Action, Fault, Geometry, Kind, Move, PieceType, Position, SquareSet};

/// An ending that can come while there are still moves, whatever went before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ending {
    RoyalTaken,
    Extinction,
    Goal,
    CheckLimit,
    BareKing,
    Passes,
    Impasse,
}

pub(crate) struct Endings {
    sudden: Vec<Ending>,
    pub has_royals: BySide<bool>,
    /// Whether checks or an ending's moves are counted.
    pub keeps_count: bool,
    pub goal: Option<BySide<SquareSet>>,
    pub goal_pieces: Vec<Kind>,
    /// None stands for all a side's pieces.
    extinction: Vec<Option<Kind>>,
    hunts: Vec<counting::Hunt>,
}

impl Endings {
    pub fn new(spec: &Spec, piece_types: &[PieceType], geometry: &Geometry) -> Result<Endings, Fault> {
        let any_royal = piece_types.iter().any(|piece_type| piece_type.spec.royal);
        let endings = [
            // Under the check rule, an effect or a neutral piece can still take a royal one.
            (
                any_royal
                    && (spec.royalty == Royalty::Capture
                        || spec.capture != Capture::Displace
                        || spec.rebirth != Rebirth::None
                        || piece_types.iter().any(|piece_type| !piece_type.powers.is_empty())),
                Ending::RoyalTaken,
            ),
            (!spec.extinction.is_empty(), Ending::Extinction),
            (spec.goal.is_some(), Ending::Goal),
            (spec.check_limit > 0, Ending::CheckLimit),
            (spec.bare_king != BareKing::None, Ending::BareKing),
            (spec.pass || spec.stalemate == Stalemate::Pass, Ending::Passes),
            (spec.impasse != Impasse::None, Ending::Impasse),
        ];
        let extinct = |id: &String| match id.eq_ignore_ascii_case("all") {
            true => Ok(None),
            false => kind_named(spec, id).map(Some),
        };
        Ok(Endings {
            sudden: endings.into_iter().filter_map(|(is_used, ending)| is_used.then_some(ending)).collect(),
            has_royals: BySide::from_fn(|side| any_royal && !spec.kingless.includes(side)),
            keeps_count: spec.check_limit > 0 || spec.counting.is_some(),
            goal: spec
                .goal
                .as_ref()
                .map(|goal| geometry.region(goal))
                .transpose()
                .map_err(|fault| fault.of("goal"))?,
            goal_pieces: kinds_named(spec, &spec.goal_pieces).map_err(|fault| fault.of("goal_pieces"))?,
            extinction: spec
                .extinction
                .iter()
                .map(extinct)
                .collect::<Result<_, _>>()
                .map_err(|fault| fault.of("extinction"))?,
            hunts: counting::hunts(spec).map_err(|fault| fault.of("counting"))?,
        })
    }
}

impl Position {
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
    pub(crate) fn is_checked(&self) -> bool {
        self.now.checker.is_some() && self.rules.spec.royalty == Royalty::Check
    }

    fn outcome_without_moves(&mut self) -> Outcome {
        let side = self.now.mover;
        if self.is_checked() && (!self.rules.spec.mate_needs_flight || self.has_apparent_flight()) {
            return self.verdict(self.rules.spec.checkmate, side, "checkmate");
        }
        let verdict = match self.rules.spec.stalemate {
            Stalemate::Loss => Verdict::Loss,
            Stalemate::Win => Verdict::Win,
            Stalemate::Draw | Stalemate::Pass => Verdict::Draw,
            Stalemate::FewerMen => {
                match self.board.pieces_on_board(side).cmp(&self.board.pieces_on_board(!side)) {
                    Ordering::Less => Verdict::Win,
                    Ordering::Equal => Verdict::Draw,
                    Ordering::Greater => Verdict::Loss,
                }
            }
        };
        self.verdict(verdict, side, "stalemate")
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
        let lead = self.rules.spec.komi.map(|komi| {
            f64::from(self.points(Side::A, |_| true)) - f64::from(self.points(Side::B, |_| true)) - komi
        });
        match lead {
            Some(lead) if lead > 0.0 => Outcome::win(Side::A, ending),
            Some(lead) if lead < 0.0 => Outcome::win(Side::B, ending),
            _ => Outcome::draw(ending),
        }
    }

    fn ending_by_pass(&self) -> Option<Outcome> {
        let is_pass = |last: Option<Move>| last.is_some_and(|last| last.action() == Action::Pass);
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
