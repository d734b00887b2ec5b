use std::hash::{BuildHasher, RandomState};

use bismar_arena::outside::{Benches, Pool};
use bismar_proto::{Client, v1};
use tokio::sync::Semaphore;

use crate::blobs::{self, Blobs};
use crate::builds::Builds;
use crate::queue::Queue;
use crate::settings::Settings;

/// What the loops and the playing threads share.
pub struct Worker {
    pub client: Client,
    pub identity: v1::Worker,
    pub settings: Settings,
    pub queue: Queue,
    pub blobs: Blobs,
    pub builds: Builds,
    pub pool: Pool,
    pub benches: Benches,
    /// A ticket takes as many as its engines search with.
    pub free_threads: Semaphore,
    pub runtime: tokio::runtime::Handle,
}

impl Worker {
    pub fn new(client: Client, settings: Settings) -> Self {
        let working = settings.engines.iter().filter(|offer| offer.build.is_ok());
        let identity = v1::Worker {
            instance: format!("{:016x}", RandomState::new().hash_one(std::process::id())),
            name: settings.name.clone(),
            signature: settings.signature.clone(),
            release: env!("CARGO_PKG_VERSION").to_owned(),
            threads: settings.threads.get().try_into().unwrap_or(u32::MAX),
            engines: working.map(|offer| offer.listing.name.clone()).collect(),
            builds: settings.builds(),
            senders: settings.senders.iter().cloned().collect(),
        };
        let threads = settings.threads.get();
        Worker {
            client,
            identity,
            queue: Queue::new(threads),
            builds: Builds::new(settings.cache.clone()),
            pool: Pool::new(threads),
            benches: Benches::default(),
            free_threads: Semaphore::new(threads),
            settings,
            blobs: blobs::cache(),
            runtime: tokio::runtime::Handle::current(),
        }
    }
}
