//! Which of an experiment's tickets go to a worker. It only schedules: no result depends on it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use bismar_experiment::OpenStream;
use bismar_store::{Cursors, Place};
use bismar_ticket::StreamId;

/// The work in one lease, for each thread.
pub const LEASE_SECONDS: f64 = 2.0;
/// A lease of less than this would cost more in calls than it could save in games.
const LEAST_LEASE_SECONDS: f64 = 0.1;
/// What is out when a stream stops is wasted, so a lease adds at most this share to its count.
const GROWTH: u64 = 16;
const LEAST_WINDOW: u64 = 256;
pub const MOST_TICKETS: usize = 1024;

/// How far past a stream's count tickets are leased.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stretch {
    Window,
    /// For workers that would otherwise be idle.
    Beyond,
}

/// What one worker can take yet.
pub struct Demand {
    wanted: usize,
    threads: f64,
    tickets: usize,
    pub seconds: f64,
}

impl Demand {
    pub fn new(wanted: usize, threads: u32) -> Self {
        Demand { wanted, threads: threads.into(), tickets: 0, seconds: 0.0 }
    }

    pub fn has_room(&self, cost: Option<f64>) -> bool {
        let in_time = cost.is_some_and(|cost| self.seconds + cost <= LEASE_SECONDS * self.threads);
        self.tickets < MOST_TICKETS && (self.tickets < self.wanted || in_time)
    }

    pub fn take(&mut self, cost: Option<f64>) {
        self.tickets += 1;
        self.seconds += cost.unwrap_or(LEASE_SECONDS);
    }
}

/// The tickets that were never leased. The stream that is furthest behind goes first.
pub struct Backlog {
    streams: BinaryHeap<Reverse<Run>>,
    /// Of all the workers that could do these tickets.
    fleet_threads: f64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    next: u64,
    stream: StreamId,
    end: u64,
    open: (u64, u64),
}

impl Backlog {
    pub fn new(open: &[OpenStream], cursors: &Cursors, stretch: Stretch, fleet_threads: u64) -> Self {
        let run = |open: &OpenStream| Run {
            next: cursors.get(&open.stream).map_or(open.counted, |&cursor| cursor.max(open.counted)),
            stream: open.stream,
            end: match stretch {
                Stretch::Window => open.limit.min(open.counted + LEAST_WINDOW.max(open.counted / 2)),
                Stretch::Beyond => open.limit,
            },
            open: (open.counted, open.limit),
        };
        let streams = open.iter().map(run).filter(|run| run.next < run.end).map(Reverse).collect();
        Backlog { streams, fleet_threads: fleet_threads as f64 }
    }

    pub fn is_empty(&self) -> bool {
        self.streams.is_empty()
    }

    /// Draws one worker's tickets, and moves the cursors past them.
    pub fn draw(
        &mut self,
        demand: &mut Demand,
        cursors: &mut Cursors,
        cost: impl Fn(StreamId) -> Option<f64>,
    ) -> Vec<Place> {
        let mut drawn = Vec::new();
        let mut allowances: HashMap<StreamId, u64> = HashMap::new();
        while let Some(Reverse(mut run)) = self.streams.pop() {
            let cost = cost(run.stream);
            let allowance =
                allowances.entry(run.stream).or_insert_with(|| self.allowance(&run, demand, cost));
            if !demand.has_room(cost) || (*allowance == 0 && demand.tickets >= demand.wanted) {
                self.streams.push(Reverse(run));
                break;
            }
            *allowance = allowance.saturating_sub(1);
            demand.take(cost);
            drawn.push(Place { stream: run.stream, number: run.next });
            run.next += 1;
            cursors.insert(run.stream, run.next);
            if run.next < run.end {
                self.streams.push(Reverse(run));
            }
        }
        drawn
    }

    /// Near the end of a round, what is left is shared out, so that all finish together.
    fn allowance(&self, run: &Run, demand: &Demand, cost: Option<f64>) -> u64 {
        let (counted, limit) = run.open;
        let least = cost.map_or(0.0, |cost| LEAST_LEASE_SECONDS * demand.threads / cost) as u64;
        let share = (limit - run.next) as f64 * demand.threads / self.fleet_threads.max(demand.threads);
        (counted / GROWTH).max(least).max(1).min(share.ceil() as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(stream: StreamId, counted: u64, limit: u64) -> OpenStream {
        OpenStream { stream, counted, limit }
    }

    /// How many tickets a worker of two threads gets.
    fn hand(stream: OpenStream, cost: Option<f64>, fleet_threads: u64) -> usize {
        let mut backlog = Backlog::new(&[stream], &Cursors::new(), Stretch::Window, fleet_threads);
        backlog.draw(&mut Demand::new(2, 2), &mut Cursors::new(), |_| cost).len()
    }

    #[test]
    fn a_lease_is_sized_by_time_and_by_what_could_be_wasted() {
        let long = || open(0, 100_000, 1_000_000);
        assert_eq!(hand(long(), None, 2), 2, "an unknown cost");
        assert_eq!(hand(long(), Some(60.0), 2), 2, "long games");
        assert_eq!(hand(long(), Some(0.125), 2), 32, "two seconds a thread");
        assert_eq!(hand(long(), Some(1e-4), 2), MOST_TICKETS);
        assert_eq!(hand(open(0, 160, 1_000_000), Some(0.125), 2), 10, "a young stream");
        assert_eq!(hand(open(0, 100_000, 100_040), Some(0.125), 8), 10, "a quarter of the round's rest");
    }

    #[test]
    fn streams_advance_together_within_their_windows() {
        let streams = [open(7, 0, 1000), open(3, 1000, 5000), open(9, 0, 2)];
        let mut cursors = Cursors::from([(7, 1)]);
        let mut draw = |stretch, wanted| {
            Backlog::new(&streams, &cursors, stretch, 1).draw(
                &mut Demand::new(wanted, 1),
                &mut cursors,
                |_| None,
            )
        };
        let first: Vec<_> =
            draw(Stretch::Window, 4).iter().map(|place| (place.stream, place.number)).collect();
        assert_eq!(first, [(9, 0), (7, 1), (9, 1), (7, 2)]);
        assert_eq!(draw(Stretch::Window, 1000).len(), 253 + 500);
        assert_eq!(draw(Stretch::Window, 1), []);
        assert_eq!(draw(Stretch::Beyond, 1), [Place { stream: 7, number: 256 }]);
    }
}
