//! How the moves of a game were found. It is part of a stored result, so any change here is a new format.

use bismar_game::BySide;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Telemetry {
    /// One for each move, and 0 where none is known.
    pub depths: Vec<u8>,
    /// Only for a game that cannot be reproduced anyway.
    pub timing: Option<Timing>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    /// Seconds since 1970.
    pub started: u64,
    /// One for each move.
    pub millis: Vec<u32>,
    /// What the clocks were multiplied by, in thousandths, where they were scaled.
    pub clock_permille: Option<u32>,
    pub players: BySide<Usage>,
}

/// What one player spent on one game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// An outside engine's name in the experiment, and what it calls itself. Both are empty for any other player.
    pub engine: String,
    pub id_name: String,
    /// The clock that it had, as PGN writes one. Empty without a clock.
    pub time_control: String,
    /// By its own account.
    pub nodes: u64,
    pub thinking_micros: u64,
    /// Of an outside engine's processes and threads. The first game of a process includes its start.
    pub cpu_micros: u64,
}

impl Usage {
    pub const MOST_TEXT_BYTES: usize = 128;
}

impl Timing {
    pub fn cpu_micros(&self) -> u64 {
        self.players.a.cpu_micros.saturating_add(self.players.b.cpu_micros)
    }

    pub fn thinking_micros(&self) -> u64 {
        self.players.a.thinking_micros.saturating_add(self.players.b.thinking_micros)
    }
}
