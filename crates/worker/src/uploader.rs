//! Uploads results. They touch the disk only when the coordinator is slow to take them.

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use bismar_proto::{Finished, MAX_BATCH, MAX_UPLOAD_BYTES, explain, v1};
use bismar_ticket::Hash;
use prost::Message;
use tokio::time::timeout;
use tonic::{Code, Status};

use crate::backoff::Backoff;
use crate::error::{WorkerError, refusal};
use crate::worker::Worker;

/// How long a result may go unacknowledged before it is spooled.
const SPOOL_AFTER: Duration = Duration::from_secs(2);

pub struct Uploader<'a> {
    worker: &'a Worker,
    backlog: VecDeque<Batch>,
    spool_has_failed: bool,
}

/// The results for one call.
struct Batch {
    results: Arc<[Finished]>,
    spooled_as: Option<Hash>,
}

impl<'a> Uploader<'a> {
    /// Begins with what earlier workers left in the spool.
    pub fn new(worker: &'a Worker) -> Self {
        let mut backlog = VecDeque::new();
        if let Some(spool) = &worker.settings.spool {
            for id in spool.list() {
                let Some(results) = spool.read(id).as_deref().and_then(decode) else { continue };
                worker.queue.hold_unsent(&results);
                backlog.push_back(Batch { results, spooled_as: Some(id) });
            }
        }
        let uploader = Uploader { worker, backlog, spool_has_failed: false };
        if uploader.unsent() > 0 {
            tracing::info!(results = uploader.unsent(), "sending results from the spool");
        }
        uploader
    }

    /// Returns only if the coordinator refuses this worker. Nothing is lost if it is cancelled.
    pub async fn run(&mut self) -> WorkerError {
        let (mut backoff, mut trouble) = (Backoff::default(), None);
        loop {
            match self.deliver().await {
                Ok(()) => {
                    if trouble.take().is_some() {
                        tracing::info!("the coordinator takes results again");
                    }
                    backoff.reset();
                    self.worker.queue.posted.notified().await;
                    let _ =
                        timeout(self.worker.settings.upload_period, self.worker.queue.running_dry.notified())
                            .await;
                }
                Err(status) => {
                    self.spool();
                    if let Some(refusal) = refusal(&status) {
                        return refusal;
                    }
                    if trouble.replace(status.code()) != Some(status.code()) {
                        tracing::warn!("keeping results to send later: {}", explain(&status));
                    }
                    self.spool_during(backoff.wait()).await;
                }
            }
        }
    }

    /// One last attempt. What it does not deliver stays in the spool.
    pub async fn finish(mut self, patience: Duration) {
        let _ = timeout(patience, self.deliver()).await;
        self.spool();
        match self.unsent() {
            0 => {}
            results if self.backlog.iter().all(|batch| batch.spooled_as.is_some()) => {
                tracing::warn!(results, "unsent results stay in the spool, for the next worker to send");
            }
            results => {
                tracing::warn!(results, "unsent results are lost, and their tickets will be played again")
            }
        }
    }

    async fn deliver(&mut self) -> Result<(), Status> {
        self.collect();
        while let Some(batch) = self.backlog.front() {
            let (worker, results) = (self.worker, batch.results.clone());
            match self.spool_during(worker.client.upload(&worker.identity, &results)).await {
                Ok(receipts) => self.read(&receipts),
                Err(status) if matches!(status.code(), Code::InvalidArgument | Code::OutOfRange) => {
                    tracing::error!(results = results.len(), "dropping an upload: {}", explain(&status));
                }
                Err(status) => {
                    // One batch that always fails must not hold up the others.
                    self.backlog.rotate_left(1);
                    return Err(status);
                }
            }
            worker.queue.acknowledge(&results);
            let spooled_as = self.backlog.pop_front().and_then(|batch| batch.spooled_as);
            if let (Some(spool), Some(id)) = (&worker.settings.spool, spooled_as) {
                spool.remove(id);
            }
        }
        Ok(())
    }

    fn read(&self, receipts: &[v1::Receipt]) {
        for receipt in receipts {
            match receipt.disposition() {
                v1::Disposition::NotNeeded => self.worker.queue.in_doubt.notify_one(),
                v1::Disposition::Rejected => {
                    tracing::error!("the coordinator rejected a result: {}", receipt.reason)
                }
                v1::Disposition::Stored | v1::Disposition::Unspecified => {}
            }
        }
    }

    /// Moves the outbox into batches that each fit one call.
    fn collect(&mut self) {
        let mut outbox = self.worker.queue.take_outbox();
        while !outbox.is_empty() {
            let mut bytes = 0;
            let fitting = outbox.iter().take(MAX_BATCH).take_while(|result| {
                bytes += result.output.len();
                bytes <= MAX_UPLOAD_BYTES / 2
            });
            let count = fitting.count().max(1);
            self.backlog.push_back(Batch { results: outbox.drain(..count).collect(), spooled_as: None });
        }
    }

    async fn spool_during<T>(&mut self, slow: impl Future<Output = T>) -> T {
        let mut slow = pin!(slow);
        loop {
            match timeout(SPOOL_AFTER, &mut slow).await {
                Ok(done) => return done,
                Err(_) => self.spool(),
            }
        }
    }

    fn spool(&mut self) {
        self.collect();
        let Some(spool) = &self.worker.settings.spool else { return };
        for batch in self.backlog.iter_mut().filter(|batch| batch.spooled_as.is_none()) {
            match spool.keep(&encode(&batch.results)) {
                Ok(id) => batch.spooled_as = Some(id),
                Err(error) if !std::mem::replace(&mut self.spool_has_failed, true) => {
                    tracing::warn!("cannot write to the spool, so unsent results stay in memory: {error}");
                }
                Err(_) => {}
            }
        }
    }

    fn unsent(&self) -> usize {
        self.backlog.iter().map(|batch| batch.results.len()).sum()
    }
}

/// A spooled batch is a message of the protocol, so every later release can read it.
fn encode(results: &[Finished]) -> Vec<u8> {
    let entry = |result: &Finished| v1::UploadedResult {
        lease: result.lease.clone(),
        output: Some(v1::Piece { data: result.output.clone(), more: false }),
        cpu_micros: result.cpu_micros,
    };
    v1::UploadRequest { worker: None, results: results.iter().map(entry).collect() }.encode_to_vec()
}

fn decode(bytes: &[u8]) -> Option<Arc<[Finished]>> {
    let result = |entry: v1::UploadedResult| {
        Some(Finished { lease: entry.lease, output: entry.output?.data, cpu_micros: entry.cpu_micros })
    };
    v1::UploadRequest::decode(bytes).ok()?.results.into_iter().map(result).collect()
}
