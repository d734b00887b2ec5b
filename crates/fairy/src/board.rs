//! The pieces on the board and in hand. Every change is a small edit in a journal, so any mechanism's move
//! can be taken back, scored and drawn without code of its own.

use std::ops::Index;

use bismar_game::{BySide, Side, mix};

use crate::lines::Lines;
use crate::square::GRID;
use crate::{Geometry, Piece, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stock {
    Hand,
    /// Captured pieces that wait to be exchanged, kept under their own colour.
    Prison,
}

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    Put { square: Square, piece: Piece },
    Lift { square: Square, piece: Piece, slot: u16 },
    Shift { from: Square, to: Square, piece: Piece },
    Flag { square: Square, was: Piece },
    Store { stock: Stock, piece: Piece, change: i8 },
}

/// A moment to which the board can return.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    edits: usize,
    key: u64,
}

#[derive(Clone)]
pub struct Board {
    squares: [Piece; GRID],
    lines: Lines,
    /// By [`Piece::index`], where such pieces stand. `slots` gives each piece's place in its list.
    lists: Vec<Vec<Square>>,
    slots: [u16; GRID],
    /// In order of square.
    royals: BySide<Vec<Square>>,
    /// By stock and piece.
    stocks: [Vec<u8>; 2],
    /// By owners, the pieces on the board and those in hand.
    on_board: [u16; 4],
    in_hand: [u16; 4],
    /// Makes the two places of a shared square hash alike.
    key_mask: u16,
    key: u64,
    journal: Vec<Edit>,
}

static SQUARE_KEYS: [u64; GRID] = {
    let (mut keys, mut index) = ([0; GRID], 0);
    while index < GRID {
        keys[index] = mix(0x6661_6972, index as u64);
        index += 1;
    }
    keys
};

