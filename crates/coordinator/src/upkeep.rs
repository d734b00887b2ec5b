//! The chores: storing who is connected, and learning what other coordinators have changed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bismar_store::{ExperimentKey, Store};

use crate::Result;
use crate::access::Gate;
use crate::health::Health;
use crate::metrics::Metrics;
use crate::queue::Queue;
use crate::roster::Roster;
use crate::signals::Signals;
use crate::view::Views;

const PERIOD: Duration = Duration::from_secs(1);
const SHORTEST_REST: Duration = Duration::from_millis(50);
const FLEET_PERIOD: Duration = Duration::from_secs(5);
const FORGETTING_PERIOD: Duration = Duration::from_secs(3600);
/// Past this many workers, their figures are stored less often.
const LARGE_ROSTER: usize = 256;
const LARGE_ROSTER_PATIENCE: Duration = Duration::from_secs(15);

pub struct Upkeep {
    pub store: Store,
    pub views: Arc<Views>,
    pub signals: Arc<Signals>,
    pub queue: Arc<Queue>,
    pub roster: Arc<Roster>,
    pub gate: Arc<Gate>,
    pub health: Arc<Health>,
    pub metrics: Arc<Metrics>,
    /// The only experiment to work on, if there is one.
    pub only: Option<ExperimentKey>,
}

impl Upkeep {
    pub async fn run(self) {
        let (store, signals) = (&self.store, &self.signals);
        let (mut surveyed, mut forgot): (Option<Instant>, Option<Instant>) = (None, None);
        let due = |last: Option<Instant>, period| last.is_none_or(|last| last.elapsed() >= period);
        loop {
            let began = Instant::now();
            self.health.set(signals.survive("read the tokens", self.gate.refresh().await).is_some()).await;
            let patience = if self.roster.len() > LARGE_ROSTER { LARGE_ROSTER_PATIENCE } else { PERIOD };
            let changed = signals.survive("note the workers", self.roster.flush(store, patience).await);
            if changed == Some(true) || due(surveyed, FLEET_PERIOD) {
                surveyed = signals.survive("survey the fleet", self.survey().await).map(|()| began);
            }
            signals.survive("read the audits", self.offer_audits().await);
            if due(forgot, FORGETTING_PERIOD) {
                forgot = store.forget_old_workers().await.ok().map(|()| began);
            }
            self.views.drop_unused();

            tokio::time::sleep((began.elapsed() * 10).clamp(SHORTEST_REST, PERIOD)).await;
            let _ = tokio::time::timeout_at((began + PERIOD).into(), signals.upkeep.notified()).await;
        }
    }

    async fn survey(&self) -> Result<()> {
        let fleet = self.store.fleet().await?;
        self.metrics.workers_connected.set(fleet.iter().map(|cohort| cohort.workers as i64).sum());
        self.metrics.threads_connected.set(fleet.iter().map(|cohort| cohort.threads as i64).sum());
        self.queue.set_fleet(fleet);
        Ok(())
    }

    async fn offer_audits(&self) -> Result<()> {
        let mut audits = self.store.open_audits(self.only).await?;
        audits.retain(|audit| !audit.leased);
        if !audits.is_empty() {
            self.signals.schedule.notify_one();
        }
        self.queue.set_audits(audits);
        Ok(())
    }
}
