//! Engines that wait between games. Starting one can cost more than ten quick games.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Listing;
use super::running::Running;

/// One that no game has wanted for this long is of an experiment that has moved on.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// What waiting engines may hold for each of the worker's threads, when another must be started.
const BYTES_A_THREAD: u64 = 512 << 20;
/// Each counts as this much at least, which bounds their number.
const LEAST_BYTES: u64 = 64 << 20;

/// A process serves only players that it was set up for, since not every option can be set back.
#[derive(PartialEq, Eq)]
pub(super) struct Key {
    pub listing: Listing,
    pub options: BTreeMap<String, String>,
    pub tuned: Vec<String>,
}

struct Waiting {
    key: Key,
    engine: Running,
    since: Instant,
}

pub struct Pool {
    /// The one that has waited longest is first.
    waiting: Mutex<Vec<Waiting>>,
    most_bytes: u64,
}

impl Pool {
    pub fn new(threads: usize) -> Pool {
        Pool { waiting: Mutex::default(), most_bytes: threads as u64 * BYTES_A_THREAD }
    }

    /// Ends the engines that have waited too long. It blocks while they exit.
    pub fn tidy(&self) {
        self.end(|waiting| waiting.iter().take_while(|it| it.since.elapsed() > LONGEST_WAIT).count());
    }

    pub fn clear(&self) {
        self.end(<[Waiting]>::len);
    }

    /// If there is none, it makes room for a new one.
    pub(super) fn take(&self, key: &Key) -> Option<Running> {
        let mut waiting = self.lock();
        if let Some(place) = waiting.iter().rposition(|it| it.key == *key) {
            return Some(waiting.remove(place).engine);
        }
        drop(waiting);
        self.end(|waiting| {
            let mut bytes = 0;
            let kept = waiting.iter().rev().take_while(|it| {
                bytes += it.engine.bytes().max(LEAST_BYTES);
                bytes <= self.most_bytes
            });
            waiting.len() - kept.count()
        });
        None
    }

    pub(super) fn put(&self, key: Key, engine: Running) {
        self.lock().push(Waiting { key, engine, since: Instant::now() });
    }

    /// Ends so many of the first, outside the lock.
    fn end(&self, count: impl FnOnce(&[Waiting]) -> usize) {
        let mut waiting = self.lock();
        let count = count(&waiting);
        let _ended = Vec::from_iter(waiting.drain(..count));
        drop(waiting);
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Waiting>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
