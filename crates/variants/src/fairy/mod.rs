//! The chess and shogi family.

mod blame;
mod keys;
mod lapse;
mod lineage;
mod referee;
mod setup;
mod sketch;
mod view;

pub use keys::{ending_of, keys, to_toml};
pub use referee::referee;
pub use setup::Setup;
pub use view::board;
