//! What tickets cost, and how much CPU time each experiment has had of late. Each coordinator is fair
//! with the workers that call it, which makes the fleet fair without a word between them.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Instant;

use bismar_store::ExperimentKey;
use bismar_ticket::StreamId;

use crate::lock;

/// So a new experiment is owed about a minute of the fleet, and not all that the others ever had.
const USAGE_HALF_LIFE_SECONDS: f64 = 45.0;
const COST_MEMORY_TICKETS: f64 = 32.0;
/// A worker's clock may read zero, and nothing is free.
const LEAST_COST_SECONDS: f64 = 1e-4;

#[derive(Default)]
pub struct Pace(Mutex<HashMap<ExperimentKey, Account>>);

#[derive(Default)]
struct Account {
    /// CPU seconds, as they stood at that time.
    usage: Option<(f64, Instant)>,
    games: Mean,
    streams: HashMap<StreamId, Mean>,
}

#[derive(Clone, Copy, Default)]
struct Mean {
    seconds: f64,
    tickets: f64,
}

impl Mean {
    fn add(&mut self, seconds: f64) {
        self.tickets = (self.tickets + 1.0).min(COST_MEMORY_TICKETS);
        self.seconds += (seconds.max(LEAST_COST_SECONDS) - self.seconds) / self.tickets;
    }
}

impl Account {
    fn usage(&self) -> f64 {
        self.usage.map_or(0.0, |(usage, at)| {
            usage * 0.5f64.powf(at.elapsed().as_secs_f64() / USAGE_HALF_LIFE_SECONDS)
        })
    }
}

impl Pace {
    pub fn observe(&self, key: ExperimentKey, stream: StreamId, seconds: f64, is_game: bool) {
        let mut accounts = lock(&self.0);
        let account = accounts.entry(key).or_default();
        account.streams.entry(stream).or_default().add(seconds);
        if is_game {
            account.games.add(seconds);
        }
    }

    /// A ticket's CPU seconds, going by its stream, or else by its experiment's other games.
    pub fn cost(&self, key: ExperimentKey, stream: StreamId) -> Option<f64> {
        let accounts = lock(&self.0);
        let account = accounts.get(&key)?;
        let mean = account.streams.get(&stream).unwrap_or(&account.games);
        (mean.tickets > 0.0).then_some(mean.seconds)
    }

    pub fn usage(&self, key: ExperimentKey) -> f64 {
        lock(&self.0).get(&key).map_or(0.0, Account::usage)
    }

    /// Work is charged when it is leased, or one experiment would get every worker until results came.
    pub fn charge(&self, key: ExperimentKey, seconds: f64) {
        let mut accounts = lock(&self.0);
        let account = accounts.entry(key).or_default();
        account.usage = Some((account.usage() + seconds, Instant::now()));
    }

    /// Forgets experiments that are not `wanted` and have had next to nothing of late.
    pub fn forget_all_but(&self, wanted: impl Fn(ExperimentKey) -> bool) {
        lock(&self.0).retain(|&key, account| wanted(key) || account.usage() > LEAST_COST_SECONDS);
    }
}
