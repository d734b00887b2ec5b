use std::fmt;

use bismar_game::{MoveCode, Side};

use crate::layout::Passage;
use crate::{Bits, Kind, Point, Tafl};

/// A slide from one point to another, or a pass.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u32);

impl Move {
    /// Legal only where the rules let a side without a move pass.
    pub const PASS: Move = Move(0);
    /// [`Move::bits`] uses this many.
    pub const BITS: u32 = 20;

    #[inline]
    pub const fn new(from: Point, to: Point) -> Move {
        Move((from.index() << 10 | to.index()) as u32)
    }

    #[inline]
    pub const fn from(self) -> Point {
        Point::from_index(self.0 as usize >> 10)
    }

    #[inline]
    pub const fn to(self) -> Point {
        Point::from_index(self.0 as usize)
    }

    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Ignores all but the lowest [`Move::BITS`] bits.
    #[inline]
    pub const fn from_bits(bits: u32) -> Move {
        Move(bits % (1 << Self::BITS))
    }

    /// Numbers a slide by its origin, its axis and its last coordinate: under 2^14 on 19x19, so two
    /// bytes in a record. Zero, which would be a slide from `a1` to `a1`, is the pass.
    pub(crate) fn code(self, size: usize) -> MoveCode {
        if self == Move::PASS {
            return MoveCode(0);
        }
        let (from, to) = (self.from(), self.to());
        let end = if from.rank() == to.rank() { to.file() } else { size + to.rank() };
        MoveCode(((from.rank() * size + from.file()) * 2 * size + end) as u64)
    }

