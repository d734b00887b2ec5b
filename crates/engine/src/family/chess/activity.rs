//! What has to be looked at afresh in each position: the royal pieces' safety and, in a small game, what every piece
//! attacks.

use bismar_fairy::{Bitboard, Bitboards, Position, Rules, Square, Vector};
use bismar_game::Side;

use super::attacks::{Attacks, Group, Ranking, count};
use super::bare_king::{distance_from_mating_corner, room};
use super::features::{OfKind, OfSide, TOTALS, Total, Totals};
use super::indices::Indices;
use super::pawns::Pawns;
use super::placement::{Sums, off_centre, royal};
use super::trace::Trace;

pub(super) struct Activity {
    pub ranking: Ranking,
    /// By kind, how many moves it usually has.
    usual: Vec<i32>,
}

/// One side's pieces, as they are counted.
struct Tally<'a> {
    indices: &'a Indices,
    position: &'a Position,
    boards: &'a Bitboards,
    attacks: &'a Attacks,
    within: Bitboard,
    pawns: &'a Pawns,
    side: Side,
    totals: [i32; TOTALS.len()],
    besiegers: i32,
    has_prey: bool,
}

impl Activity {
    pub fn new(rules: &Rules, worths: &[i32], mobility: &[f64]) -> Activity {
        let usual = mobility.iter().map(|squares| (0.8 * squares).min(30.0) as i32).collect();
        Activity { ranking: Ranking::new(rules, worths), usual }
    }

    /// The features of a small game's attacks. The board lies `within` those bits.
    #[inline(always)]
    pub fn count_attacks(
        &self,
        indices: &Indices,
        position: &Position,
        sums: &Sums,
        pawns: &Pawns,
        (attacks, within): (&Attacks, Bitboard),
        trace: &mut impl Trace,
    ) -> Totals {
        let mut totals = Totals::default();
        let Some(boards) = indices.is_small().then(|| position.rules().bitboards()).flatten() else {
            return totals;
        };
        for side in Side::BOTH {
            let mut tally = Tally {
                indices,
                position,
                boards,
                attacks,
                within,
                pawns,
                side,
                totals: [0; _],
                besiegers: 0,
                has_prey: false,
            };
            for group in &attacks.armies[side].groups {
                tally.count_group(self, group, trace);
            }
            tally.count_siege(trace);
            tally.count_side(sums.is_helpless(side), trace);
            totals[side] = tally.totals.map(|total| total as i16);
        }
        totals
    }
}

