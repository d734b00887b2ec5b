//! Where waiting workers, and news from the other tasks, meet the scheduler.

mod pace;

use std::sync::{Arc, Mutex};

use bismar_experiment::OpenStream;
use bismar_proto::v1::Assignment;
use bismar_store::{Cohort, Experiment, OpenAudit};
use pace::Pace;
use tokio::sync::oneshot;

use crate::lock;
use crate::roster::Member;
use crate::view::View;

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
    pub reply: oneshot::Sender<Vec<Assignment>>,
}

#[derive(Default)]
pub struct Queue {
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

impl Queue {
    /// Puts a worker in line. Its tickets come by the receiver, whose closing takes it out again.
    pub fn join(&self, member: Arc<Member>, wanted: usize) -> oneshot::Receiver<Vec<Assignment>> {
        let (reply, tickets) = oneshot::channel();
        lock(&self.arrivals).push(Waiter { member, wanted, reply });
        tickets
    }

    pub fn arrivals(&self) -> usize {
        lock(&self.arrivals).len()
    }

    pub fn take_arrivals(&self) -> Vec<Waiter> {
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
    pub fn take_audits(&self, most: usize, fits: impl Fn(&OpenAudit) -> bool) -> Vec<OpenAudit> {
        lock(&self.audits).extract_if(.., |audit| fits(audit)).take(most).collect()
    }

    pub fn has_audits(&self) -> bool {
        !lock(&self.audits).is_empty()
    }
}
