//! The judge of the chess and shogi family.

mod evaluation;
mod guess;
mod ordering;
mod pawns;
mod placement;
mod schema;
mod series;
mod survey;
mod tally;
#[cfg(test)]
mod tests;

use bismar_fairy::spec::{Capture, MustCapture, Royalty, Sides, Stalemate};
use bismar_fairy::{Action, Fairy, Guard, Man, Move, Position, Stock, Wanted};
use bismar_game::{Game, Outcome, Side};

pub(crate) use evaluation::{PHASES, square_tables};
pub(crate) use guess::guess;
pub(crate) use schema::{SEARCH_PARAMS, Schema};

use crate::judge::{Assessment, Explain, Judge, Shares, Term};
use crate::{WIN, Weights};
use evaluation::Evaluation;
use ordering::{Ordering, Ranking};
use placement::Carried;
use std::cell::OnceCell;

/// Above this depth no move is pruned for what it gives away.
const RECKLESS_DEPTH: i32 = 6;

pub(crate) struct FairyJudge {
    evaluation: Box<Evaluation>,
    ordering: Box<Ordering>,
    /// Whether all legal moves must be known before any can be trusted.
    is_listed: bool,
    /// Whether a royal man who stands attacked is simply taken.
    takes_royals: bool,
    /// Whether having to move never hurts a side that has pieces.
    may_pass: bool,
    /// One for each position of the current line.
    frames: Vec<Frame>,
    /// The rest of a mating series that was found, last move first.
    series: Vec<(u64, Move)>,
}

#[derive(Default)]
struct Frame {
    carried: Carried,
    guard: OnceCell<Guard>,
    /// The legal moves, if the rules need them listed.
    legal: Vec<Move>,
    ranking: Ranking,
}

impl FairyJudge {
    pub fn new(start: &Fairy, weights: &Weights) -> FairyJudge {
        let start = start.position();
        let (spec, traits) = (&start.rules().spec, start.rules().traits);
        let takes_by_moving = matches!(spec.capture, Capture::Displace | Capture::Rifle | Capture::Mutate);
        FairyJudge {
            evaluation: Box::new(Evaluation::new(&start, weights)),
            ordering: Box::new(Ordering::new(weights.values(), start.rules().pieces.len())),
            is_listed: traits.is_listed,
            takes_royals: spec.royalty == Royalty::Capture && takes_by_moving && !traits.is_listed,
            may_pass: !traits.is_listed
                && !traits.has_long_turns
                && !spec.trail
                && spec.stalemate != Stalemate::Win
                && spec.goal.is_none(),
            frames: Vec::new(),
            series: Vec::new(),
        }
    }

    /// Whether the chooser has no real option of leaving things as they are.
    fn is_forced(position: &Position, legal: &[Move]) -> bool {
        let must_capture = position.rules().spec.must_capture != MustCapture::None
            && legal.iter().all(|&legal| position.is_capture(legal));
        legal.is_empty() || must_capture || position.is_undecided() && legal.len() <= 4
    }

    fn guard(&self, position: &Position, ply: usize) -> &Guard {
        self.frames[ply].guard.get_or_init(|| position.guard())
    }
}

impl Judge for FairyJudge {
    type Game = Fairy;

    const HURRIES: bool = true;
    const SOONEST_LOSS: i32 = 0;

    #[inline(always)]
    fn outcome(&self, game: &Fairy) -> Option<Outcome> {
        game.position().plain_outcome()
    }

    fn dead_end(&self, game: &Fairy) -> Option<Outcome> {
        game.outcome()
    }

    fn knows(&self, game: &Fairy, ply: usize, stray: Move) -> bool {
        if self.is_listed {
            self.frames[ply].legal.contains(&stray)
        } else {
            game.position().is_candidate(stray)
        }
    }

    #[inline]
    fn admits(&self, game: &Fairy, ply: usize, proposed: Move) -> bool {
        let mut position = game.position();
        self.is_listed || {
            let guard = self.guard(&position, ply);
            position.is_safe(guard, proposed)
        }
    }

