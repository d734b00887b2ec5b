//! The transposition table. One entry to a slot and no buckets: at a few thousand nodes a move the
//! table is rarely full, and a small one stays in cache.

/// With 16 bytes an entry, 16 MB.
const MAX_ENTRIES: u64 = 1 << 20;
const MIN_ENTRIES: u64 = 1 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower,
    Upper,
    Exact,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<M> {
    pub best: Option<M>,
    pub score: i16,
    pub depth: u8,
    pub bound: Bound,
}

#[derive(Clone, Copy, Debug)]
struct Slot<M> {
    /// The half of the key that the index does not use.
    check: u32,
    // An entry's fields, spread out so that a move of 64 bits needs no padding.
    best: Option<M>,
    score: i16,
    depth: u8,
    bound: Bound,
}

pub(super) struct TranspositionTable<M> {
    slots: Vec<Option<Slot<M>>>,
}

impl<M: Copy> TranspositionTable<M> {
    pub fn new() -> Self {
        TranspositionTable { slots: Vec::new() }
    }

    /// Grows, and so forgets, if a search of `nodes` needs more room.
    pub fn reserve(&mut self, nodes: u64) {
        let entries = nodes.clamp(MIN_ENTRIES / 2, MAX_ENTRIES / 2).next_power_of_two() as usize * 2;
        if entries > self.slots.len() {
            self.slots = vec![None; entries];
        }
    }

    #[inline]
    fn index(&self, key: u64) -> usize {
        key as usize & (self.slots.len() - 1)
    }

    /// Starts to fetch the key's slot into the cache.
    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch_index::prefetch_index(&self.slots, self.index(key));
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Entry<M>> {
        let Slot { check, best, score, depth, bound } = self.slots[self.index(key)]?;
        (check == (key >> 32) as u32).then_some(Entry { best, score, depth, bound })
    }

    #[inline]
    pub fn put(&mut self, key: u64, Entry { best, score, depth, bound }: Entry<M>) {
        let index = self.index(key);
        self.slots[index] = Some(Slot { check: (key >> 32) as u32, best, score, depth, bound });
    }
}
