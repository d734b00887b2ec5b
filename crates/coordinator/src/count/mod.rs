//! The task that advances snapshots, finishes experiments, and tells the scheduler what is open.

mod step;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bismar_experiment::Brief;
use bismar_store::{Experiment, ExperimentKey, Stamp, Status, Store};
use bismar_ticket::DecodeError;
use step::{Probes, Step};

use crate::metrics::Metrics;
use crate::queue::{Open, Queue};
use crate::roster::Roster;
use crate::signals::Signals;
use crate::view::{View, Views, blame, encode_brief};
use crate::{Error, RELEASE, Result, blocking};

/// While no worker is kept waiting, results are counted this often, or less if that is costly.
const PERIOD: Duration = Duration::from_millis(250);
const LONGEST_REST: Duration = Duration::from_secs(2);
const AWAITING_AUDITS: &str = "all is played, and it waits for audits";

/// What the task remembers of an experiment between passes.
#[derive(Default)]
struct Memory {
    probes: Probes,
    /// The last snapshot that this coordinator wrote.
    written: Option<Stamp>,
}

enum Pass {
    Open(Arc<View>),
    /// More results are ready than one pass takes. Until stored games run out, none are leased.
    Behind(Option<Arc<View>>),
    Closed,
}

pub struct Counter {
    pub store: Store,
    pub views: Arc<Views>,
    pub signals: Arc<Signals>,
    pub queue: Arc<Queue>,
    pub roster: Arc<Roster>,
    pub metrics: Arc<Metrics>,
    /// The only experiment to work on, if there is one.
    pub only: Option<ExperimentKey>,
}

impl Counter {
    pub async fn run(self) {
        let signals = &self.signals;
        let mut memories = HashMap::new();
        let mut urgent = true;
        loop {
            let began = Instant::now();
            let behind = signals.survive("count", self.count_all(&mut memories, urgent).await);
            if behind == Some(true) {
                continue;
            }
            let cost = began.elapsed();
            tokio::time::sleep(cost.min(PERIOD)).await;
            let rest = (cost * 8).clamp(PERIOD, LONGEST_REST);
            urgent = tokio::time::timeout(rest, signals.count.notified()).await.is_ok();
        }
    }

    /// Says whether there is more to count at once.
    async fn count_all(&self, memories: &mut HashMap<ExperimentKey, Memory>, urgent: bool) -> Result<bool> {
        let mut rows = self.store.running().await?;
        rows.retain(|row| self.only.is_none_or(|key| key == row.key));
        memories.retain(|key, _| rows.iter().any(|row| row.key == *key));
        self.metrics.experiments_running.set(rows.len() as i64);
        let (mut open, mut behind) = (Vec::new(), false);
        for row in rows {
            let pass = self.count(&row, memories.entry(row.key).or_default(), urgent).await;
            let pass = match pass {
                Err(error) if !error.is_transient() => self.cope(&row, error).await,
                pass => pass,
            };
            let view = match self.signals.survive(&format!("count experiment {}", row.id), pass) {
                Some(Pass::Open(view)) => Some(view),
                Some(Pass::Behind(view)) => {
                    behind = true;
                    view
                }
                Some(Pass::Closed) | None => None,
            };
            open.extend(view.map(|view| Arc::new(Open::new(row, view))));
        }
        self.metrics.tickets_open.set(open.iter().map(|open| open.tickets()).fold(0, i64::saturating_add));
        if self.queue.set_open(open) {
            self.signals.schedule.notify_one();
        }
        Ok(behind)
    }

