//! Takes leases, keeps them and hands them back.

use std::convert::Infallible;
use std::time::{Duration, Instant};

use bismar_proto::{MAX_BATCH, MAX_WAIT, explain, v1};
use tokio::time::{sleep, timeout};
use tonic::{Code, Status};

use crate::backoff::Backoff;
use crate::error::{WorkerError, refusal};
use crate::players::Players;
use crate::queue::Lease;
use crate::worker::Worker;

/// The least time from one fruitless call to the next, should a coordinator not hold them.
const EMPTY_CALL_SPACING: Duration = Duration::from_millis(250);
/// Gives a busy coordinator time to find tickets, however soon the worker is to exit.
const SHORTEST_WAIT: Duration = Duration::from_secs(1);
/// The least time between renewals, however many doubts arise.
const RENEWAL_SPACING: Duration = Duration::from_millis(20);

/// Keeps the players supplied. It returns only when the worker has been idle for too long, or is refused.
pub async fn acquire(worker: &Worker, players: &Players) -> Result<(), WorkerError> {
    let mut contact = Contact::default();
    loop {
        while worker.queue.wanted() == 0 && !is_idle_for_too_long(worker) {
            let _ = timeout(longest_wait(worker), worker.queue.hungry.notified()).await;
        }
        // A first call that does not wait shows at once how things stand.
        let wait = if contact.is_up() { longest_wait(worker) } else { Duration::ZERO };
        let asked = Instant::now();
        let pause = match lease(worker, wait).await {
            Ok(response) => {
                contact.succeeded(response.notice);
                worker.queue.set_lapse(Duration::from_millis(response.lapse_millis.into()));
                match players.take(response.assignments) {
                    0 if !wait.is_zero() => EMPTY_CALL_SPACING.saturating_sub(asked.elapsed()),
                    _ => Duration::ZERO,
                }
            }
            Err(status) => contact.failed(&status)?,
        };
        // An empty answer to a call that did not wait is no proof that there is no work.
        if is_idle_for_too_long(worker) && !(wait.is_zero() && contact.is_up()) {
            return contact.end_idle();
        }
        if !pause.is_zero() {
            sleep(pause.min(longest_wait(worker))).await;
        }
    }
}

async fn lease(worker: &Worker, wait: Duration) -> Result<v1::LeaseResponse, Status> {
    let request = v1::LeaseRequest {
        worker: Some(worker.identity.clone()),
        wanted: worker.queue.wanted() as u32,
        wait_millis: wait.as_millis() as u32,
    };
    Ok(worker.client.workers().lease(request).await?.into_inner())
}

fn is_idle_for_too_long(worker: &Worker) -> bool {
    worker.settings.exit_when_idle.zip(worker.queue.idle_for()).is_some_and(|(limit, idle)| idle >= limit)
}

fn longest_wait(worker: &Worker) -> Duration {
    let Some(limit) = worker.settings.exit_when_idle else { return MAX_WAIT };
    limit.saturating_sub(worker.queue.idle_for().unwrap_or_default()).clamp(SHORTEST_WAIT, MAX_WAIT)
}

/// How things stand with the coordinator. It logs changes, and not each attempt.
#[derive(Default)]
struct Contact {
    backoff: Backoff,
    has_answered: bool,
    trouble: Option<String>,
    notice: String,
}

impl Contact {
    fn is_up(&self) -> bool {
        self.has_answered && self.trouble.is_none()
    }

    fn succeeded(&mut self, notice: String) {
        if !self.is_up() {
            tracing::info!("connected to the coordinator");
        }
        if notice != self.notice && !notice.is_empty() {
            tracing::warn!("{notice}");
        }
        self.backoff.reset();
        (self.has_answered, self.trouble, self.notice) = (true, None, notice);
    }

    /// The pause before the next attempt.
    fn failed(&mut self, status: &Status) -> Result<Duration, WorkerError> {
        let trouble = explain(status);
        if status.code() == Code::InvalidArgument {
            return Err(WorkerError::Refused(trouble));
        }
        refusal(status).map_or(Ok(()), Err)?;
        if self.trouble.as_ref() != Some(&trouble) {
            tracing::warn!("{trouble}; trying again until it passes");
        }
        self.trouble = Some(trouble);
        Ok(self.backoff.next_pause())
    }

    fn end_idle(self) -> Result<(), WorkerError> {
        match self.trouble {
            Some(trouble) if !self.has_answered => Err(WorkerError::Unreachable(trouble)),
            _ => {
                tracing::info!("exiting, since there is no work");
                Ok(())
            }
        }
    }
}

/// Renews the leases that progress has earned, and abandons those that the coordinator calls lost.
pub async fn renew(worker: &Worker) -> Infallible {
    loop {
        sleep(RENEWAL_SPACING).await;
        let period = worker.queue.lapse() / 4;
        let _ = timeout(period, worker.queue.in_doubt.notified()).await;
        let renewable = worker.queue.take_renewable();
        // A worker whose tickets are all stuck asks for none, and must still show that it is there.
        let sign_of_life = (renewable.is_empty() && worker.queue.wanted() == 0).then_some(&[][..]);
        for leases in renewable.chunks(MAX_BATCH).chain(sign_of_life) {
            let request = v1::RenewRequest { worker: Some(worker.identity.clone()), leases: leases.to_vec() };
            // The other loops report an outage. A renewal that fails costs at most a ticket played twice.
            if let Ok(Ok(response)) = timeout(period, worker.client.workers().renew(request)).await {
                worker.queue.abandon(response.into_inner().lost);
            }
        }
    }
}

/// Leases that cannot be handed back lapse by themselves.
pub async fn release(worker: &Worker, mut leases: Vec<Lease>, leaving: bool) {
    loop {
        let rest = leases.split_off(leases.len().min(MAX_BATCH));
        let request = v1::ReleaseRequest {
            worker: Some(worker.identity.clone()),
            leases,
            leaving: leaving && rest.is_empty(),
        };
        if worker.client.workers().release(request).await.is_err() || rest.is_empty() {
            return;
        }
        leases = rest;
    }
}
