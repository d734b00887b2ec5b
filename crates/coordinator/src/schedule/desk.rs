//! Where waiting workers, and news from the other tasks, meet the dealer.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bismar_experiment::OpenStream;
use bismar_proto::v1::Assignment;
use bismar_store::{Cohort, Experiment, OpenAudit};
use tokio::sync::oneshot;

use super::pace::Pace;
use crate::coordinator::Shared;
use crate::lease::{self, Lease};
use crate::roster::Member;
use crate::view::View;
use crate::{Result, lock};

/// Even a worker that will not wait gets the time that dealing takes.
const SHORTEST_WAIT: Duration = Duration::from_millis(300);

/// An experiment that has tickets to lease.
pub struct Open {
    pub row: Experiment,
    pub view: Arc<View>,
    pub streams: Vec<OpenStream>,
}

pub struct Waiter {
    pub member: Arc<Member>,
    /// The fewest tickets that keep it busy.
    pub wanted: usize,
    reply: oneshot::Sender<Vec<Assignment>>,
}

#[derive(Default)]
pub struct Desk {
    pub pace: Pace,
    arrivals: Mutex<Vec<Waiter>>,
    open: Mutex<Arc<Vec<Arc<Open>>>>,
    fleet: Mutex<Arc<Vec<Cohort>>>,
    audits: Mutex<Vec<OpenAudit>>,
}

impl Open {
    pub fn new(row: Experiment, view: Arc<View>) -> Self {
        Open { streams: view.state.open_streams(), row, view }
    }

    pub fn tickets(&self) -> i64 {
        let open = self.streams.iter().map(|stream| stream.limit.saturating_sub(stream.counted));
        open.fold(0, u64::saturating_add).try_into().unwrap_or(i64::MAX)
    }
}

impl Waiter {
    pub fn is_there(&self) -> bool {
        !self.reply.is_closed()
    }
}

/// Sends each worker its tickets, and takes back those of any that has left.
pub async fn hand_out(shared: &Shared, hands: Vec<(Waiter, Vec<Assignment>)>) -> Result<()> {
    let mut unwanted = Vec::new();
    for (waiter, hand) in hands {
        shared.metrics.tickets_leased.inc_by(hand.len() as u64);
        let returned = waiter.reply.send(hand).err().unwrap_or_default();
        unwanted.extend(
            returned.iter().filter_map(|ticket| Some((Lease::decode(&ticket.lease)?, waiter.member.info.id))),
        );
    }
    if !unwanted.is_empty() {
        lease::hold(&shared.local.store, unwanted, false).await?;
        shared.local.signals.leases_released();
    }
    Ok(())
}

impl Desk {
    /// Gives nothing if the wait ends first.
    pub async fn wait_for_tickets(
        shared: &Shared,
        member: Arc<Member>,
        wanted: usize,
        wait: Duration,
    ) -> Vec<Assignment> {
        let (reply, mut tickets) = oneshot::channel();
        lock(&shared.desk.arrivals).push(Waiter { member, wanted, reply });
        shared.local.signals.deal.notify_one();
        tokio::select! {
            dealt = &mut tickets => return dealt.unwrap_or_default(),
            () = tokio::time::sleep(wait.max(SHORTEST_WAIT)) => {}
            () = shared.stopping.cancelled() => {}
        }
        tickets.close();
        tickets.try_recv().unwrap_or_default()
    }

    pub(super) fn arrivals(&self) -> usize {
        lock(&self.arrivals).len()
    }

    pub(super) fn take_arrivals(&self) -> Vec<Waiter> {
        std::mem::take(&mut lock(&self.arrivals))
    }

    pub fn open(&self) -> Arc<Vec<Arc<Open>>> {
        lock(&self.open).clone()
    }

    /// Says whether any snapshot is new.
    pub fn set_open(&self, open: Vec<Arc<Open>>) -> bool {
        let mut current = lock(&self.open);
        let same = open.iter().map(|open| open.view.stamp).eq(current.iter().map(|open| open.view.stamp));
        *current = Arc::new(open);
        !same
    }

    pub fn fleet(&self) -> Arc<Vec<Cohort>> {
        lock(&self.fleet).clone()
    }

    pub fn set_fleet(&self, fleet: Vec<Cohort>) {
        *lock(&self.fleet) = Arc::new(fleet);
    }

    pub fn set_audits(&self, audits: Vec<OpenAudit>) {
        *lock(&self.audits) = audits;
    }

    /// Takes up to `most` of the free audits that pass `fits`.
    pub(super) fn take_audits(&self, most: usize, fits: impl Fn(&OpenAudit) -> bool) -> Vec<OpenAudit> {
        lock(&self.audits).extract_if(.., |audit| fits(audit)).take(most).collect()
    }

    pub(super) fn has_audits(&self) -> bool {
        !lock(&self.audits).is_empty()
    }
}
