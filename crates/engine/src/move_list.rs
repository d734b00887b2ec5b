//! The scored moves of one position. Few are ever asked for, so the list is scanned and never sorted.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

/// The top bit of each key that stands for a move. Keys without it are gaps, so that a vector can store a stretch.
pub(crate) const PRESENT: u32 = 1 << 31;

/// A key has the move's score in its high bits, and below them whatever tells its family the move.
#[derive(Default)]
pub(crate) struct MoveList {
    pub keys: Vec<u32>,
    pub count: usize,
    /// The key handed out last, or zero.
    last: u32,
}

impl MoveList {
    /// Empties the list, and makes room for so many keys.
    #[inline(always)]
    pub fn reset(&mut self, room: usize) {
        if self.keys.len() < room + 16 {
            self.keys.resize(room + 16, 0);
        }
        (self.count, self.last) = (0, 0);
    }

    #[inline(always)]
    pub fn push(&mut self, key: u32) {
        self.keys[self.count] = key;
        self.count += 1;
    }

    /// The largest key not yet handed out.
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> Option<u32> {
        if self.last == 0 {
            self.keys[self.count..][..16].fill(0);
        }
        // Subtracting wraps the keys below the last one round to the top, in their order.
        let mut best = u32x16::splat(simd, 0);
        for keys in self.keys[..self.count.next_multiple_of(16)].chunks_exact(16) {
            best = best.max(u32x16::from_slice(simd, keys) - self.last);
        }
        let key = best.reduce_max().wrapping_add(self.last);
        let is_new = key >= PRESENT && (self.last == 0 || key < self.last);
        is_new.then(|| {
            self.last = key;
            key
        })
    }
}
