//! Pairs of games between two players: a match, or a tune's gates and its final match.

pub mod html;
pub mod summary;
pub mod words;
