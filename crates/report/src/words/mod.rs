//! Plain words for what every report shows. Nothing here is escaped: that is each format's job.

mod blocks;
mod games;
mod numbers;
mod plans;
mod sides;
mod tone;

pub(crate) use blocks::{Block, TextTable};
pub(crate) use games::{
    commonest_first, conclusion, draw_cause, flaw_name, has_known_cause, shares, stronghold,
};
pub use games::{ending, forced, result};
pub(crate) use numbers::{ELO_LIMIT, between, elo, in_order, list, points, range, share, signed};
pub use numbers::{capitalised, count, counted, date, duration, percent, plies};
pub use plans::kind;
pub(crate) use plans::{MOST_NAMED, budget, engine, player, sprt, weights_name};
pub use sides::Sides;
pub use tone::{Tone, result_code};

/// More changes than this make another game, and are not listed.
pub(crate) const MOST_CHANGES: usize = 12;
