//! The tafl family.

mod colourings;
mod notes;
mod opentafl;
mod referee;
mod setup;
mod switches;

pub use colourings::Generate;
pub use notes::ending_of;
pub use opentafl::{GameFile, RulesString};
pub use referee::{board, referee};
pub use setup::{Setup, keys, otn_name};
