//! How fast each worker was, and what each outside engine spent.

use std::collections::BTreeMap;

use bismar_experiment::{EngineBuild, EngineTime, Plan, Warning};
use bismar_store::WorkerId;
use bismar_ticket::{Timing, Usage};
use serde::{Deserialize, Serialize};

use crate::one_line;

/// A quarter more time is worth some tens of Elo, and less than that is the noise of one machine.
const TELLING_RATIO: f64 = 1.25;
const LEAST_GAMES: u64 = 10;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Speeds {
    workers: BTreeMap<i64, Machine>,
    /// With what each calls itself.
    engines: BTreeMap<String, (String, Spent)>,
    has_clocks: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Machine {
    /// By the players that count their nodes.
    searching: Spent,
    games: u64,
    scaled_games: u64,
    permille_sum: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Spent {
    games: u64,
    nodes: u64,
    thinking_micros: u64,
    cpu_micros: u64,
}

impl Spent {
    fn add(&mut self, usage: &Usage) {
        self.games += 1;
        self.nodes = self.nodes.saturating_add(usage.nodes);
        self.thinking_micros = self.thinking_micros.saturating_add(usage.thinking_micros);
        self.cpu_micros = self.cpu_micros.saturating_add(usage.cpu_micros);
    }
}

impl Machine {
    fn nps(&self) -> Option<u64> {
        let Spent { nodes, thinking_micros, .. } = self.searching;
        (thinking_micros > 0).then(|| (nodes as f64 * 1e6 / thinking_micros as f64) as u64)
    }

    fn clock_scale(&self) -> Option<f64> {
        Some(self.permille_sum.checked_div(self.scaled_games)? as f64 / 1e3)
    }
}

impl Speeds {
    pub fn add(&mut self, worker: WorkerId, timing: &Timing) {
        let machine = self.workers.entry(worker.0).or_default();
        machine.games += 1;
        if let Some(permille) = timing.clock_permille {
            machine.scaled_games += 1;
            machine.permille_sum += u64::from(permille);
        }
        for usage in [&timing.players.a, &timing.players.b] {
            self.has_clocks |= !usage.time_control.is_empty();
            if usage.nodes > 0 {
                machine.searching.add(usage);
            }
            if !usage.engine.is_empty() {
                let first = || (one_line(&usage.id_name, Usage::MOST_TEXT_BYTES), Spent::default());
                self.engines.entry(usage.engine.clone()).or_insert_with(first).1.add(usage);
            }
        }
    }

    pub fn nps(&self, worker: WorkerId) -> Option<u64> {
        self.workers.get(&worker.0)?.nps()
    }

    pub fn clock_scale(&self, worker: WorkerId) -> Option<f64> {
        self.workers.get(&worker.0)?.clock_scale()
    }

    pub fn engine_times(&self) -> Vec<EngineTime> {
        let time = |(name, (_, spent)): (&String, &(String, Spent))| EngineTime {
            name: name.clone(),
            games: spent.games,
            cpu_seconds: spent.cpu_micros as f64 / 1e6,
            thinking_seconds: spent.thinking_micros as f64 / 1e6,
            nodes: spent.nodes,
        };
        self.engines.iter().map(time).collect()
    }

    /// The plan's programs that have played.
    pub fn sent_builds(&self, plan: &Plan) -> Vec<EngineBuild> {
        let build = |(name, (id_name, _)): (&String, &(String, Spent))| {
            let program = plan.outside_players().find(|player| player.engine == *name)?.program.as_ref()?;
            Some(EngineBuild {
                name: name.clone(),
                hash: format!("{:.16}", program.file.hash),
                id_name: id_name.clone(),
            })
        };
        self.engines.iter().filter_map(build).collect()
    }

    /// Speed matters only to games with a clock.
    pub fn warning(&self) -> Option<Warning> {
        let machines =
            || self.workers.values().filter(|machine| self.has_clocks && machine.games >= LEAST_GAMES);
        let speeds = || machines().filter_map(|machine| Some((machine.nps()?, machine)));
        let ((slow, slowest), (fast, fastest)) =
            (speeds().min_by_key(|it| it.0)?, speeds().max_by_key(|it| it.0)?);
        let sequel = match (slowest.clock_scale(), fastest.clock_scale()) {
            (Some(slow), Some(fast)) => format!("Their clocks were multiplied by {slow:.2} and {fast:.2} to make up for it."),
            _ => "All had the same clock. In a test of strength, `scale_clock` gives a slower machine more time.".to_owned(),
        };
        let text = format!(
            "The workers' speeds differed: the players searched {slow} nodes a second on the slowest, and {fast} on \
             the fastest. {sequel}"
        );
        (fast as f64 > TELLING_RATIO * slow as f64).then(|| Warning::new("speeds-differ", text))
    }
}

#[cfg(test)]
mod tests {
    use bismar_game::BySide;

    use super::*;

    /// Each worker plays ten games at its speed.
    fn warning(speeds: [u64; 2], time_control: &str, scales: [Option<u32>; 2]) -> Option<String> {
        let mut all = Speeds::default();
        for worker in (0..2).cycle().take(20) {
            let (nodes, time_control) = (speeds[worker], time_control.to_owned());
            let players =
                BySide::both(Usage { nodes, thinking_micros: 1_000_000, time_control, ..Usage::default() });
            all.add(
                WorkerId(worker as i64),
                &Timing { players, clock_permille: scales[worker], ..Timing::default() },
            );
        }
        all.warning().map(|warning| warning.text)
    }

    #[test]
    fn speeds_are_warned_of_where_they_differ_under_a_clock() {
        let unscaled = warning([2000, 1000], "10", [None; 2]).unwrap();
        assert!(
            unscaled.contains("1000 nodes a second on the slowest, and 2000")
                && unscaled.contains("scale_clock")
        );
        assert!(warning([2000, 1000], "10", [Some(500), Some(1000)]).unwrap().contains("by 1.00 and 0.50"));
        assert_eq!(
            [warning([1200, 1000], "10", [None; 2]), warning([2000, 1000], "", [None; 2])],
            [None, None]
        );
    }
}
