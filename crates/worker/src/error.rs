use bismar_proto::explain;
use tonic::{Code, Status};

#[derive(Debug, thiserror::Error)]
pub enum WorkerError {
    #[error("the coordinator refuses this worker: {0}")]
    Refused(String),
    #[error("the coordinator never answered: {0}")]
    Unreachable(String),
    #[error(
        "the engine `{engine}` is another build now: {file} has changed. If the engine writes that file, name it in a wrapping script and not in the command"
    )]
    EngineChanged { engine: String, file: String },
    #[error("cannot start the playing threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

/// The error for an answer that no repeated call will change.
pub fn refusal(status: &Status) -> Option<WorkerError> {
    matches!(status.code(), Code::Unauthenticated | Code::PermissionDenied)
        .then(|| WorkerError::Refused(explain(status)))
}
