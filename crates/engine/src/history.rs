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
    /// For landing, after one move of the opponent's. The tables are hashed, and overlap.
    continuations: Box<[i16; CONTINUATIONS + SQUARES]>,
}

/// Where the continuation history of one move begins.
#[derive(Clone, Copy)]
pub(crate) struct Continuation(usize);

impl Continuation {
    #[inline(always)]
    pub fn of(last: Slot) -> Continuation {
        Continuation((last.piece * SQUARES + last.to).wrapping_mul(0x9e37_79b1) >> 8)
    }

    #[inline(always)]
    fn start(self, piece: usize) -> usize {
        self.0.wrapping_add(piece * SQUARES) % CONTINUATIONS
    }
}

impl History {
    pub fn new(pieces: usize, limit: i32) -> History {
        let continuations = vec![0; CONTINUATIONS + SQUARES].try_into().expect("the same length");
        History { limit: limit << HISTORY_SHIFT, ends: vec![[[0; SQUARES]; 2]; pieces], continuations }
    }

    /// A piece's tables for leaving, for landing, and for landing after the last move.
    #[inline(always)]
    pub fn tables(&self, piece: usize, last: Continuation) -> [&BySquare; 3] {
        let [from, to] = &self.ends[piece];
        [from, to, self.continuations[last.start(piece)..].first_chunk().expect("room for a table")]
    }

    #[inline(always)]
    pub fn score(&self, slot: Slot, last: Continuation) -> i32 {
        let [from, to, continuation] = self.tables(slot.piece, last);
        i32::from(from[slot.from % SQUARES])
            + i32::from(to[slot.to % SQUARES])
            + i32::from(continuation[slot.to % SQUARES])
    }

    /// Moves each entry towards the limit by `bonus` parts in 4,096 of the way, so that it never passes it.
    pub fn update(&mut self, slot: Slot, last: Continuation, bonus: i32) {
        let (bonus, [from, to]) = (bonus.clamp(-2048, 2048), &mut self.ends[slot.piece]);
        let continuation = &mut self.continuations[last.start(slot.piece) + slot.to];
        for entry in [&mut from[slot.from], &mut to[slot.to], continuation] {
            *entry += ((bonus * self.limit - bonus.abs() * i32::from(*entry)) / 4096) as i16;
        }
    }
}
