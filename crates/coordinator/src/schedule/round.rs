//! One transaction that leases one experiment's tickets to a group of workers.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::{Duration, Instant};

use bismar_proto::v1::Assignment;
use bismar_store::{Failure, Grant, Issue, Leasing, Place, ResultId, WorkerId};
use bismar_ticket::Hash;

use super::backlog::{Backlog, Demand, LEASE_SECONDS, MOST_TICKETS, Stretch};
use super::dispatch::Dispatcher;
use crate::lease::Lease;
use crate::queue::{Open, Waiter};
use crate::roster::{self, Member};
use crate::view::Encoded;
use crate::{Result, builds};

/// Keeps an answer well inside one message, whatever the size of its tickets.
const MOST_HAND_BYTES: usize = 3 << 20;
/// A worker may have the lease before this one still to do.
const PATIENCE_SECONDS: f64 = 3.0 * LEASE_SECONDS;
const UNKNOWN_COST_SECONDS: f64 = 30.0;

#[derive(Default)]
pub struct Outcome {
    pub moved: bool,
    /// No unleased ticket is left within the stretch.
    pub dry: bool,
    pub more_to_sweep: bool,
}

/// A ticket that has been leased before.
#[derive(Default)]
struct Offer {
    lapsed: Vec<WorkerId>,
    /// The worker that still has it, but holds back the count.
    straggler: Option<WorkerId>,
    /// Witnesses that failed it, while there are others to try.
    avoid: Vec<i64>,
}

/// Serves workers from the front of the line. Those that get nothing stay there.
pub async fn lease(
    dispatcher: &Dispatcher,
    open: &Open,
    stretch: Stretch,
    sweep: bool,
    waiters: &mut VecDeque<Waiter>,
) -> Result<Outcome> {
    let began = Instant::now();
    let Some(leasing) = dispatcher.store.begin_leasing(open.row.key, open.view.revision).await? else {
        return Ok(Outcome { dry: true, ..Outcome::default() });
    };
    let fleet = dispatcher.queue.fleet();
    let threads =
        fleet.iter().filter(|cohort| roster::can_serve(cohort, &open.row)).map(|cohort| cohort.threads).sum();
    let backlog = Backlog::new(&open.streams, &leasing.cursors, stretch, threads);
    let mut round =
        Round { dispatcher, open, leasing, backlog, offers: BTreeMap::new(), issue: Issue::default() };
    if sweep {
        round.sweep(roster::witnesses(&fleet, &open.row)).await?;
    }
    let offered = round.offers.len();
    let drawn = round.draw(waiters);
    let known = round
        .leasing
        .known(drawn.iter().flat_map(|(_, hand)| hand).map(|(_, ticket)| ticket.hash).collect::<Vec<_>>())
        .await?;
    let hands: Vec<(usize, Vec<Assignment>)> = drawn
        .into_iter()
        .map(|(index, hand)| (index, round.assign(waiters[index].member.info.id, hand, &known)))
        .collect();

    let Round { leasing, backlog, offers, issue, .. } = round;
    let moved = !(issue.granted.is_empty() && issue.reused.is_empty());
    let more_to_sweep = (!offers.is_empty() && offers.len() < offered) || issue.ended.len() >= MOST_TICKETS;
    if !issue.reused.is_empty() {
        dispatcher.signals.count.notify_one();
    }
    leasing.commit(issue).await?;
    dispatcher.metrics.deal_seconds.observe(began.elapsed().as_secs_f64());
    let served = hands.into_iter().rev().filter(|(_, hand)| !hand.is_empty());
    let served: Vec<_> = served.filter_map(|(index, hand)| Some((waiters.remove(index)?, hand))).collect();
    dispatcher.hand_out(served).await?;
    Ok(Outcome { moved, dry: backlog.is_empty() && !more_to_sweep, more_to_sweep })
}

struct Round<'a> {
    dispatcher: &'a Dispatcher,
    open: &'a Open,
    leasing: Leasing,
    backlog: Backlog,
    offers: BTreeMap<Place, Offer>,
    issue: Issue,
}

