use bismar_engine::WeightsError;
use bismar_engine::fit::FitError;

use crate::host::HostError;
use crate::outside::StartError;

#[derive(Debug, thiserror::Error)]
pub enum ArenaError {
    #[error("the ticket was abandoned")]
    Abandoned,
    /// Not the ticket's fault.
    #[error(transparent)]
    Host(#[from] HostError),
    /// An outside engine is not listed, or would not start.
    #[error("{0}")]
    EngineUnavailable(String),
    #[error("the ticket cannot be done: {0}")]
    BadTicket(String),
}

impl ArenaError {
    pub(crate) fn bad_ticket(cause: impl ToString) -> ArenaError {
        ArenaError::BadTicket(cause.to_string())
    }
}

impl From<StartError> for ArenaError {
    fn from(error: StartError) -> Self {
        match error {
            StartError::Abandoned => ArenaError::Abandoned,
            StartError::Unfit { .. } => ArenaError::EngineUnavailable(error.to_string()),
        }
    }
}

impl From<WeightsError> for ArenaError {
    fn from(error: WeightsError) -> Self {
        ArenaError::bad_ticket(error)
    }
}

impl From<FitError> for ArenaError {
    fn from(error: FitError) -> Self {
        match error {
            FitError::Abandoned => ArenaError::Abandoned,
            FitError::Spool(_) => HostError(error.to_string()).into(),
            FitError::Weights(_) | FitError::BadGame(_) => ArenaError::bad_ticket(error),
        }
    }
}
