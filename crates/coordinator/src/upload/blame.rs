//! What follows when a worker fails a ticket, or is found wrong.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use bismar_store::{AuditId, Held, Opinion, Settlement, Status, Store, TokenId};
use bismar_ticket::Hash;

use crate::access::Gate;
use crate::lease::Lease;
use crate::metrics::Metrics;
use crate::queue::Queue;
use crate::roster::{self, Member, Roster};
use crate::signals::Signals;
use crate::{Result, one_line};

/// So many failures of one ticket fail its experiment.
const FAILURES: usize = 3;

pub struct Blame {
    pub store: Store,
    pub signals: Arc<Signals>,
    pub queue: Arc<Queue>,
    pub roster: Arc<Roster>,
    pub gate: Arc<Gate>,
    pub metrics: Arc<Metrics>,
}

impl Blame {
    /// Frees the ticket for another try, or fails its experiment.
    pub async fn fail(&self, member: &Member, lease: Lease, reason: &str) -> Result<()> {
        let reason = one_line(reason, 500);
        tracing::warn!(worker = member.info.name, reason, "a worker failed a ticket");
        if let Lease::Audit { id, .. } = lease {
            return self.opine(member, AuditId(id), None).await.map(drop);
        }
        let Some(held) = lease.held_by(member.info.id) else { return Ok(()) };
        // Who else could try it must be known before it is free again.
        self.roster.flush(&self.store, Duration::MAX).await?;
        self.queue.set_fleet(self.store.fleet().await?);
        let witnesses = self.store.fail(held, member.witness()).await?;
        if witnesses.len() >= FAILURES {
            self.blame_ticket(held, witnesses, &reason).await?;
        }
        self.signals.leases_released();
        Ok(())
    }

    /// Where there are several witnesses, one bad machine is not enough.
    async fn blame_ticket(&self, held: Held, witnesses: Vec<i64>, reason: &str) -> Result<()> {
        let store = &self.store;
        let Some(row) = store.experiment(held.experiment).await? else { return Ok(()) };
        let needed = roster::witnesses(&self.queue.fleet(), &row).min(FAILURES as u64);
        let (times, place) = (witnesses.len(), held.grant.place);
        if BTreeSet::from_iter(witnesses).len() as u64 >= needed {
            let reason = format!(
                "ticket {} of stream {} failed {times} times, the last with: {reason}",
                place.number, place.stream
            );
            if store.set_status(row.key, &[Status::Running], Status::Failed, &reason).await? {
                tracing::error!(experiment = row.id, reason, "failed");
                self.signals.experiment_changed();
            }
        }
        Ok(())
    }

    /// Acts on a result that breaks the rules. It is evidence only where our rules are the ticket's.
    pub async fn reject(
        &self,
        member: &Member,
        lease: Lease,
        our_signature: bool,
        fault: &str,
    ) -> Result<()> {
        let evidence = format!("it uploaded a wrong result: {fault}");
        if member.trusted || !our_signature {
            return self.fail(member, lease, &evidence).await;
        }
        self.store.quarantine(member.info.token, &evidence).await?;
        self.note_quarantine(member.info.token, &evidence);
        crate::lease::hold(&self.store, vec![(lease, member.info.id)], false).await?;
        self.signals.leases_released();
        Ok(())
    }

    /// Gives a worker's say in an audit. Says whether it was asked for.
    pub async fn opine(&self, member: &Member, audit: AuditId, digest: Option<Hash>) -> Result<bool> {
        let opinion = Opinion { audit, token: member.info.token, trusted: member.trusted, digest };
        match self.store.give_opinion(opinion).await? {
            Settlement::NotAsked => return Ok(false),
            Settlement::Open => self.signals.upkeep.notify_one(),
            Settlement::Settled { wrong } => {
                wrong.into_iter().for_each(|token| self.note_quarantine(token, "it failed an audit"))
            }
        }
        Ok(true)
    }

    fn note_quarantine(&self, token: TokenId, evidence: &str) {
        tracing::warn!(token = token.0, evidence, "a token is in quarantine, and its results are void");
        self.metrics.quarantines.inc();
        self.gate.forget();
        self.signals.experiment_changed();
    }
}
