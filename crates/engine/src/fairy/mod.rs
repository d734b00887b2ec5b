//! The judge of the chess and shogi family.

mod evaluation;
mod explain;
mod guess;
mod ordering;
mod params;
mod pawns;
mod placement;
mod schema;
mod series;
mod survey;
mod tactics;
mod tally;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

use bismar_fairy::spec::{Drops, MustCapture, Rebirth, Royalty, Sides, Stalemate};
use bismar_fairy::{Action, Fairy, Guard, Kind, Move, Position, Rules, Traits, Wanted, retain_from};
use bismar_game::{Game, Outcome};

pub(crate) use evaluation::{PHASES, square_tables};
pub(crate) use guess::guess;
pub(crate) use params::SEARCH_PARAMS;
pub(crate) use schema::Schema;

use crate::judge::{Assessment, Judge};
use crate::search::Params;
use crate::{WIN, Weights};
use evaluation::Evaluation;
use ordering::{Ordering, Ranking};
use params::OrderParams;
use placement::Carried;

/// Above this depth no move is pruned for what it gives away.
const RECKLESS_DEPTH: i32 = 6;
/// Listing so many legal moves counts as a node.
const LISTED_A_NODE: usize = 256;

pub(crate) struct FairyJudge {
    evaluation: Box<Evaluation>,
    ordering: Box<Ordering>,
    traits: Traits,
    /// Whether a royal man who stands attacked is simply taken.
    takes_royals: bool,
    /// Whether having to move never hurts a side that has pieces.
    may_pass: bool,
    /// Whether one colour ever makes many moves running.
    has_series: bool,
    /// The kinds whose checks are tried in quiescence, whatever they cost.
    deadly: Vec<Kind>,
    /// One for each position of the current line.
    frames: Vec<Frame>,
    /// The mating series that were last found.
    mates: Vec<Vec<Move>>,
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
        let params = OrderParams::new(&weights.values()[Params::DECLARED.len()..]);
        FairyJudge {
            evaluation: Box::new(Evaluation::new(&start, weights)),
            ordering: Box::new(Ordering::new(
                params,
                Params::new(weights.values()).history_limit,
                start.rules().piece_types.len(),
            )),
            traits,
            takes_royals: spec.royalty == Royalty::Capture
                && spec.capture.is_by_moving()
                && !traits.is_listed,
            may_pass: !traits.is_listed
                && !traits.has_long_turns
                && !spec.trail
                && spec.stalemate != Stalemate::Win
                && spec.goal.is_none(),
            has_series: spec.first_chooser == Sides::None
                && (spec.progressive
                    || spec.turn_lengths.iter().any(|&length| series::MIN_SERIES <= length.into())),
            deadly: tactics::deadly_kinds(start.rules()),
            frames: Vec::new(),
            mates: Vec::new(),
        }
    }

    /// The parameters that these rules never call on.
    pub fn idle_params(&self, rules: &Rules) -> Vec<&'static str> {
        let Traits { has_long_turns, is_listed, has_exchanges, .. } = self.traits;
        let may_decline_captures = rules.spec.must_capture != MustCapture::Always;
        let uses = [
            ("search.capture_margin", may_decline_captures),
            ("search.capture_plies", may_decline_captures),
            ("search.threat_plies", has_long_turns || !self.deadly.is_empty()),
            ("search.null_depth", self.may_pass),
            ("search.null_reduction", self.may_pass),
            (
                "order.drop_penalty",
                rules.spec.drops != Drops::None || rules.spec.rebirth == Rebirth::Anywhere,
            ),
            ("order.pawn_danger", rules.piece_types.iter().any(|piece| piece.spec.pawn)),
            ("order.preparation", has_long_turns),
            ("order.exchange_margin", !is_listed && !has_long_turns && has_exchanges),
            ("order.capture_surplus", !has_long_turns && may_decline_captures),
            ("order.check", rules.piece_types.iter().any(|piece| piece.spec.royal)),
        ];
        uses.into_iter().filter(|(_, is_used)| !is_used).map(|(name, _)| name).collect()
    }

    /// Whether the chooser has no real option of leaving things as they are.
    fn is_forced(position: &Position, legal: &[Move]) -> bool {
        let must_capture = position.rules().spec.must_capture != MustCapture::None
            && legal.iter().all(|&legal| position.is_capture(legal));
        legal.is_empty() || must_capture || position.is_undecided() && legal.len() <= 4
    }

    /// Appends every move that [`Judge::admits`] may let pass.
    fn all_moves(&self, position: &Position, ply: usize, moves: &mut Vec<Move>) {
        if self.traits.is_listed {
            moves.extend(&self.frames[ply].legal);
        } else {
            position.candidates(Wanted::All, moves);
        }
    }

    #[inline(always)]
    fn sort_put_backs(&self, position: &Position, ply: usize, moves: &mut [Move]) {
        if position.rules().spec.rebirth == Rebirth::Anywhere {
            ordering::sort_put_backs(position, &self.evaluation, &self.frames[ply].carried, moves);
        }
    }

    #[inline(always)]
    fn is_deadly(&self, position: &Position, chosen: Move) -> bool {
        !self.deadly.is_empty() && tactics::is_deadly_check(position, &self.deadly, chosen)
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
        if self.traits.is_listed {
            self.frames[ply].legal.contains(&stray)
        } else {
            game.position().is_candidate(stray)
        }
    }

    #[inline]
    fn admits(&self, game: &Fairy, ply: usize, proposed: Move) -> bool {
        let mut position = game.position();
        self.traits.is_listed || {
            let guard = self.guard(&position, ply);
            position.is_safe(guard, proposed)
        }
    }

    #[inline]
    fn is_reckless(&self, game: &Fairy, late: Move, depth: i32) -> bool {
        let position = game.position();
        let is_comparable =
            !self.traits.is_listed && !self.traits.has_long_turns && self.traits.has_exchanges;
        depth <= RECKLESS_DEPTH
            && is_comparable
            && (late.is_step() || late.action() == Action::Drop)
            && position.exchange(late, &self.evaluation.worths)
                < -self.ordering.params.exchange_margin * depth * (depth + 1) / 2
            && !self.is_deadly(&position, late)
    }

    #[inline]
    fn is_losing(&self, game: &Fairy, capture: Move) -> bool {
        let position = game.position();
        tactics::is_losing(&position, &self.evaluation.worths, capture) && !self.is_deadly(&position, capture)
    }

    #[inline]
    fn falls_short(&self, game: &Fairy, capture: Move, deficit: i32) -> bool {
        let position = game.position();
        deficit > self.ordering.params.capture_surplus
            && !self.traits.has_long_turns
            && tactics::gain(&position, &self.evaluation.worths, capture) * 5 / 4
                + self.ordering.params.capture_surplus
                < deficit
            && !self.is_deadly(&position, capture)
    }

    #[inline(always)]
    fn makes_plans(&self) -> bool {
        self.has_series
    }

    fn plan(&mut self, game: &mut Fairy, nodes: &mut u64, stop: &dyn Fn() -> bool) -> Option<Vec<Move>> {
        let position = &mut *game.position();
        series::Beam { position, evaluation: &self.evaluation, nodes, stop }.find_mate(&mut self.mates)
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
        let is_last_move = || !self.traits.has_long_turns || position.moves_left_in_turn() == 1;
        let mut threatened = position.is_in_check()
            && (position.rules().spec.royalty == Royalty::Check || self.takes_royals && is_last_move());
        if self.traits.is_listed {
            frame.legal.clear();
            position.legal_moves(&mut frame.legal);
            threatened |= FairyJudge::is_forced(position, &frame.legal);
        }
        let winning_move = if self.takes_royals { position.royal_capture() } else { None };
        // The survey costs most of a node and one move changes it little, so the last one often does.
        let (sign, margin) = (position.chooser().sign(), self.ordering.params.rough_margin);
        let mut score = self.evaluation.score(position, &carried) * sign;
        if ply == 0 || !threatened && alpha - margin < score && score < beta + margin {
            carried.surveyed = self.evaluation.survey(position, &carried);
            score = self.evaluation.score(position, &carried) * sign;
        }
        frame.carried = carried;
        Assessment { score, threatened, winning_move }
    }

    #[inline(always)]
    fn surcharge(&self, ply: usize) -> u64 {
        (self.frames[ply].legal.len() / LISTED_A_NODE) as u64
    }

    fn evasions(&self, game: &Fairy, ply: usize, moves: &mut Vec<Move>) {
        let (position, first) = (&*game.position(), moves.len());
        self.all_moves(position, ply, moves);
        self.sort_put_backs(position, ply, &mut moves[first..]);
        if !self.traits.is_listed {
            let guard = self.guard(position, ply);
            retain_from(moves, first, |candidate| position.may_answer_check(guard, candidate));
        }
        let worths = &self.evaluation.worths;
        let merit = |chosen: Move| {
            let is_drop = chosen.action() == Action::Drop;
            let stake = chosen.becomes().filter(|_| is_drop).map_or(0, |kind| worths[kind.index()]);
            64 * tactics::gain(position, worths, chosen) - 8 * stake
                + self.ordering.history_of(position, chosen)
        };
        tactics::sort_best_first(first, moves, |chosen| Some(merit(chosen)));
    }

    #[inline]
    fn captures(&self, game: &Fairy, ply: usize, moves: &mut Vec<Move>) {
        let (position, first) = (&*game.position(), moves.len());
        if !self.traits.is_listed {
            tactics::noisy_candidates(position, moves);
        } else if position.chooser() == position.mover() {
            moves.extend(&self.frames[ply].legal);
        }
        self.sort_put_backs(position, ply, &mut moves[first..]);
        tactics::keep_gainful(position, &self.evaluation.worths, first, moves);
    }

    /// Only those that get no answer, since the turn goes on, and deadly checks. Other checks rank high among
    /// the quiet moves instead.
    #[inline(always)]
    fn threats(&self, game: &Fairy, ply: usize, all: bool, moves: &mut Vec<Move>) {
        if all && self.traits.has_long_turns && game.position().may_move_twice() {
            let (position, first) = (&*game.position(), moves.len());
            self.all_moves(position, ply, moves);
            tactics::keep_preparations(position, &self.evaluation.worths, first, moves);
        } else if all && !self.deadly.is_empty() {
            tactics::quiet_deadly_checks(&game.position(), &self.deadly, moves);
        }
    }

    fn rank_moves(&mut self, game: &Fairy, ply: usize) {
        let (position, mut moves) = (&*game.position(), std::mem::take(&mut self.frames[ply].ranking.moves));
        moves.clear();
        self.all_moves(position, ply, &mut moves);
        self.sort_put_backs(position, ply, &mut moves);
        let Frame { carried, ranking, .. } = &mut self.frames[ply];
        ranking.moves = moves;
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
