//! Tafl's moves, tactical facts and features.

mod eval_info;
mod features;
mod fortress;
mod indices;
mod inputs;
mod linear;
mod policy;
mod policy_features;
mod schema;
mod specials;
mod symmetry;
mod tactics;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use bismar_game::{Kernels, Outcome, Side};
use bismar_tafl::rules::MoveLimitResult;
use bismar_tafl::{ATTACKERS, Kind, Move, Point, Tafl, study, with_planes};
use fearless_simd::Simd;

use super::{
    Counterpart, Family, Inputs, Linear, MoveKind, Moves, Playable, Policy, PolicyTerms, Solvers,
    SquareTable, Status, Tactics,
};
use crate::correction::PARTS;
use crate::history::{Histories, Landing, Slot};
use crate::model::network::Dense;
use crate::model::{Schema, Term, Weights};
use crate::move_list::MoveList;
use eval_info::EvalInfo;
use features::Count;
use indices::Indices;
use inputs::View;
use linear::LinearWeights;
use policy::MoveScorer;
use policy_features::PolicyFeatures;

/// With less reach than this a side may be hurt by having to move, so it may not try a null move.
const ZUGZWANG_REACH: u32 = 12;

pub(crate) fn schema(name: &str) -> Option<Schema> {
    Indices::named(name).map(Indices::schema)
}

pub(crate) struct TaflFamily {
    indices: Indices,
    kernels: Kernels,
    linear: Box<LinearWeights>,
    scorer: Box<MoveScorer>,
}

#[derive(Default)]
pub(crate) struct Facts {
    info: EvalInfo,
    /// The linear score's two shares. That of the square tables is updated from move to move.
    of_features: i32,
    of_squares: i32,
    /// The move by which the other side would win.
    threat: Option<Move>,
}

impl Playable for Tafl {
    type Family = TaflFamily;

    fn family(&self, weights: &Weights, kernels: Kernels) -> TaflFamily {
        let indices = Indices::named(&weights.schema.name).expect("they fit");
        let linear = Box::new(LinearWeights::new(indices, &weights.values));
        TaflFamily { indices, kernels, linear, scorer: Box::new(MoveScorer::new(indices, &weights.values)) }
    }

    fn feature_set(&self) -> String {
        Indices::of(self).name()
    }

    fn is_akin(&self, other: &Tafl) -> bool {
        let style = |game: &Tafl| (game.rules().has_corner_goal(), game.rules().has_strong_king());
        style(self) == style(other)
    }

    fn counterparts(&self, relative: &Tafl) -> Vec<Counterpart> {
        let [own, theirs] = [self, relative].map(|game| Indices::of(game).of_any_board());
        own.into_iter().zip(theirs).map(|(own, theirs)| Counterpart { own, theirs, share: 1.0 }).collect()
    }

    fn square_tables(&self, weights: &Weights) -> Vec<SquareTable> {
        let indices = Indices::of(self);
        let spread = |(name, kind)| {
            let entry = |point: Point| (point.to_string(), weights.values[indices.square(kind, point)]);
            (name, Point::all(indices.size).map(entry).collect())
        };
        Indices::square_tables().into_iter().zip(Kind::ALL).map(spread).collect()
    }
}

/// True only if the last move took no special man and ended its turn.
#[inline(always)]
fn was_plain(game: &Tafl) -> bool {
    !game.layout().has_specials || game.last_captures().is_empty()
}

impl Family for TaflFamily {
    type Game = Tafl;
    type Facts = Facts;
}

impl Moves for TaflFamily {
    #[inline(always)]
    fn generate(&self, game: &Tafl, facts: &Facts, kind: MoveKind, _: Histories, moves: &mut Vec<Move>) {
        let Facts { info, threat, .. } = facts;
        match kind {
            MoveKind::Evasions => threat.iter().for_each(|&it| tactics::evasions(game, info, it, moves)),
            MoveKind::Captures => tactics::captures(game, info, moves),
            MoveKind::Checks => tactics::threats(game, info, true, moves),
            MoveKind::Threats { all } => {
                // The policy would miss it, and then a side could stumble into a repetition that it never saw.
                moves.extend(game.repeating_slide());
                tactics::threats(game, info, all, moves);
            }
        }
    }

    #[inline(always)]
    fn is_legal(&self, game: &Tafl, _: &Facts, listed: Move) -> bool {
        !game.layout().is_irregular || listed == Move::PASS || game.can_slide(listed)
    }

    fn mirror_images(&self, game: &Tafl, chosen: Move) -> Vec<Move> {
        study::mirror_images(game, chosen)
    }
}

impl Tactics for TaflFamily {
    #[inline(always)]
    fn move_clock(&self, game: &Tafl) -> u32 {
        let limit = game.rules().move_limit;
        if limit == 0 { 0 } else { game.quiet_plies().saturating_sub(limit / 4) }
    }

    #[inline(always)]
    fn repetition(&self, game: &Tafl, plies: usize) -> Option<Outcome> {
        if game.recurs_within(plies) { game.repetition_outcome() } else { None }
    }

    fn is_noisy(&self, game: &Tafl, facts: &Facts, chosen: Move) -> bool {
        if game.layout().is_irregular {
            return game.would_take_man(chosen);
        }
        let (info, side, mut takes) = (&facts.info, game.turn(), false);
        info.strikes[side].for_each_shared(&info.reach[side], game.size(), |to| takes |= to == chosen.to());
        takes
    }

    fn null_move(&self, game: &Tafl, facts: &Facts) -> Option<Move> {
        let reach = if game.turn() == ATTACKERS { Count::AttackerReach } else { Count::DefenderReach };
        let is_safe = facts.info.counts.get(reach) >= ZUGZWANG_REACH && game.berserker().is_none();
        (is_safe && game.last_move() != Some(Move::PASS)).then_some(Move::PASS)
    }
}

