//! Delivers leased tickets to the workers that wait for them.

use std::sync::Arc;

use bismar_proto::v1::Assignment;
use bismar_store::Store;

use crate::Result;
use crate::lease::{self, Lease};
use crate::metrics::Metrics;
use crate::queue::{Queue, Waiter};
use crate::signals::Signals;

/// What any leasing needs, of tickets or of audits.
pub struct Dispatcher {
    pub store: Store,
    pub signals: Arc<Signals>,
    pub queue: Arc<Queue>,
    pub metrics: Arc<Metrics>,
}

impl Dispatcher {
    /// Sends each worker its tickets, and takes back those of any that has left.
    pub async fn hand_out(&self, hands: Vec<(Waiter, Vec<Assignment>)>) -> Result<()> {
        let mut unwanted = Vec::new();
        for (waiter, hand) in hands {
            self.metrics.tickets_leased.inc_by(hand.len() as u64);
            let returned = waiter.reply.send(hand).err().unwrap_or_default();
            unwanted.extend(
                returned
                    .iter()
                    .filter_map(|ticket| Some((Lease::decode(&ticket.lease)?, waiter.member.info.id))),
            );
        }
        if !unwanted.is_empty() {
            lease::hold(&self.store, unwanted, false).await?;
            self.signals.leases_released();
        }
        Ok(())
    }
}
