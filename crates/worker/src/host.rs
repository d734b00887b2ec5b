//! Serves one ticket's needs from a playing thread. Calls outlast an outage of the coordinator.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bismar_arena::outside::{Benches, Listing, Pool, Preset};
use bismar_arena::{ArenaError, Host, HostError, OutsideHost};
use bismar_proto::{explain, is_transient, v1};
use bismar_ticket::{Hash, Output, Outside, Range, SentFile};
use futures_util::{TryFutureExt, TryStreamExt};
use tokio::sync::SemaphorePermit;
use tonic::Status;

use crate::backoff::Backoff;
use crate::queue::Task;
use crate::worker::Worker;

const LONGEST_REASON: usize = 2000;

pub struct TaskHost<'a> {
    pub worker: &'a Worker,
    pub task: &'a Task,
}

/// Whether waiting counts as progress.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wait {
    KeepsLease,
    MayLapse,
}

impl TaskHost<'_> {
    /// If the report is lost the lease lapses, and the next worker to fail reports it.
    pub fn report_failure(&self, mut reason: String) {
        reason.truncate(reason.floor_char_boundary(LONGEST_REASON));
        let lease = self.task.assignment.lease.clone();
        let request = v1::FailRequest { worker: Some(self.worker.identity.clone()), lease, reason };
        let _ = self.worker.runtime.block_on(self.worker.client.workers().fail(request));
    }

    /// Waits until so many of the worker's threads are free.
    pub fn take_threads(&self, count: u32) -> Result<SemaphorePermit<'_>, HostError> {
        let Worker { free_threads, identity, .. } = self.worker;
        if count > identity.threads {
            return Err(HostError(format!(
                "an engine takes {count} threads, and this worker has {}",
                identity.threads
            )));
        }
        free_threads.try_acquire_many(count).or_else(|_| {
            self.persist(Wait::KeepsLease, async || {
                free_threads.acquire_many(count).await.map_err(|_| Status::cancelled(""))
            })
        })
    }

    /// The path of a sent file, which is fetched if it is not here.
    fn fetch(&self, file: &SentFile) -> Result<PathBuf, HostError> {
        let Worker { builds, client, settings, .. } = self.worker;
        let sender = &self.task.assignment.sender;
        if !settings.senders.contains(sender) || !file.has_plain_name() {
            return Err(HostError(format!(
                "this worker does not take the file {:?} from {sender:?}",
                file.name
            )));
        }
        if !builds.has(file) {
            let stored = self.persist(Wait::KeepsLease, async || {
                let _fetching = builds.fetching.lock().await;
                if builds.has(file) {
                    return Ok(Ok(()));
                }
                tracing::info!(file = file.name, hash = %file.hash, sender, "fetching a sent file");
                Ok(builds.put(file, &client.fetch_blob(file.hash).await?))
            })?;
            stored.map_err(|error| {
                HostError(format!("cannot write {}: {error}", builds.path(file).display()))
            })?;
        }
        Ok(builds.path(file))
    }

    fn listed(&self, name: &str) -> Result<Listing, ArenaError> {
        let offer = self.worker.settings.engines.iter().find(|offer| offer.listing.name == name);
        let offer = offer
            .ok_or_else(|| ArenaError::EngineUnavailable(format!("this worker lists no engine `{name}`")))?;
        if offer.changed_file().is_some() {
            // The ticket is for the old build. The worker is about to notice too, and to hand it back.
            self.worker.runtime.block_on(self.abandoned(Wait::MayLapse));
            return Err(ArenaError::Abandoned);
        }
        Ok(offer.listing.clone())
    }

    async fn abandoned(&self, wait: Wait) {
        while !self.task.is_abandoned() {
            if wait == Wait::KeepsLease {
                self.task.note_progress();
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    /// Repeats a call until it succeeds, fails for good, or the ticket is abandoned.
    fn persist<T>(
        &self,
        wait: Wait,
        mut call: impl AsyncFnMut() -> Result<T, Status>,
    ) -> Result<T, HostError> {
        let attempts = async {
            let mut backoff = Backoff::default();
            loop {
                match call().await {
                    Err(status) if is_transient(&status) => backoff.wait().await,
                    done => return done.map_err(|status| HostError(explain(&status))),
                }
            }
        };
        self.worker.runtime.block_on(async {
            tokio::select! {
                done = attempts => done,
                () = self.abandoned(wait) => Err(HostError("the ticket was abandoned".to_owned())),
            }
        })
    }
}

impl Host for TaskHost<'_> {
    fn blob(&self, id: Hash) -> Result<Arc<[u8]>, HostError> {
        let Worker { blobs, client, .. } = self.worker;
        match blobs.get(&id) {
            Some(blob) => Ok(blob),
            // Threads meet a new blob together, and one download serves them all.
            None => self.persist(Wait::MayLapse, async || {
                blobs.get_or_insert_async(&id, client.fetch_blob(id).map_ok(Arc::from)).await
            }),
        }
    }

    fn read(&self, range: &Range, visit: &mut dyn FnMut(Output)) -> Result<(), HostError> {
        let mut read = 0;
        self.persist(Wait::MayLapse, async || {
            let experiment = self.task.assignment.experiment.clone();
            let rest = v1::ResultRange {
                experiment,
                stream: range.stream,
                first: read,
                count: range.tickets - read,
            };
            let mut results = self.worker.client.fetch_results(rest).await?;
            while read < range.tickets
                && let Some(bytes) = results.try_next().await?
            {
                let output = Output::decode(&bytes).map_err(|error| Status::data_loss(error.to_string()))?;
                read += 1;
                self.task.note_progress();
                visit(output);
            }
            Ok(())
        })
    }

    fn progress(&self) -> ControlFlow<()> {
        self.task.note_progress();
        if self.task.is_abandoned() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn outside(&self) -> Option<&dyn OutsideHost> {
        Some(self)
    }
}

impl OutsideHost for TaskHost<'_> {
    fn listing(&self, player: &Outside) -> Result<Listing, ArenaError> {
        let listing = match &player.program {
            Some(program) => Listing::sent(&player.engine, program.protocol, &self.fetch(&program.file)?)
                .with(&self.worker.settings.presets),
            None => self.listed(&player.engine)?,
        };
        let preset = |(option, file): (&String, &SentFile)| {
            let (engine, value) =
                (Some(player.engine.clone()), self.fetch(file)?.to_string_lossy().into_owned());
            Ok(Preset { engine, option: option.clone(), value, is_sent: true })
        };
        Ok(listing.with(&player.files.iter().map(preset).collect::<Result<Vec<_>, HostError>>()?))
    }

    fn pool(&self) -> &Pool {
        &self.worker.pool
    }

    fn benches(&self) -> &Benches {
        &self.worker.benches
    }
}
