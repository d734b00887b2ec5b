//! The leases that a worker holds, from their arrival until their results are acknowledged.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bismar_proto::{Finished, MAX_BATCH, v1};
use tokio::sync::Notify;

/// The work to keep in hand for each thread: enough to outlast a call for more. A call asks for as much again, or
/// every short ticket would cost one.
const RESERVE: Duration = Duration::from_millis(400);
/// With so many results unacknowledged, playing more would only fill the memory.
const MOST_UNSENT: usize = 8 * MAX_BATCH;
const SHORTEST_LAPSE: Duration = Duration::from_secs(1);

pub type Lease = Vec<u8>;

pub struct Task {
    pub assignment: v1::Assignment,
    progressed: AtomicBool,
    abandoned: AtomicBool,
}

enum LeaseState {
    Queued(Arc<Task>),
    Playing(Arc<Task>),
    Unsent,
}

pub struct Queue {
    threads: usize,
    state: Mutex<State>,
    /// There is room for more tickets.
    pub hungry: Notify,
    /// The outbox has a result.
    pub posted: Notify,
    /// Nothing is queued, and the coordinator may need our results before it can issue more.
    pub running_dry: Notify,
    /// Some leases may be of no more use.
    pub in_doubt: Notify,
    idle: Notify,
}

struct State {
    held: HashMap<Lease, LeaseState>,
    queued: usize,
    /// Counts an abandoned ticket too, until its thread has noticed.
    playing: usize,
    outbox: Vec<Finished>,
    /// A running mean of the time that a ticket takes.
    typical: Option<Duration>,
    lapse: Duration,
    last_busy: Instant,
    finished_since_renewal: bool,
    done: u64,
}

impl Task {
    pub fn note_progress(&self) {
        self.progressed.store(true, Relaxed);
    }

    pub fn is_abandoned(&self) -> bool {
        self.abandoned.load(Relaxed)
    }
}

impl Queue {
    pub fn new(threads: usize) -> Self {
        let state = State {
            held: HashMap::new(),
            queued: 0,
            playing: 0,
            outbox: Vec::new(),
            typical: None,
            lapse: SHORTEST_LAPSE,
            last_busy: Instant::now(),
            finished_since_renewal: false,
            done: 0,
        };
        let [hungry, posted, running_dry, in_doubt, idle] = std::array::from_fn(|_| Notify::new());
        Queue { threads, state: Mutex::new(state), hungry, posted, running_dry, in_doubt, idle }
    }

    /// How many more tickets would keep every thread busy.
    pub fn wanted(&self) -> usize {
        self.state().wanted(self.threads)
    }

    /// `None` for a lease that is already here, as after a lapse that came too soon.
    pub fn accept(&self, assignment: v1::Assignment) -> Option<Arc<Task>> {
        let mut state = self.state();
        if state.held.contains_key(&assignment.lease) {
            return None;
        }
        let task = Arc::new(Task { assignment, progressed: false.into(), abandoned: false.into() });
        state.held.insert(task.assignment.lease.clone(), LeaseState::Queued(task.clone()));
        state.queued += 1;
        Some(task)
    }

    /// Whether the task is still to be played. If so, [`Queue::end`] must follow.
    pub fn begin(&self, task: &Arc<Task>) -> bool {
        let mut state = self.state();
        if task.is_abandoned() {
            return false;
        }
        task.note_progress();
        state.held.insert(task.assignment.lease.clone(), LeaseState::Playing(task.clone()));
        state.queued -= 1;
        state.playing += 1;
        true
    }

    pub fn end(&self, task: &Task, result: Option<Finished>, took: Duration) {
        let mut state = self.state();
        state.playing -= 1;
        state.last_busy = Instant::now();
        match result {
            // Its lease has gone, and may have come back as another task.
            _ if task.is_abandoned() => {}
            Some(finished) => {
                state.typical = Some(state.typical.map_or(took, |typical| (typical * 7 + took) / 8));
                state.finished_since_renewal = true;
                state.done += 1;
                state.held.insert(finished.lease.clone(), LeaseState::Unsent);
                state.outbox.push(finished);
                self.posted.notify_one();
            }
            None => drop(state.held.remove(&task.assignment.lease)),
        }
        self.announce(&state);
    }

    /// How long the coordinator lets a lease go without renewal.
    pub fn lapse(&self) -> Duration {
        self.state().lapse
    }

