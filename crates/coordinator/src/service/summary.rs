//! Rows, as people are told of them.

use bismar_engine::SIGNATURE;
use bismar_proto::v1;
use bismar_store::{Cohort, Experiment, Standing, Status, Token, WorkerRow};

use crate::Error;
use crate::roster::can_serve;

const LONG_SILENCE_MINUTES: i64 = 10;

pub fn summary(row: Experiment, fleet: &[Cohort], disk_is_full: bool) -> v1::Experiment {
    let (totals, stalled) = (row.totals, stall(&row, fleet, disk_is_full));
    let moving = row.status == Status::Running && stalled.is_none() && totals.games_per_hour > 0;
    let hours_left = row.max_games.saturating_sub(totals.games) as f64 / totals.games_per_hour as f64;
    v1::Experiment {
        state: row.status.name().to_owned(),
        priority: row.priority,
        games: totals.games,
        max_games: row.max_games,
        stalled,
        submitted_at: row.submitted_at / 1000,
        finished_at: (row.status == Status::Finished).then_some(row.finished_at / 1000),
        seconds: totals.active_millis as f64 / 1e3,
        cpu_seconds: totals.cpu_micros as f64 / 1e6,
        seconds_left: moving.then_some(hours_left * 3600.0),
        revision: row.revision,
        id: row.id,
        name: row.name,
        kind: row.kind,
        signature: row.signature,
    }
}

fn stall(row: &Experiment, fleet: &[Cohort], disk_is_full: bool) -> Option<String> {
    let quiet_minutes = row.quiet_millis / 60_000;
    match row.status {
        _ if !row.reason.is_empty() => Some(row.reason.clone()),
        Status::Running if disk_is_full => Some(Error::Full.to_string()),
        Status::Running if !fleet.iter().any(|cohort| can_serve(cohort, row)) => {
            Some(missing_workers(row, fleet))
        }
        Status::Running if quiet_minutes >= LONG_SILENCE_MINUTES => Some(format!(
            "nothing has been counted for {quiet_minutes} minutes: its tickets are long, or experiments of a \
             higher priority have all the workers"
        )),
        _ => None,
    }
}

fn missing_workers(row: &Experiment, fleet: &[Cohort]) -> String {
    let signature = &row.signature;
    if fleet.iter().any(|cohort| cohort.signature == *signature) {
        let engines = Vec::from_iter(row.engines.iter().map(String::as_str)).join(" and ");
        format!("no connected worker lists the outside engine {engines}")
    } else if signature != SIGNATURE {
        format!(
            "it waits for workers with the engine signature {signature}; `bismar restart {}` plans it again for today's",
            row.id
        )
    } else if fleet.is_empty() {
        "no worker is connected".to_owned()
    } else {
        format!("no connected worker has the engine signature {signature}")
    }
}

pub fn worker_record(worker: WorkerRow, token: Option<&Token>) -> v1::WorkerRecord {
    let standing = match token {
        Some(token) if token.standing != Standing::Active => token.standing.name(),
        Some(token) if !token.trusted => "audited",
        _ => "trusted",
    };
    v1::WorkerRecord {
        name: worker.info.name,
        signature: worker.info.signature,
        release: worker.info.release,
        threads: worker.info.threads,
        engines: worker.info.engines.into_iter().collect(),
        connected: worker.connected && token.is_none_or(|token| token.standing == Standing::Active),
        last_seen_at: worker.seen_at / 1000,
        games: worker.work.games,
        nodes: worker.work.nodes,
        cpu_seconds: worker.work.cpu_micros as f64 / 1e6,
        token: token.map(|token| token.name.clone()),
        standing: standing.to_owned(),
        audits_passed: token.map_or(0, |token| token.audits_passed),
        audits_failed: token.map_or(0, |token| token.audits_failed),
    }
}
