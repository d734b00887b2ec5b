//! An experiment file becomes a [`Plan`]. A [`State`] turns the plan into tickets, and their results into
//! a [`Report`]. All of it is synchronous, and only loading reads files.
//!
//! `base`, `file`, `machine` and `duel` are the parts that kinds are made of, and know no kind. `kind` says what a
//! kind supplies, and `kinds` has a module for each. The rest serves any kind, through the list in `kinds`.

mod base;
mod brief;
mod check;
mod duel;
mod file;
mod kind;
mod kinds;
pub mod limits;
mod load;
mod machine;
mod plan;
mod report;
mod run;
pub mod schema;
mod state;
mod submission;
mod tuned;

pub use base::*;
pub use brief::Brief;
pub use duel::*;
pub use kind::{KindInfo, Trained};
pub use kinds::*;
pub use load::{builtin_names, load, load_text};
pub use machine::*;
pub use plan::Plan;
pub use report::{REPORT_FORMAT, Report, Status};
pub use run::{EngineBuild, EngineTime, Run, WorkerResults};
pub use state::{FoldError, State};
pub use submission::Submission;
pub use tuned::{TunedFile, weights_files};
