//! The part of a snapshot that concerns the fleet.

use std::collections::BTreeMap;

use bismar_experiment::WorkerResults;
use bismar_store::{ExperimentKey, Store, WorkerId};
use bismar_ticket::{GameRecord, Output};
use serde::{Deserialize, Serialize};

use super::outcomes::Outcomes;
use super::speeds::Speeds;
use crate::Result;

/// An alarm names so many workers.
const MOST_NAMED: usize = 3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Notes {
    /// The experiment has paused itself once, and will not again.
    pub alarmed: bool,
    pub outcomes: Outcomes,
    /// By worker, the games that an engine's failure ended.
    faults: BTreeMap<i64, u64>,
    /// Those that were first played for another experiment.
    pub reused_games: u64,
    pub speeds: Speeds,
}

/// Tells apart workers of one name.
pub fn worker_label(id: WorkerId) -> String {
    format!("{:08x}", id.0 as u32)
}

impl Notes {
    /// Reads the notes at the start of a snapshot's body, and gives the rest.
    pub fn take(format: u8, body: &[u8]) -> postcard::Result<(Notes, &[u8])> {
        match format {
            ..=1 => postcard::take_from_bytes(body)
                .map(|((alarmed, outcomes), rest)| (Notes { alarmed, outcomes, ..Notes::default() }, rest)),
            2 => postcard::take_from_bytes(body).map(|((alarmed, outcomes, faults, reused_games), rest)| {
                (Notes { alarmed, outcomes, faults, reused_games, ..Notes::default() }, rest)
            }),
            _ => postcard::take_from_bytes(body),
        }
    }

    /// Takes a result that another worker might not have given.
    pub fn watch(&mut self, worker: WorkerId, output: &Output) {
        self.outcomes.add(worker, output);
        output
            .games()
            .iter()
            .filter_map(GameRecord::timing)
            .for_each(|timing| self.speeds.add(worker, timing));
        for _ in output.games().iter().filter(|game| game.fault.is_some()) {
            *self.faults.entry(worker.0).or_default() += 1;
        }
    }

    /// Those with the most faults first. It is empty where the worker makes no difference.
    pub async fn by_worker(&self, store: &Store, key: ExperimentKey) -> Result<Vec<WorkerResults>> {
        if self.outcomes.is_empty() && self.faults.is_empty() {
            return Ok(Vec::new());
        }
        let results = |(id, name): (WorkerId, String)| WorkerResults {
            id: worker_label(id),
            name,
            counts: self.outcomes.of(id),
            faults: self.faults.get(&id.0).copied().unwrap_or(0),
            nps: self.speeds.nps(id),
            clock_scale: self.speeds.clock_scale(id),
        };
        let mut all = Vec::from_iter(store.contributors_by_name(key).await?.into_iter().map(results));
        all.retain(|worker| worker.games() > 0);
        all.sort_by_key(|worker| std::cmp::Reverse(worker.faults));
        Ok(all)
    }
}

/// What follows an alarm: where the faults were, and what to do about that.
pub fn blame(workers: &[WorkerResults], experiment: &str) -> String {
    let failing = Vec::from_iter(workers.iter().take_while(|worker| worker.faults > 0));
    let Some(worst) = failing.first() else { return String::new() };
    let told = failing.iter().take(MOST_NAMED).map(|worker| {
        format!("{} of the {} games of worker {} ({})", worker.faults, worker.games(), worker.name, worker.id)
    });
    let mut text = format!(". It failed in {}", Vec::from_iter(told).join(", and "));
    if failing.len() < workers.len() {
        text += &format!(
            ". Stop that worker, and `bismar void {experiment} --worker {}` drops its games",
            worst.id
        );
    }
    text
}
