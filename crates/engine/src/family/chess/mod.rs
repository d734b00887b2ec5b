//! The chess and shogi family's moves, tactical facts and features.

mod activity;
mod attacks;
mod guess;
mod indices;
mod inputs;
mod linear;
mod params;
mod pawns;
mod placement;
mod policy;
mod policy_features;
mod series;
mod tactics;
#[cfg(test)]
mod tests;
mod trace;

use std::cell::OnceCell;

use bismar_fairy::spec::Rebirth;
use bismar_fairy::{Action, Fairy, Guard, Kind, Move, Position, Traits, Wanted, retain_from};
use bismar_game::{Kernels, Outcome, Side, with_kernels};
use fearless_simd::Simd;

use super::{
    Family, Inputs, Linear, MoveKind, Moves, Playable, Policy, PolicyTerms, Solvers, SquareTable, Status,
    Tactics,
};
use crate::correction::PARTS;
use crate::history::{Histories, Landing, Slot};
use crate::model::network::Dense;
use crate::model::{Schema, Term, Weights};
use crate::move_list::{MoveList, PRESENT};
use crate::score::EVAL_UNITS;
use activity::Total;
use attacks::Attacks;
use indices::Indices;
use inputs::Perspectives;
use linear::LinearWeights;
use placement::Sums;
use policy::MoveScorer;

/// Listing so many legal moves counts as a node.
const LISTED_A_NODE: usize = 256;
/// With no more force than this, a side whose royal piece cannot move may well be in zugzwang.
const LONE_PIECE: i32 = 450;
/// The low bits of a key in a list of scored moves count down from the first move.
const INDEX_BITS: u32 = 15;
const LAST_INDEX: u32 = (1 << INDEX_BITS) - 1;

pub(crate) fn schema(name: &str) -> Option<Schema> {
    Indices::named(name).map(|indices| indices.schema())
}

pub(crate) struct ChessFamily {
    linear: Box<LinearWeights>,
    scorer: MoveScorer,
    perspectives: Perspectives,
    kernels: Kernels,
    /// A full evaluation finds the attacks of a small game, but not those by powers or neutral pieces.
    sees_all_attacks: bool,
    /// Quiescence tries the safe checks on a royal piece that has fewer flights than this.
    check_flights: i16,
    traits: Traits,
    /// The kinds whose checks are tried in quiescence, whatever they cost.
    deadly: Vec<Kind>,
    /// The mating series that were last found.
    mates: Vec<Vec<Move>>,
}

#[derive(Default)]
pub(crate) struct Facts {
    sums: Sums,
    /// Whether the position has had a full evaluation, which finds the attacks of a small game.
    is_complete: bool,
    attacks: Attacks,
    guard: OnceCell<Guard>,
    /// The legal moves, if the rules need them listed.
    legal: Vec<Move>,
    scored: Vec<Move>,
}

impl Playable for Fairy {
    type Family = ChessFamily;

