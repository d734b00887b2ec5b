//! The task that advances snapshots, finishes experiments, and tells the scheduler what is open.

mod notes;
mod outcomes;
mod tally;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bismar_store::{Experiment, ExperimentKey, Stamp, Status};
use bismar_ticket::DecodeError;
pub use notes::{Notes, worker_label};
use tally::{Probes, Tally};

use crate::coordinator::Shared;
use crate::schedule::Open;
use crate::service::report_of;
use crate::view::View;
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

pub async fn run(shared: Arc<Shared>) {
    let signals = &shared.local.signals;
    let mut memories = HashMap::new();
    let mut urgent = true;
    loop {
        let began = Instant::now();
        let behind = signals.survive("count", count_all(&shared, &mut memories, urgent).await);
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
async fn count_all(
    shared: &Shared,
    memories: &mut HashMap<ExperimentKey, Memory>,
    urgent: bool,
) -> Result<bool> {
    let mut rows = shared.local.store.running().await?;
    rows.retain(|row| shared.dedicated.get().is_none_or(|&key| key == row.key));
    memories.retain(|key, _| rows.iter().any(|row| row.key == *key));
    shared.metrics.experiments_running.set(rows.len() as i64);
    let (mut open, mut behind) = (Vec::new(), false);
    for row in rows {
        let pass = count(shared, &row, memories.entry(row.key).or_default(), urgent).await;
        let pass = match pass {
            Err(error) if !error.is_transient() => cope(shared, &row, error).await,
            pass => pass,
        };
        let view = match shared.local.signals.survive(&format!("count experiment {}", row.id), pass) {
            Some(Pass::Open(view)) => Some(view),
            Some(Pass::Behind(view)) => {
                behind = true;
                view
            }
            Some(Pass::Closed) | None => None,
        };
        open.extend(view.map(|view| Arc::new(Open::new(row, view))));
    }
    shared.metrics.tickets_open.set(open.iter().map(|open| open.tickets()).fold(0, i64::saturating_add));
    if shared.desk.set_open(open) {
        shared.local.signals.deal.notify_one();
    }
    Ok(behind)
}

#[tracing::instrument(level = "debug", skip_all, fields(experiment = row.id))]
async fn count(shared: &Shared, row: &Experiment, memory: &mut Memory, urgent: bool) -> Result<Pass> {
    let local = &shared.local;
    let view = match local.views.try_at(&local.store, row).await? {
        Ok(view) if view.stamp == row.stamp => view,
        Ok(view) => return Ok(Pass::Behind(Some(view))),
        Err(error @ DecodeError::Newer { .. }) => return Err(error.into()),
        Err(error) => {
            tracing::warn!(experiment = row.id, %error, "counting again from the stored results");
            local.store.rewind(row.key, row.revision).await?;
            return Ok(Pass::Behind(None));
        }
    };
    if view.state.is_finished() {
        return finish(shared, row, view).await;
    }
    let anothers = row.totals.games > 0
        && memory.written != Some(row.stamp)
        && row.quiet_millis < PERIOD.as_millis() as i64;
    if anothers && !urgent {
        return Ok(Pass::Open(view));
    }
    // Taken, so that what a failed pass has learnt is lost with it.
    let mut probes = std::mem::take(&mut memory.probes);
    let tally = match Tally::gather(&local.store, view.clone(), &mut probes).await {
        Ok(Some(tally)) => tally,
        Ok(None) => {
            memory.probes = probes;
            return Ok(Pass::Open(view));
        }
        Err(Error::Conflict(reason)) => return stop(shared, row, Status::Failed, &reason).await,
        Err(error) => return Err(error),
    };
    let (full, reused, games) = (tally.is_full(), tally.has_reused(), tally.games());
    let Some((view, alarm)) = tally.commit(local, row).await? else { return Ok(Pass::Behind(Some(view))) };
    *memory = Memory { probes, written: Some(view.stamp) };
    shared.metrics.games_counted.inc_by(games);
    match alarm {
        Some(reason) => {
            shared.roster.flush(&local.store, LONGEST_REST).await?;
            let blame = notes::blame(&view.notes.by_worker(&local.store, row.key).await?, &row.id);
            stop(shared, row, Status::Paused, &(reason + &blame)).await
        }
        None if view.state.is_finished() => finish(shared, row, view).await,
        None if full => Ok(Pass::Behind((!reused).then_some(view))),
        None => Ok(Pass::Open(view)),
    }
}

/// Mends what the count cannot get past, or else has `list` say what that is.
async fn cope(shared: &Shared, row: &Experiment, error: Error) -> Result<Pass> {
    if matches!(error, Error::Damaged(_)) && shared.local.mend(row.key).await? {
        return Ok(Pass::Behind(None));
    }
    let reason = format!("it cannot be counted: {error}");
    if row.reason != reason {
        shared.local.store.set_status(row.key, &[Status::Running], Status::Running, &reason).await?;
    }
    Err(error)
}

/// Finishes once the audits have passed, or nobody is there to do them.
async fn finish(shared: &Shared, row: &Experiment, view: Arc<View>) -> Result<Pass> {
    let (store, signals) = (&shared.local.store, &shared.local.signals);
    let audits = store.open_audits(Some(row.key)).await?;
    if !audits.is_empty() {
        shared.roster.flush(store, LONGEST_REST).await?;
        let fleet = store.fleet().await?;
        let auditors: Vec<_> = fleet.iter().filter(|cohort| cohort.signature == row.signature).collect();
        if audits.iter().any(|audit| auditors.iter().any(|auditor| !audit.heard.contains(&auditor.token))) {
            if row.reason != AWAITING_AUDITS {
                store.set_status(row.key, &[Status::Running], Status::Running, AWAITING_AUDITS).await?;
                signals.upkeep.notify_one();
            }
            return Ok(Pass::Closed);
        }
    }
    let (stamp, games) = (view.stamp, view.state.games());
    let report = report_of(store, view).await?;
    let report =
        blocking(move || serde_json::to_vec(&report).map_err(|error| Error::Internal(error.to_string())));
    if store.finish(row.key, stamp, report.await?, RELEASE).await? {
        tracing::info!(experiment = row.id, games, "finished");
        signals.changed.send_replace(());
    }
    Ok(Pass::Closed)
}

async fn stop(shared: &Shared, row: &Experiment, status: Status, reason: &str) -> Result<Pass> {
    shared.local.store.set_status(row.key, &[Status::Running], status, reason).await?;
    tracing::warn!(experiment = row.id, reason, "{}", status.name());
    shared.local.signals.changed.send_replace(());
    Ok(Pass::Closed)
}
