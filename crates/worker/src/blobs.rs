//! The blobs that tickets have named lately. A blob never changes, so it is dropped only for room.

use std::sync::Arc;

use bismar_ticket::Hash;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

const CAPACITY_BYTES: u64 = 256 << 20;
/// Few enough that the cache is one shard, which then has room for the largest blob.
const USUAL_BLOBS: usize = 32;

pub type Blobs = Cache<Hash, Arc<[u8]>, ByLength>;

#[derive(Clone)]
pub struct ByLength;

impl Weighter<Hash, Arc<[u8]>> for ByLength {
    fn weight(&self, _: &Hash, blob: &Arc<[u8]>) -> u64 {
        blob.len() as u64
    }
}

pub fn cache() -> Blobs {
    Cache::with_weighter(USUAL_BLOBS, CAPACITY_BYTES, ByLength)
}
