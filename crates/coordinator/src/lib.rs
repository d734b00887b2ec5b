//! The coordinator: it leases tickets, checks and counts results, and answers questions about them.
//!
//! A few tasks do all the writing, each in batches: `schedule` leases tickets to waiting workers,
//! `upload` commits results, `count` folds them into snapshots, and `upkeep` does the rest. Memory
//! holds only caches and hints, so any number of coordinators can share one database.
//!
//! The tasks know nothing of each other. They meet at the `queue`, the `view` of each experiment and the
//! `signals`, and `coordinator` hands each the parts that it needs.

mod access;
mod batch;
mod builds;
mod coordinator;
mod count;
mod error;
mod health;
mod lease;
mod metrics;
mod queue;
mod roster;
mod schedule;
mod server;
mod service;
mod signals;
mod upkeep;
mod upload;
mod view;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use access::{Access, Action, Caller, Peer, Role, new_secret};
pub use coordinator::Coordinator;
pub use error::Error;
pub use server::Tls;
pub use service::Service;

type Result<T, E = Error> = std::result::Result<T, E>;

const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// Runs work that is too heavy for the async threads. A panic in it fails only the one call.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Error::Internal(error.to_string()))?
}

/// Our locks guard only caches and hints, which a panic cannot leave harmful.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A name or a message from outside, made fit for a log, a terminal and a table.
fn one_line(text: &str, most_chars: usize) -> String {
    text.chars().take(most_chars).map(|char| if char.is_control() { ' ' } else { char }).collect()
}
