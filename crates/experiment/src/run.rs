use serde::{Deserialize, Serialize};

use crate::machine::Warning;

/// What concerns the fleet, and so differs between two runs of one plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    pub id: String,
    pub release: String,
    /// Seconds since 1970.
    pub submitted_at: i64,
    /// The name of the token that it was submitted with.
    pub submitter: Option<String>,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub nodes: u64,
    pub workers: u64,
    /// Whether anyone can play its games again, and no audit of one is open.
    pub audited: bool,
    /// Rises when voided games have changed a finished report.
    pub revision: u32,
    /// Games that were first played for another experiment.
    pub reused_games: u64,
    pub outside_engines: Vec<EngineBuild>,
    pub engine_times: Vec<EngineTime>,
    /// For games with a clock or an outside engine.
    pub by_worker: Vec<WorkerResults>,
    pub warnings: Vec<Warning>,
    #[serde(flatten)]
    pub more: serde_json::Map<String, serde_json::Value>,
}

/// The program that played under an outside engine's name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineBuild {
    pub name: String,
    /// Of its program, its arguments and the files that they name.
    pub hash: String,
    /// What it calls itself.
    pub id_name: String,
}

/// What an outside engine spent on its counted games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EngineTime {
    pub name: String,
    pub games: u64,
    /// As the system counts it, for all its threads and with its starts.
    pub cpu_seconds: f64,
    /// On the wall clock.
    pub thinking_seconds: f64,
    /// By its own account.
    pub nodes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkerResults {
    pub id: String,
    pub name: String,
    /// The candidate's losses, draws and wins, or in a balance experiment side A's.
    pub counts: [u64; 3],
    /// Games that an engine's failure ended. They are not in `counts`.
    pub faults: u64,
    /// The nodes that the players searched there in a second of thinking.
    #[serde(default)]
    pub nps: Option<u64>,
    /// The mean of what its clocks were multiplied by.
    #[serde(default)]
    pub clock_scale: Option<f64>,
}

impl EngineBuild {
    /// Reads `NAME=HASH ID`, as workers announce it.
    pub fn parse(text: &str) -> Option<EngineBuild> {
        let (name, identity) = text.split_once('=')?;
        let (hash, id_name) = identity.split_once(' ').unwrap_or((identity, ""));
        Some(EngineBuild { name: name.to_owned(), hash: hash.to_owned(), id_name: id_name.to_owned() })
    }

    pub fn identity(&self) -> String {
        format!("{} (build {})", self.id_name, self.hash).trim_start().to_owned()
    }
}

impl WorkerResults {
    pub fn games(&self) -> u64 {
        self.counts.iter().sum::<u64>() + self.faults
    }
}
