//! How the tasks of one coordinator wake each other. Polls catch what happens on the others.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::{Notify, watch};

use crate::{Error, Result, lock};

/// At most one fault is logged in this time, and a full disk is remembered for as long.
const FAULT_MEMORY: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Signals {
    pub count: Notify,
    pub schedule: Notify,
    pub upkeep: Notify,
    /// Ticks when an experiment's state has changed.
    pub changed: watch::Sender<()>,
    /// Workers wait for tickets that only counting can open.
    hungry: AtomicBool,
    /// Leases were handed back.
    released: AtomicBool,
    logged_fault: Mutex<Option<Instant>>,
    found_full: Mutex<Option<Instant>>,
}

impl Signals {
    pub fn set_hungry(&self, hungry: bool) {
        if !self.hungry.swap(hungry, Ordering::Relaxed) && hungry {
            self.count.notify_one();
        }
    }

    pub fn results_came(&self) {
        if self.hungry.load(Ordering::Relaxed) {
            self.count.notify_one();
        }
    }

    pub fn leases_released(&self) {
        self.released.store(true, Ordering::Relaxed);
        self.schedule.notify_one();
    }

    pub fn take_released(&self) -> bool {
        self.released.swap(false, Ordering::Relaxed)
    }

    pub fn experiment_changed(&self) {
        self.count.notify_one();
        self.changed.send_replace(());
    }

    /// Notes the failure of work that will be tried again, without flooding the log.
    pub fn survive<T>(&self, doing: &str, outcome: Result<T>) -> Option<T> {
        let error = match outcome {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        if error == Error::Full {
            *lock(&self.found_full) = Some(Instant::now());
        }
        let mut logged = lock(&self.logged_fault);
        if !is_recent(*logged) {
            tracing::warn!(%error, "cannot {doing}; trying again");
            *logged = Some(Instant::now());
        }
        None
    }

    pub fn disk_is_full(&self) -> bool {
        is_recent(*lock(&self.found_full))
    }
}

fn is_recent(time: Option<Instant>) -> bool {
    time.is_some_and(|time| time.elapsed() < FAULT_MEMORY)
}
