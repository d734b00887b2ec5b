//! What state machines of every kind are made of.

mod distinct;
mod faults;
mod ledger;
mod lengths;
mod progress;
mod role;
mod seating;
mod stats;
mod streams;
mod training;
mod warnings;

pub(crate) use distinct::Distinct;
pub(crate) use faults::{Faults, are_too_many};
pub(crate) use ledger::Ledger;
pub use ledger::OpenStream;
pub use lengths::{ByResult, Lengths, TypicalGames};
pub use progress::{Progress, ProgressLine};
pub(crate) use role::{Role, SCREENER};
pub use seating::{SKILL_RATIO, stronger_side};
pub(crate) use seating::{Seating, can_be_unequal, nodes_of};
pub(crate) use stats::{GameStats, History, is_unresolved, tally_scores};
pub use streams::{Phase, StreamReport};
pub(crate) use streams::{first_game, number_games, rung_label};
pub(crate) use training::{School, Training, Work};
pub use warnings::Warning;
pub(crate) use warnings::{NOTABLE_SHARE, about_games, book_exhausted, exceeds_share, percent, some_of};
