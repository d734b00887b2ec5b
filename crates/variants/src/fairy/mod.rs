//! The chess and shogi family.

mod keys;
mod names;
mod pgn;
mod referee;
mod setup;
mod view;

pub use keys::{ending_of, keys, to_toml};
pub use pgn::{PgnGame, Replay};
pub use referee::referee;
pub use setup::Setup;
pub use view::board;
