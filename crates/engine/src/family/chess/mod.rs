//! The chess and shogi family's moves, tactical facts and features.

mod activity;
mod guess;
mod indices;
mod linear;
mod params;
mod pawns;
mod placement;
mod policy;
mod series;
mod tactics;
#[cfg(test)]
mod tests;
mod trace;

use std::cell::OnceCell;

use bismar_fairy::spec::Rebirth;
use bismar_fairy::{Action, Fairy, Guard, Kind, Move, Position, Traits, Wanted, retain_from};
use bismar_game::{Kernels, Outcome};

use super::{
    Family, Inputs, Linear, MoveKind, Moves, Playable, Policy, Solvers, SquareTable, Status, Tactics,
};
use crate::history::{History, Slot};
use crate::model::{Schema, Term, Weights};
use crate::move_list::{MoveList, PRESENT};
use indices::Indices;
use linear::LinearWeights;
use placement::Sums;
use policy::MoveScorer;

/// Listing so many legal moves counts as a node.
const LISTED_A_NODE: usize = 256;
/// The low bits of a key in a list of scored moves count down from the first move.
const INDEX_BITS: u32 = 15;
const LAST_INDEX: u32 = (1 << INDEX_BITS) - 1;

pub(crate) fn schema(name: &str) -> Option<Schema> {
    Indices::named(name).map(|indices| indices.schema())
}

pub(crate) struct ChessFamily {
    linear: Box<LinearWeights>,
    scorer: MoveScorer,
    traits: Traits,
    /// The kinds whose checks are tried in quiescence, whatever they cost.
    deadly: Vec<Kind>,
    /// The mating series that were last found.
    mates: Vec<Vec<Move>>,
}

#[derive(Default)]
pub(crate) struct Facts {
    sums: Sums,
    guard: OnceCell<Guard>,
    /// The legal moves, if the rules need them listed.
    legal: Vec<Move>,
    scored: Vec<Move>,
}

impl Playable for Fairy {
    type Family = ChessFamily;

    fn family(&self, weights: &Weights, _: Kernels) -> ChessFamily {
        let start = self.position();
        ChessFamily {
            linear: Box::new(LinearWeights::new(&start, weights)),
            scorer: MoveScorer::new(weights),
            traits: start.rules().traits,
            deadly: tactics::deadly_kinds(start.rules()),
            mates: Vec::new(),
        }
    }

    fn feature_set(&self) -> String {
        Indices::of(self.position().rules()).to_string()
    }

    fn guess(&self, values: &mut [i32]) {
        guess::guess(self.position().shared_rules(), values);
    }

    fn idle_params(&self) -> Vec<&'static str> {
        let position = self.position();
        let (rules, traits) = (position.rules(), position.rules().traits);
        let uses = [
            ("search.capture_margin", traits.may_decline_captures),
            ("search.capture_plies", traits.may_decline_captures),
            ("search.threat_plies", traits.has_long_turns || !tactics::deadly_kinds(rules).is_empty()),
            ("search.null_depth", traits.allows_null_move),
            ("search.null_reduction", traits.allows_null_move),
            ("order.drop_penalty", traits.places_pieces),
            ("order.pawn_danger", rules.piece_types.iter().any(|it| it.spec.pawn)),
            ("order.preparation", traits.has_long_turns),
            ("order.exchange_margin", traits.allows_exchange_pruning),
            ("order.capture_surplus", !traits.has_long_turns && traits.may_decline_captures),
            ("order.check", rules.piece_types.iter().any(|it| it.spec.royal)),
        ];
        uses.into_iter().filter(|(_, is_used)| !is_used).map(|(name, _)| name).collect()
    }

    fn square_tables(&self, weights: &Weights) -> Vec<SquareTable> {
        linear::square_tables(self.position().rules(), weights)
    }
}

impl ChessFamily {
    fn evasions(&self, position: &Position, facts: &Facts, history: &History, moves: &mut Vec<Move>) {
        let first = moves.len();
        self.all_moves(position, &facts.legal, moves);
        self.sort_put_backs(position, &facts.sums, &mut moves[first..]);
        if !self.traits.is_listed {
            let guard = facts.guard.get_or_init(|| position.guard());
            retain_from(moves, first, |candidate| position.may_answer_check(guard, candidate));
        }
        let (worths, history) = (&self.linear.worths, policy::histories(position, history));
        tactics::sort_best_first(first, moves, |chosen| {
            let is_drop = chosen.action() == Action::Drop;
            let stake = chosen.becomes().filter(|_| is_drop).map_or(0, |kind| worths[kind.index()]);
            Some(64 * tactics::gain(position, worths, chosen) - 8 * stake + history(chosen))
        });
    }

