//! What every game has: sides, outcomes, moves, perft and a conformance suite.

pub mod conformance;
mod definition;
mod game;
mod history;
mod kernels;
mod outcome;
mod perft;
pub mod proof;
mod random;
mod side;
pub mod toys;

pub use definition::Definition;
pub use game::{Game, MoveCode, MoveError};
pub use history::KeyHistory;
pub use kernels::{Kernels, out_of_line};
pub use outcome::{GameResult, Outcome, PLY_CAP};
pub use perft::{Leaves, divide, perft};
pub use random::{Random, mix};
pub use side::{BySide, Side};
