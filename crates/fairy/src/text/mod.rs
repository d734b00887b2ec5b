//! Positions and moves as text. Everything is written one way, and read in all the ways that people meet.

mod fields;
mod men;
mod moves;
mod passant;
mod position;
mod reading;
mod rights;
mod san;
mod score;
mod stock;

pub use men::{diagram, man_text};
pub use moves::{move_text, move_text_in, square_text};
pub use position::{parse_position, position_text, position_text_in};
pub use reading::{find_move, parse_move};
pub use san::san;
pub use score::split_moves;
