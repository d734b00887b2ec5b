use bismar_ticket::Hash;
use serde::{Deserialize, Serialize};

const KEY_BITS: u32 = 49;

/// Counts different games: exactly while there is room, and then from the smallest hashes seen, whose
/// spacing shows how many there are in all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Distinct {
    /// Sorted, and empty once sealed.
    smallest: Vec<u64>,
    games: u64,
    count: u64,
    overflowed: bool,
    repeated: bool,
}

impl Distinct {
    /// The room for each of so many streams: exact for usual sizes, and small in all for thousands.
    pub fn room(streams: usize) -> usize {
        (100_000 / streams).clamp(256, 8192)
    }

    pub fn record(&mut self, line: Hash, room: usize) {
        let key = line.0[..8].iter().fold(0, |key, &byte| key << 8 | u64::from(byte)) >> (64 - KEY_BITS);
        match self.smallest.binary_search(&key) {
            Ok(_) => self.repeated = true,
            Err(place) => self.smallest.insert(place, key),
        }
        self.games += 1;
        self.overflowed |= self.smallest.len() > room;
        self.smallest.truncate(room);
        self.count = match self.smallest.last() {
            _ if !self.repeated => self.games,
            Some(&largest) if self.overflowed => {
                let estimate = ((room as u128 - 1) << KEY_BITS) / u128::from(largest.max(1));
                estimate.max(room as u128).min(u128::from(self.games - 1)) as u64
            }
            _ => self.smallest.len() as u64,
        };
    }

    /// Forgets the games once no more will come.
    pub fn seal(&mut self) {
        self.smallest = Vec::new();
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn is_estimate(&self) -> bool {
        self.overflowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(games: u64, lines: u64, room: usize) -> Distinct {
        let mut distinct = Distinct::default();
        (0..games).for_each(|game| distinct.record(Hash::of(&(game % lines).to_le_bytes()), room));
        distinct
    }

    #[test]
    fn the_count_is_exact_while_there_is_room() {
        let distinct = count(1000, 256, 256);
        assert_eq!((distinct.count(), distinct.is_estimate()), (256, false));
    }

    #[test]
    fn past_its_room_it_estimates_closely_and_stays_small() {
        let distinct = count(30_000, 10_000, 1024);
        assert!(distinct.is_estimate() && distinct.smallest.len() == 1024);
        assert!((9000..11_000).contains(&distinct.count()), "{}", distinct.count());
        assert_eq!(count(5000, 5000, 256).count(), 5000);
    }
}
