use std::sync::Arc;
use std::time::Duration;

use bismar_engine::SIGNATURE;
use bismar_proto::pieces::Joiner;
use bismar_proto::v1::worker_service_server::WorkerService;
use bismar_proto::{Finished, MAX_BATCH, MAX_UPLOAD_BYTES, MAX_WAIT, v1};
use bismar_store::{Experiment, LAPSE, WorkerId};
use bismar_ticket::Hash;
use futures_util::stream;
use tokio_util::sync::CancellationToken;
use tonic::{Extensions, Request, Status, Streaming};

use super::reply::{Messages, Reply, caller, in_pieces, reply, results};
use crate::lease::{self, Lease, Renewals};
use crate::queue::Queue;
use crate::roster::{Member, Roster};
use crate::service::Local;
use crate::upload::Uploads;
use crate::{Error, RELEASE, Result, builds};

/// Even a worker that will not wait gets the time that leasing takes.
const SHORTEST_WAIT: Duration = Duration::from_millis(300);

pub struct WorkerRpc {
    pub local: Arc<Local>,
    pub queue: Arc<Queue>,
    pub roster: Arc<Roster>,
    pub uploads: Arc<Uploads>,
    pub renewals: Arc<Renewals>,
    pub stopping: CancellationToken,
}

impl WorkerRpc {
    fn member(&self, extensions: &Extensions, worker: Option<v1::Worker>) -> Result<Arc<Member>> {
        let caller = caller(extensions)?;
        let (member, is_new) = self.roster.see(caller, worker)?;
        if is_new {
            tracing::debug!(
                worker = member.info.name,
                token = caller.name,
                threads = member.info.threads,
                "a worker came"
            );
            self.local.signals.upkeep.notify_one();
        }
        Ok(member)
    }

    /// Gives nothing if the wait ends first.
    async fn wait_for_tickets(
        &self,
        member: Arc<Member>,
        wanted: usize,
        wait: Duration,
    ) -> Vec<v1::Assignment> {
        let mut tickets = self.queue.join(member, wanted);
        self.local.signals.schedule.notify_one();
        tokio::select! {
            leased = &mut tickets => return leased.unwrap_or_default(),
            () = tokio::time::sleep(wait.max(SHORTEST_WAIT)) => {}
            () = self.stopping.cancelled() => {}
        }
        tickets.close();
        tickets.try_recv().unwrap_or_default()
    }

    fn notice(&self, member: &Member) -> String {
        if self.local.signals.disk_is_full() {
            return Error::Full.to_string();
        }
        let (theirs, engines, open) = (&member.info.signature, &member.info.engines, self.queue.open());
        let wants_another_build = |row: &&Experiment| {
            builds::lists_all(engines, &row.engines) && !engines.is_superset(&row.engines)
        };
        if let Some(row) = open.iter().map(|open| &open.row).find(wants_another_build) {
            let wanted = Vec::from_iter(builds::builds(&row.engines)).join(", ");
            return format!("experiment {} is played by another build than this worker's: {wanted}", row.id);
        }
        if theirs == SIGNATURE || open.iter().any(|open| open.row.signature == *theirs) {
            return String::new();
        }
        format!(
            "this worker has the engine signature {theirs}, which no running experiment wants; the coordinator \
             (release {RELEASE}) plans for {SIGNATURE}, so install the same build here"
        )
    }
}

fn within_batch(count: usize) -> Result<()> {
    if count > MAX_BATCH {
        Err(Error::Invalid(format!("one call takes at most {MAX_BATCH} tickets")))
    } else {
        Ok(())
    }
}

fn readable(leases: &[Vec<u8>], worker: WorkerId) -> Result<Vec<(Lease, WorkerId)>> {
    within_batch(leases.len())?;
    Ok(leases.iter().filter_map(|bytes| Some((Lease::decode(bytes)?, worker))).collect())
}

async fn read_upload(
    mut messages: Streaming<v1::UploadRequest>,
) -> Result<(Option<v1::Worker>, Vec<Finished>), Status> {
    let (mut worker, mut results, mut joiner) = (None, Vec::new(), Joiner::new(MAX_UPLOAD_BYTES));
    while let Some(message) = messages.message().await? {
        worker = worker.or(message.worker);
        for v1::UploadedResult { mut lease, output, cpu_micros } in message.results {
            // No lease is longer, and the limit on the call counts only outputs.
            lease.truncate(64);
            lease.shrink_to_fit();
            results.extend(joiner.push(output.unwrap_or_default())?.map(|output| Finished {
                lease,
                output,
                cpu_micros,
            }));
            within_batch(results.len())?;
        }
    }
    joiner.finish().map(|()| (worker, results))
}

