//! The moves that many games share beyond a piece's plain step.

mod castling;
pub(crate) mod drops;
pub(crate) mod en_passant;
mod promotion;
