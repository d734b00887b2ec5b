//! Playing a game. The page keeps it in its address, and asks the server for all that the rules decide.

mod address;
mod opponent;
mod page;
mod state;

pub use self::opponent::{Players, think};
pub use self::page::page;
pub use self::state::{game, position, record};

/// The page on which to play the game of a variant file.
pub fn link_to_file(text: &str) -> String {
    format!("/play#{}", serde_urlencoded::to_string([("file", text)]).expect("it is text"))
}
