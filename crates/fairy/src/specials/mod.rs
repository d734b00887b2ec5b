//! The moves that many games share beyond a man's plain step.

mod castling;
mod drops;
mod passant;
mod promotion;

pub(crate) use castling::Castling;
pub(crate) use passant::Passant;