    pub(crate) fn from_code(code: MoveCode, size: usize) -> Option<Move> {
        let code = usize::try_from(code.0).ok().filter(|&code| code < 2 * size.pow(3))?;
        let (origin, end) = (code / (2 * size), code % (2 * size));
        let from = Point::new(origin % size, origin / size);
        let to = if end < size { Point::new(end, from.rank()) } else { Point::new(from.file(), end - size) };
        Some(if code == 0 { Move::PASS } else { Move::new(from, to) })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Move::PASS { f.write_str("pass") } else { write!(f, "{}-{}", self.from(), self.to()) }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Where one piece can slide to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Targets {
    /// The columns that it reaches in its own row.
    pub columns: u32,
    /// The rows that it reaches in its own column.
    pub rows: u32,
}

impl Targets {
    #[inline]
    pub fn count(self) -> u32 {
        (u64::from(self.columns) << 32 | u64::from(self.rows)).count_ones()
    }

    /// Appends the slides in the order of [`Targets::for_each`].
    #[inline(always)]
    pub(crate) fn list(self, from: Point, moves: &mut Vec<Move>) {
        let mut along = |mut ends: u32, first: Point, stride: u32| {
            // A range has a length that `extend` trusts, so room is checked only once.
            moves.extend((0..ends.count_ones()).map(|_| {
                let end = ends.trailing_zeros();
                ends &= ends - 1;
                Move(Move::new(from, first).0 + stride * end)
            }));
        };
        along(self.columns, Point::at(from.row(), 0), 1);
        along(self.rows, Point::at(0, from.column()), 32);
    }

    #[inline]
    pub fn for_each(self, from: Point, mut visit: impl FnMut(Point)) {
        Bits(self.columns).for_each(|column| visit(Point::at(from.row(), column)));
        Bits(self.rows).for_each(|row| visit(Point::at(row, from.column())));
    }
}

/// The bits from the nearest blocker below `at` to the nearest above it, both included. The border
/// makes sure that there is one each way.
#[inline]
fn span(blockers: u32, at: usize) -> u32 {
    let below = (1u32 << at) - 1;
    let above = blockers & !below << 1;
    let lowest = (blockers & below | 1).ilog2();
    (above ^ above.wrapping_sub(1)) >> lowest << lowest
}

impl Tafl {
    /// Where a piece of `kind` could slide from `from`, whoever's turn it is and repetition aside.
    #[inline(always)]
    pub fn targets(&self, kind: Kind, from: Point) -> Targets {
        let (layout, board) = (self.layout(), self.board());
        let (row, column) = (from.row(), from.column());
        let along = |passage: &Passage, occupied: u32, line: usize, at: usize| {
            span(occupied | passage.walls.row(line), at) & passage.stops.row(line) & !occupied
        };
        let plain = Targets {
            columns: along(&layout.rows[kind as usize], board.occupied_in_row(row), row, column),
            rows: along(&layout.columns[kind as usize], board.occupied_in_column(column), column, row),
        };
        if layout.has_special_slides { self.special_targets(kind, from, plain) } else { plain }
    }

    #[cold]
    fn special_targets(&self, kind: Kind, from: Point, mut targets: Targets) -> Targets {
        let (row, column) = (from.row(), from.column());
        if kind == Kind::Attacker && self.layout().camps.contains(from) {
            let layout = self.layout();
            let from_camp = |passage: &Passage, occupied: u32, line: usize, at: usize, camps: u32| {
                let own_camp = span(!camps, at) & camps;
                let blockers = occupied | passage.walls.row(line) & !own_camp;
                span(blockers, at) & (passage.stops.row(line) | own_camp) & !occupied
            };
            let camps_in_column =
                (0..32).fold(0, |mask, row| mask | (layout.camps.row(row) >> column & 1) << row);
            let [in_row, in_column] =
                [self.board().occupied_in_row(row), self.board().occupied_in_column(column)];
            targets = Targets {
                columns: from_camp(&layout.rows[kind as usize], in_row, row, column, layout.camps.row(row)),
                rows: from_camp(&layout.columns[kind as usize], in_column, column, row, camps_in_column),
            };
        }
        let range = usize::from(self.rules().range(kind));
        if range > 0 {
            let near = |at: usize| (2u32 << (at + range).min(30)) - (1 << at.saturating_sub(range));
            targets = Targets { columns: targets.columns & near(column), rows: targets.rows & near(row) };
        }
        targets
    }

    /// Visits each of a side's pieces with its targets.
    #[inline(always)]
    pub fn for_each_piece(&self, side: Side, mut visit: impl FnMut(Point, Targets)) {
        for row in 1..self.size() + 1 {
            for column in Bits(self.board().pieces(side).row(row)) {
                let from = Point::at(row, column);
                visit(from, self.targets(self.board().kind_of(side, from), from));
            }
        }
    }

    /// Visits each slide by which `side` could reach `to`, whoever's turn it is and repetition aside.
    #[inline(always)]
    pub fn for_each_slide_to(&self, side: Side, to: Point, mut visit: impl FnMut(Move)) {
        let (row, column) = (to.row(), to.column());
        let border = 1 | 2 << self.size();
        let own = self.board().pieces(side);
        let in_row = span(self.board().occupied_in_row(row) | border, column);
        let in_column = span(self.board().occupied_in_column(column) | border, row);
        let nearest = [
            Point::at(row, in_row.trailing_zeros() as usize),
            Point::at(row, (in_row | 1).ilog2() as usize),
            Point::at(in_column.trailing_zeros() as usize, column),
            Point::at((in_column | 1).ilog2() as usize, column),
        ];
        let owned = (0..4).fold(0, |mask, index| mask | u32::from(own.contains(nearest[index])) << index);
        for index in Bits(owned) {
            let slide = Move::new(nearest[index % 4], to);
            if self.reaches(side, slide) {
                visit(slide);
            }
        }
    }

    /// Whether the side to move can make this slide, repetition aside.
    #[inline]
    pub fn can_slide(&self, slide: Move) -> bool {
        self.board().pieces(self.turn()).contains(slide.from()) && self.reaches(self.turn(), slide)
    }

    /// Whether the piece that `side` has at the start of `slide` can make it.
    #[inline(always)]
    fn reaches(&self, side: Side, slide: Move) -> bool {
        let (from, to) = (slide.from(), slide.to());
        let targets = self.targets(self.board().kind_of(side, from), from);
        (from.row() == to.row() && targets.columns >> to.column() & 1 != 0)
            || (from.column() == to.column() && targets.rows >> to.row() & 1 != 0)
    }

    /// Nearly always settled by a man in the row where the side last moved.
    #[inline]
    pub(crate) fn has_slide(&self, side: Side) -> bool {
        let (own, stops) = (self.board().pieces(side), self.layout().stops(Kind::man_of(side)));
        let king = self.board().king();
        let can_step = |row: usize| {
            let men = own.row(row) & !(u32::from(row == king.row()) << king.column());
            (men << 1 | men >> 1) & stops.row(row) & !self.board().occupied_in_row(row) != 0
        };
        can_step(self.previous_move().to().row()) || self.count_slides(side) > 0
    }
}
