//! First guesses at the weights, from the rules alone.

use std::sync::Arc;

use bismar_fairy::spec::{Flips, Royalty, Verdict};
use bismar_fairy::{Kind, Rules, study};
use bismar_game::Side;

use super::features::{OfKind, OfMove, OfSide};
use super::indices::Indices;
use super::mechanisms;

/// Beyond this mobility, more squares add less and less.
const AMPLE_MOBILITY: f64 = 18.0;
/// In tenths of a point for each unit of nearness to the goal.
const GOAL_WEIGHT: i32 = 400;
const COUNTED_WORTH: i32 = 50;

/// By kind, in points. A piece is worth more than the sum of its moves, since they work together.
pub(super) fn worths(rules: &Arc<Rules>) -> Vec<i32> {
    let curve = |squares: f64| 52.0 * squares + 1.2 * squares * squares;
    let unpromoted = |squares: f64| match squares > AMPLE_MOBILITY {
        true => curve(AMPLE_MOBILITY) + 700.0 * libm::log(squares / AMPLE_MOBILITY),
        false => curve(squares),
    };
    let plain: Vec<f64> = study::mobility(rules).iter().copied().map(unpromoted).collect();
    let worth = |kind: Kind| {
        let (own, piece) = (plain[kind.index()], rules.piece_type(kind));
        let best = piece.promotes_to.iter().map(|to| plain[to.index()]).fold(own, f64::max);
        // A piece that can get about will often promote; a pawn seldom does.
        let chance = if piece.spec.pawn { 0.025 } else { (own / 2500.0).clamp(0.06, 0.25) };
        match piece.promotes_to[..] {
            // It spends half its time as its other face.
            [other] if rules.spec.demotion && !piece.spec.pawn => (own + plain[other.index()]) as i32 / 2,
            // Such games are won by counting pieces, even if they cannot move.
            _ if rules.spec.flips != Flips::None => (own as i32).max(COUNTED_WORTH),
            _ => (own + chance * (best - own)) as i32,
        }
    };
    rules.kinds().map(worth).collect()
}

/// Whether a side wants to be rid of its pieces.
pub(super) fn is_giveaway(rules: &Rules) -> bool {
    rules.spec.extinction_result == Verdict::Win
        && rules.spec.extinction.iter().any(|id| id.eq_ignore_ascii_case("all"))
}

pub(super) fn seeks_mate(rules: &Rules) -> bool {
    !is_giveaway(rules) && rules.spec.checks && rules.spec.checkmate == Verdict::Loss
}

/// Whether a piece of this kind heads for the goal, or promotes to one that does.
pub(super) fn is_racer(rules: &Rules, kind: Kind) -> bool {
    let has_goal = |kind: Kind| Side::BOTH.iter().any(|&side| rules.goal(side, kind).is_some());
    has_goal(kind) || rules.piece_type(kind).promotes_to.iter().any(|&to| has_goal(to))
}

/// Grows faster as the goal comes nearer.
pub(super) fn nearness(span: i32, distance: i32) -> i32 {
    let covered = (span - distance).max(0);
    covered * (covered + 4) * 2 / span
}

pub(super) fn guess(rules: &Arc<Rules>, values: &mut [i32]) {
    let indices = Indices::of(rules);
    let mut set = |feature: usize, mid: i32, end: i32| {
        let [mid_place, end_place] = indices.phases(feature);
        (values[mid_place], values[end_place]) = (mid, end);
    };
    let is_giveaway = is_giveaway(rules);
    let seeks_mate = seeks_mate(rules);
    for &(feature, mid, end) in OF_SIDE.iter().filter(|_| seeks_mate) {
        set(Indices::of_side(feature), mid, end);
    }
    for &(feature, weight) in WITH_DROPS.iter().filter(|_| seeks_mate && rules.spec.drops.reuses_victims()) {
        set(Indices::of_side(feature), weight, weight);
    }
    mechanisms::guesses(rules).for_each(|(feature, weight)| set(Indices::of_side(feature), weight, weight));
    for (kind, worth) in rules.kinds().zip(worths(rules)) {
        for (feature, mid, end) in of_kind(rules, kind, worth, seeks_mate) {
            if indices.is_small() || (feature as usize) < OfKind::Mobility as usize {
                set(indices.of_kind(feature, kind), mid, end);
            }
        }
    }
    for &(feature, weight) in OF_MOVE.iter().filter(|_| !is_giveaway) {
        values[indices.of_policy(feature as usize)] = weight;
    }
}

const OF_MOVE: &[(OfMove, i32)] = &[
    (OfMove::Capture, 120),
    (OfMove::Gain, 4),
    (OfMove::Reply, 20),
    (OfMove::FromBesideOwn, -30),
    (OfMove::ToBesideOwn, 30),
    (OfMove::ToNearOwn, 20),
    (OfMove::FromHarried, 130),
    (OfMove::FromAttacked, 20),
    (OfMove::FromHanging, 45),
    (OfMove::ToHarried, -85),
    (OfMove::ToHanging, -105),
    (OfMove::SafeCheck, 70),
    (OfMove::Threat, 90),
    (OfMove::ThreatOnLoose, 55),
    (OfMove::Rescue, 95),
    (OfMove::Pressure, 12),
    (OfMove::Mobility, 7),
];

/// In place of those of [`OF_SIDE`], where captured pieces are dropped. An attack then never runs out of pieces.
const WITH_DROPS: &[(OfSide, i32)] = &[
    (OfSide::Weak, 250),
    (OfSide::WeakToDrops, 0),
    (OfSide::CheckToGive, 600),
    (OfSide::Flights, 70),
    (OfSide::Forked, -100),
];

