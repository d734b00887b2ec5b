//! Tickets and their results, as versioned values.
//!
//! A ticket holds everything that decides its result and no name, so its hash identifies the result
//! wherever the ticket comes up. Large inputs are blobs, named by their hash.

mod conduct;
mod hash;
mod output;
mod player;
mod telemetry;
mod ticket;

pub use conduct::{ClockScale, Conduct, DrawRule, ResignRule};
pub use hash::{Hash, HashError, Hasher};
pub use output::{
    ADJUDICATION, Answer, Estimate, Fault, FaultKind, Fitted, GameRecord, INSUFFICIENT_MATERIAL, Output,
    PieceValue, PlyScore, Proof, RESIGNATION,
};
pub use player::{Clock, Limit, Outside, Player, Program, Protocol, Searcher, SentFile};
pub use telemetry::{Telemetry, Timing, Usage};
pub use ticket::{
    Adjudication, FitJob, Goal, Job, Model, Opening, PlayJob, ProofJob, Question, Range, StreamId, Ticket,
    ValueJob, Variation,
};

#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error("the {what} has format {found}, and this release reads up to {newest}: upgrade Bismar")]
    Newer { what: &'static str, found: u32, newest: u32 },
    #[error("the {what} is damaged: {cause}")]
    Damaged { what: &'static str, cause: String },
}
