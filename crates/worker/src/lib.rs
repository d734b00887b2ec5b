//! Leases tickets, plays them on rayon and uploads the results.
//!
//! Three loops talk to the coordinator: one leases, one renews and one uploads. They meet the playing
//! threads at the [`queue`], and a game that ends wakes none of them unless there is something to do.

mod backoff;
mod blobs;
mod builds;
mod error;
mod host;
mod leases;
mod players;
mod queue;
mod settings;
mod spool;
mod threads;
mod uploader;
mod worker;

use std::sync::Arc;
use std::time::Duration;

use bismar_arena::outside::Offer;
use bismar_proto::Client;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

pub use backoff::Backoff;
pub use error::WorkerError;
pub use settings::Settings;
pub use spool::Spool;
pub use threads::{STACK_BYTES, default_threads, thread_pool};

use crate::players::Players;
use crate::uploader::Uploader;
use crate::worker::Worker;

/// Bounds each step of leaving, so that all fit in the grace that a service manager gives.
const PARTING_STEP: Duration = Duration::from_secs(3);
const SECONDS_BETWEEN_SWEEPS: u32 = 3600;
const ENGINE_WATCH_PERIOD: Duration = Duration::from_millis(100);

/// The two ways to end a worker. Both upload what is done.
#[derive(Clone, Default)]
pub struct Shutdown {
    /// Finishes the tickets in play, and hands back the others.
    pub drain: CancellationToken,
    /// Hands back every ticket at once.
    pub stop: CancellationToken,
}

/// Works until it is shut down, has been idle for too long, is refused, or finds an outside engine replaced.
pub async fn work(client: Client, settings: Settings, shutdown: Shutdown) -> Result<(), WorkerError> {
    let worker = Arc::new(Worker::new(client, settings));
    let players = Players::start(worker.clone())?;
    let mut uploader = Uploader::new(&worker);

    let until_drained = async {
        shutdown.drain.run_until_cancelled(leases::acquire(&worker, &players)).await.unwrap_or(Ok(()))?;
        let queued = worker.queue.withdraw_queued();
        if shutdown.drain.is_cancelled() {
            tracing::info!(handed_back = queued.len(), "draining");
        }
        let _ = timeout(PARTING_STEP, leases::release(&worker, queued, false)).await;
        worker.queue.until_idle().await;
        Ok(())
    };
    let ended = tokio::select! {
        biased;
        () = shutdown.stop.cancelled() => Ok(()),
        ended = until_drained => ended,
        refusal = uploader.run() => Err(refusal),
        change = watch_engines(&worker.settings.engines) => Err(change),
        never = leases::renew(&worker) => match never {},
        never = summarise(&worker) => match never {},
        never = tidy(&worker) => match never {},
    };

    let unfinished = worker.queue.withdraw_all();
    tracing::info!(handed_back = unfinished.len(), "leaving");
    // Abandoned tickets end at their next sign of progress, and their outside engines with them.
    let _ = timeout(PARTING_STEP, worker.queue.until_idle()).await;
    let _ = timeout(PARTING_STEP, aside(&worker, |worker| worker.pool.clear())).await;
    uploader.finish(PARTING_STEP).await;
    let _ = timeout(PARTING_STEP, leases::release(&worker, unfinished, true)).await;
    ended
}

async fn watch_engines(engines: &[Offer]) -> WorkerError {
    if engines.is_empty() {
        return std::future::pending().await;
    }
    loop {
        tokio::time::sleep(ENGINE_WATCH_PERIOD).await;
        if let Some((offer, file)) = engines.iter().find_map(|offer| Some((offer, offer.changed_file()?))) {
            return WorkerError::EngineChanged {
                engine: offer.listing.name.clone(),
                file: file.display().to_string(),
            };
        }
    }
}

/// Ends the engines that no game wants, and clears old builds from the disk.
async fn tidy(worker: &Arc<Worker>) -> std::convert::Infallible {
    let takes_programs = !worker.settings.senders.is_empty();
    if worker.settings.engines.is_empty() && !takes_programs {
        return std::future::pending().await;
    }
    loop {
        if takes_programs {
            aside(worker, |worker| worker.builds.sweep()).await;
        }
        for _ in 0..SECONDS_BETWEEN_SWEEPS {
            tokio::time::sleep(Duration::from_secs(1)).await;
            aside(worker, |worker| worker.pool.tidy()).await;
        }
    }
}

/// Runs a chore that blocks.
async fn aside(worker: &Arc<Worker>, chore: fn(&Worker)) {
    let worker = worker.clone();
    let _ = tokio::task::spawn_blocking(move || chore(&worker)).await;
}

async fn summarise(worker: &Worker) -> std::convert::Infallible {
    loop {
        tokio::time::sleep(Duration::from_secs(60)).await;
        let tickets = worker.queue.take_done();
        if tickets > 0 {
            tracing::info!(tickets, "done in the last minute");
        }
    }
}