const OF_SIDE: &[(OfSide, i32, i32)] = &[
    (OfSide::Tempo, 150, 100),
    (OfSide::MovesLeft, 300, 300),
    (OfSide::Royals, 3000, 3000),
    (OfSide::ChecksGiven, 2000, 2000),
    (OfSide::Cornered, 200, 200),
    (OfSide::Cornering, -300, -300),
    (OfSide::Roaming, 150, 150),
    (OfSide::Exposure, -35, 0),
    (OfSide::ExposureToDrops, -12, -12),
    (OfSide::Guards, 60, 0),
    (OfSide::Shield, 100, 0),
    (OfSide::Siege, 35, 10),
    (OfSide::SiegeWithDrops, 25, 25),
    (OfSide::Opportunity, 200, 450),
    (OfSide::Weak, 20, 10),
    (OfSide::WeakToDrops, 30, 30),
    (OfSide::Danger, 50, 0),
    (OfSide::CheckToGive, 250, 150),
    (OfSide::Flights, 40, 20),
    (OfSide::Boxed, -50, -200),
    (OfSide::Space, 15, 10),
    (OfSide::Forked, -400, -400),
    (OfSide::PassedFree, 0, 45),
    (OfSide::PassedEscorted, 0, 25),
    (OfSide::Doubled, -30, -180),
    (OfSide::Isolated, -80, -100),
    (OfSide::Supported, 95, 95),
    (OfSide::Phalanx, 45, 100),
    (OfSide::Passed, 25, 80),
    (OfSide::PassedBlocked, -5, -20),
    (OfSide::PassedOwnKing, 0, -12),
    (OfSide::PassedEnemyKing, 0, 16),
];

fn of_kind(rules: &Rules, kind: Kind, worth: i32, seeks_mate: bool) -> Vec<(OfKind, i32, i32)> {
    let (piece, spec, tenths) = (rules.piece_type(kind), &rules.spec, 10 * worth);
    if is_giveaway(rules) {
        return vec![(OfKind::Value, -300, -600), (OfKind::Hand, -300, -600), (OfKind::Mobility, 60, 60)];
    }
    // A pawn gains as the board empties, and a piece in hand can go anywhere.
    let mut guesses = vec![(OfKind::Value, tenths, if piece.spec.pawn { tenths * 13 / 10 } else { tenths })];
    let in_hand = if spec.drops.reuses_victims() { tenths * 11 / 10 + 150 } else { tenths * 9 / 10 };
    guesses.push((OfKind::Hand, in_hand, in_hand));
    if spec.flips != Flips::None && piece.terms.is_empty() {
        // Only the last count matters, and a piece by the edge is hard to turn.
        return vec![(OfKind::Value, 0, tenths), (OfKind::Centre, -60, -60)];
    }
    let is_long_range = worth > 450;
    let span = rules.geometry.files.max(rules.geometry.ranks) as i32;
    if is_racer(rules, kind) {
        let weight =
            if spec.goal_pieces.is_empty() || piece.spec.pawn { GOAL_WEIGHT / 8 } else { GOAL_WEIGHT };
        guesses.push((OfKind::Goal, weight, weight));
        if piece.is_promoted_form() {
            // The first leg of the race is behind it.
            let value = tenths + weight * nearness(span, 0);
            guesses.push((OfKind::Value, value, value));
        }
    } else if piece.spec.royal {
        let is_safe_later = spec.royalty == Royalty::Check && !spec.drops.reuses_victims();
        guesses
            .extend([(OfKind::Advance, -200, 20), (OfKind::Centre, -25, if is_safe_later { 50 } else { 0 })]);
        return guesses;
    } else if piece.spec.pawn {
        guesses.extend([
            (OfKind::Advance, 20, 60),
            (OfKind::Centre, 20, 0),
            (OfKind::Promotion, tenths / 40, tenths / 20),
        ]);
    } else {
        let centre = if is_long_range { 8 } else { 35 } * 8 / span;
        guesses.extend([
            (OfKind::Centre, centre, centre),
            (OfKind::Advance, if is_long_range { 0 } else { 25 }, 10),
        ]);
        guesses.extend((!piece.promotes_to.is_empty()).then_some((OfKind::Promotion, 15, 25)));
    }
    if seeks_mate && !piece.spec.pawn {
        let approach = if is_long_range { 10 } else { 20 };
        let near = if spec.capture.is_by_mating() { 60 } else { 25 };
        guesses.extend([
            (OfKind::Approach, approach, 2 * approach),
            (OfKind::NearEnemy, near, near),
            if spec.drops.reuses_victims() {
                (OfKind::Pressure, 150, 150)
            } else {
                (OfKind::Pressure, 20, 5)
            },
            (OfKind::SafeCheck, 70, 150),
            (OfKind::DropCheck, 180, 180),
        ]);
        guesses.extend((!is_long_range).then_some((OfKind::NearOwn, 10, 0)));
    }
    let mobility = (20_000 / worth.max(300)).min(50);
    guesses.extend([
        (OfKind::Mobility, mobility / 4, mobility / 2),
        (OfKind::SafeMobility, mobility, mobility / 2),
        (OfKind::Hanging, -170, -170),
        (OfKind::Threat, 280, 280),
        (OfKind::PawnThreat, -350, -300),
    ]);
    if !piece.spec.pawn {
        guesses.extend([
            (OfKind::Attacked, -130, -200),
            (OfKind::Loose, -80, -80),
            (OfKind::Trapped, 0, -200),
            (OfKind::Outpost, 60, 60),
        ]);
    }
    guesses.extend(is_long_range.then_some((OfKind::OpenFile, 100, 30)));
    guesses
}
