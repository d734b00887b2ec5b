//! Rows, as people are told of them.

use bismar_engine::SIGNATURE;
use bismar_experiment::Brief;
use bismar_proto::v1;
use bismar_store::{Cohort, Experiment, Standing, Status, Token, WorkerRow};

use crate::roster::can_serve;
use crate::{Error, builds};

const LONG_SILENCE_MINUTES: i64 = 10;
/// Leases that were out when a higher priority came are in by then.
const OUTRANKED_MILLIS: i64 = 5000;

/// What may keep a running experiment waiting.
#[derive(Default)]
pub struct Circumstances {
    pub fleet: Vec<Cohort>,
    pub running: Vec<Experiment>,
    pub disk_is_full: bool,
}

pub fn submitter(row: &Experiment) -> Option<String> {
    Some(row.submitter.clone()).filter(|name| !name.is_empty())
}

pub fn summary(brief: Brief, row: Experiment, circumstances: &Circumstances) -> v1::Experiment {
    let (totals, stalled) = (row.totals, stall(&row, circumstances));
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
        submitter: submitter(&row),
        game: brief.game,
        verdict: brief.verdict,
        answer: brief.answer,
        elo: brief.elo,
        elo_lower: brief.elo_lower,
        elo_upper: brief.elo_upper,
        llr: brief.llr,
        id: row.id,
        name: row.name,
        kind: row.kind,
        signature: row.signature,
    }
}

fn stall(row: &Experiment, Circumstances { fleet, running, disk_is_full }: &Circumstances) -> Option<String> {
    if !row.reason.is_empty() || row.status != Status::Running {
        return Some(row.reason.clone()).filter(|reason| !reason.is_empty());
    }
    let (able, quiet_minutes) =
        (|| fleet.iter().filter(|cohort| can_serve(cohort, row)), row.quiet_millis / 60_000);
    let outranks = |other: &&Experiment| {
        other.priority > row.priority
            && other.reason.is_empty()
            && able().all(|cohort| can_serve(cohort, other))
    };
    if *disk_is_full {
        Some(Error::Full.to_string())
    } else if able().next().is_none() {
        Some(missing_workers(row, fleet))
    } else if let Some(other) = running.iter().find(outranks).filter(|_| row.quiet_millis > OUTRANKED_MILLIS)
    {
        Some(format!("experiment {} has a higher priority, and its workers", other.id))
    } else {
        let reason =
            format!("nothing has been counted for {quiet_minutes} minutes: its workers are on long tickets");
        (quiet_minutes >= LONG_SILENCE_MINUTES).then_some(reason)
    }
}

fn missing_workers(row: &Experiment, fleet: &[Cohort]) -> String {
    let signature = &row.signature;
    let alike = || fleet.iter().filter(|cohort| cohort.signature == *signature);
    let is_unwelcome =
        |sender: &&str| alike().all(|cohort| !cohort.engines.contains(&builds::sent_by(sender)));
    if alike().any(|cohort| cohort.engines.is_superset(&row.engines)) {
        format!(
            "its engines take {} threads, and no connected worker that could play it has so many",
            row.threads
        )
    } else if let Some(sender) = builds::sender(row).filter(is_unwelcome).filter(|_| alike().next().is_some())
    {
        format!(
            "it sends a program or a file, and no connected worker allows that from `{sender}`: a worker's operator \
             can, with `--allow-programs-from {sender}`"
        )
    } else if alike().any(|cohort| builds::lists_all(&cohort.engines, &row.engines)) {
        format!(
            "no connected worker has the build {}; `bismar restart {}` plans it again for theirs",
            Vec::from_iter(builds::builds(&row.engines)).join(" and "),
            row.id
        )
    } else if alike().next().is_some() {
        let engines = Vec::from_iter(builds::names(&row.engines)).join(" and ");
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
        engines: builds::names(&worker.info.engines).map(str::to_owned).collect(),
        builds: builds::builds(&worker.info.engines).map(str::to_owned).collect(),
        senders: builds::senders(&worker.info.engines).map(str::to_owned).collect(),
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