    fn captures(&self, position: &Position, facts: &Facts, moves: &mut Vec<Move>) {
        let first = moves.len();
        if !self.traits.is_listed {
            tactics::noisy_candidates(position, moves);
        } else if position.chooser() == position.mover() {
            moves.extend(&facts.legal);
        }
        self.sort_put_backs(position, &facts.sums, &mut moves[first..]);
        tactics::keep_gainful(position, &self.linear.worths, first, moves);
    }

    /// Only those that get no answer, since the turn goes on, and deadly checks. Other checks score high among
    /// the quiet moves instead.
    #[inline(always)]
    fn threats(&self, position: &Position, facts: &Facts, moves: &mut Vec<Move>) {
        if self.traits.has_long_turns && position.may_move_twice() {
            let first = moves.len();
            self.all_moves(position, &facts.legal, moves);
            tactics::keep_preparations(position, &self.linear.worths, first, moves);
        } else if !self.deadly.is_empty() {
            tactics::quiet_checks(position, self.deadly.iter().copied(), moves);
        }
    }

    /// Appends every pseudo-legal move.
    fn all_moves(&self, position: &Position, legal: &[Move], moves: &mut Vec<Move>) {
        if self.traits.is_listed { moves.extend(legal) } else { position.candidates(Wanted::All, moves) }
    }

    #[inline(always)]
    fn sort_put_backs(&self, position: &Position, sums: &Sums, moves: &mut [Move]) {
        if position.rules().spec.rebirth == Rebirth::Anywhere {
            policy::sort_put_backs(position, &self.linear, sums, moves);
        }
    }

    #[inline(always)]
    fn is_deadly(&self, position: &Position, chosen: Move) -> bool {
        self.deadly.contains(&position.board()[chosen.from()].kind()) && tactics::is_check(position, chosen)
    }
}

impl Family for ChessFamily {
    type Game = Fairy;
    type Facts = Facts;
}

impl Moves for ChessFamily {
    #[inline(always)]
    fn generate(
        &self,
        game: &Fairy,
        facts: &Facts,
        kind: MoveKind,
        history: &History,
        moves: &mut Vec<Move>,
    ) {
        match kind {
            MoveKind::Evasions => self.evasions(&game.position(), facts, history, moves),
            MoveKind::Captures => self.captures(&game.position(), facts, moves),
            MoveKind::Threats { all: true } => self.threats(&game.position(), facts, moves),
            MoveKind::Checks if self.traits.steps_are_free => {
                let position = &*game.position();
                tactics::quiet_checks(position, position.rules().kinds(), moves);
            }
            MoveKind::Threats { all: false } | MoveKind::Checks => {}
        }
    }

    fn is_pseudo_legal(&self, game: &Fairy, facts: &Facts, stray: Move) -> bool {
        if self.traits.is_listed { facts.legal.contains(&stray) } else { game.position().is_candidate(stray) }
    }

    fn is_legal(&self, game: &Fairy, facts: &Facts, pseudo_legal: Move) -> bool {
        let mut position = game.position();
        self.traits.is_listed || {
            let guard = facts.guard.get_or_init(|| position.guard());
            position.is_safe(guard, pseudo_legal)
        }
    }
}

impl Tactics for ChessFamily {
    #[inline(always)]
    fn move_clock(&self, game: &Fairy) -> u32 {
        linear::move_clock(&game.position())
    }

    #[inline(always)]
    fn outcome(&self, game: &Fairy) -> Option<Outcome> {
        game.position().plain_outcome()
    }

    fn repetition(&self, game: &Fairy, _: usize) -> Option<Outcome> {
        let position = game.position();
        if position.has_recurred() { position.repetition_outcome() } else { None }
    }

    fn null_move(&self, game: &Fairy, facts: &Facts) -> Option<Move> {
        let position = game.position();
        let has_pieces = facts.sums.force[position.mover()] > 0;
        (self.traits.allows_null_move && has_pieces && position.last_move() != Some(Move::NULL))
            .then_some(Move::NULL)
    }

    fn is_noisy(&self, game: &Fairy, _: &Facts, chosen: Move) -> bool {
        chosen.is_step() && tactics::gain(&game.position(), &self.linear.worths, chosen) > 0
    }

    fn is_bad_capture(&self, game: &Fairy, capture: Move) -> bool {
        let position = game.position();
        tactics::is_losing(&position, &self.linear.worths, capture) && !self.is_deadly(&position, capture)
    }

