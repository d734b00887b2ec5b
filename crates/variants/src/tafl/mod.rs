//! The tafl family.

mod notes;
mod referee;
mod setup;

pub use notes::ending_of;
pub use referee::{board, referee};
pub use setup::{Setup, keys};

pub const FAMILY: &str = "tafl";