impl Tally<'_> {
    #[inline(always)]
    fn count_group(&mut self, activity: &Activity, group: &Group, trace: &mut impl Trace) {
        let Tally { indices, position, boards, attacks, within, pawns, side, .. } = *self;
        let count = |squares| count(squares & within);
        let (us, them, kind) = (&attacks.armies[side], &attacks.armies[!side], group.kind);
        let (standing, reaches) =
            (activity.ranking.standings[kind.index()], &us.reaches[group.members.clone()]);
        let mut add =
            |feature: OfKind, count: i32| trace.add_of_kind(indices, feature, kind, side.sign() * count);
        if standing.is_royal {
            for &reach in reaches {
                let flights = &mut self.totals[Total::Flights as usize];
                *flights = count(attacks.moves(side, reach) & !them.once).min(8).max(*flights);
            }
            return;
        }
        let (attacked, loose) = (group.pieces & them.once, group.pieces & !us.once);
        add(OfKind::Attacked, count(attacked));
        add(OfKind::Loose, count(loose));
        add(OfKind::Hanging, count(attacked & loose));
        let (prey, mut all_moves) = (them.prey_of(standing) & within, 0);
        if standing.is_pawn {
            let mut stuck = 0;
            for &reach in reaches {
                stuck += i32::from(attacks.moves(side, reach) & within == 0);
                self.has_prey |= reach.attacks & prey != 0;
            }
            add(OfKind::Trapped, stuck);
            return;
        }
        let safe = !boards.landings(them.harries(standing) | them.once & !us.twice);
        let [mut moves, mut safe_moves, mut trapped, mut pressure, mut cover, mut threats, mut open] = [0; 7];
        for (&reach, from) in
            reaches.iter().zip(position.board().squares_of(position.rules().piece(side, kind)))
        {
            let own = attacks.moves(side, reach) & within;
            let (own_safe, own_pressure) = (count(own & safe), count(reach.attacks & them.ring));
            all_moves |= own;
            (moves, safe_moves, trapped) =
                (moves + count(own), safe_moves + own_safe, trapped + i32::from(own_safe < 2));
            (pressure, cover) = (pressure + own_pressure, cover + count(reach.attacks & us.ring));
            self.besiegers += i32::from(own_pressure > 0);
            threats += i32::from(reach.attacks & prey != 0);
            open += (!pawns.files[side] >> from.file() & 1) as i32;
        }
        let usual = activity.usual[kind.index()] * reaches.len() as i32;
        let has_check = attacks.safe_checks(boards, position, side, kind, all_moves) != 0;
        add(OfKind::Mobility, moves - usual);
        add(OfKind::SafeMobility, safe_moves - usual * 2 / 3);
        add(OfKind::Trapped, trapped);
        add(OfKind::Pressure, pressure);
        add(OfKind::Cover, cover);
        add(OfKind::Threat, threats);
        add(OfKind::PawnThreat, count(group.pieces & them.by_pawns));
        add(OfKind::Outpost, count(group.pieces & us.by_pawns & boards.halves[!side]));
        add(OfKind::Pair, i32::from(reaches.len() > 1));
        add(OfKind::OpenFile, if pawns.files[side] == 0 { 0 } else { open });
        add(OfKind::SafeCheck, has_check.into());
        self.has_prey |= threats > 0;
        self.totals[Total::SafeMobility as usize] += safe_moves;
        self.totals[Total::Pressure as usize] += pressure;
        self.totals[Total::SafeChecks as usize] += i32::from(has_check);
        self.totals[Total::Endangered as usize] +=
            count(group.pieces & them.harries(standing) | attacked & loose);
    }

    /// The attack on the enemy's royal piece.
    #[inline(always)]
    fn count_siege(&mut self, trace: &mut impl Trace) {
        let Tally { indices, position, boards, attacks, within, side, .. } = *self;
        let mut checks = self.totals[Total::SafeChecks as usize];
        attacks.for_each_drop_check(
            boards,
            position,
            side,
            #[inline(always)]
            |kind, squares| {
                trace.add_of_kind(indices, OfKind::DropCheck, kind, side.sign() * i32::from(squares != 0));
                checks += i32::from(squares != 0);
            },
        );
        let mut add = |feature: OfSide, count: i32| trace.add(Indices::of_side(feature), side.sign() * count);
        let (us, them) = (&attacks.armies[side], &attacks.armies[!side]);
        let (besiegers, weak) = (self.besiegers.min(5), count(them.ring & us.once & !them.guarded & within));
        add(OfSide::Siege, besiegers * besiegers);
        add(OfSide::SiegeWithDrops, besiegers * in_hand(position, side));
        add(OfSide::Weak, weak);
        add(OfSide::WeakToDrops, weak * in_hand(position, side));
        add(OfSide::Danger, (besiegers + weak + 2 * checks).min(14).pow(2) / 4);
        add(OfSide::CheckToGive, i32::from(checks > 0 && side == position.mover()));
        (self.totals[Total::Weak as usize], self.totals[Total::SafeChecks as usize]) = (weak, checks);
    }

    #[inline(always)]
    fn count_side(&mut self, is_helpless: bool, trace: &mut impl Trace) {
        let Tally { position, boards, attacks, pawns, side, totals, .. } = *self;
        let mut add = |feature: OfSide, count: i32| trace.add(Indices::of_side(feature), side.sign() * count);
        let (us, them, is_to_move) =
            (&attacks.armies[side], &attacks.armies[!side], side == position.mover());
        let space = count(boards.halves[!side] & us.once & !them.once);
        add(OfSide::Space, space);
        add(OfSide::Opportunity, i32::from(self.has_prey && is_to_move));
        add(OfSide::Forked, i32::from(totals[Total::Endangered as usize] > 1 && is_to_move));
        add(OfSide::Flights, totals[Total::Flights as usize].min(4));
        if is_helpless {
            add(OfSide::Roaming, totals[Total::Flights as usize] + room(position, boards, attacks, side));
        }
        add(OfSide::Boxed, i32::from(us.ring != 0 && totals[Total::Flights as usize] == 0));
        for (nearness, place) in pawns.passed[side].into_iter().map_while(|passed| passed) {
            let stop = boards.bit(place + Vector { x: 0, y: side.sign() }) & attacks.empty;
            add(OfSide::PassedFree, i32::from(nearness) * i32::from(stop & !them.once != 0));
            add(OfSide::PassedEscorted, i32::from(nearness) * i32::from(stop & us.once != 0));
        }
        self.totals[Total::Space as usize] = space;
    }
}

#[inline(always)]
fn in_hand(position: &Position, side: Side) -> i32 {
    position.board().pieces_in_hand(side).min(6) as i32
}

/// What any game has round one side's royal pieces. Returns how exposed the chief one is.
#[inline(always)]
pub(super) fn count_royals(
    position: &Position,
    sums: &Sums,
    pawns: &Pawns,
    side: Side,
    trace: &mut impl Trace,
) -> i32 {
    let board = position.board();
    let mut add = |feature: OfSide, count: i32| trace.add(Indices::of_side(feature), side.sign() * count);
    add(OfSide::Royals, board.royals(side).len().min(3) as i32);
    add(OfSide::ChecksGiven, position.checks_given(side).min(5).pow(2) as i32);
    let Some(king) = board.chief_royal(side) else { return 0 };
    let (mut exposure, mut guards) = (0, 0);
    for direction in 0..8 {
        exposure += board.gap(king, direction).min(4) as i32;
        guards += i32::from(board[king.along(direction, 1)].belongs_to(side));
    }
    add(OfSide::Exposure, exposure);
    add(OfSide::ExposureToDrops, exposure * in_hand(position, !side));
    add(OfSide::Guards, guards);
    add(OfSide::Shield, (pawns.files[side] << 1 >> king.file() & 7).count_ones() as i32);
    if sums.is_helpless(side) {
        let king = position.rules().geometry.ground(king);
        let steps =
            |other: Square| (king.file().abs_diff(other.file()) + king.rank().abs_diff(other.rank())) as i32;
        add(
            OfSide::Cornered,
            distance_from_mating_corner(position, sums, side) - off_centre(position.rules(), king),
        );
        add(OfSide::Cornering, -royal(position, !side).map_or(0, |other| steps(other) - 8));
    }
    exposure
}

/// Whose turn it is, which every move changes.
#[inline(always)]
pub(super) fn count_turn(position: &Position, trace: &mut impl Trace) {
    let sign = position.chooser().sign();
    trace.add(Indices::of_side(OfSide::Tempo), sign);
    if position.rules().traits.has_long_turns {
        trace.add(
            Indices::of_side(OfSide::MovesLeft),
            sign * (position.moves_left_in_turn().min(8) as i32 - 1),
        );
    }
}
