use bismar_ticket::Hash;

use crate::{ExperimentKey, Place, TokenId, WorkerId};

#[derive(Clone)]
pub struct NewResult {
    pub experiment: ExperimentKey,
    /// The revision in which `place` has this ticket.
    pub revision: u32,
    pub place: Place,
    pub ticket: Hash,
    pub token: TokenId,
    pub worker: WorkerId,
    pub cpu_micros: u64,
    pub output: Vec<u8>,
    /// Present if the result may be audited.
    pub sample: Option<Sample>,
}

#[derive(Clone)]
pub struct Sample {
    /// The encoded ticket.
    pub ticket: Vec<u8>,
    /// Whether to audit it even if its token is no longer new.
    pub chosen: bool,
}
