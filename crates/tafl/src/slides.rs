//! Where the pieces can move.

use bismar_game::Side;

use crate::passage::{Lines, span};
use crate::{Bits, Direction, Kind, Move, Piece, Point, Tafl, Targets};

impl Tafl {
    /// Where the piece of `kind` on `from` could move, whoever's turn it is and repetition aside. While a
    /// side has a berserker, its other pieces can move nowhere.
    #[inline(always)]
    pub fn targets(&self, kind: Kind, from: Point) -> Targets {
        let layout = self.layout();
        if layout.has_special_slides {
            return self.special_targets(kind, from);
        }
        layout.passages[kind as usize].slides([from.row(), from.column()], self.occupied_lines(from))
    }

    #[inline(always)]
    fn occupied_lines(&self, at: Point) -> [u32; 2] {
        [self.board().occupied_in_row(at.row()), self.board().occupied_in_column(at.column())]
    }

    #[cold]
    fn special_targets(&self, kind: Kind, from: Point) -> Targets {
        let piece = Piece { kind, special: self.board().special_at(from) };
        match self.berserker.filter(|_| kind.side() == self.turn()) {
            Some(berserker) if berserker.at == from => berserker.targets,
            Some(_) => Targets::NONE,
            None if self.has_specials => self.slides(piece, from) | self.jumps(piece, from),
            None => self.slides(piece, from),
        }
    }

    #[inline]
    pub(crate) fn slides(&self, piece: Piece, from: Point) -> Targets {
        let (layout, row, column) = (self.layout(), from.row(), from.column());
        let (passage, [in_row, in_column]) = (layout.passage(piece, from), self.occupied_lines(from));
        let targets = if piece.kind == Kind::Attacker && layout.camps.contains(from) {
            let from_camp = |lines: &Lines, occupied: u32, line: usize, at: usize, camps: u32| {
                let own_camp = span(!camps, at) & camps;
                let blockers = occupied | lines.walls.row(line) & !own_camp;
                span(blockers, at) & (lines.stops.row(line) | own_camp) & !occupied
            };
            let camps_in_column = layout.camps_by_column.row(column);
            Targets {
                columns: from_camp(&passage.rows, in_row, row, column, layout.camps.row(row)),
                rows: from_camp(&passage.columns, in_column, column, row, camps_in_column),
            }
        } else {
            passage.slides([row, column], [in_row, in_column])
        };
        let range = usize::from(layout.ranges[piece.index()]);
        if range == 0 {
            return targets;
        }
        let near = |at: usize| (2u32 << (at + range).min(30)) - (1 << at.saturating_sub(range));
        Targets { columns: targets.columns & near(column), rows: targets.rows & near(row) }
    }

    /// Visits each of a side's pieces with its targets.
    #[inline(always)]
    pub fn for_each_piece(&self, side: Side, mut visit: impl FnMut(Point, Targets)) {
        for row in 1..self.size().ranks + 1 {
            for column in Bits(self.board().pieces(side).row(row)) {
                let from = Point::at(row, column);
                visit(from, self.targets(self.board().kind_of(side, from), from));
            }
        }
    }

    /// Visits each move by which `side` could reach `to`, whoever's turn it is and repetition aside.
    #[inline(always)]
    pub fn for_each_slide_to(&self, side: Side, to: Point, mut visit: impl FnMut(Move)) {
        let (row, column) = (to.row(), to.column());
        let own = self.board().pieces(side);
        let in_row = span(self.board().occupied_in_row(row) | 1 | 2 << self.size().files, column);
        let in_column = span(self.board().occupied_in_column(column) | 1 | 2 << self.size().ranks, row);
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
        if self.has_specials {
            for direction in Direction::ALL {
                let (over, from) = (to.step(direction), to.step(direction).step(direction));
                let jump = Move::new(from, to);
                if own.contains(from) && self.board().pieces(!side).contains(over) && self.reaches(side, jump)
                {
                    visit(jump);
                }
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
        let has_step =
            || can_step(self.previous_move().to().row()) || (1..self.size().ranks + 1).any(can_step);
        (!self.has_specials && has_step()) || self.count_slides(side) > 0
    }
}
