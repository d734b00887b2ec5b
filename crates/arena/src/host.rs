use std::ops::ControlFlow;
use std::sync::Arc;

use bismar_ticket::{Hash, Output, Outside, Range};

use crate::ArenaError;
use crate::outside::{Benches, Listing, Pool};

/// What a ticket needs from the process that does it. Calls may block.
pub trait Host: Sync {
    fn blob(&self, id: Hash) -> Result<Arc<[u8]>, HostError>;

    /// Visits the results of a fit's range, in order.
    fn read(&self, range: &Range, visit: &mut dyn FnMut(Output)) -> Result<(), HostError>;

    /// Called often from inside searches, fits and proofs, so it must be cheap. `Break` abandons the ticket.
    fn progress(&self) -> ControlFlow<()>;

    /// None for a host that runs no other program.
    fn outside(&self) -> Option<&dyn OutsideHost> {
        None
    }
}

pub trait OutsideHost {
    /// How to start this player here, with the paths of its files, if the operator allows that.
    fn listing(&self, player: &Outside) -> Result<Listing, ArenaError>;

    fn pool(&self) -> &Pool;

    fn benches(&self) -> &Benches;
}

/// The host could not supply something. That says nothing against the ticket.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct HostError(pub String);
