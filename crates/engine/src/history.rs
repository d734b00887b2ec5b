//! How well quiet moves have done so far in a game's searches.

/// Every family numbers its squares on a grid of 32x32, so a vector can load a row of them.
pub(crate) const SQUARES: usize = 1024;
/// Entries have this many more bits than `history_limit`.
pub(crate) const HISTORY_SHIFT: u32 = 5;
const CONTINUATIONS: usize = 1 << 16;

pub(crate) type BySquare = [i16; SQUARES];

/// A move, as the histories tell it from others.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slot {
    pub piece: usize,
    pub from: usize,
    pub to: usize,
}

pub(crate) struct History {
    limit: i32,
    /// By piece: for leaving each square, and for landing on it.
    ends: Vec<[BySquare; 2]>,
    /// For landing, after one earlier move. The tables are hashed, and overlap.
    continuations: Box<[i16; CONTINUATIONS + SQUARES]>,
}

/// A move that has been made, as the continuation histories tell it from others.
#[derive(Clone, Copy, Default)]
pub(crate) struct Landing(usize);

/// The last move, and the one before it.
pub(crate) type Recent = [Landing; 2];

/// The histories, as they stand after some recent moves.
#[derive(Clone, Copy)]
pub(crate) struct Histories<'a> {
    history: &'a History,
    starts: [usize; 2],
}

impl Landing {
    #[inline(always)]
    pub fn new(piece: usize, to: usize) -> Landing {
        Landing(piece * SQUARES + to)
    }
}

/// Where the continuation history of each recent move begins.
#[inline(always)]
fn starts([last, before]: Recent) -> [usize; 2] {
    [last.0.wrapping_mul(0x9e37_79b1) >> 8, (before.0 + 1).wrapping_mul(0x85eb_ca6b) >> 8]
}

#[inline(always)]
fn place(start: usize, piece: usize) -> usize {
    start.wrapping_add(piece * SQUARES) % CONTINUATIONS
}

impl History {
    pub fn new(pieces: usize, limit: i32) -> History {
        let continuations = vec![0; CONTINUATIONS + SQUARES].try_into().expect("the same length");
        History { limit: limit << HISTORY_SHIFT, ends: vec![[[0; SQUARES]; 2]; pieces], continuations }
    }

    #[inline(always)]
    pub fn after(&self, recent: Recent) -> Histories<'_> {
        Histories { history: self, starts: starts(recent) }
    }

    /// Moves each entry towards its limit by `bonus` parts in 4,096 of the way, so that it never passes it.
    pub fn update(&mut self, slot: Slot, recent: Recent, bonus: i32) {
        let bonus = bonus.clamp(-2048, 2048);
        let pull = |entry: &mut i16, limit: i32| {
            *entry += ((bonus * limit - bonus.abs() * i32::from(*entry)) / 4096) as i16
        };
        let ([from, to], [last, before]) = (&mut self.ends[slot.piece], starts(recent));
        pull(&mut from[slot.from], self.limit);
        pull(&mut to[slot.to], self.limit);
        pull(&mut self.continuations[place(last, slot.piece) + slot.to], self.limit);
        pull(&mut self.continuations[place(before, slot.piece) + slot.to], self.limit / 2);
    }
}

impl<'a> Histories<'a> {
    /// A piece's tables for leaving, for landing, and for landing after each recent move.
    #[inline(always)]
    pub fn tables(self, piece: usize) -> [&'a BySquare; 4] {
        let [from, to] = &self.history.ends[piece];
        let after = |start| {
            self.history.continuations[place(start, piece)..].first_chunk().expect("room for a table")
        };
        [from, to, after(self.starts[0]), after(self.starts[1])]
    }

    #[inline(always)]
    pub fn score(self, slot: Slot) -> i32 {
        let [from, landings @ ..] = self.tables(slot.piece);
        i32::from(from[slot.from % SQUARES])
            + landings.iter().map(|table| i32::from(table[slot.to % SQUARES])).sum::<i32>()
    }
}
