use std::collections::BTreeMap;

use bismar_game::{Side, mix};

use crate::{ATTACKERS, DEFENDERS, Kind, Move, Point, Points};

/// A position as it is written, not yet checked against any rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub size: usize,
    pub pieces: BTreeMap<Point, Kind>,
    pub turn: Side,
}

/// Where the pieces stand, kept by row and by column so that any slide is one mask.
#[derive(Clone, Debug)]
pub struct Board {
    sides: [Points; 2],
    /// All pieces, transposed.
    columns: Points,
    king: Point,
}

static PIECE_KEYS: [[u64; Point::COUNT]; 3] = {
    let mut keys = [[0; Point::COUNT]; 3];
    let mut number = 0;
    while number < 3 * Point::COUNT {
        keys[number / Point::COUNT][number % Point::COUNT] = mix(0, number as u64);
        number += 1;
    }
    keys
};

#[inline]
pub(crate) fn piece_key(kind: Kind, point: Point) -> u64 {
    PIECE_KEYS[kind as usize][point.index()]
}

impl Board {
    pub(crate) fn new(position: &Position) -> Board {
        let king = position.pieces.iter().find(|&(_, &kind)| kind == Kind::King).expect("a king");
        let mut board = Board { sides: Default::default(), columns: Points::default(), king: *king.0 };
        for (&point, kind) in &position.pieces {
            board.toggle(kind.side(), point);
        }
        board
    }

    /// A side's pieces. The defenders' include the king.
    #[inline]
    pub fn pieces(&self, side: Side) -> &Points {
        &self.sides[side as usize]
    }

    #[inline]
    pub fn king(&self) -> Point {
        self.king
    }

    #[inline]
    pub fn occupied_in_row(&self, row: usize) -> u32 {
        self.sides[0].row(row) | self.sides[1].row(row)
    }

    #[inline]
    pub fn occupied_in_column(&self, column: usize) -> u32 {
        self.columns.row(column)
    }

    #[inline]
    pub fn piece_at(&self, point: Point) -> Option<Kind> {
        let side = [ATTACKERS, DEFENDERS].into_iter().find(|&side| self.pieces(side).contains(point))?;
        Some(self.kind_of(side, point))
    }

    /// The kind of the piece that `side` is known to have on `point`.
    #[inline]
    pub fn kind_of(&self, side: Side, point: Point) -> Kind {
        if point == self.king { Kind::King } else { Kind::man_of(side) }
    }

    /// Adds or removes a piece.
    #[inline]
    pub(crate) fn toggle(&mut self, side: Side, point: Point) {
        self.sides[side as usize].toggle(point);
        self.columns.toggle(Point::at(point.column(), point.row()));
    }

    #[inline]
    pub(crate) fn slide(&mut self, side: Side, slide: Move) {
        self.toggle(side, slide.from());
        self.toggle(side, slide.to());
        if slide.from() == self.king {
            std::hint::cold_path();
            self.king = slide.to();
        }
    }
}
