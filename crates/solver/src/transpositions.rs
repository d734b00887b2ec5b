//! What a search has learnt of positions. It starts small, so that an easy problem pays nothing for it.

const WAYS: usize = 6;
const FIRST_BUCKETS: usize = 1 << 6;
/// 256 MB.
const MOST_BUCKETS: usize = 1 << 22;

/// No search may be deeper.
pub(crate) const MOST_TURNS: u32 = 250;

/// The goal takes at least so many turns, and at most so many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub at_least: u8,
    pub at_most: u8,
}

impl Bounds {
    pub const UNKNOWN: Bounds = Bounds { at_least: 0, at_most: u8::MAX };

    /// Whether the goal can be had within so many turns, if that is known.
    #[inline]
    pub fn decide(self, turns: u32) -> Option<bool> {
        (turns < self.at_least.into() || turns >= self.at_most.into()).then_some(turns >= self.at_most.into())
    }

    /// A measure of what it cost to learn.
    fn worth(self) -> u8 {
        self.at_least.max(self.at_most.wrapping_add(1))
    }
}

/// One line of the cache. Whole keys are kept, since a search of a billion nodes would meet a false match of fewer bits.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket {
    keys: [u64; WAYS],
    bounds: [Bounds; WAYS],
}

const EMPTY: Bucket = Bucket { keys: [0; WAYS], bounds: [Bounds::UNKNOWN; WAYS] };

pub(crate) struct Transpositions {
    buckets: Vec<Bucket>,
    entries: usize,
}

impl Transpositions {
    pub fn new() -> Transpositions {
        Transpositions { buckets: vec![EMPTY; FIRST_BUCKETS], entries: 0 }
    }

    #[inline]
    fn slot(&self, key: u64) -> usize {
        (key >> 32) as usize & (self.buckets.len() - 1)
    }

    #[inline]
    pub fn get(&self, key: u64) -> Bounds {
        let bucket = &self.buckets[self.slot(key)];
        bucket.keys.iter().position(|&known| known == key).map_or(Bounds::UNKNOWN, |way| bucket.bounds[way])
    }

    #[inline]
    pub fn note(&mut self, key: u64, turns: u32, is_reached: bool) {
        if self.entries > 3 * self.buckets.len() && self.buckets.len() < MOST_BUCKETS {
            self.grow();
        }
        let bounds = self.entry(key);
        if is_reached {
            bounds.at_most = bounds.at_most.min(turns as u8);
        } else {
            bounds.at_least = bounds.at_least.max(turns as u8 + 1);
        }
    }

    #[inline]
    fn entry(&mut self, key: u64) -> &mut Bounds {
        let slot = self.slot(key);
        let bucket = &mut self.buckets[slot];
        let way = bucket.keys.iter().position(|&known| known == key).unwrap_or_else(|| {
            let cheapest = (0..WAYS).min_by_key(|&way| bucket.bounds[way].worth()).unwrap_or_default();
            self.entries += 1;
            (bucket.keys[cheapest], bucket.bounds[cheapest]) = (key, Bounds::UNKNOWN);
            cheapest
        });
        &mut bucket.bounds[way]
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![EMPTY; 4 * self.buckets.len()];
        self.entries = 0;
        for bucket in std::mem::replace(&mut self.buckets, larger) {
            for (key, bounds) in
                bucket.keys.into_iter().zip(bucket.bounds).filter(|it| it.1 != Bounds::UNKNOWN)
            {
                *self.entry(key) = bounds;
            }
        }
    }
}

/// The key under which a position is kept where a goal must take just so many turns, and no fewer.
#[inline]
pub(crate) fn exact_key(key: u64, turns: u32) -> u64 {
    key ^ u64::from(turns).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
