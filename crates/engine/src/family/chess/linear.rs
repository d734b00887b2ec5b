//! The score of a position: its parts added up, blended by how full the board is, and damped where a lead
//! cannot be turned into a win.

use bismar_fairy::{Bitboard, Position, Rules, study, text};
use bismar_game::Side;

use super::activity::{self, Activity};
use super::attacks::Attacks;
use super::bare_king::MATING_FORCE;
use super::features::{Total, Totals};
use super::guess::worths;
use super::indices::Indices;
use super::mechanisms;
use super::pawns::{self, Pawns};
use super::placement::{Placement, SquareFeatures, Sums};
use super::trace::{PHASES, RowSum, Rows, Tapered, Trace, WeightedSum};
use crate::family::SquareTable;
use crate::model::{Term, Weights};
use crate::score::MAX_EVAL;

const LOWER_HALF: Bitboard = u64::MAX as Bitboard;
const PAWN_SLOTS: usize = 1024;
/// Beyond this a lead grows more slowly, so that the largest armies still fit the scale.
const VAST_LEAD: i32 = 10_000;

pub(super) struct LinearWeights {
    pub indices: Indices,
    pub placement: Placement,
    pub worths: Vec<i32>,
    weights: Vec<Tapered>,
    rows: Rows,
    pub activity: Activity,
    full_force: i32,
    /// Whether mate is the only way to win, and pieces never come back.
    needs_mating_force: bool,
    has_mechanisms: bool,
    /// Each with its key and its score. A blank one is right for the key 0, of no pawns.
    pawn_table: Vec<(u64, Tapered, Pawns)>,
}

fn pairs(indices: &Indices, weights: &Weights) -> Vec<Tapered> {
    let pair = |[mid, end]: [usize; 2]| Tapered::new(weights.values[mid], weights.values[end]);
    (0..indices.features()).map(|feature| pair(indices.phases(feature))).collect()
}

impl LinearWeights {
    pub fn new(start: &Position, weights: &Weights) -> LinearWeights {
        let rules = start.shared_rules();
        let (indices, worths) = (Indices::of(rules), worths(rules));
        let weights = pairs(&indices, weights);
        let placement = Placement::new(&indices, rules, &weights, &worths);
        let force = placement.afresh(start).force;
        LinearWeights {
            activity: Activity::new(rules, &worths, study::mobility(rules)),
            // A study that starts from an ending is still an ending.
            full_force: (force.a + force.b).max(worths.iter().sum()).max(1),
            needs_mating_force: rules.traits.needs_mating_force,
            has_mechanisms: mechanisms::has_features(rules),
            pawn_table: vec![Default::default(); PAWN_SLOTS],
            rows: Rows::new(&indices, &weights),
            indices,
            placement,
            worths,
            weights,
        }
    }

    #[inline(always)]
    pub fn phase(&self, sums: &Sums) -> i32 {
        (PHASES * (sums.force.a + sums.force.b) / self.full_force).min(PHASES)
    }

    /// Those of a position whose pawns have just been cached.
    #[inline(always)]
    pub fn pawns(&self, sums: &Sums) -> &Pawns {
        &self.pawn_table[sums.pawn_key as usize % PAWN_SLOTS].2
    }

    /// Returns their score.
    #[inline(always)]
    pub fn cache_pawns(&mut self, position: &Position, sums: &Sums) -> Tapered {
        let slot = &mut self.pawn_table[sums.pawn_key as usize % PAWN_SLOTS];
        if slot.0 != sums.pawn_key {
            slot.0 = sums.pawn_key;
            slot.1 = WeightedSum::of(&self.weights, |score| {
                slot.2 = pawns::count(&self.placement, position, score)
            });
        }
        slot.1
    }

    /// Takes afresh all of the score that is not updated move by move.
    #[inline(always)]
    pub fn complete(&mut self, position: &Position, sums: &mut Sums, attacks: &mut Attacks) {
        // With a constant for a mask, the compiler leaves out the upper half of all the work.
        if position.rules().bitboards().is_some_and(|boards| boards.all <= LOWER_HALF) {
            self.complete_within(LOWER_HALF, position, sums, attacks);
        } else {
            self.complete_within(Bitboard::MAX, position, sums, attacks);
        }
    }

    #[inline(always)]
    fn complete_within(
        &mut self,
        within: Bitboard,
        position: &Position,
        sums: &mut Sums,
        attacks: &mut Attacks,
    ) {
        self.find_attacks(within, position, sums, attacks);
        let mut score = RowSum { sum: self.cache_pawns(position, sums), rows: &self.rows };
        sums.totals = self.count_activity(position, sums, self.pawns(sums), (attacks, within), &mut score);
        sums.activity = score.sum;
    }

    /// Those of a small game.
    #[inline(always)]
    pub fn find_attacks(&self, within: Bitboard, position: &Position, sums: &Sums, attacks: &mut Attacks) {
        if let Some(boards) = position.rules().bitboards().filter(|_| self.indices.is_small()) {
            attacks.find(&self.activity.ranking, boards, position, sums.occupied, within);
        }
    }

