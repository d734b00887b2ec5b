//! The tafl family.

mod arrays;
mod colourings;
mod notes;
mod referee;
mod setup;
mod sketch;
mod switches;

pub use colourings::Generate;
pub use notes::ending_of;
pub use referee::{board, checked, referee};
pub use setup::{Setup, from_text, keys, otn_name};