impl Linear for TaflFamily {
    #[inline(always)]
    fn update(&mut self, game: &Tafl, parent: Option<&Facts>, facts: &mut Facts) -> Status<Move> {
        facts.of_squares = match parent.filter(|_| was_plain(game)) {
            None => self.linear.of_squares(game),
            Some(parent) => parent.of_squares + self.linear.change_of_squares(game),
        };
        with_planes!(self.kernels, self.indices.size, simd, WIDE => {
            facts.info.update::<_, WIDE>(simd, game);
            facts.of_features = self.linear.of_features(simd, &facts.info);
            if self.indices.has_specials {
                facts.of_features += self.linear.of_specials(game);
            }
            let escape = tactics::escape(game).map(|goal| Move::new(game.king(), goal));
            let is_in_danger = facts.info.king_is_in_danger(game) || game.layout().is_irregular;
            let capture = if is_in_danger { tactics::king_capture(game) } else { None };
            let winning_move;
            (winning_move, facts.threat) = if game.turn() == ATTACKERS { (capture, escape) } else { (escape, capture) };
            Status { threatened: facts.threat.is_some(), winning_move, extra_nodes: 0 }
        })
    }

    #[inline(always)]
    fn linear(&self, _: &Tafl, facts: &Facts) -> i32 {
        facts.of_features + facts.of_squares
    }

    #[inline(always)]
    fn scale(&self, game: &Tafl, facts: &Facts, points: i32, draw_score: i32) -> i32 {
        let is_held = points > draw_score && fortress::draws(self.kernels, game, &facts.info);
        let points = if is_held { draw_score } else { points };
        // The score goes halfway to the move limit's result as that nears, so that the side which it would hurt
        // looks for a capture in time.
        let (limit, clock) = (game.rules().move_limit, self.move_clock(game));
        if clock == 0 {
            return points;
        }
        let at_limit = match game.rules().move_limit_result {
            MoveLimitResult::Draw => draw_score,
            MoveLimitResult::DefendersLose => points.max(2 * self.indices.points_per_logit() as i32),
        };
        points + (i64::from(at_limit - points) * i64::from(clock) / (2 * i64::from(limit))) as i32
    }

    #[inline(always)]
    fn structure(&self, game: &Tafl, facts: &Facts) -> [u64; PARTS] {
        let count = |count| u64::from(facts.info.counts.get(count));
        let (king, men) =
            (game.king().index() as u64, count(Count::Attackers) << 8 | count(Count::Defenders));
        [king, men, king << 32 | men << 16 | count(Count::KingReach2)]
    }

    fn terms(&self, game: &Tafl, facts: &Facts) -> Vec<Term> {
        linear::terms(self.indices, game, &facts.info)
    }
}

impl Inputs for TaflFamily {
    const PERSPECTIVES: &[Side] = inputs::PERSPECTIVES;

    #[inline(always)]
    fn sparse_inputs(&self, game: &Tafl, _: Side, visit: impl FnMut(usize)) {
        View::new(self.indices, game).for_each_row(game, visit);
    }

    #[inline(always)]
    fn changed_inputs(&self, game: &Tafl, _: Side, visit: impl FnMut(usize, bool)) -> bool {
        was_plain(game) && View::new(self.indices, game).for_each_change(game, visit)
    }

    #[inline(always)]
    fn dense_inputs<S: Simd>(&self, simd: S, game: &Tafl, facts: &Facts, _: Side) -> Dense {
        inputs::dense(simd, game, &facts.info)
    }
}

impl Policy for TaflFamily {
    fn pieces(&self) -> usize {
        Kind::ALL.len()
    }

    fn slot(&self, game: &Tafl, quiet: Move) -> Slot {
        let piece = game.board().kind_of(game.turn(), quiet.from()) as usize;
        Slot { piece, from: quiet.from().index(), to: quiet.to().index() }
    }

    #[inline(always)]
    fn last_landing(&self, game: &Tafl) -> Landing {
        let to = game.last_move().unwrap_or(Move::PASS).to();
        Landing::new(game.board().kind_of(game.last_mover(), to) as usize, to.index())
    }

    fn score_moves(&mut self, game: &Tafl, facts: &mut Facts, histories: Histories, list: &mut MoveList) {
        let histories = [Kind::man_of(game.turn()), Kind::King].map(|kind| histories.tables(kind as usize));
        with_planes!(self.kernels, self.indices.size, simd, WIDE => {
            policy_features::find::<_, WIDE>(simd, game, &facts.info, &mut self.scorer.features);
            self.scorer.score::<_, WIDE>(simd, game, histories, list);
        })
    }

    #[inline(always)]
    fn scored_move(&self, _: &Facts, key: u32) -> Move {
        Move::from_bits(key)
    }

    fn policy_terms(&self, game: &Tafl, facts: &Facts, moves: &[Move]) -> Vec<PolicyTerms> {
        let mut features = PolicyFeatures::default();
        with_planes!(self.kernels, self.indices.size, simd, WIDE => {
            policy_features::find::<_, WIDE>(simd, game, &facts.info, &mut features)
        });
        let terms =
            |&slide| PolicyTerms { terms: policy::terms(self.indices, game, &features, slide), fixed: 0.0 };
        moves.iter().map(terms).collect()
    }
}

impl Solvers for TaflFamily {
    fn drawing_move(&self, game: &Tafl, nodes: &mut u64, stop: &dyn Fn() -> ControlFlow<()>) -> Option<Move> {
        study::way_to_fortress(game, nodes, stop)
    }
}