    fn family(&self, weights: &Weights, kernels: Kernels) -> ChessFamily {
        let start = self.position();
        let linear = Box::new(LinearWeights::new(&start, weights));
        ChessFamily {
            scorer: MoveScorer::new(&start, &linear, weights),
            perspectives: Perspectives::new(&linear.indices, start.rules()),
            sees_all_attacks: linear.indices.is_small()
                && start
                    .rules()
                    .piece_types
                    .iter()
                    .all(|piece| piece.spec.powers.is_empty() && !piece.spec.neutral),
            linear,
            kernels,
            check_flights: weights.params().check_flights as i16,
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

    fn heritable(&self, relative: &Fairy) -> Vec<usize> {
        let (own, other) = (self.position(), relative.position());
        let (rules, other) = (own.rules(), other.rules());
        let is_shared = |kind: &Kind| {
            let piece = rules.piece_type(*kind);
            other.piece_types.iter().any(|it| {
                let [one, other] =
                    [it, piece].map(|it| (&it.id, &it.spec.moves, &it.spec.powers, it.spec.royal));
                one == other
            })
        };
        let [size, other_size] = [rules, other].map(|it| (it.geometry.files, it.geometry.ranks));
        // What a piece is worth is spread over tables that fit only its own board.
        Indices::of(rules).of_kinds(rules.kinds().filter(is_shared).filter(|_| size == other_size))
    }

    fn idle_params(&self) -> Vec<&'static str> {
        let position = self.position();
        let (rules, traits) = (position.rules(), position.rules().traits);
        let has_royals = rules.piece_types.iter().any(|it| it.spec.royal);
        let finds_checks = has_royals && traits.steps_are_free && Indices::of(rules).is_small();
        let has_noisy_choice =
            traits.may_decline_captures || rules.piece_types.iter().any(|it| !it.promotes_to.is_empty());
        let uses = [
            ("search.capture_margin", has_noisy_choice),
            ("search.capture_plies", has_noisy_choice),
            ("search.capture_width", has_noisy_choice),
            (
                "search.threat_plies",
                traits.has_long_turns || !tactics::deadly_kinds(rules).is_empty() || finds_checks,
            ),
            ("search.null_depth", traits.allows_null_move),
            ("search.null_reduction", traits.allows_null_move),
            ("order.drop_penalty", traits.places_pieces),
            ("order.pawn_danger", rules.piece_types.iter().any(|it| it.spec.pawn)),
            ("order.preparation", traits.has_long_turns),
            ("order.exchange_margin", traits.allows_exchange_pruning),
            ("order.capture_surplus", !traits.has_long_turns && traits.may_decline_captures),
            ("order.check_flights", finds_checks && tactics::deadly_kinds(rules).is_empty()),
            ("search.null_margin", traits.allows_null_move),
            ("order.check", has_royals),
        ];
        uses.into_iter().filter(|(_, is_used)| !is_used).map(|(name, _)| name).collect()
    }

    fn square_tables(&self, weights: &Weights) -> Vec<SquareTable> {
        linear::square_tables(self.position().rules(), weights)
    }
}

impl ChessFamily {
    fn evasions(&self, position: &Position, facts: &Facts, histories: Histories, moves: &mut Vec<Move>) {
        let first = moves.len();
        self.all_moves(position, &facts.legal, moves);
        self.sort_put_backs(position, &facts.sums, &mut moves[first..]);
        if !self.traits.is_listed {
            let guard = facts.guard.get_or_init(|| position.guard());
            retain_from(moves, first, |candidate| position.may_answer_check(guard, candidate));
        }
        let worths = &self.linear.worths;
        tactics::sort_best_first(first, moves, |chosen| {
            let is_drop = chosen.action() == Action::Drop;
            let stake = chosen.becomes().filter(|_| is_drop).map_or(0, |kind| worths[kind.index()]);
            Some(
                64 * tactics::gain(position, worths, chosen) - 8 * stake
                    + policy::history(position, histories, chosen),
            )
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
    fn threats(&self, position: &mut Position, facts: &Facts, moves: &mut Vec<Move>) {
        if self.traits.has_long_turns && position.may_move_twice() {
            let first = moves.len();
            self.all_moves(position, &facts.legal, moves);
            tactics::keep_preparations(position, &self.linear.worths, first, moves);
        } else if !self.deadly.is_empty() {
            tactics::quiet_checks(position, self.deadly.iter().copied(), moves);
        } else if facts.sums.totals[!position.mover()][Total::Flights as usize] < self.check_flights
            && self.has_safe_checks(position, facts)
        {
            tactics::safe_checks(position, &facts.attacks, moves);
            tactics::safe_drop_checks(position, &facts.attacks, moves);
        }
    }

    #[inline(always)]
    fn has_safe_checks(&self, position: &Position, facts: &Facts) -> bool {
        facts.is_complete
            && self.traits.steps_are_free
            && facts.sums.totals[position.mover()][Total::SafeChecks as usize] > 0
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

    /// Whether the known attacks show that no exchange can follow a move. An attack on the square that it leaves
    /// might go on to where it lands.
    #[inline(always)]
    fn is_unopposed(&self, position: &Position, facts: &Facts, chosen: Move) -> bool {
        let boards = position.rules().bitboards().filter(|_| facts.is_complete && self.sees_all_attacks);
        boards.is_some_and(|boards| {
            let ends = boards.bit(chosen.from()) | boards.bit(position.landing(chosen.to()));
            ends & facts.attacks.armies[!position.mover()].once == 0
        })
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
        histories: Histories,
        moves: &mut Vec<Move>,
    ) {
        match kind {
            MoveKind::Evasions => self.evasions(&game.position(), facts, histories, moves),
            MoveKind::Captures => self.captures(&game.position(), facts, moves),
            MoveKind::Threats { all: true } => self.threats(&mut game.position(), facts, moves),
            MoveKind::Checks if self.traits.steps_are_free => {
                let position = &mut *game.position();
                tactics::quiet_checks(position, position.rules().kinds(), moves);
                if self.has_safe_checks(position, facts) {
                    tactics::safe_drop_checks(position, &facts.attacks, moves);
                }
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
        let (sums, side) = (&facts.sums, position.mover());
        let is_boxed = facts.is_complete
            && sums.totals[side][Total::Flights as usize] == 0
            && self.linear.indices.is_small();
        let has_pieces = sums.force[side] > if is_boxed { LONE_PIECE } else { 0 };
        (self.traits.allows_null_move && has_pieces && position.last_move() != Some(Move::NULL))
            .then_some(Move::NULL)
    }

    fn is_noisy(&self, game: &Fairy, _: &Facts, chosen: Move) -> bool {
        chosen.is_step() && tactics::gain(&game.position(), &self.linear.worths, chosen) > 0
    }

    fn is_bad_capture(&self, game: &Fairy, facts: &Facts, capture: Move) -> bool {
        let position = game.position();
        !self.is_unopposed(&position, facts, capture)
            && tactics::is_losing(&position, &self.linear.worths, capture)
            && !self.is_deadly(&position, capture)
    }

    fn loses_more(&self, game: &Fairy, facts: &Facts, quiet: Move, points: i32) -> bool {
        let position = game.position();
        self.traits.allows_exchange_pruning
            && (quiet.is_step() || quiet.action() == Action::Drop)
            && !self.is_unopposed(&position, facts, quiet)
            && position.exchange(quiet, &self.linear.worths) < -points
            && !self.is_deadly(&position, quiet)
    }

    fn gains_less(&self, game: &Fairy, capture: Move, points: i32) -> bool {
        let position = game.position();
        let gain = tactics::gain(&position, &self.linear.worths, capture);
        !self.traits.has_long_turns
            && (gain > 0 && gain * 5 / 4 < points)
            && !self.is_deadly(&position, capture)
    }
}

impl Linear for ChessFamily {
    const HAS_LAZY_EVALUATION: bool = true;

    fn update(&mut self, game: &Fairy, parent: Option<&Facts>, facts: &mut Facts) -> Status<Move> {
        let (position, placement) = (&mut *game.position(), &self.linear.placement);
        facts.sums =
            parent.map_or_else(|| placement.afresh(position), |it| placement.after(it.sums, position));
        (facts.guard, facts.is_complete) = (OnceCell::new(), false);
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
    fn complete(&mut self, game: &Fairy, facts: &mut Facts) {
        let position = &*game.position();
        with_kernels!(self.kernels, _simd => self.linear.complete(position, &mut facts.sums, &mut facts.attacks));
        facts.is_complete = true;
    }

    #[inline(always)]
    fn linear(&self, game: &Fairy, facts: &Facts) -> i32 {
        self.linear.score(&game.position(), &facts.sums)
    }

    #[inline(always)]
    fn scale(&self, game: &Fairy, facts: &Facts, points: i32, _: i32) -> i32 {
        self.linear.scale(&game.position(), &facts.sums, points)
    }

    #[inline(always)]
    fn structure(&self, _: &Fairy, Facts { sums, .. }: &Facts) -> [u64; PARTS] {
        [sums.pawn_key, sums.piece_keys.a, sums.piece_keys.b]
    }

    #[inline(always)]
    fn is_learnable(&self, facts: &Facts) -> bool {
        self.linear.is_learnable(&facts.sums)
    }

    fn terms(&self, game: &Fairy, facts: &Facts) -> Vec<Term> {
        self.linear.terms(&game.position(), &facts.sums)
    }
}

impl Inputs for ChessFamily {
    const PERSPECTIVES: &[Side] = &Side::BOTH;

    #[inline(always)]
    fn sparse_inputs(&self, game: &Fairy, side: Side, visit: impl FnMut(usize)) {
        let position = &*game.position();
        self.perspectives.view(position, side).for_each_row(position, visit);
    }

    #[inline(always)]
    fn changed_inputs(&self, game: &Fairy, side: Side, visit: impl FnMut(usize, bool)) -> bool {
        let position = &*game.position();
        self.perspectives.view(position, side).for_each_change(position, visit)
    }

    #[inline(always)]
    fn dense_inputs<S: Simd>(&self, _: S, game: &Fairy, facts: &Facts, side: Side) -> Dense {
        let position = &*game.position();
        inputs::dense(position, &facts.sums, self.linear.score(position, &facts.sums) / EVAL_UNITS, side)
    }
}

impl Policy for ChessFamily {
    fn pieces(&self) -> usize {
        self.linear.placement.pieces
    }

    fn slot(&self, game: &Fairy, quiet: Move) -> Slot {
        policy::slot(&game.position(), quiet)
    }

    #[inline(always)]
    fn last_landing(&self, game: &Fairy) -> Landing {
        policy::last_landing(&game.position())
    }

    fn score_moves(&mut self, game: &Fairy, facts: &mut Facts, histories: Histories, list: &mut MoveList) {
        if !facts.is_complete {
            self.complete(game, facts);
        }
        let (position, Facts { sums, attacks, legal, scored, .. }) = (&*game.position(), facts);
        scored.clear();
        self.all_moves(position, legal, scored);
        // Only a freak position has more, and no budget would try them.
        scored.truncate(LAST_INDEX as usize);
        self.sort_put_backs(position, sums, scored);
        self.linear.cache_pawns(position, sums);
        list.reset(scored.len());
        list.count = scored.len();
        with_kernels!(self.kernels, _simd => {
            let mut scoring = self.scorer.scoring(position, &self.linear, sums, attacks);
            for (index, (key, &chosen)) in list.keys.iter_mut().zip(&*scored).enumerate() {
                let score = scoring.score(chosen) + policy::history(position, histories, chosen);
                *key = PRESENT | (score.clamp(-32_000, 32_000) as u32).wrapping_add(32_000) << INDEX_BITS | (LAST_INDEX - index as u32);
            }
        })
    }

    fn policy_terms(&self, game: &Fairy, facts: &Facts, moves: &[Move]) -> Vec<PolicyTerms> {
        let position = &*game.position();
        let mut scoring = self.scorer.scoring(position, &self.linear, &facts.sums, &facts.attacks);
        moves.iter().map(|&chosen| scoring.terms(chosen)).collect()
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
