//! Positions and moves as text. Everything is written one way, and read in all the ways that people meet.

mod fields;
mod men;
mod moves;
mod position;
mod san;

pub use men::{diagram, man_text};
pub use moves::{move_text, move_text_in, parse_move, split_moves, square_text};
pub use position::{parse_position, position_text, position_text_in};
pub use san::san;
