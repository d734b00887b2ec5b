//! The blobs that tickets have named lately. A blob never changes, so it is dropped only for room.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bismar_ticket::Hash;

const CAPACITY_BYTES: usize = 256 << 20;

#[derive(Default)]
pub struct Blobs {
    cache: Mutex<Cache>,
    /// Threads meet a new blob together, and one download serves them all.
    download: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Cache {
    /// Each blob with the tick of its last use.
    entries: HashMap<Hash, (Arc<[u8]>, u64)>,
    bytes: usize,
    tick: u64,
}

impl Blobs {
    pub fn get(&self, id: Hash) -> Option<Arc<[u8]>> {
        self.cache().get(id)
    }

    /// `fetch` must check the blob against its hash.
    pub async fn get_or_fetch<E>(
        &self,
        id: Hash,
        fetch: impl Future<Output = Result<Vec<u8>, E>>,
    ) -> Result<Arc<[u8]>, E> {
        let _turn = self.download.lock().await;
        if let Some(blob) = self.get(id) {
            return Ok(blob);
        }
        let blob: Arc<[u8]> = fetch.await?.into();
        self.cache().insert(id, blob.clone(), CAPACITY_BYTES);
        Ok(blob)
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Cache {
    fn get(&mut self, id: Hash) -> Option<Arc<[u8]>> {
        let (blob, used) = self.entries.get_mut(&id)?;
        self.tick += 1;
        *used = self.tick;
        Some(blob.clone())
    }

    fn insert(&mut self, id: Hash, blob: Arc<[u8]>, capacity: usize) {
        self.bytes += blob.len();
        while self.bytes > capacity
            && let Some((&stalest, _)) = self.entries.iter().min_by_key(|(_, (_, used))| *used)
        {
            self.bytes -= self.entries.remove(&stalest).map_or(0, |(blob, _)| blob.len());
        }
        self.tick += 1;
        self.entries.insert(id, (blob, self.tick));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_blob_unused_for_longest_makes_room() {
        let mut cache = Cache::default();
        let [one, two, three] = [b"1", b"2", b"3"].map(|bytes| Hash::of(bytes));
        cache.insert(one, Arc::new([1; 4]), 10);
        cache.insert(two, Arc::new([2; 4]), 10);
        cache.get(one);
        cache.insert(three, Arc::new([3; 4]), 10);
        assert_eq!([one, two, three].map(|id| cache.get(id).map(|blob| blob[0])), [Some(1), None, Some(3)]);
    }
}
