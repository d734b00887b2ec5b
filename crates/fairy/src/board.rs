//! The men on the board and in hand. Every change is a small edit in a journal, so any mechanism's move
//! can be taken back, scored and drawn without code of its own.

use std::ops::Index;

use bismar_game::{BySide, Side, mix};

use crate::lines::Lines;
use crate::square::GRID;
use crate::{Geometry, Man, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stock {
    Hand,
    /// Captured men who wait to be exchanged, kept under their own colour.
    Prison,
}

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    Put { square: Square, man: Man },
    Lift { square: Square, man: Man, slot: u16 },
    Shift { from: Square, to: Square, man: Man },
    Flag { square: Square, was: Man },
    Store { stock: Stock, man: Man, change: i8 },
}

/// A moment to which the board can return.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    edits: usize,
    key: u64,
}

#[derive(Clone)]
pub struct Board {
    cells: [Man; GRID],
    lines: Lines,
    /// By piece, where such men stand. `slots` gives each man's place in his list.
    lists: Vec<Vec<Square>>,
    slots: [u16; GRID],
    /// In order of square.
    royals: BySide<Vec<Square>>,
    /// By stock and piece.
    stocks: [Vec<u8>; 2],
    /// By owners, the men on the board and those in hand.
    on_board: [u16; 4],
    in_hand: [u16; 4],
    /// Makes the two places of a shared cell hash alike.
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
fn fold(place: u64, man: Man) -> u64 {
    let product = u128::from(place) * u128::from((u64::from(man.0) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    product as u64 ^ (product >> 64) as u64
}

impl Index<Square> for Board {
    type Output = Man;

    #[inline(always)]
    fn index(&self, square: Square) -> &Man {
        &self.cells[square.index()]
    }
}

impl Board {
    pub(crate) fn new(geometry: &Geometry, kinds: usize) -> Board {
        let mut board = Board {
            cells: [Man::WALL; GRID],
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
            board.cells[square.index()] = Man::EMPTY;
            board.lines.toggle(square);
        }
        board
    }

    /// The number of empty squares in a row from `from`.
    #[inline(always)]
    pub fn gap(&self, from: Square, direction: usize) -> u32 {
        self.lines.gap(from, direction)
    }

    /// The first man or wall from `from`.
    #[inline(always)]
    pub fn blocker(&self, from: Square, direction: usize) -> Square {
        from.along(direction, self.gap(from, direction) + 1)
    }

    /// Where the men of `like`'s kind and owners stand.
    #[inline(always)]
    pub fn squares_of(&self, like: Man) -> &[Square] {
        &self.lists[like.piece()]
    }

    /// Every man and every wall that stands on a cell.
    pub fn occupied(&self) -> impl Iterator<Item = Square> + '_ {
        self.lists.iter().flatten().copied()
    }

    pub fn men_of(&self, side: Side) -> impl Iterator<Item = Square> + '_ {
        self.occupied().filter(move |&square| self[square].belongs_to(side))
    }

    #[inline(always)]
    pub fn royals(&self, side: Side) -> &[Square] {
        &self.royals[side]
    }

    /// The royal man who stands furthest back, so that both sides pick alike among several.
    #[inline(always)]
    pub fn chief_royal(&self, side: Side) -> Option<Square> {
        if side == Side::A { self.royals.a.first() } else { self.royals.b.last() }.copied()
    }

    /// Neutral men do not count.
    #[inline]
    pub fn men_on_board(&self, side: Side) -> u32 {
        self.on_board[Man::owner_bit(side) as usize].into()
    }

    #[inline]
    pub fn men_in_hand(&self, side: Side) -> u32 {
        self.in_hand[Man::owner_bit(side) as usize].into()
    }

    #[inline]
    pub(crate) fn men_in_all(&self, side: Side) -> u32 {
        self.men_on_board(side) + self.men_in_hand(side)
    }

    #[inline]
    pub fn stock(&self, stock: Stock, like: Man) -> u32 {
        self.stocks[stock as usize][like.piece()].into()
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
    fn key_of(&self, square: Square, man: Man) -> u64 {
        fold(SQUARE_KEYS[Square(square.0 & self.key_mask).index()], man)
    }

    /// The square is empty.
    #[inline]
    pub(crate) fn put(&mut self, square: Square, man: Man) {
        self.journal.push(Edit::Put { square, man });
        self.key = self.key.wrapping_add(self.key_of(square, man));
        self.enter(square, man);
    }

    #[inline]
    pub(crate) fn lift(&mut self, square: Square) -> Man {
        let man = self[square];
        self.journal.push(Edit::Lift { square, man, slot: self.slots[square.index()] });
        self.key = self.key.wrapping_sub(self.key_of(square, man));
        self.leave(square);
        man
    }

    pub(crate) fn replace(&mut self, square: Square, man: Man) {
        self.lift(square);
        self.put(square, man);
    }

    /// `to` is empty.
    #[inline(always)]
    pub(crate) fn shift(&mut self, from: Square, to: Square) {
        let man = self[from];
        self.journal.push(Edit::Shift { from, to, man });
        self.key = self.key.wrapping_sub(self.key_of(from, man)).wrapping_add(self.key_of(to, man));
        self.carry(from, to, man);
    }

    /// Changes a man's flags and marks, but not his kind or royalty.
    pub(crate) fn flag(&mut self, square: Square, man: Man) {
        let was = self[square];
        self.journal.push(Edit::Flag { square, was });
        self.key = self.key.wrapping_sub(self.key_of(square, was)).wrapping_add(self.key_of(square, man));
        self.cells[square.index()] = man;
    }

    /// `man` has no flags.
    pub(crate) fn store(&mut self, stock: Stock, man: Man, change: i8) {
        self.journal.push(Edit::Store { stock, man, change });
        let key = fold(SQUARE_KEYS[GRID - 1 - stock as usize], man);
        self.key = self.key.wrapping_add(key.wrapping_mul(change as u64));
        self.count_in(stock, man, change);
    }

    #[inline(always)]
    pub(crate) fn return_to(&mut self, moment: Moment) {
        while self.journal.len() > moment.edits
            && let Some(edit) = self.journal.pop()
        {
            match edit {
                Edit::Shift { from, to, man } => self.carry(to, from, man),
                Edit::Put { square, .. } => self.leave(square),
                Edit::Lift { square, man, slot } => self.reenter(square, man, slot),
                Edit::Flag { square, was } => self.cells[square.index()] = was,
                Edit::Store { stock, man, change } => self.count_in(stock, man, -change),
            }
        }
        self.key = moment.key;
    }

    #[inline(always)]
    fn carry(&mut self, from: Square, to: Square, man: Man) {
        (self.cells[from.index()], self.cells[to.index()]) = (Man::EMPTY, man);
        self.lines.toggle(from);
        self.lines.toggle(to);
        let slot = self.slots[from.index()];
        self.slots[to.index()] = slot;
        self.lists[man.piece()][usize::from(slot)] = to;
        if man.is_royal() {
            match &mut self.royals[man.side()][..] {
                [only] => *only = to,
                several => {
                    several.iter_mut().filter(|royal| **royal == from).for_each(|royal| *royal = to);
                    several.sort_unstable();
                }
            }
        }
    }

    #[inline]
    fn enter(&mut self, square: Square, man: Man) {
        self.cells[square.index()] = man;
        self.lines.toggle(square);
        let list = &mut self.lists[man.piece()];
        self.slots[square.index()] = list.len() as u16;
        list.push(square);
        self.on_board[man.piece() % 4] += 1;
        if man.is_royal() {
            self.royals[man.side()].push(square);
            self.royals[man.side()].sort_unstable();
        }
    }

    /// Takes back his old slot, so that moves come in the same order as before.
    #[inline]
    fn reenter(&mut self, square: Square, man: Man, slot: u16) {
        self.enter(square, man);
        let list = &mut self.lists[man.piece()];
        let (last, displaced) = (list.len() - 1, list[usize::from(slot)]);
        list.swap(slot.into(), last);
        self.slots[displaced.index()] = last as u16;
        self.slots[square.index()] = slot;
    }

    #[inline]
    fn leave(&mut self, square: Square) {
        let man = std::mem::replace(&mut self.cells[square.index()], Man::EMPTY);
        self.lines.toggle(square);
        let (list, slot) = (&mut self.lists[man.piece()], self.slots[square.index()]);
        self.slots[list[list.len() - 1].index()] = slot;
        list.swap_remove(slot.into());
        self.on_board[man.piece() % 4] -= 1;
        if man.is_royal() {
            self.royals[man.side()].retain(|&royal| royal != square);
        }
    }

    fn count_in(&mut self, stock: Stock, man: Man, change: i8) {
        let count = &mut self.stocks[stock as usize][man.piece()];
        *count = count.wrapping_add_signed(change);
        if stock == Stock::Hand {
            let total = &mut self.in_hand[man.piece() % 4];
            *total = total.wrapping_add_signed(change.into());
        }
    }
}
