//! Forcing moves: wins, threats to win, the answers to them, and captures.

use bismar_tafl::{ATTACKERS, Bits, DEFENDERS, Direction, Kind, Move, Point, Tafl};

use super::survey::Survey;

/// A goal that the king reaches in one move.
#[inline(always)]
pub(super) fn escape(game: &Tafl) -> Option<Point> {
    let (king, goals) = (game.king(), &game.layout().goals);
    let targets = game.targets(Kind::King, king);
    // The goals are symmetric, so a column's are those of the row with its number.
    let (columns, rows) = (targets.columns & goals.row(king.row()), targets.rows & goals.row(king.column()));
    if columns | rows == 0 {
        return None;
    }
    let along_row = Bits(columns).next().map(|column| Point::at(king.row(), column));
    along_row.or_else(|| Bits(rows).next().map(|row| Point::at(row, king.column())))
}

/// An attacker's move that would take the king, whoever's turn it is.
pub(super) fn king_capture(game: &Tafl) -> Option<Move> {
    let sides = Direction::ALL.into_iter().map(|direction| game.king().step(direction));
    let mut capture = None;
    for side in sides.filter(|&side| side.is_on_board(game.size()) && game.piece_at(side).is_none()) {
        if game.takes_king(side) {
            game.for_each_slide_to(ATTACKERS, side, |slide| capture = Some(slide));
        }
    }
    capture
}

/// The points that `slide` crosses, from its last back to the one after its first.
fn path(slide: Move) -> impl Iterator<Item = Point> {
    let (from, to) = (slide.from().index(), slide.to().index());
    let stride = if slide.from().row() == slide.to().row() { 1 } else { 32 };
    let back = if to > from { -stride } else { stride };
    (0..from.abs_diff(to) as isize / stride)
        .map(move |step| Point::from_index(to.wrapping_add_signed(step * back)))
}

#[inline(always)]
pub(super) fn evasions(game: &Tafl, survey: &Survey, threat: Move, moves: &mut Vec<Move>) {
    if game.turn() == DEFENDERS {
        captures(game, survey, moves);
        let king = game.king();
        game.targets(Kind::King, king).for_each(king, |to| moves.push(Move::new(king, to)));
    }
    let first_block = moves.len();
    for point in path(threat) {
        game.for_each_slide_to(game.turn(), point, |block| moves.push(block));
    }
    // The nearer the king, the better a block tends to be.
    if game.turn() == ATTACKERS {
        moves[first_block..].reverse();
    }
}

#[inline(always)]
pub(super) fn captures(game: &Tafl, survey: &Survey, moves: &mut Vec<Move>) {
    let side = game.turn();
    let count =
        if side == ATTACKERS { survey.features.attacker_captures } else { survey.features.defender_captures };
    if count == 0 {
        return;
    }
    let (strikes, reach) = (&survey.strikes[side], &survey.reach[side]);
    let first = moves.len();
    for row in Bits(rows_with_points(|row| strikes.row(row) & reach.row(row))) {
        for column in Bits(strikes.row(row) & reach.row(row)) {
            game.for_each_slide_to(side, Point::at(row, column), |capture| moves.push(capture));
        }
    }
    // What happens near the king matters most.
    let king = game.king();
    moves[first..].sort_by_key(|slide| {
        slide.to().row().abs_diff(king.row()) + slide.to().column().abs_diff(king.column())
    });
}

/// The king's moves to a point with two clear lines to a goal, or with `all` to a point with one.
#[inline(always)]
pub(super) fn threats(game: &Tafl, survey: &Survey, all: bool, moves: &mut Vec<Move>) {
    let (lines, count) = match (survey.features.fork_in_1 > 0, all) {
        (true, _) => (&survey.forks, 1),
        (false, true) => (&survey.open_lines, survey.features.goal_in_2),
        (false, false) => return,
    };
    if game.turn() == DEFENDERS && count > 0 {
        let king = game.king();
        game.targets(Kind::King, king)
            .for_each(king, |to| moves.extend(lines.contains(to).then(|| Move::new(king, to))));
    }
}

#[inline(always)]
fn rows_with_points(points: impl Fn(usize) -> u32) -> u32 {
    let mut rows = 0;
    for row in 0..32 {
        rows |= u32::from(points(row) != 0) << row;
    }
    rows
}
