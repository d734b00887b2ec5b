//! Rules that take moves away: from one piece, with the matching attacks, or by comparing all of a side's moves.

mod list;
mod piece;

pub(crate) use list::ListFilter;
pub(crate) use piece::PieceFilter;
