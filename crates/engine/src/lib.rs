//! Search, evaluation, weights and their fitting.
//!
//! Imports run downwards: `fit`, `search`, `evaluator`, `family`, `model`. All that learns is
//! written once, and is generic over a family of games. Only non-generic entry points are exported, so it is
//! compiled once.

mod adjudicator;
mod arbiter;
mod catalogue;
mod chances;
mod correction;
mod engine;
mod evaluator;
mod family;
pub mod fit;
mod history;
mod model;
mod move_list;
mod perft;
mod score;
mod search;
mod shipped;

pub use adjudicator::Adjudicator;
pub use arbiter::Arbiter;
pub use bismar_game::Kernels;
pub use catalogue::{idle_params, square_tables, tunables};
pub use chances::{Chances, ScoreTally};
pub use engine::{Engine, start_position};
pub use model::{Origin, Tunable, Weights, WeightsError, WeightsFile};
pub use perft::{divide, perft};
pub use score::{WIN, is_proved};
pub use search::{Analysis, Budget, USUAL_TABLE_MEGABYTES};
pub use shipped::{default_weights, shipped_panel};

/// Names this build's behaviour. Builds with one signature give the same result for every ticket.
pub const SIGNATURE: &str = env!("BISMAR_SIGNATURE");
