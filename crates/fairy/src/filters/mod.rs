//! Rules that take moves away: from one piece, with the matching attacks, or by comparing all of a side's moves.

pub(crate) mod list;
pub(crate) mod piece;