#[tonic::async_trait]
impl WorkerService for WorkerRpc {
    type FetchBlobStream = Messages<v1::FetchBlobResponse>;
    type FetchResultsStream = Messages<v1::FetchResultsResponse>;

    async fn lease(&self, request: Request<v1::LeaseRequest>) -> Reply<v1::LeaseResponse> {
        let (_, extensions, request) = request.into_parts();
        let member = self.member(&extensions, request.worker)?;
        let wanted = if request.wanted == 0 { member.info.threads } else { request.wanted };
        let wait = Duration::from_millis(request.wait_millis.into()).min(MAX_WAIT);
        let mut waiting = self.roster.wait(member.info.id);
        let assignments = self.wait_for_tickets(member.clone(), wanted as usize, wait).await;
        waiting.is_answered = true;
        if assignments.is_empty() && self.stopping.is_cancelled() {
            return Err(Error::stopping().into());
        }
        let notice = if assignments.is_empty() { self.notice(&member) } else { String::new() };
        reply(v1::LeaseResponse { assignments, lapse_millis: LAPSE.as_millis() as u32, notice })
    }

    async fn renew(&self, request: Request<v1::RenewRequest>) -> Reply<v1::RenewResponse> {
        let (_, extensions, request) = request.into_parts();
        let member = self.member(&extensions, request.worker)?;
        let mut held = self.renewals.call(readable(&request.leases, member.info.id)?).await?.into_iter();
        let mut lost = request.leases;
        lost.retain(|bytes| Lease::decode(bytes).is_none() || held.next() != Some(true));
        reply(v1::RenewResponse { lost })
    }

    async fn upload(&self, request: Request<Streaming<v1::UploadRequest>>) -> Reply<v1::UploadResponse> {
        let (_, extensions, messages) = request.into_parts();
        let (worker, results) = read_upload(messages).await?;
        if results.is_empty() {
            return reply(v1::UploadResponse::default());
        }
        let (uploads, member) = (self.uploads.clone(), self.member(&extensions, worker)?);
        // On its own task, so that a forger cannot undo its quarantine by hanging up.
        let receipts = tokio::spawn(async move { uploads.receive(member, results).await });
        reply(v1::UploadResponse {
            receipts: receipts.await.map_err(|error| Error::Internal(error.to_string()))??,
        })
    }

    async fn release(&self, request: Request<v1::ReleaseRequest>) -> Reply<v1::ReleaseResponse> {
        let (_, extensions, request) = request.into_parts();
        let (member, local) = (self.member(&extensions, request.worker)?, &self.local);
        if request.leaving {
            self.roster.leave(member.info.id);
            local.signals.upkeep.notify_one();
        }
        if lease::hold(&local.store, readable(&request.leases, member.info.id)?, false).await?.contains(&true)
        {
            local.signals.leases_released();
        }
        reply(v1::ReleaseResponse {})
    }

    async fn fail(&self, request: Request<v1::FailRequest>) -> Reply<v1::FailResponse> {
        let (_, extensions, request) = request.into_parts();
        let member = self.member(&extensions, request.worker)?;
        if let Some(lease) = Lease::decode(&request.lease) {
            self.uploads.blame.fail(&member, lease, &request.reason).await?;
        }
        reply(v1::FailResponse {})
    }

    async fn fetch_blob(&self, request: Request<v1::FetchBlobRequest>) -> Reply<Self::FetchBlobStream> {
        let hash = Hash::try_from(request.get_ref().hash.as_slice())
            .map_err(|error| Error::Invalid(error.to_string()))?;
        let blob = self.local.blob(hash).await?;
        in_pieces(stream::iter([Ok(vec![blob])]), |pieces| v1::FetchBlobResponse { pieces })
    }

    async fn fetch_results(
        &self,
        request: Request<v1::FetchResultsRequest>,
    ) -> Reply<Self::FetchResultsStream> {
        results(&self.local, request.into_inner().range, |pieces| v1::FetchResultsResponse { pieces })
    }
}