    #[inline]
    fn is_reckless(&self, game: &Fairy, late: Move, depth: i32) -> bool {
        let position = game.position();
        let is_comparable = !self.is_listed
            && !position.rules().traits.has_long_turns
            && position.rules().traits.has_exchanges;
        depth <= RECKLESS_DEPTH
            && is_comparable
            && (late.is_step() || late.action() == Action::Drop)
            && position.exchange(late, &self.evaluation.worths)
                < -self.ordering.exchange_margin * depth * (depth + 1) / 2
    }

    #[inline]
    fn is_losing(&self, game: &Fairy, capture: Move) -> bool {
        ordering::is_losing(&game.position(), &self.evaluation.worths, capture)
    }

    #[inline]
    fn falls_short(&self, game: &Fairy, capture: Move, deficit: i32) -> bool {
        let position = game.position();
        deficit > self.ordering.capture_surplus
            && !position.rules().traits.has_long_turns
            && ordering::gain(&position, &self.evaluation.worths, capture) * 5 / 4
                + self.ordering.capture_surplus
                < deficit
    }

    fn plan(&mut self, game: &mut Fairy, nodes: &mut u64, stop: &dyn Fn() -> bool) -> Option<Vec<Move>> {
        let position = &mut *game.position();
        if self.series.last().is_none_or(|next| next.0 != position.key()) {
            if position.moves_left_in_turn() < series::MIN_SERIES
                || position.rules().spec.first_chooser != Sides::None
            {
                return None;
            }
            let line = series::Beam { position, evaluation: &self.evaluation, nodes, stop }.find_mate()?;
            self.series.clear();
            for &made in &line {
                self.series.insert(0, (position.key(), made));
                position.play(made);
            }
            line.iter().for_each(|_| position.undo());
        }
        let line = self.series.iter().rev().map(|next| next.1).collect();
        self.series.pop();
        Some(line)
    }

    fn assess(&mut self, game: &Fairy, ply: usize) -> Assessment<Move> {
        self.assess_within(game, ply, -WIN, WIN)
    }

    #[inline]
    fn assess_within(&mut self, game: &Fairy, ply: usize, alpha: i32, beta: i32) -> Assessment<Move> {
        let position = &mut *game.position();
        if ply == self.frames.len() {
            self.frames.push(Frame::default());
        }
        let mut carried = match ply.checked_sub(1) {
            None => self.evaluation.placement.afresh(position),
            Some(parent) => self.evaluation.placement.after(self.frames[parent].carried, position),
        };
        let frame = &mut self.frames[ply];
        frame.guard = OnceCell::new();
        let is_last_move = || !position.rules().traits.has_long_turns || position.moves_left_in_turn() == 1;
        let mut threatened = position.is_in_check()
            && (position.rules().spec.royalty == Royalty::Check || self.takes_royals && is_last_move());
        if self.is_listed {
            frame.legal.clear();
            position.legal_moves(&mut frame.legal);
            threatened |= FairyJudge::is_forced(position, &frame.legal);
        }
        let winning_move = if self.takes_royals { position.royal_capture() } else { None };
        // The survey costs most of a node and one move changes it little, so the last one often does.
        let (sign, margin) = (position.chooser().sign(), self.ordering.rough_margin);
        let mut score = self.evaluation.score(position, &carried) * sign;
        if ply == 0 || !threatened && alpha - margin < score && score < beta + margin {
            carried.surveyed = self.evaluation.survey(position, &carried);
            score = self.evaluation.score(position, &carried) * sign;
        }
        frame.carried = carried;
        Assessment { score, threatened, winning_move }
    }