impl Round<'_> {
    fn cost(&self, place: Place) -> Option<f64> {
        self.dispatcher.queue.pace.cost(self.open.row.key, place.stream)
    }

    /// Finds the tickets to lease again, and ends the lapsed leases that nothing needs.
    async fn sweep(&mut self, witnesses: u64) -> Result<()> {
        let view = &self.open.view;
        for grant in self.leasing.lapsed(MOST_TICKETS).await? {
            let Place { stream, number } = grant.place;
            if number < view.state.counted(stream) {
                self.issue.ended.push(grant);
            } else if view.state.open_stream(stream).is_some_and(|open| number < open.limit) {
                self.offers.entry(grant.place).or_default().lapsed.push(grant.worker);
            } else if self.leasing.stamp == view.stamp {
                // The stream may open again, and must then come back to this ticket.
                self.leasing.cursors.entry(stream).and_modify(|cursor| *cursor = number.min(*cursor));
                self.issue.ended.push(grant);
            }
        }
        for grant in self.leasing.stragglers(&self.leased_heads()).await? {
            if view
                .state
                .open_stream(grant.place.stream)
                .is_some_and(|open| (open.counted..open.limit).contains(&grant.place.number))
            {
                self.offers.entry(grant.place).or_default().straggler = Some(grant.worker);
            }
        }
        if !self.offers.is_empty() {
            let failures = self.leasing.failures().await?;
            self.avoid(failures, witnesses);
        }
        Ok(())
    }

    /// Each stream's next ticket to count, with how long a worker may take over it.
    fn leased_heads(&self) -> Vec<(Place, Duration)> {
        let heads = self.open.streams.iter().map(|open| Place { stream: open.stream, number: open.counted });
        let leased = heads.filter(|head| {
            self.leasing.cursors.get(&head.stream).is_some_and(|&cursor| cursor > head.number)
        });
        let patience = |head| PATIENCE_SECONDS + 4.0 * self.cost(head).unwrap_or(UNKNOWN_COST_SECONDS);
        leased.map(|head| (head, Duration::from_secs_f64(patience(head)))).collect()
    }

    fn avoid(&mut self, failures: Vec<Failure>, witnesses: u64) {
        for failure in failures {
            if let Some(offer) =
                self.offers.get_mut(&failure.place).filter(|offer| !offer.avoid.contains(&failure.witness))
            {
                offer.avoid.push(failure.witness);
            }
        }
        self.offers
            .values_mut()
            .filter(|offer| offer.avoid.len() as u64 >= witnesses)
            .for_each(|offer| offer.avoid.clear());
    }

    /// The tickets for each worker that gets any, with its index in the line.
    fn draw(&mut self, waiters: &VecDeque<Waiter>) -> Vec<(usize, Vec<(Place, Encoded)>)> {
        let (mut drawn, mut tickets) = (Vec::new(), 0);
        for (index, waiter) in waiters.iter().enumerate().filter(|(_, waiter)| waiter.is_there()) {
            if tickets >= MOST_TICKETS || (self.backlog.is_empty() && self.offers.is_empty()) {
                break;
            }
            let mut demand = Demand::new(waiter.wanted, waiter.member.info.threads);
            let mut places = self.take_offers(&waiter.member, &mut demand);
            let (pace, key) = (&self.dispatcher.queue.pace, self.open.row.key);
            places.extend(
                self.backlog.draw(&mut demand, &mut self.leasing.cursors, |stream| pace.cost(key, stream)),
            );
            tickets += places.len();
            let view = &self.open.view;
            let hand: Vec<_> = places
                .into_iter()
                .filter_map(|place| Some((place, view.fixed.ticket(&view.state, place)?)))
                .collect();
            drawn.extend((!hand.is_empty()).then_some((index, hand)));
        }
        drawn
    }

    fn take_offers(&mut self, member: &Member, demand: &mut Demand) -> Vec<Place> {
        let mut places = Vec::new();
        for (&place, offer) in &self.offers {
            if !demand.has_room(self.cost(place)) {
                break;
            }
            if offer.straggler != Some(member.info.id) && !offer.avoid.contains(&member.witness()) {
                demand.take(self.cost(place));
                places.push(place);
            }
        }
        for &place in &places {
            let lapsed = self.offers.remove(&place).unwrap_or_default().lapsed;
            self.issue.ended.extend(lapsed.into_iter().map(|worker| Grant { place, worker }));
        }
        places
    }

    fn assign(
        &mut self,
        worker: WorkerId,
        hand: Vec<(Place, Encoded)>,
        known: &HashMap<Hash, ResultId>,
    ) -> Vec<Assignment> {
        let (row, mut assignments, mut bytes) = (&self.open.row, Vec::new(), 0);
        for (place, ticket) in hand {
            if let Some(&result) = known.get(&ticket.hash) {
                self.issue.reused.push((place, result));
                continue;
            }
            self.issue.granted.push(Grant { place, worker });
            // One that does not fit is never sent, so it lapses and goes to another worker.
            bytes += ticket.bytes.len();
            if bytes <= MOST_HAND_BYTES || assignments.is_empty() {
                self.dispatcher.queue.pace.charge(row.key, self.cost(place).unwrap_or(LEASE_SECONDS));
                let lease = Lease::of(row.key, place, ticket.hash).encode();
                let sender = builds::sender(row).unwrap_or_default().to_owned();
                assignments.push(Assignment {
                    lease,
                    ticket: ticket.bytes,
                    experiment: row.id.clone(),
                    sender,
                });
            }
        }
        assignments
    }
}
