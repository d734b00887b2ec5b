//! The transposition table. One entry to a slot and no buckets: at a few thousand nodes a move the
//! table is rarely full, and a small one stays in cache.

use crate::score::{MAX_EVAL, Window, shift_proved};

/// With 16 bytes an entry.
const ENTRIES_A_MEGABYTE: u64 = 1 << 16;
pub const USUAL_TABLE_MEGABYTES: u32 = 16;
const MIN_ENTRIES: u64 = 1 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Bound {
    Lower,
    Upper,
    Exact,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<M> {
    /// The half of the key that the index does not use.
    check: u32,
    pub best: Option<M>,
    /// A win's distance is counted from the entry's own position.
    score: i16,
    depth: u8,
    bound: Bound,
}

impl<M> Entry<M> {
    /// The stored score, if it makes searching the node needless.
    pub fn cutoff(self, depth: i32, window: Window, ply: usize) -> Option<i32> {
        let score = shift_proved(self.score.into(), -(ply as i32));
        let settles = match self.bound {
            Bound::Lower => score >= window.beta,
            Bound::Upper => score <= window.alpha,
            Bound::Exact => true,
        };
        (settles && i32::from(self.depth) >= depth && !window.is_open()).then_some(score)
    }

    /// The stored score, if it is an evaluation that its move reached in a search of nearly this depth.
    pub fn floor(self, depth: i32) -> Option<i32> {
        let score = i32::from(self.score);
        (self.bound != Bound::Upper && i32::from(self.depth) + 3 >= depth && score.abs() < MAX_EVAL)
            .then_some(score)
    }

    /// The stored score, where its bound makes it a better guess than the evaluation.
    pub fn refine(self, eval: i32) -> i32 {
        let score = i32::from(self.score);
        let is_useless = self.bound == if score > eval { Bound::Upper } else { Bound::Lower };
        if is_useless || score.abs() > MAX_EVAL { eval } else { score }
    }
}

pub(super) struct TranspositionTable<M> {
    slots: Vec<Option<Entry<M>>>,
    most_entries: u64,
}

impl<M: Copy> TranspositionTable<M> {
    pub fn new() -> Self {
        TranspositionTable {
            slots: Vec::new(),
            most_entries: u64::from(USUAL_TABLE_MEGABYTES) * ENTRIES_A_MEGABYTE,
        }
    }

    /// Forgets all, and from now on grows to the largest power of two that fits.
    pub fn limit(&mut self, megabytes: u32) {
        (self.slots, self.most_entries) = (Vec::new(), ENTRIES_A_MEGABYTE << megabytes.max(1).ilog2());
    }

    /// Grows, and so forgets, if a search of `nodes` needs more room.
    pub fn reserve(&mut self, nodes: u64) {
        let entries = nodes.clamp(MIN_ENTRIES / 4, self.most_entries / 4).next_power_of_two() as usize * 4;
        if entries > self.slots.len() {
            self.slots = vec![None; entries];
        }
    }

    fn index(&self, key: u64) -> usize {
        key as usize & (self.slots.len() - 1)
    }

    /// Starts to fetch the key's slot into the cache.
    pub fn prefetch(&self, key: u64) {
        prefetch_index::prefetch_index(&self.slots, self.index(key));
    }

    pub fn get(&self, key: u64) -> Option<Entry<M>> {
        self.slots[self.index(key)].filter(|entry| entry.check == (key >> 32) as u32)
    }

    /// Stores what a search within `window` found. One of quiescence, at depth 0, never replaces a deeper one.
    pub fn put(&mut self, key: u64, best: Option<M>, score: i32, depth: i32, window: Window, ply: usize) {
        let index = self.index(key);
        if depth > 0 || self.slots[index].is_none_or(|entry| entry.depth == 0) {
            let bound = match score {
                _ if score >= window.beta => Bound::Lower,
                _ if score > window.alpha => Bound::Exact,
                _ => Bound::Upper,
            };
            let (check, score) = ((key >> 32) as u32, shift_proved(score, ply as i32) as i16);
            self.slots[index] = Some(Entry { check, best, score, depth: depth as u8, bound });
        }
    }
}
