//! Where the pieces can slide.

use bismar_game::Side;

use crate::layout::Passage;
use crate::{Bits, Kind, Move, Point, Tafl, Targets};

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
