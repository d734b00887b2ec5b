//! The moves that many games share beyond a piece's plain step.

mod castling;
mod drops;
mod en_passant;
mod promotion;

pub(crate) use castling::Castling;
pub(crate) use en_passant::EnPassant;
