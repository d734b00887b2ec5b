//! Positions and moves as text. Everything is written one way, and read in all the ways that people meet.

mod en_passant;
mod extension;
mod fields;
mod honeycomb;
mod letters;
mod moves;
mod number;
mod pieces;
mod position;
mod ranks;
mod reading;
mod rights;
mod san;
mod score;
mod stock;
mod written;
mod wxf;

pub use moves::{move_text, move_text_in, square_text};
pub use pieces::{diagram, piece_text};
pub use position::{array_text, parse_array, parse_position, position_text, position_text_in};
pub use ranks::{counts_ranks_from_zero, shift_ranks};
pub use reading::{find_move, parse_move};
pub use score::{san, split_moves, usual_text};
