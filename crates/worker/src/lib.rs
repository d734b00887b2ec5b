//! Leases tickets, plays them on rayon and uploads the results.
//!
//! Three loops talk to the coordinator: one leases, one renews and one uploads. They meet the playing
//! threads at the [`desk`], and a game that ends wakes none of them unless there is something to do.

mod backoff;
mod blobs;
mod courier;
mod desk;
mod host;
mod leases;
mod players;
mod spool;
mod threads;

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use bismar_arena::outside::Offer;
use bismar_arena::{ArenaError, Host};
use bismar_proto::{Client, explain, v1};
use bismar_ticket::{Output, Ticket};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tonic::{Code, Status};

pub use backoff::Backoff;
pub use spool::Spool;
pub use threads::{STACK_BYTES, default_threads, thread_pool};

use crate::blobs::Blobs;
use crate::courier::Courier;
use crate::desk::Desk;
use crate::players::Players;

/// Bounds each step of leaving, so that all fit in the grace that a service manager gives.
const PARTING_STEP: Duration = Duration::from_secs(3);
const ENGINE_WATCH_PERIOD: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Settings {
    pub name: String,
    pub signature: String,
    pub threads: NonZeroUsize,
    pub engines: Vec<Offer>,
    /// Without one, unsent results last only as long as the process.
    pub spool: Option<Spool>,
    pub exit_when_idle: Option<Duration>,
    /// How long a result may wait for others to share its upload, while there is more to play.
    pub upload_period: Duration,
    /// [`bismar_arena::run`], but for tests of workers that fail or cheat.
    pub play: fn(&Ticket, &dyn Host) -> Result<Output, ArenaError>,
}

/// The two ways to end a worker. Both upload what is done.
#[derive(Clone, Default)]
pub struct Shutdown {
    /// Finishes the tickets in play, and hands back the others.
    pub drain: CancellationToken,
    /// Hands back every ticket at once.
    pub stop: CancellationToken,
}

#[derive(Debug, thiserror::Error)]
pub enum WorkerError {
    #[error("the coordinator refuses this worker: {0}")]
    Refused(String),
    #[error("the coordinator never answered: {0}")]
    Unreachable(String),
    #[error(
        "the engine `{engine}` is another build now: {file} has changed. If the engine writes that file, name it in a wrapping script and not in the command"
    )]
    EngineChanged { engine: String, file: String },
    #[error("cannot start the playing threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

/// What the loops and the playing threads share.
struct Worker {
    client: Client,
    identity: v1::Worker,
    settings: Settings,
    desk: Desk,
    blobs: Blobs,
    runtime: tokio::runtime::Handle,
}

/// Works until it is shut down, has been idle for too long, is refused, or finds an outside engine replaced.
pub async fn work(client: Client, settings: Settings, shutdown: Shutdown) -> Result<(), WorkerError> {
    let worker = Arc::new(Worker::new(client, settings));
    let players = Players::start(worker.clone())?;
    let mut courier = Courier::new(&worker);

    let until_drained = async {
        shutdown.drain.run_until_cancelled(leases::acquire(&worker, &players)).await.unwrap_or(Ok(()))?;
        let queued = worker.desk.withdraw_queued();
        if shutdown.drain.is_cancelled() {
            tracing::info!(handed_back = queued.len(), "draining");
        }
        let _ = timeout(PARTING_STEP, leases::release(&worker, queued, false)).await;
        worker.desk.until_idle().await;
        Ok(())
    };
    let ended = tokio::select! {
        biased;
        () = shutdown.stop.cancelled() => Ok(()),
        ended = until_drained => ended,
        refusal = courier.run() => Err(refusal),
        change = watch_engines(&worker.settings.engines) => Err(change),
        never = leases::renew(&worker) => match never {},
        never = summarise(&worker) => match never {},
    };

    let unfinished = worker.desk.withdraw_all();
    tracing::info!(handed_back = unfinished.len(), "leaving");
    // Abandoned tickets end at their next sign of progress, and their outside engines with them.
    let _ = timeout(PARTING_STEP, worker.desk.until_idle()).await;
    courier.finish(PARTING_STEP).await;
    let _ = timeout(PARTING_STEP, leases::release(&worker, unfinished, true)).await;
    ended
}

impl Settings {
    pub fn builds(&self) -> Vec<String> {
        self.engines.iter().filter_map(|offer| offer.build.clone().ok()).collect()
    }
}

impl Worker {
    fn new(client: Client, settings: Settings) -> Self {
        let working = settings.engines.iter().filter(|offer| offer.build.is_ok());
        let identity = v1::Worker {
            instance: format!("{:016x}", RandomState::new().hash_one(std::process::id())),
            name: settings.name.clone(),
            signature: settings.signature.clone(),
            release: env!("CARGO_PKG_VERSION").to_owned(),
            threads: settings.threads.get().try_into().unwrap_or(u32::MAX),
            engines: working.map(|offer| offer.listing.name.clone()).collect(),
            builds: settings.builds(),
        };
        let desk = Desk::new(settings.threads.get());
        Worker {
            client,
            identity,
            settings,
            desk,
            blobs: Blobs::default(),
            runtime: tokio::runtime::Handle::current(),
        }
    }
}

/// The error for an answer that no repeated call will change.
fn refusal(status: &Status) -> Option<WorkerError> {
    matches!(status.code(), Code::Unauthenticated | Code::PermissionDenied)
        .then(|| WorkerError::Refused(explain(status)))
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

async fn summarise(worker: &Worker) -> std::convert::Infallible {
    loop {
        tokio::time::sleep(Duration::from_secs(60)).await;
        let tickets = worker.desk.take_tally();
        if tickets > 0 {
            tracing::info!(tickets, "done in the last minute");
        }
    }
}
