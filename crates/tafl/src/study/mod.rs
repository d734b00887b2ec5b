//! Questions about rules and positions that play itself never asks.

mod check;

pub use check::{Fault, check_position, check_rules, idle_switches};
