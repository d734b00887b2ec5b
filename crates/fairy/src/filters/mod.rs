//! Rules that take moves away: from one man, with the matching attacks, or by comparing all of a side's moves.

mod list;
mod man;

pub(crate) use list::ListFilter;
pub(crate) use man::ManFilter;
