//! What a lease's opaque bytes say, and how leases are kept and handed back.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use bismar_store::{AuditId, ExperimentKey, Grant, Held, Place, Store, WorkerId};
use bismar_ticket::{Hash, StreamId};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::batch::Batcher;

const RENEWAL_PERIOD: Duration = Duration::from_millis(100);

pub type Renewals = Batcher<(Lease, WorkerId), bool>;

/// Workers spool these bytes, so they must outlast a release: add variants only at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lease {
    Ticket { experiment: i64, stream: StreamId, number: u64, hash: Hash },
    Audit { id: i64, hash: Hash },
}

impl Lease {
    pub fn of(experiment: ExperimentKey, place: Place, hash: Hash) -> Self {
        Lease::Ticket { experiment: experiment.0, stream: place.stream, number: place.number, hash }
    }

    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a vector has room")
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    /// Its row, if it is an ordinary ticket's.
    pub fn held_by(self, worker: WorkerId) -> Option<Held> {
        let Lease::Ticket { experiment, stream, number, .. } = self else { return None };
        Some(Held {
            experiment: ExperimentKey(experiment),
            grant: Grant { place: Place { stream, number }, worker },
        })
    }

    fn audit_by(self, worker: WorkerId) -> Option<(AuditId, WorkerId)> {
        let Lease::Audit { id, .. } = self else { return None };
        Some((AuditId(id), worker))
    }
}

/// The task that renews the leases of many calls together.
pub async fn renew_all(store: Store, renewals: Arc<Renewals>) {
    renewals.run(RENEWAL_PERIOD, |leases| hold(&store, leases, true)).await;
}

/// Renews leases, or with `keep` false hands them back. Says of each whether its worker held it.
pub async fn hold(store: &Store, leases: Vec<(Lease, WorkerId)>, keep: bool) -> Result<Vec<bool>> {
    let tickets: Vec<Held> = leases.iter().filter_map(|&(lease, worker)| lease.held_by(worker)).collect();
    let audits: Vec<_> = leases.iter().filter_map(|&(lease, worker)| lease.audit_by(worker)).collect();
    let tickets = match (tickets.is_empty(), keep) {
        (true, _) => HashSet::new(),
        (false, true) => store.renew(tickets).await?,
        (false, false) => store.release(tickets).await?,
    };
    let audits = if audits.is_empty() { HashSet::new() } else { store.hold_audits(&audits, keep).await? };
    let was_held = |(lease, worker): (Lease, WorkerId)| {
        lease.held_by(worker).is_some_and(|held| tickets.contains(&held))
            || lease.audit_by(worker).is_some_and(|audit| audits.contains(&audit))
    };
    Ok(leases.into_iter().map(was_held).collect())
}
