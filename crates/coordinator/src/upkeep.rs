//! The chores: storing who is connected, and learning what other coordinators have changed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;

use crate::Result;
use crate::coordinator::Shared;

const PERIOD: Duration = Duration::from_secs(1);
const SHORTEST_REST: Duration = Duration::from_millis(50);
const FLEET_PERIOD: Duration = Duration::from_secs(5);
const FORGETTING_PERIOD: Duration = Duration::from_secs(3600);
/// Past this many workers, their figures are stored less often.
const LARGE_ROSTER: usize = 256;
const LARGE_ROSTER_PATIENCE: Duration = Duration::from_secs(15);

/// Whether the database answers.
#[derive(Default)]
pub struct Health {
    pub reporter: HealthReporter,
    ailing: AtomicBool,
}

impl Health {
    pub fn is_good(&self) -> bool {
        !self.ailing.load(Ordering::Relaxed)
    }

    async fn set(&self, good: bool) {
        if self.ailing.swap(!good, Ordering::Relaxed) == good {
            let status = if good { ServingStatus::Serving } else { ServingStatus::NotServing };
            self.reporter.set_service_status("", status).await;
        }
    }
}

pub async fn run(shared: Arc<Shared>) {
    let (store, signals) = (&shared.local.store, &shared.local.signals);
    let (mut surveyed, mut forgot): (Option<Instant>, Option<Instant>) = (None, None);
    let due = |last: Option<Instant>, period| last.is_none_or(|last| last.elapsed() >= period);
    loop {
        let began = Instant::now();
        shared.health.set(signals.survive("read the tokens", shared.gate.refresh().await).is_some()).await;
        let patience = if shared.roster.len() > LARGE_ROSTER { LARGE_ROSTER_PATIENCE } else { PERIOD };
        let changed = signals.survive("note the workers", shared.roster.flush(store, patience).await);
        if changed == Some(true) || due(surveyed, FLEET_PERIOD) {
            surveyed = signals.survive("survey the fleet", survey(&shared).await).map(|()| began);
        }
        signals.survive("read the audits", offer_audits(&shared).await);
        if due(forgot, FORGETTING_PERIOD) {
            forgot = store.forget_old_workers().await.ok().map(|()| began);
        }
        shared.local.views.drop_unused();

        tokio::time::sleep((began.elapsed() * 10).clamp(SHORTEST_REST, PERIOD)).await;
        let _ = tokio::time::timeout_at((began + PERIOD).into(), signals.upkeep.notified()).await;
    }
}

async fn survey(shared: &Shared) -> Result<()> {
    let fleet = shared.local.store.fleet().await?;
    shared.metrics.workers_connected.set(fleet.iter().map(|cohort| cohort.workers as i64).sum());
    shared.metrics.threads_connected.set(fleet.iter().map(|cohort| cohort.threads as i64).sum());
    shared.desk.set_fleet(fleet);
    Ok(())
}

async fn offer_audits(shared: &Shared) -> Result<()> {
    let mut audits = shared.local.store.open_audits(shared.dedicated.get().copied()).await?;
    audits.retain(|audit| !audit.leased);
    if !audits.is_empty() {
        shared.local.signals.deal.notify_one();
    }
    shared.desk.set_audits(audits);
    Ok(())
}