    pub fn set_lapse(&self, lapse: Duration) {
        self.state().lapse = lapse.max(SHORTEST_LAPSE);
    }

    pub fn take_outbox(&self) -> Vec<Finished> {
        std::mem::take(&mut self.state().outbox)
    }

    /// Notes results from the spool, so that their tickets are not played again.
    pub fn hold_unsent(&self, results: &[Finished]) {
        self.state().held.extend(results.iter().map(|result| (result.lease.clone(), LeaseState::Unsent)));
    }

    pub fn acknowledge(&self, results: &[Finished]) {
        let mut state = self.state();
        for result in results {
            state.forget(&result.lease);
        }
        self.announce(&state);
    }

    /// The leases that progress has earned a renewal since the last call. A ticket in play must have
    /// moved on itself; the others wait their turn, so any progress will do for them.
    pub fn take_renewable(&self) -> Vec<Lease> {
        let mut state = self.state();
        let (mut moving, mut waiting) = (Vec::new(), Vec::new());
        for (lease, held) in &state.held {
            match held {
                LeaseState::Playing(task) if task.progressed.swap(false, Relaxed) => {
                    moving.push(lease.clone())
                }
                LeaseState::Playing(_) => {}
                LeaseState::Queued(_) | LeaseState::Unsent => waiting.push(lease.clone()),
            }
        }
        if std::mem::take(&mut state.finished_since_renewal) || !moving.is_empty() {
            moving.append(&mut waiting);
        }
        moving
    }

    pub fn abandon(&self, lost: Vec<Lease>) {
        let lost: HashSet<Lease> = lost.into_iter().collect();
        self.withdraw(|lease, _| lost.contains(lease));
    }

    pub fn withdraw_queued(&self) -> Vec<Lease> {
        self.withdraw(|_, held| matches!(held, LeaseState::Queued(_)))
    }

    pub fn withdraw_all(&self) -> Vec<Lease> {
        self.withdraw(|_, _| true)
    }

    /// For how long there has been nothing to play.
    pub fn idle_for(&self) -> Option<Duration> {
        let state = self.state();
        (state.queued + state.playing == 0).then(|| state.last_busy.elapsed())
    }

    pub async fn until_idle(&self) {
        while self.idle_for().is_none() {
            self.idle.notified().await;
        }
    }

    /// The tickets done since the last call.
    pub fn take_done(&self) -> u64 {
        std::mem::take(&mut self.state().done)
    }

    /// Gives up the unfinished tickets that `chosen` picks. A finished one is always worth uploading.
    fn withdraw(&self, chosen: impl Fn(&Lease, &LeaseState) -> bool) -> Vec<Lease> {
        let mut state = self.state();
        let unfinished = state.held.iter().filter(|(_, held)| !matches!(held, LeaseState::Unsent));
        let leases: Vec<Lease> =
            unfinished.filter(|(lease, held)| chosen(lease, held)).map(|(lease, _)| lease.clone()).collect();
        for lease in &leases {
            state.forget(lease);
        }
        self.announce(&state);
        leases
    }

    fn announce(&self, state: &State) {
        if state.wanted(self.threads) > 0 {
            self.hungry.notify_one();
        }
        if state.queued == 0 && !state.outbox.is_empty() {
            self.running_dry.notify_one();
        }
        if state.queued + state.playing == 0 {
            self.idle.notify_one();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn wanted(&self, threads: usize) -> usize {
        if self.held.len().saturating_sub(self.queued + self.playing) >= MOST_UNSENT {
            return 0;
        }
        let per_thread = self.typical.map_or(0.0, |typical| RESERVE.div_duration_f64(typical));
        let [least, most] = [1.0, 2.0].map(|times| {
            threads + ((times * per_thread * threads as f64).ceil() as usize).clamp(1, MAX_BATCH / 4)
        });
        let in_hand = self.queued + self.playing;
        if in_hand < least { most - in_hand } else { 0 }
    }

    fn forget(&mut self, lease: &Lease) {
        match self.held.remove(lease) {
            Some(LeaseState::Queued(task)) => {
                self.queued -= 1;
                task.abandoned.store(true, Relaxed);
            }
            Some(LeaseState::Playing(task)) => task.abandoned.store(true, Relaxed),
            Some(LeaseState::Unsent) | None => {}
        }
    }
}

#[cfg(test)]
mod tests;
