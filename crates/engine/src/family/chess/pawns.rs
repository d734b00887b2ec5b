//! The pawns' structure, which few moves change and so is worth remembering.

use bismar_fairy::{Position, Square, SquareSet, Vector};
use bismar_game::{BySide, Side};

use super::features::OfSide;
use super::indices::Indices;
use super::placement::Placement;
use super::trace::Trace;

const MAX_PASSED: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Pawns {
    pub attacks: BySide<SquareSet>,
    /// A bit for each file with a pawn.
    pub files: BySide<u32>,
    /// The foremost passed pawns, each with its nearness to promotion.
    pub passed: BySide<[Option<(u8, Square)>; MAX_PASSED]>,
}

pub(super) fn count(placement: &Placement, position: &Position, trace: &mut impl Trace) -> Pawns {
    let (rules, board, mut found) = (position.rules(), position.board(), Pawns::default());
    let pawns = || rules.plain_pieces().filter(|piece| rules.piece_type(piece.kind()).spec.pawn);
    // By file, with an empty one on each side: a bit for each rank.
    let mut ranks = BySide::both([0u32; 34]);
    for pawn in pawns() {
        let (side, kind) = (pawn.side(), pawn.kind());
        for &place in board.squares_of(pawn) {
            ranks[side][place.file() + 1] |= 1 << place.rank();
            found.files[side] |= 1 << place.file();
            rules
                .piece_type(kind)
                .capturing_steps()
                .for_each(|step| _ = found.attacks[side].insert(place + step * side.sign()));
        }
    }
    for pawn in pawns() {
        let side = pawn.side();
        let mut add = |feature: OfSide, count: i32| trace.add(Indices::of_side(feature), side.sign() * count);
        for &place in board.squares_of(pawn) {
            let (file, rank) = (place.file() + 1, place.rank());
            let ahead = if side == Side::A { u32::MAX << rank << 1 } else { (1 << rank) - 1 };
            let (own, enemy) = (&ranks[side], &ranks[!side]);
            add(OfSide::Doubled, i32::from(own[file] & ahead != 0));
            add(OfSide::Isolated, i32::from(own[file - 1] | own[file + 1] == 0));
            add(OfSide::Phalanx, (own[file + 1] >> rank & 1) as i32);
            add(OfSide::Supported, found.attacks[side].contains(place).into());
            if (own[file] | enemy[file - 1] | enemy[file] | enemy[file + 1]) & ahead == 0 {
                let nearness = placement
                    .features(pawn)
                    .ranks_to_promotion(rules, place)
                    .map_or(0, |ranks| [24, 24, 14, 8, 4, 2].get(ranks).copied().unwrap_or(1));
                add(OfSide::Passed, nearness.into());
                // The most advanced are kept, in an order that does not depend on the order of the lists.
                let mut passer = Some((nearness, place));
                found.passed[side]
                    .iter_mut()
                    .for_each(|kept| (*kept, passer) = (passer.max(*kept), passer.min(*kept)));
            }
        }
    }
    found
}

/// What the other pieces make of the passed pawns.
#[inline(always)]
pub(super) fn count_passers(position: &Position, pawns: &Pawns, trace: &mut impl Trace) {
    for side in Side::BOTH {
        for (nearness, place) in pawns.passed[side].into_iter().map_while(|passed| passed) {
            let (stop, scale) = (place + Vector { x: 0, y: side.sign() }, side.sign() * i32::from(nearness));
            let distance = |of: Side| {
                position.board().chief_royal(of).map_or(0, |royal| royal.distance(stop).min(6) as i32 - 3)
            };
            trace.add(
                Indices::of_side(OfSide::PassedBlocked),
                scale * i32::from(position.board()[stop].is_piece()),
            );
            trace.add(Indices::of_side(OfSide::PassedOwnKing), scale * distance(side));
            trace.add(Indices::of_side(OfSide::PassedEnemyKing), scale * distance(!side));
        }
    }
}