    fn evasions(&self, game: &Fairy, ply: usize, moves: &mut Vec<Move>) {
        let (position, first) = (&*game.position(), moves.len());
        if self.is_listed {
            moves.extend(&self.frames[ply].legal);
        } else {
            let guard = self.guard(position, ply);
            position.candidates(Wanted::All, moves);
            bismar_fairy::retain_from(moves, first, |candidate| position.may_answer_check(guard, candidate));
        }
        let worths = &self.evaluation.worths;
        let merit = |chosen: Move| {
            let is_drop = chosen.action() == Action::Drop;
            let stake = chosen.becomes().filter(|_| is_drop).map_or(0, |kind| worths[kind.index()]);
            64 * ordering::gain(position, worths, chosen) - 8 * stake
                + self.ordering.history_of(position, chosen)
        };
        ordering::sort_best_first(first, moves, |chosen| Some(merit(chosen)));
    }

    #[inline]
    fn captures(&self, game: &Fairy, ply: usize, moves: &mut Vec<Move>) {
        let (position, first) = (&*game.position(), moves.len());
        if !self.is_listed {
            ordering::noisy_candidates(position, moves);
        } else if position.chooser() == position.mover() {
            moves.extend(&self.frames[ply].legal);
        }
        ordering::keep_gainful(position, &self.evaluation.worths, first, moves);
    }

    /// Checks rank high among the quiet moves instead.
    #[inline(always)]
    fn threats(&self, _: &Fairy, _: usize, _: bool, _: &mut Vec<Move>) {}

    fn rank_moves(&mut self, game: &Fairy, ply: usize) {
        let (position, Frame { carried, legal, ranking, .. }) = (&*game.position(), &mut self.frames[ply]);
        ranking.moves.clear();
        if self.is_listed {
            ranking.moves.extend(&*legal);
        } else {
            position.candidates(Wanted::All, &mut ranking.moves);
        }
        self.evaluation.remember_pawns(position, carried);
        self.ordering.rank(position, &self.evaluation, carried, ranking);
    }

    #[inline]
    fn next_ranked(&mut self, ply: usize) -> Option<Move> {
        self.frames[ply].ranking.next()
    }

    fn remember(&mut self, game: &Fairy, quiet: Move, bonus: i32) {
        self.ordering.remember(&game.position(), quiet, bonus);
    }

    #[inline]
    fn null_move(&self, game: &Fairy, ply: usize) -> Option<Move> {
        let position = game.position();
        let has_pieces = self.frames[ply].carried.force[position.mover()] > 0;
        (self.may_pass && has_pieces && position.last_move() != Some(Move::NULL)).then_some(Move::NULL)
    }

    #[inline]
    fn cycle(&self, game: &Fairy, _: usize) -> Option<Outcome> {
        let position = game.position();
        if position.has_recurred() { position.repetition_outcome() } else { None }
    }
}

impl Explain for FairyJudge {
    /// With no network to take a share, the fit needs neither.
    fn shares(&self, _: &Fairy) -> Shares {
        Shares { linear: 0, network: 0 }
    }

    fn explain_score(&self, game: &Fairy, terms: &mut Vec<Term>) {
        self.evaluation.explain(&game.position(), &self.frames[0].carried, terms);
    }

    fn is_linear(&self, _: &Fairy) -> bool {
        let carried = &self.frames[0].carried;
        let stronger = if carried.force.a > carried.force.b { Side::A } else { Side::B };
        !self.evaluation.lacks_mating_force(carried, stronger)
    }

    fn material(&self, game: &Fairy) -> Option<Vec<Term>> {
        // On an empty board a pawn is half a queen, which is not what "a pawn" means as a unit.
        if 3 * self.evaluation.phase(&self.frames[0].carried) < PHASES {
            return None;
        }
        let position = game.position();
        let count = |man: Man| {
            position.board().squares_of(man).len() as i16 + position.board().stock(Stock::Hand, man) as i16
        };
        let surplus = |kind: bismar_fairy::Kind| Term {
            index: kind.0.into(),
            count: count(Man::new(Side::A, kind)) - count(Man::new(Side::B, kind)),
        };
        Some(position.rules().kinds().map(surplus).filter(|term| term.count != 0).collect())
    }
}
