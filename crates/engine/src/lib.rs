//! Search, evaluation, weights and their fitting, and proof search.
//!
//! The search is generic over a game and its [`judge::Judge`]. Only non-generic entry points are
//! exported, so it is compiled once.

mod chances;
mod engine;
mod fairy;
pub mod fit;
mod judge;
mod network;
pub mod proof;
mod search;
mod tafl;
mod weights;

pub use bismar_tafl::Kernels;
pub use chances::{Chances, ScoreTally};
pub use engine::{Analysis, Budget, Engine, idle_params, start_position};
pub use search::{WIN, is_proved};
pub use weights::{
    Origin, Tunable, Weights, WeightsError, WeightsFile, default_weights, shipped_panel, square_tables,
    tunables,
};

/// Names this build's behaviour. Builds with one signature give the same result for every ticket.
pub const SIGNATURE: &str = env!("BISMAR_SIGNATURE");
