use std::ops::Range;

const SLOTS: usize = 2048;

/// The keys of a game's positions so far, in a chained hash table, so that a test for repetition is mostly one load.
#[derive(Clone, Debug)]
pub struct KeyHistory {
    /// For each slot, 1 more than the index of its latest entry, or 0.
    heads: [u32; SLOTS],
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: u64,
    ply: u32,
    /// What its slot held before.
    link: u32,
}

#[inline(always)]
fn slot(key: u64) -> usize {
    key as usize % SLOTS
}

impl Default for KeyHistory {
    fn default() -> KeyHistory {
        KeyHistory { heads: [0; SLOTS], entries: Vec::new() }
    }
}

impl KeyHistory {
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// `ply` is later than that of any key in the table.
    #[inline(always)]
    pub fn push(&mut self, key: u64, ply: usize) {
        let link = std::mem::replace(&mut self.heads[slot(key)], self.entries.len() as u32 + 1);
        self.entries.push(Entry { key, ply: ply as u32, link });
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some(Entry { key, link, .. }) = self.entries.pop() {
            self.heads[slot(key)] = link;
        }
    }

    /// False only if `key` is surely not there.
    #[inline(always)]
    pub fn may_contain(&self, key: u64) -> bool {
        self.heads[slot(key)] != 0
    }

    /// Those of `plies` at which `key` stood, the latest first.
    #[inline(always)]
    pub fn occurrences(&self, key: u64, plies: Range<usize>) -> impl Iterator<Item = usize> {
        let mut link = self.heads[slot(key)];
        std::iter::from_fn(move || {
            loop {
                let entry = self.entries.get((link as usize).wrapping_sub(1))?;
                let ply = entry.ply as usize;
                if ply < plies.start {
                    return None;
                }
                link = entry.link;
                if entry.key == key && ply < plies.end {
                    return Some(ply);
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn it_finds_what_a_scan_of_the_keys_finds() {
        let (mut history, mut keys, mut random) = (KeyHistory::default(), Vec::new(), Random::new(1));
        for _ in 0..2000 {
            // Few keys in fewer slots, so that they both recur and collide.
            let key = (random.below(2) + SLOTS * random.below(4)) as u64;
            let plies = random.below(keys.len() + 1)..random.below(keys.len() + 1);
            let scanned = plies.clone().rev().filter(|&ply| keys[ply] == key);
            assert!(history.occurrences(key, plies).eq(scanned));
            assert!(history.may_contain(key) || !keys.contains(&key));
            if random.below(5) < 3 {
                history.push(key, keys.len());
                keys.push(key);
            } else {
                history.pop();
                keys.pop();
            }
        }
    }
}
