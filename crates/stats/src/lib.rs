//! Statistics over counts of games.
//!
//! Counts run from worst to best: `[losses, draws, wins]` for games, and five cells for a pair's 0, ½,
//! 1, 1½ and 2 points. Whatever decides a ticket or a verdict uses `libm` and a fixed order of
//! summation, so every machine gets the same bits.

pub mod balance;
pub mod elo;
pub mod grade;
pub mod ladder;
pub mod panel;
pub mod race;
pub mod rating;
pub mod regression;
pub mod sprt;
pub mod spsa;

mod counts;
mod interval;
mod student;

pub use counts::score;
pub use interval::Interval;