    #[tracing::instrument(level = "debug", skip_all, fields(experiment = row.id))]
    async fn count(&self, row: &Experiment, memory: &mut Memory, urgent: bool) -> Result<Pass> {
        let view = match self.views.try_at(row).await? {
            Ok(view) if view.stamp == row.stamp => view,
            Ok(view) => return Ok(Pass::Behind(Some(view))),
            Err(error @ DecodeError::Newer { .. }) => return Err(error.into()),
            Err(error) => {
                tracing::warn!(experiment = row.id, %error, "counting again from the stored results");
                self.store.rewind(row.key, row.revision).await?;
                return Ok(Pass::Behind(None));
            }
        };
        if view.state.is_finished() {
            return self.finish(row, view).await;
        }
        let anothers = row.totals.games > 0
            && memory.written != Some(row.stamp)
            && row.quiet_millis < PERIOD.as_millis() as i64;
        if anothers && !urgent {
            return Ok(Pass::Open(view));
        }
        // Taken, so that what a failed pass has learnt is lost with it.
        let mut probes = std::mem::take(&mut memory.probes);
        let step = match Step::gather(&self.store, view.clone(), &mut probes).await {
            Ok(Some(step)) => step,
            Ok(None) => {
                memory.probes = probes;
                return Ok(Pass::Open(view));
            }
            Err(Error::Conflict(reason)) => return self.stop(row, Status::Failed, &reason).await,
            Err(error) => return Err(error),
        };
        let (full, reused, games) = (step.is_full(), step.has_reused(), step.games());
        let Some((view, alarm)) = step.commit(&self.store, row).await? else {
            return Ok(Pass::Behind(Some(view)));
        };
        let view = self.views.put(view);
        *memory = Memory { probes, written: Some(view.stamp) };
        self.metrics.games_counted.inc_by(games);
        match alarm {
            Some(reason) => {
                self.roster.flush(&self.store, LONGEST_REST).await?;
                let blame = blame(&view.notes.by_worker(&self.store, row.key).await?, &row.id);
                self.stop(row, Status::Paused, &(reason + &blame)).await
            }
            None if view.state.is_finished() => self.finish(row, view).await,
            None if full => Ok(Pass::Behind((!reused).then_some(view))),
            None => Ok(Pass::Open(view)),
        }
    }

    /// Mends what the count cannot get past, or else has `list` say what that is.
    async fn cope(&self, row: &Experiment, error: Error) -> Result<Pass> {
        if matches!(error, Error::Damaged(_)) && self.views.mend(row).await? {
            return Ok(Pass::Behind(None));
        }
        let reason = format!("it cannot be counted: {error}");
        if row.reason != reason {
            self.store.set_status(row.key, &[Status::Running], Status::Running, &reason).await?;
        }
        Err(error)
    }

    /// Finishes once the audits have passed, or nobody is there to do them.
    async fn finish(&self, row: &Experiment, view: Arc<View>) -> Result<Pass> {
        let (store, signals) = (&self.store, &self.signals);
        let audits = store.open_audits(Some(row.key)).await?;
        if !audits.is_empty() {
            self.roster.flush(store, LONGEST_REST).await?;
            let fleet = store.fleet().await?;
            let auditors: Vec<_> = fleet.iter().filter(|cohort| cohort.signature == row.signature).collect();
            if audits.iter().any(|audit| auditors.iter().any(|auditor| !audit.heard.contains(&auditor.token)))
            {
                if row.reason != AWAITING_AUDITS {
                    store.set_status(row.key, &[Status::Running], Status::Running, AWAITING_AUDITS).await?;
                    signals.upkeep.notify_one();
                }
                return Ok(Pass::Closed);
            }
        }
        let (stamp, games) = (view.stamp, view.state.games());
        let report = view.report(store).await?;
        let (json, brief) = blocking(move || {
            let json = serde_json::to_vec(&report).map_err(|error| Error::Internal(error.to_string()))?;
            Ok((json, encode_brief(&Brief::finished(&report))))
        })
        .await?;
        if store.finish(row.key, stamp, json, &brief, RELEASE).await? {
            tracing::info!(experiment = row.id, games, "finished");
            signals.changed.send_replace(());
        }
        Ok(Pass::Closed)
    }

    async fn stop(&self, row: &Experiment, status: Status, reason: &str) -> Result<Pass> {
        self.store.set_status(row.key, &[Status::Running], status, reason).await?;
        tracing::warn!(experiment = row.id, reason, "{}", status.name());
        self.signals.changed.send_replace(());
        Ok(Pass::Closed)
    }
}
