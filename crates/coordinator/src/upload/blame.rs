//! What follows when a worker fails a ticket, or is found wrong.

use std::collections::BTreeSet;
use std::time::Duration;

use bismar_store::{AuditId, Held, Opinion, Settlement, Status, TokenId};
use bismar_ticket::Hash;

use crate::coordinator::Shared;
use crate::lease::Lease;
use crate::roster::{self, Member};
use crate::{Result, one_line};

/// So many failures of one ticket fail its experiment.
const FAILURES: usize = 3;

/// Frees the ticket for another try, or fails its experiment.
pub async fn fail(shared: &Shared, member: &Member, lease: Lease, reason: &str) -> Result<()> {
    let reason = one_line(reason, 500);
    tracing::warn!(worker = member.info.name, reason, "a worker failed a ticket");
    if let Lease::Audit { id, .. } = lease {
        return opine(shared, member, AuditId(id), None).await.map(drop);
    }
    let Some(held) = lease.held_by(member.info.id) else { return Ok(()) };
    // Who else could try it must be known before it is free again.
    shared.roster.flush(&shared.local.store, Duration::MAX).await?;
    shared.desk.set_fleet(shared.local.store.fleet().await?);
    let witnesses = shared.local.store.fail(held, member.witness()).await?;
    if witnesses.len() >= FAILURES {
        blame_ticket(shared, held, witnesses, &reason).await?;
    }
    shared.local.signals.leases_released();
    Ok(())
}

/// Where there are several witnesses, one bad machine is not enough.
async fn blame_ticket(shared: &Shared, held: Held, witnesses: Vec<i64>, reason: &str) -> Result<()> {
    let store = &shared.local.store;
    let Some(row) = store.experiment(held.experiment).await? else { return Ok(()) };
    let needed = roster::witnesses(&shared.desk.fleet(), &row).min(FAILURES as u64);
    let (times, place) = (witnesses.len(), held.grant.place);
    if BTreeSet::from_iter(witnesses).len() as u64 >= needed {
        let reason = format!(
            "ticket {} of stream {} failed {times} times, the last with: {reason}",
            place.number, place.stream
        );
        if store.set_status(row.key, &[Status::Running], Status::Failed, &reason).await? {
            tracing::error!(experiment = row.id, reason, "failed");
            shared.local.signals.experiment_changed();
        }
    }
    Ok(())
}

/// Acts on a result that breaks the rules. It is evidence only where our rules are the ticket's.
pub async fn reject(
    shared: &Shared,
    member: &Member,
    lease: Lease,
    our_signature: bool,
    fault: &str,
) -> Result<()> {
    let evidence = format!("it uploaded a wrong result: {fault}");
    if member.trusted || !our_signature {
        return fail(shared, member, lease, &evidence).await;
    }
    shared.local.store.quarantine(member.info.token, &evidence).await?;
    note_quarantine(shared, member.info.token, &evidence);
    crate::lease::hold(&shared.local.store, vec![(lease, member.info.id)], false).await?;
    shared.local.signals.leases_released();
    Ok(())
}

/// Gives a worker's say in an audit. Says whether it was asked for.
pub async fn opine(shared: &Shared, member: &Member, audit: AuditId, digest: Option<Hash>) -> Result<bool> {
    let opinion = Opinion { audit, token: member.info.token, trusted: member.trusted, digest };
    match shared.local.store.give_opinion(opinion).await? {
        Settlement::NotAsked => return Ok(false),
        Settlement::Open => shared.local.signals.upkeep.notify_one(),
        Settlement::Settled { wrong } => {
            wrong.into_iter().for_each(|token| note_quarantine(shared, token, "it failed an audit"))
        }
    }
    Ok(true)
}

fn note_quarantine(shared: &Shared, token: TokenId, evidence: &str) {
    tracing::warn!(token = token.0, evidence, "a token is in quarantine, and its results are void");
    shared.metrics.quarantines.inc();
    shared.gate.forget();
    shared.local.signals.experiment_changed();
}
