//! Questions about rules and positions that play itself never asks.

mod anchor;
mod check;
mod colourings;
mod fortress;
mod sets;

pub use anchor::anchor;
pub use check::{Fault, MAX_MOVE_LIMIT, check_position, check_rules, idle_switches};
pub use colourings::{Orbits, Symmetry};
pub use fortress::{Garrison, cordon, fortress};
