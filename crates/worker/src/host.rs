//! Serves one ticket's needs from a playing thread. Calls outlast an outage of the coordinator.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use bismar_arena::outside::Listing;
use bismar_arena::{Host, HostError};
use bismar_proto::{explain, is_transient, v1};
use bismar_ticket::{Hash, Output, Range};
use futures_util::{TryFutureExt, TryStreamExt};
use tonic::Status;

use crate::backoff::Backoff;
use crate::queue::Task;
use crate::worker::Worker;

const LONGEST_REASON: usize = 2000;

pub struct TaskHost<'a> {
    pub worker: &'a Worker,
    pub task: &'a Task,
}

impl TaskHost<'_> {
    /// If the report is lost the lease lapses, and the next worker to fail reports it.
    pub fn report_failure(&self, mut reason: String) {
        reason.truncate(reason.floor_char_boundary(LONGEST_REASON));
        let lease = self.task.assignment.lease.clone();
        let request = v1::FailRequest { worker: Some(self.worker.identity.clone()), lease, reason };
        let _ = self.worker.runtime.block_on(self.worker.client.workers().fail(request));
    }

    async fn abandoned(&self) {
        while !self.task.is_abandoned() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    /// Repeats a call until it succeeds, fails for good, or the ticket is abandoned.
    fn persist<T>(&self, mut call: impl AsyncFnMut() -> Result<T, Status>) -> Result<T, HostError> {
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
                () = self.abandoned() => Err(HostError("the ticket was abandoned".to_owned())),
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
            None => self.persist(async || {
                blobs.get_or_insert_async(&id, client.fetch_blob(id).map_ok(Arc::from)).await
            }),
        }
    }

    fn read(&self, range: &Range, visit: &mut dyn FnMut(Output)) -> Result<(), HostError> {
        let mut read = 0;
        self.persist(async || {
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

    fn outside_engine(&self, name: &str) -> Option<&Listing> {
        let offer = self.worker.settings.engines.iter().find(|offer| offer.listing.name == name)?;
        if offer.changed_file().is_some() {
            // The ticket is for the old build. The worker is about to notice too, and to hand it back.
            self.worker.runtime.block_on(self.abandoned());
            return None;
        }
        Some(&offer.listing)
    }
}
