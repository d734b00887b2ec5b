//! The task that leases tickets to waiting workers: audits first, then by priority, then to the
//! experiment that has had the least CPU time of late.

mod audits;
mod backlog;
mod dispatch;
mod round;

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use backlog::Stretch;
use bismar_store::{ExperimentKey, Stamp};
pub use dispatch::Dispatcher;

use crate::queue::{Open, Queue, Waiter};
use crate::{Result, builds};

/// How often lapsed leases and stragglers are looked for, while workers wait.
const SWEEP_PERIOD: Duration = Duration::from_millis(500);
/// A crowd is served this often, which makes its transactions few.
const CROWD_PERIOD: Duration = Duration::from_millis(25);

/// Workers that are alike in these can do the same tickets.
#[derive(PartialEq, Eq, Hash)]
struct Ability {
    signature: String,
    engines: BTreeSet<String>,
    threads: u32,
}

/// What is known of an experiment without asking the database.
#[derive(Default)]
struct Hint {
    /// At that snapshot it had nothing to lease, as far as that.
    dry: Option<(Stamp, Stretch)>,
    swept: Option<Instant>,
}

struct Scheduler<'a> {
    dispatcher: &'a Dispatcher,
    lines: HashMap<Ability, VecDeque<Waiter>>,
    hints: HashMap<ExperimentKey, Hint>,
    tidied: Instant,
}

pub async fn run(dispatcher: Dispatcher) {
    let mut scheduler = Scheduler {
        dispatcher: &dispatcher,
        lines: HashMap::new(),
        hints: HashMap::new(),
        tidied: Instant::now(),
    };
    let signals = &dispatcher.signals;
    loop {
        let began = tokio::time::Instant::now();
        let arrivals = scheduler.admit();
        let moved = signals.survive("lease", scheduler.lease().await);
        let waiting: usize = scheduler.lines.values().map(VecDeque::len).sum();
        dispatcher.metrics.workers_waiting.set(waiting as i64);
        match moved {
            Some(true) if waiting > 0 => continue,
            Some(_) => signals.set_hungry(scheduler.could_use_more()),
            None => tokio::time::sleep(SWEEP_PERIOD).await,
        }
        if arrivals + dispatcher.queue.arrivals() > 1 {
            tokio::time::sleep_until(began + CROWD_PERIOD).await;
        }
        let _ = tokio::time::timeout(SWEEP_PERIOD, signals.schedule.notified()).await;
    }
}

impl Scheduler<'_> {
    /// Queues the workers that have come, and returns their number.
    fn admit(&mut self) -> usize {
        let arrivals = self.dispatcher.queue.take_arrivals();
        let count = arrivals.len();
        for waiter in arrivals {
            let info = &waiter.member.info;
            let ability = Ability {
                signature: info.signature.clone(),
                engines: info.engines.clone(),
                threads: info.threads,
            };
            self.lines.entry(ability).or_default().push_back(waiter);
        }
        if self.dispatcher.signals.take_released() {
            self.hints.clear();
        }
        if self.tidied.elapsed() >= SWEEP_PERIOD {
            self.tidied = Instant::now();
            self.lines.values_mut().for_each(|waiters| waiters.retain(Waiter::is_there));
            let open = self.dispatcher.queue.open();
            self.hints.retain(|key, _| open.iter().any(|open| open.row.key == *key));
            self.dispatcher.queue.pace.forget_all_but(|key| self.hints.contains_key(&key));
        }
        self.lines.retain(|_, waiters| !waiters.is_empty());
        count
    }

    fn could_use_more(&self) -> bool {
        let open = self.dispatcher.queue.open();
        self.lines
            .iter()
            .any(|(ability, waiters)| !waiters.is_empty() && open.iter().any(|open| suits(ability, open)))
    }

    /// Gives each kind of worker one turn. Says whether anything moved.
    async fn lease(&mut self) -> Result<bool> {
        let mut moved = false;
        for (ability, waiters) in &mut self.lines {
            if builds::builds(&ability.engines).next().is_some() {
                // A worker that has left must not decide which build an experiment gets.
                waiters.retain(Waiter::is_there);
            }
            moved |= audits::lease(self.dispatcher, &ability.signature, waiters).await?;
            for (open, stretch) in turns(&self.dispatcher.queue, ability) {
                let pinned = builds::pinned(&open.row.engines, &ability.engines);
                if !waiters.is_empty() && pinned != open.row.engines {
                    // Nothing is leased until the count has seen which build the experiment got.
                    self.dispatcher.store.set_engines(&open.row, &pinned).await?;
                    self.dispatcher.signals.count.notify_one();
                    continue;
                }
                let hint = self.hints.entry(open.row.key).or_default();
                let sweep = hint.swept.is_none_or(|swept| swept.elapsed() >= SWEEP_PERIOD);
                let dry = hint.dry.is_some_and(|(stamp, reach)| stamp == open.view.stamp && reach >= stretch);
                if waiters.is_empty() || (dry && !sweep) {
                    continue;
                }
                let round = round::lease(self.dispatcher, &open, stretch, sweep, waiters).await?;
                if sweep {
                    hint.swept = (!round.more_to_sweep).then(Instant::now);
                }
                hint.dry = round.dry.then_some((open.view.stamp, stretch));
                if round.moved {
                    moved = true;
                    break;
                }
            }
        }
        Ok(moved)
    }
}

fn suits(Ability { signature, engines, threads }: &Ability, open: &Open) -> bool {
    *signature == open.row.signature && engines.is_superset(&open.row.engines) && *threads >= open.row.threads
}

/// The order in which to try the experiments. Among equals, all windows fill before any widens.
fn turns(queue: &Queue, ability: &Ability) -> Vec<(Arc<Open>, Stretch)> {
    let open = queue.open();
    let mut turns: Vec<(Arc<Open>, Stretch, f64)> = Vec::new();
    for open in open.iter().filter(|open| suits(ability, open)) {
        let usage = queue.pace.usage(open.row.key);
        turns.extend([Stretch::Window, Stretch::Beyond].map(|stretch| (open.clone(), stretch, usage)));
    }
    turns.sort_by(|a, b| {
        b.0.row.priority.cmp(&a.0.row.priority).then(a.1.cmp(&b.1)).then(a.2.total_cmp(&b.2))
    });
    turns.into_iter().map(|(open, stretch, _)| (open, stretch)).collect()
}