    #[inline(always)]
    fn count_activity(
        &self,
        position: &Position,
        sums: &Sums,
        pawns: &Pawns,
        attacks: (&Attacks, Bitboard),
        trace: &mut impl Trace,
    ) -> Totals {
        pawns::count_passers(position, pawns, trace);
        let mut totals = self.activity.count_attacks(&self.indices, position, sums, pawns, attacks, trace);
        for side in Side::BOTH {
            totals[side][Total::Exposure as usize] =
                activity::count_royals(position, sums, pawns, side, trace) as i16;
            if self.has_mechanisms {
                mechanisms::count(position, side, trace);
            }
        }
        totals
    }

    /// Side A's lead in tenths of a point.
    #[inline(always)]
    pub fn score(&self, position: &Position, sums: &Sums) -> i32 {
        let turn = WeightedSum::of(&self.weights, |score| activity::count_turn(position, score));
        let (sum, phase) = (sums.placed + sums.related + sums.activity + turn, self.phase(sums));
        let blend =
            i64::from(sum.mid()) * i64::from(phase) + i64::from(sum.end()) * i64::from(PHASES - phase);
        (blend / i64::from(PHASES)) as i32
    }

    #[inline(always)]
    pub fn scale(&self, position: &Position, sums: &Sums, mut points: i32) -> i32 {
        if points.abs() > VAST_LEAD {
            points = points.signum() * (VAST_LEAD + (points.abs() - VAST_LEAD) / 8).min(MAX_EVAL);
        }
        let leader = if points > 0 { Side::A } else { Side::B };
        if self.lacks_mating_force(sums, leader) {
            points /= if sums.force[leader] < MATING_FORCE { 16 } else { 4 };
        }
        // A lead is worth less as the limit on moves draws near, so the leader looks for progress.
        match move_clock(position) {
            0 => points,
            clock => {
                points - (i64::from(points) * i64::from(clock) / i64::from(2 * position.clock().1)) as i32
            }
        }
    }

    #[inline(always)]
    fn lacks_mating_force(&self, sums: &Sums, side: Side) -> bool {
        sums.pawns[side] == 0
            && self.needs_mating_force
            && sums.force[side] - sums.force[!side] < MATING_FORCE
    }

    /// Driving a helpless king to the edge is how the game is won, but no result shows it, so a fit would unlearn it.
    #[inline(always)]
    pub fn is_learnable(&self, sums: &Sums) -> bool {
        let stronger = if sums.force.a > sums.force.b { Side::A } else { Side::B };
        !(self.lacks_mating_force(sums, stronger) || self.needs_mating_force && sums.is_helpless(!stronger))
    }

    /// The terms of [`LinearWeights::score`] times [`PHASES`], counted afresh.
    pub fn terms(&self, position: &Position, sums: &Sums, attacks: &Attacks) -> Vec<Term> {
        let (mut counts, mut terms) = (vec![0; self.indices.features()], Vec::with_capacity(512));
        self.placement.count_all(&self.indices, position, &mut counts);
        let pawns = pawns::count(&self.placement, position, &mut counts);
        self.count_activity(position, sums, &pawns, (attacks, Bitboard::MAX), &mut counts);
        activity::count_turn(position, &mut counts);
        let phase = self.phase(sums);
        for (feature, &count) in counts.iter().enumerate().filter(|(_, count)| **count != 0) {
            for (place, share) in self
                .indices
                .phases(feature)
                .into_iter()
                .zip([phase, PHASES - phase])
                .filter(|part| part.1 > 0)
            {
                terms
                    .push(Term { index: place as u16, count: (count * share).clamp(-30_000, 30_000) as i16 });
            }
        }
        terms
    }
}

#[inline(always)]
pub(super) fn move_clock(position: &Position) -> u32 {
    let (quiet, limit) = position.clock();
    quiet.min(limit).saturating_sub(limit / 8)
}

/// For the kinds of a small game: what each square adds to side A's piece on a full board, in tenths of a point.
pub(super) fn square_tables(rules: &Rules, weights: &Weights) -> Vec<SquareTable> {
    let indices = Indices::of(rules);
    let weights = pairs(&indices, weights);
    let table = |kind| {
        let features = SquareFeatures::new(rules, Side::A, kind);
        let worth =
            |square| WeightedSum::of(&weights, |score| features.count(&indices, rules, square, score)).mid();
        let mean = rules.geometry.squares.iter().map(worth).sum::<i32>()
            / rules.geometry.squares.iter().count().max(1) as i32;
        let squares = rules
            .geometry
            .squares
            .iter()
            .map(|square| (text::square_text(rules, square, rules.spec.notation), worth(square) - mean));
        (format!("{}_square", rules.piece_type(kind).name().replace(' ', "_")), squares.collect())
    };
    rules.kinds().filter(|_| indices.is_small()).map(table).collect()
}
