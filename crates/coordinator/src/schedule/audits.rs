use std::collections::{HashSet, VecDeque};

use bismar_proto::v1::Assignment;
use bismar_store::OpenAudit;
use bismar_ticket::Hash;

use super::dispatch::Dispatcher;
use crate::Result;
use crate::lease::Lease;
use crate::queue::Waiter;

/// An audit's cost is not known here, so a worker gets few at a time.
const MOST_AT_ONCE: usize = 64;

/// Gives open audits to waiting workers whose tokens have had no say in them. Says whether any was taken.
pub async fn lease(dispatcher: &Dispatcher, signature: &str, waiters: &mut VecDeque<Waiter>) -> Result<bool> {
    if !dispatcher.queue.has_audits() {
        return Ok(false);
    }
    let mut offers: Vec<(usize, Vec<OpenAudit>)> = Vec::new();
    let mut exhausted = HashSet::new();
    for (index, waiter) in waiters.iter().enumerate() {
        let token = waiter.member.info.token;
        if !exhausted.contains(&token) && waiter.is_there() {
            let fits = |audit: &OpenAudit| audit.signature == signature && !audit.heard.contains(&token);
            match dispatcher.queue.take_audits(waiter.wanted.min(MOST_AT_ONCE), fits) {
                none if none.is_empty() => _ = exhausted.insert(token),
                audits => offers.push((index, audits)),
            }
        }
    }
    if offers.is_empty() {
        return Ok(false);
    }
    let claims = offers.iter().flat_map(|(index, audits)| {
        let info = &waiters[*index].member.info;
        audits.iter().map(move |audit| (audit.id, info.token, info.id))
    });
    let claims: Vec<_> = claims.collect();
    let mut tickets = dispatcher.store.lease_audits(&claims).await?;
    let mut hands = Vec::new();
    for (index, audits) in offers.into_iter().rev() {
        let assign = |audit: OpenAudit| {
            let ticket = tickets.remove(&audit.id)?;
            let lease = Lease::Audit { id: audit.id.0, hash: Hash::of(&ticket) }.encode();
            Some(Assignment { lease, ticket, experiment: audit.experiment, sender: String::new() })
        };
        let hand: Vec<Assignment> = audits.into_iter().filter_map(assign).collect();
        if !hand.is_empty() {
            hands.extend(waiters.remove(index).map(|waiter| (waiter, hand)));
        }
    }
    dispatcher.hand_out(hands).await.map(|()| true)
}
