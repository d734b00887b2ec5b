//! Principal variation search under a node budget, for any family of games.

mod beam;
mod budget;
mod choice;
mod node;
mod picker;
mod plans;
mod pruning;
mod quiescence;
mod root;
mod solvers;
mod state;
mod table;
#[cfg(test)]
mod tests;
mod turns;

pub use budget::{Analysis, Budget};
pub(crate) use choice::Choice;
pub(crate) use state::Searcher;
pub use table::USUAL_TABLE_MEGABYTES;