/// A folded product stands in for a table by piece and square, which would not fit the cache.
#[inline(always)]
fn fold(place: u64, piece: Piece) -> u64 {
    let product =
        u128::from(place) * u128::from((u64::from(piece.0) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    product as u64 ^ (product >> 64) as u64
}

impl Index<Square> for Board {
    type Output = Piece;

    #[inline(always)]
    fn index(&self, square: Square) -> &Piece {
        &self.squares[square.index()]
    }
}

impl Board {
    pub(crate) fn new(geometry: &Geometry, kinds: usize) -> Board {
        let mut board = Board {
            squares: [Piece::WALL; GRID],
            lines: Lines::FULL,
            lists: vec![Vec::new(); 4 * kinds],
            slots: [0; GRID],
            royals: BySide::default(),
            stocks: [vec![0; 4 * kinds], vec![0; 4 * kinds]],
            on_board: [0; 4],
            in_hand: [0; 4],
            key_mask: geometry.origin(Square(GRID as u16 - 1)).0,
            key: 0,
            journal: Vec::new(),
        };
        for square in geometry.places.iter() {
            board.squares[square.index()] = Piece::EMPTY;
            board.lines.toggle(square);
        }
        board
    }

    /// The number of empty squares in a row from `from`.
    #[inline(always)]
    pub fn gap(&self, from: Square, direction: usize) -> u32 {
        self.lines.gap(from, direction)
    }

    /// The first piece or wall from `from`.
    #[inline(always)]
    pub fn blocker(&self, from: Square, direction: usize) -> Square {
        from.along(direction, self.gap(from, direction) + 1)
    }

    /// Where the pieces of `like`'s kind and owners stand.
    #[inline(always)]
    pub fn squares_of(&self, like: Piece) -> &[Square] {
        &self.lists[like.index()]
    }

    /// Every piece and every wall that stands on a square.
    pub fn occupied(&self) -> impl Iterator<Item = Square> + '_ {
        self.lists.iter().flatten().copied()
    }

    pub fn pieces_of(&self, side: Side) -> impl Iterator<Item = Square> + '_ {
        self.occupied().filter(move |&square| self[square].belongs_to(side))
    }

    #[inline(always)]
    pub fn royals(&self, side: Side) -> &[Square] {
        &self.royals[side]
    }

    /// The royal piece that stands furthest back, so that both sides pick alike among several.
    #[inline(always)]
    pub fn chief_royal(&self, side: Side) -> Option<Square> {
        if side == Side::A { self.royals.a.first() } else { self.royals.b.last() }.copied()
    }

    /// Neutral pieces do not count.
    #[inline]
    pub fn pieces_on_board(&self, side: Side) -> u32 {
        self.on_board[Piece::owner_bit(side) as usize].into()
    }

    #[inline]
    pub fn pieces_in_hand(&self, side: Side) -> u32 {
        self.in_hand[Piece::owner_bit(side) as usize].into()
    }

    #[inline]
    pub(crate) fn pieces_in_all(&self, side: Side) -> u32 {
        self.pieces_on_board(side) + self.pieces_in_hand(side)
    }

    #[inline]
    pub fn stock(&self, stock: Stock, like: Piece) -> u32 {
        self.stocks[stock as usize][like.index()].into()
    }

    #[inline]
    pub(crate) fn key(&self) -> u64 {
        self.key
    }

    #[inline]
    pub(crate) fn moment(&self) -> Moment {
        Moment { edits: self.journal.len(), key: self.key }
    }

    #[inline]
    pub(crate) fn edits_since(&self, moment: Moment) -> &[Edit] {
        &self.journal[moment.edits..]
    }

    #[inline(always)]
    fn key_of(&self, square: Square, piece: Piece) -> u64 {
        fold(SQUARE_KEYS[Square(square.0 & self.key_mask).index()], piece)
    }

    /// The square is empty.
    #[inline]
    pub(crate) fn put(&mut self, square: Square, piece: Piece) {
        self.journal.push(Edit::Put { square, piece });
        self.key = self.key.wrapping_add(self.key_of(square, piece));
        self.enter(square, piece);
    }

    #[inline]
    pub(crate) fn lift(&mut self, square: Square) -> Piece {
        let piece = self[square];
        self.journal.push(Edit::Lift { square, piece, slot: self.slots[square.index()] });
        self.key = self.key.wrapping_sub(self.key_of(square, piece));
        self.leave(square);
        piece
    }

    pub(crate) fn replace(&mut self, square: Square, piece: Piece) {
        self.lift(square);
        self.put(square, piece);
    }

    /// `to` is empty.
    #[inline(always)]
    pub(crate) fn shift(&mut self, from: Square, to: Square) {
        let piece = self[from];
        self.journal.push(Edit::Shift { from, to, piece });
        self.key = self.key.wrapping_sub(self.key_of(from, piece)).wrapping_add(self.key_of(to, piece));
        self.carry(from, to, piece);
    }

    /// Changes a piece's flags and marks, but not its kind or royalty.
    pub(crate) fn flag(&mut self, square: Square, piece: Piece) {
        let was = self[square];
        self.journal.push(Edit::Flag { square, was });
        self.key = self.key.wrapping_sub(self.key_of(square, was)).wrapping_add(self.key_of(square, piece));
        self.squares[square.index()] = piece;
    }

    /// `piece` has no flags.
    pub(crate) fn store(&mut self, stock: Stock, piece: Piece, change: i8) {
        self.journal.push(Edit::Store { stock, piece, change });
        let key = fold(SQUARE_KEYS[GRID - 1 - stock as usize], piece);
        self.key = self.key.wrapping_add(key.wrapping_mul(change as u64));
        self.count_in(stock, piece, change);
    }

    /// Shows a square as empty to all that look along lines or at squares, or else shows `piece` there again. Nothing
    /// may change the board in between.
    #[inline(always)]
    pub(crate) fn veil(&mut self, square: Square, piece: Piece) {
        self.squares[square.index()] = piece;
        self.lines.toggle(square);
    }

    #[inline(always)]
    pub(crate) fn return_to(&mut self, moment: Moment) {
        while self.journal.len() > moment.edits
            && let Some(edit) = self.journal.pop()
        {
            match edit {
                Edit::Shift { from, to, piece } => self.carry(to, from, piece),
                Edit::Put { square, .. } => self.leave(square),
                Edit::Lift { square, piece, slot } => self.reenter(square, piece, slot),
                Edit::Flag { square, was } => self.squares[square.index()] = was,
                Edit::Store { stock, piece, change } => self.count_in(stock, piece, -change),
            }
        }
        self.key = moment.key;
    }

    #[inline(always)]
    fn carry(&mut self, from: Square, to: Square, piece: Piece) {
        (self.squares[from.index()], self.squares[to.index()]) = (Piece::EMPTY, piece);
        self.lines.toggle(from);
        self.lines.toggle(to);
        let slot = self.slots[from.index()];
        self.slots[to.index()] = slot;
        self.lists[piece.index()][usize::from(slot)] = to;
        if piece.is_royal() {
            match &mut self.royals[piece.side()][..] {
                [only] => *only = to,
                several => {
                    several.iter_mut().filter(|royal| **royal == from).for_each(|royal| *royal = to);
                    several.sort_unstable();
                }
            }
        }
    }

    #[inline]
    fn enter(&mut self, square: Square, piece: Piece) {
        self.squares[square.index()] = piece;
        self.lines.toggle(square);
        let list = &mut self.lists[piece.index()];
        self.slots[square.index()] = list.len() as u16;
        list.push(square);
        self.on_board[piece.index() % 4] += 1;
        if piece.is_royal() {
            self.royals[piece.side()].push(square);
            self.royals[piece.side()].sort_unstable();
        }
    }

    /// Takes back its old slot, so that moves come in the same order as before.
    #[inline]
    fn reenter(&mut self, square: Square, piece: Piece, slot: u16) {
        self.enter(square, piece);
        let list = &mut self.lists[piece.index()];
        let (last, displaced) = (list.len() - 1, list[usize::from(slot)]);
        list.swap(slot.into(), last);
        self.slots[displaced.index()] = last as u16;
        self.slots[square.index()] = slot;
    }

    #[inline]
    fn leave(&mut self, square: Square) {
        let piece = std::mem::replace(&mut self.squares[square.index()], Piece::EMPTY);
        self.lines.toggle(square);
        let (list, slot) = (&mut self.lists[piece.index()], self.slots[square.index()]);
        self.slots[list[list.len() - 1].index()] = slot;
        list.swap_remove(slot.into());
        self.on_board[piece.index() % 4] -= 1;
        if piece.is_royal() {
            self.royals[piece.side()].retain(|&royal| royal != square);
        }
    }

    fn count_in(&mut self, stock: Stock, piece: Piece, change: i8) {
        let count = &mut self.stocks[stock as usize][piece.index()];
        *count = count.wrapping_add_signed(change);
        if stock == Stock::Hand {
            let total = &mut self.in_hand[piece.index() % 4];
            *total = total.wrapping_add_signed(change.into());
        }
    }
}
