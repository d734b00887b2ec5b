//! Exact answers, from the rules alone: proofs, problems and endgame tables.
//!
//! `proof` and `problem` share one AND/OR search. Only non-generic entry points are exported, so all of it is
//! compiled once, and optimised.

pub mod ending;
mod history;
pub mod problem;
pub mod proof;
mod search;
mod solvable;
mod step;
mod transpositions;

pub use step::Step;
