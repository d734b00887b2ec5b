//! The score of a position: its parts added up, blended by how full the board is, and damped where a lead
//! cannot be turned into a win.

use std::sync::Arc;

use bismar_fairy::spec::{BareKing, Drops, Royalty, Stalemate};
use bismar_fairy::{Position, Rules, study, text};
use bismar_game::Side;

use super::guess::worths;
use super::pawns::{self, Pawns};
use super::placement::{self, Carried, CellFeatures, Placement};
use super::schema::Schema;
use super::survey::{self, Surveyor};
use super::tally::{Pair, Score};
use crate::Weights;
use crate::judge::{EVAL_UNITS, Term};
use crate::search::MAX_EVAL;

/// The steps from an empty board to a full one.
pub(crate) const PHASES: i32 = 24;
const PAWN_SLOTS: usize = 1024;
/// Without pawns, a lead in force of less than this seldom mates.
const MATING_FORCE: i32 = 380;
/// Beyond this a lead grows more slowly, so that the largest armies still fit the scale.
const VAST_LEAD: i32 = 10_000;

pub(super) struct Evaluation {
    pub schema: Schema,
    pub placement: Placement,
    pub worths: Vec<i32>,
    weights: Vec<Pair>,
    surveyor: Surveyor,
    full_force: i32,
    /// Whether mate is the only way to win, and men never come back.
    needs_mating_force: bool,
    /// Each with its key and its score. A blank one is right for the key 0, of no pawns.
    remembered_pawns: Vec<(u64, Pair, Pawns)>,
}

fn pairs(schema: &Schema, weights: &Weights) -> Vec<Pair> {
    let pair = |[mid, end]: [usize; 2]| Pair { mid: weights.values()[mid], end: weights.values()[end] };
    (0..schema.features()).map(|feature| pair(schema.places(feature))).collect()
}

impl Evaluation {
    pub fn new(start: &Position, weights: &Weights) -> Evaluation {
        let (rules, spec) = (start.shared_rules(), &start.rules().spec);
        let (schema, worths) = (Schema::of(rules), worths(rules));
        let weights = pairs(&schema, weights);
        let placement = Placement::new(&schema, rules, &weights, &worths);
        let force = placement.afresh(start).force;
        let is_mate_only = spec.goal.is_none()
            && spec.extinction.is_empty()
            && spec.check_limit == 0
            && spec.bare_king == BareKing::None;
        Evaluation {
            surveyor: Surveyor::new(&schema, rules, &worths, study::mobility(rules)),
            // A study that starts from an ending is still an ending.
            full_force: (force.a + force.b).max(worths.iter().sum()).max(1),
            needs_mating_force: is_mate_only
                && spec.royalty == Royalty::Check
                && spec.stalemate == Stalemate::Draw
                && spec.drops == Drops::None
                && rules.traits.has_exchanges,
            remembered_pawns: vec![Default::default(); PAWN_SLOTS],
            schema,
            placement,
            worths,
            weights,
        }
    }

    #[inline(always)]
    pub fn phase(&self, carried: &Carried) -> i32 {
        (PHASES * (carried.force.a + carried.force.b) / self.full_force).min(PHASES)
    }

    /// Those of a position whose pawns have just been remembered.
    #[inline(always)]
    pub fn pawns(&self, carried: &Carried) -> &Pawns {
        &self.remembered_pawns[carried.pawn_key as usize % PAWN_SLOTS].2
    }

    /// Returns their score.
    #[inline(always)]
    pub fn remember_pawns(&mut self, position: &Position, carried: &Carried) -> Pair {
        let slot = &mut self.remembered_pawns[carried.pawn_key as usize % PAWN_SLOTS];
        if slot.0 != carried.pawn_key {
            slot.0 = carried.pawn_key;
            slot.1 = Score::of(&self.weights, |score| slot.2 = pawns::count(&self.schema, position, score));
        }
        slot.1
    }