    fn loses_more(&self, game: &Fairy, quiet: Move, points: i32) -> bool {
        let position = game.position();
        self.traits.allows_exchange_pruning
            && (quiet.is_step() || quiet.action() == Action::Drop)
            && position.exchange(quiet, &self.linear.worths) < -points
            && !self.is_deadly(&position, quiet)
    }

    fn gains_less(&self, game: &Fairy, capture: Move, points: i32) -> bool {
        let position = game.position();
        !self.traits.has_long_turns
            && tactics::gain(&position, &self.linear.worths, capture) * 5 / 4 < points
            && !self.is_deadly(&position, capture)
    }
}

impl Linear for ChessFamily {
    fn update(&mut self, game: &Fairy, parent: Option<&Facts>, facts: &mut Facts) -> Status<Move> {
        let (position, placement) = (&mut *game.position(), &self.linear.placement);
        facts.sums =
            parent.map_or_else(|| placement.afresh(position), |it| placement.after(it.sums, position));
        facts.guard = OnceCell::new();
        let is_last_move = || !self.traits.has_long_turns || position.moves_left_in_turn() == 1;
        let mut threatened = position.is_in_check()
            && (self.traits.has_check_rule || self.traits.takes_royals && is_last_move());
        if self.traits.is_listed {
            facts.legal.clear();
            position.legal_moves(&mut facts.legal);
            threatened |= tactics::is_forced(position, &facts.legal);
        }
        let winning_move = if self.traits.takes_royals { position.royal_capture() } else { None };
        Status { threatened, winning_move, extra_nodes: (facts.legal.len() / LISTED_A_NODE) as u64 }
    }

    /// The pieces' activity costs most of a node and one move changes it little, so the last one often does.
    #[inline(always)]
    fn complete(&mut self, game: &Fairy, facts: &mut Facts) -> bool {
        facts.sums.activity = self.linear.activity(&game.position(), &facts.sums);
        true
    }

    #[inline(always)]
    fn linear(&self, game: &Fairy, facts: &Facts) -> i32 {
        self.linear.score(&game.position(), &facts.sums)
    }

    #[inline(always)]
    fn scale(&self, game: &Fairy, facts: &Facts, points: i32, _: i32) -> i32 {
        self.linear.scale(&game.position(), &facts.sums, points)
    }

    fn terms(&self, game: &Fairy, facts: &Facts) -> Option<Vec<Term>> {
        self.linear.terms(&game.position(), &facts.sums)
    }
}

impl Inputs for ChessFamily {}

impl Policy for ChessFamily {
    fn pieces(&self) -> usize {
        self.linear.placement.pieces
    }

    fn slot(&self, game: &Fairy, quiet: Move) -> Slot {
        policy::slot(&game.position(), quiet)
    }

    fn last_slot(&self, game: &Fairy) -> Slot {
        policy::last_slot(&game.position())
    }

    fn score_moves(&mut self, game: &Fairy, facts: &mut Facts, history: &History, list: &mut MoveList) {
        let (position, Facts { sums, legal, scored, .. }) = (&*game.position(), facts);
        scored.clear();
        self.all_moves(position, legal, scored);
        // Only a freak position has more, and no budget would try them.
        scored.truncate(LAST_INDEX as usize);
        self.sort_put_backs(position, sums, scored);
        self.linear.cache_pawns(position, sums);
        let mut policy = self.scorer.scores(position, &self.linear, sums);
        let history = policy::histories(position, history);
        list.reset(scored.len());
        list.count = scored.len();
        for (index, (key, &chosen)) in list.keys.iter_mut().zip(&*scored).enumerate() {
            let score = (policy(chosen) + history(chosen)).clamp(-32_000, 32_000) + 32_000;
            *key = PRESENT | (score as u32) << INDEX_BITS | (LAST_INDEX - index as u32);
        }
    }

    #[inline(always)]
    fn scored_move(&self, facts: &Facts, key: u32) -> Move {
        facts.scored[(!key & LAST_INDEX) as usize]
    }
}

impl Solvers for ChessFamily {
    #[inline(always)]
    fn has_series(&self) -> bool {
        self.traits.has_series
    }

    fn winning_series(
        &mut self,
        game: &Fairy,
        nodes: &mut u64,
        stop: &dyn Fn() -> bool,
    ) -> Option<Vec<Move>> {
        let position = &mut *game.position();
        series::Beam { position, worths: &self.linear.worths, nodes, stop }.find_mate(&mut self.mates)
    }
}
