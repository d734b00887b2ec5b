//! Two players compared in pairs of games, for a match, a gate, SPSA or a confirmation.

mod adjudication;
mod pairing;
mod report;
mod sprt;
mod state;

pub(crate) use adjudication::AdjudicationKeys;
pub use adjudication::describe_conduct;
pub use pairing::Exploiter;
pub(crate) use pairing::{Pairing, against, is_spoilt, swapped_pair};
pub use report::{Adjudicated, IntervalKind, MatchReport, MatchStep};
pub use sprt::validate_sprt;
pub(crate) use sprt::{SprtKeys, check_sprt};
pub(crate) use state::Duel;
