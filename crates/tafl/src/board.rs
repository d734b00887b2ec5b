use std::collections::BTreeMap;

use bismar_game::{Side, mix};

use crate::{ATTACKERS, Bits, DEFENDERS, Kind, Move, Piece, Pieces, Point, Points, Size, Special};

/// A position as it is written, not yet checked against any rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub size: Size,
    pub pieces: BTreeMap<Point, Piece>,
    pub turn: Side,
    /// In the middle of a turn, the point of the piece that must move again.
    pub berserker: Option<Point>,
}

impl Position {
    pub fn empty(size: Size, turn: Side) -> Position {
        Position { size, pieces: BTreeMap::new(), turn, berserker: None }
    }

    /// The plain pieces, and the special men that it has or can come to have.
    pub fn possible_pieces(&self) -> Pieces {
        let present = self.pieces.values().flat_map(|&piece| [piece, piece.turned().unwrap_or(piece)]);
        present.chain(Kind::ALL.map(Piece::plain)).collect()
    }
}

/// Where the pieces stand, kept by row and by column so that any slide is one mask.
#[derive(Clone, Debug)]
pub struct Board {
    sides: [Points; 2],
    /// All pieces, transposed.
    columns: Points,
    king: Point,
    /// The points of the special men, and by point what they are.
    special_men: Points,
    specials: [Option<Special>; Point::COUNT],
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
        let king = position.pieces.iter().find(|&(_, &piece)| piece == Piece::KING).expect("a king");
        let mut board = Board {
            sides: Default::default(),
            columns: Points::default(),
            king: *king.0,
            special_men: Points::default(),
            specials: [None; Point::COUNT],
        };
        for (&point, &piece) in &position.pieces {
            board.set(point, Some(piece));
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
    pub fn kind_at(&self, point: Point) -> Option<Kind> {
        let side = [ATTACKERS, DEFENDERS].into_iter().find(|&side| self.pieces(side).contains(point))?;
        Some(self.kind_of(side, point))
    }

    /// The kind of the piece that `side` is known to have on `point`.
    #[inline]
    pub fn kind_of(&self, side: Side, point: Point) -> Kind {
        if point == self.king { Kind::King } else { Kind::man_of(side) }
    }

    #[inline]
    pub fn piece_at(&self, point: Point) -> Option<Piece> {
        self.kind_at(point).map(|kind| Piece { kind, special: self.special_at(point) })
    }

    /// The piece that `side` is known to have on `point`.
    #[inline]
    pub fn piece_of(&self, side: Side, point: Point) -> Piece {
        Piece { kind: self.kind_of(side, point), special: self.special_at(point) }
    }

    #[inline]
    pub fn special_at(&self, point: Point) -> Option<Special> {
        self.specials[point.index()]
    }

    pub fn special_men(&self) -> impl Iterator<Item = (Point, Piece)> {
        self.special_men.iter().filter_map(|point| Some((point, self.piece_at(point)?)))
    }

    /// Replaces whatever man stands on `point`.
    pub(crate) fn set(&mut self, point: Point, piece: Option<Piece>) {
        for kind in [self.kind_at(point), piece.map(|piece| piece.kind)].into_iter().flatten() {
            self.toggle(kind.side(), point);
        }
        self.set_special(point, piece.and_then(|piece| piece.special));
    }

    pub(crate) fn clear(&mut self, size: Size) {
        for row in 1..=size.ranks {
            Bits(self.special_men.row(row)).for_each(|column| self.set_special(Point::at(row, column), None));
        }
        (self.sides, self.columns) = Default::default();
    }

    /// `point` is empty.
    pub(crate) fn put(&mut self, point: Point, piece: Piece) {
        self.toggle(piece.side(), point);
        self.set_special(point, piece.special);
        if piece == Piece::KING {
            self.king = point;
        }
    }

    /// Completes [`Board::slide`] for a man who may be special.
    pub(crate) fn shift_special(&mut self, slide: Move) {
        self.set_special(slide.to(), self.special_at(slide.from()));
        self.set_special(slide.from(), None);
    }

    fn set_special(&mut self, point: Point, special: Option<Special>) {
        self.specials[point.index()] = special;
        if special.is_some() { self.special_men.insert(point) } else { self.special_men.remove(point) }
    }

    /// Adds or removes a plain piece.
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
