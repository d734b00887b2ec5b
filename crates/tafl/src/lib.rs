//! Tafl rules from 7x7 to 19x19, every rule a switch.

mod kind;
mod point;
pub mod rules;

pub use kind::{ATTACKERS, DEFENDERS, Kind, Kinds};
pub use point::{Direction, MAX_SIZE, MIN_SIZE, Point, PointError};
pub use rules::Rules;