    /// All of the score that is not carried.
    #[inline(never)]
    pub fn survey(&mut self, position: &Position, carried: &Carried) -> Pair {
        let sum = self.remember_pawns(position, carried);
        let (mut score, pawns) = (Score { weights: &self.weights, sum }, self.pawns(carried));
        pawns::count_passers(position, pawns, &mut score);
        self.surveyor.count(&self.schema, position, carried, pawns, &mut score);
        score.sum
    }

    /// Side A's lead in units of a [`PHASES`]th of a tenth of a point.
    #[inline(always)]
    pub fn units(&self, position: &Position, carried: &Carried) -> i64 {
        let turn = Score::of(&self.weights, |score| survey::count_turn(position, score));
        let (sum, phase) = (carried.placed + carried.related + carried.surveyed + turn, self.phase(carried));
        i64::from(sum.mid) * i64::from(phase) + i64::from(sum.end) * i64::from(PHASES - phase)
    }

    /// Side A's score in points.
    #[inline(always)]
    pub fn score(&self, position: &Position, carried: &Carried) -> i32 {
        let mut points = (self.units(position, carried) / i64::from(EVAL_UNITS * PHASES)) as i32;
        if points.abs() > VAST_LEAD {
            points = points.signum() * (VAST_LEAD + (points.abs() - VAST_LEAD) / 8).min(MAX_EVAL);
        }
        let leader = if points > 0 { Side::A } else { Side::B };
        if self.lacks_mating_force(carried, leader) {
            points /= if carried.force[leader] < MATING_FORCE { 16 } else { 4 };
        }
        // A lead is worth less as the limit on moves draws near, so the leader looks for progress.
        match position.clock() {
            (quiet, limit) if limit > 0 && 8 * quiet > limit => {
                points
                    - (i64::from(points) * i64::from(quiet.min(limit) - limit / 8) / i64::from(2 * limit))
                        as i32
            }
            _ => points,
        }
    }

    #[inline(always)]
    pub fn lacks_mating_force(&self, carried: &Carried, side: Side) -> bool {
        carried.pawns[side] == 0
            && self.needs_mating_force
            && carried.force[side] - carried.force[!side] < MATING_FORCE
    }

    /// The terms of [`Evaluation::units`], counted afresh.
    pub fn explain(&self, position: &Position, carried: &Carried, terms: &mut Vec<Term>) {
        let mut counts = vec![0; self.schema.features()];
        placement::count_all(&self.schema, position, &mut counts);
        let pawns = pawns::count(&self.schema, position, &mut counts);
        pawns::count_passers(position, &pawns, &mut counts);
        self.surveyor.count(&self.schema, position, carried, &pawns, &mut counts);
        survey::count_turn(position, &mut counts);
        let phase = self.phase(carried);
        for (feature, &count) in counts.iter().enumerate().filter(|(_, count)| **count != 0) {
            for (place, share) in
                self.schema.places(feature).into_iter().zip([phase, PHASES - phase]).filter(|part| part.1 > 0)
            {
                terms
                    .push(Term { index: place as u16, count: (count * share).clamp(-30_000, 30_000) as i16 });
            }
        }
    }
}

/// For the kinds of a small game: what each cell adds to side A's man on a full board, in tenths of a point.
pub(crate) fn square_tables(rules: &Arc<Rules>, weights: &Weights) -> Vec<(String, Vec<(String, i32)>)> {
    let schema = Schema::of(rules);
    let weights = pairs(&schema, weights);
    let table = |kind| {
        let features = CellFeatures::new(&schema, rules, Side::A, kind);
        let worth = |cell| Score::of(&weights, |score| features.count(cell, score)).mid;
        let mean = rules.geometry.squares.iter().map(worth).sum::<i32>()
            / rules.geometry.squares.iter().count().max(1) as i32;
        let cells = rules
            .geometry
            .squares
            .iter()
            .map(|cell| (text::square_text(rules, cell, rules.spec.notation), worth(cell) - mean));
        (format!("{}_square", rules.piece_type(kind).name().replace(' ', "_")), cells.collect())
    };
    rules.kinds().filter(|_| schema.is_surveyed()).map(table).collect()
}
