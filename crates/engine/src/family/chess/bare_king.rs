//! What tells how near a bare king is to being mated. The numbers were chosen by play against endgame tables.

use bismar_fairy::spec::Tiling;
use bismar_fairy::{Bitboards, Position, Square, Wanted};
use bismar_game::Side;

use super::attacks::{Attacks, count};
use super::placement::Sums;

/// Without pawns, a lead in force of less than this seldom mates.
pub(super) const MATING_FORCE: i32 = 380;
/// So many squares of room count as one more safe step.
const ROOM_PER_STEP: i32 = 8;
/// A step away from a mating corner counts as so many towards the centre.
const CORNER_WEIGHT: i32 = 5;
/// Further from one than this, a king is better off than the material shows.
const NEAR_CORNER: i32 = 2;

fn bare_king(position: &Position, side: Side) -> Option<Square> {
    position.board().chief_royal(side).filter(|_| position.board().pieces_on_board(side) == 1)
}

/// By the other squares that it could walk to, if the enemy stood still. A rook that cuts it off gains nothing else.
#[inline(never)]
pub(super) fn room(position: &Position, boards: &Bitboards, attacks: &Attacks, side: Side) -> i32 {
    let Some(king) = bare_king(position, side) else { return 0 };
    let profile = position.rules().profile(side, position.board()[king].kind());
    let steps = |from| boards.reach(position, from, profile, Wanted::All, !attacks.empty).quiet;
    let (free, mut reached, mut fresh) = (attacks.empty & !attacks.armies[!side].once, 0, boards.bit(king));
    while fresh != 0 {
        fresh = boards.squares(fresh).fold(0, |ends, from| ends | steps(from)) & free & !reached;
        reached |= fresh;
    }
    count(reached) / ROOM_PER_STEP
}

/// Two light pieces, of which just one keeps to a colour, mate only in a corner of that colour.
#[inline(never)]
pub(super) fn distance_from_mating_corner(position: &Position, sums: &Sums, side: Side) -> i32 {
    let (rules, board) = (position.rules(), position.board());
    let is_pair =
        board.pieces_on_board(!side) == 3 && sums.pawns[!side] == 0 && sums.force[!side] < 2 * MATING_FORCE;
    let has_corners = rules.spec.tiling == Tiling::Squares && rules.geometry.is_flat();
    let Some(king) = bare_king(position, side).filter(|_| is_pair && has_corners) else { return 0 };
    let keeps_colour = |square: &Square| {
        let piece_type = rules.piece_type(board[*square].kind());
        piece_type.spec.powers.is_empty()
            && piece_type.spec.region.is_none()
            && piece_type.terms.iter().all(|(term, _)| (term.vector.x + term.vector.y) % 2 == 0)
    };
    let mut bound = board.pieces_of(!side).filter(keeps_colour);
    let (Some(piece), None) = (bound.next(), bound.next()) else { return 0 };
    let (king, files, ranks) =
        (rules.geometry.ground(king), rules.geometry.files - 1, rules.geometry.ranks - 1);
    let corners = [(0, 0), (files, 0), (0, ranks), (files, ranks)].into_iter();
    let fitting =
        corners.filter(|(file, rank)| (file + rank + piece.file() + piece.rank()).is_multiple_of(2));
    let steps = fitting.map(|(file, rank)| king.file().abs_diff(file) + king.rank().abs_diff(rank)).min();
    steps.map_or(0, |steps| CORNER_WEIGHT * (steps as i32 - NEAR_CORNER))
}
