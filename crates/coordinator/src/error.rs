use axum::http::StatusCode;
use bismar_store::StoreError;
use bismar_ticket::DecodeError;
use tonic::{Code, Status};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    /// The request is sound, but does not fit the present state.
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    Unauthenticated(String),
    #[error("{0}")]
    Forbidden(String),
    #[error("too many requests: wait a moment")]
    RateLimited,
    #[error("{}", StoreError::Full)]
    Full,
    #[error("{0}")]
    Unavailable(String),
    /// A stored row is not what was written.
    #[error("{0}")]
    Damaged(String),
    #[error("{0}")]
    Internal(String),
}

impl Error {
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Error::Invalid(_) | Error::NotFound(_))
    }

    /// Whether the same call may succeed later.
    pub fn is_transient(&self) -> bool {
        matches!(self, Error::RateLimited | Error::Full | Error::Unavailable(_))
    }

    pub fn http_status(&self) -> StatusCode {
        self.codes().1
    }

    fn codes(&self) -> (Code, StatusCode) {
        match self {
            Error::Invalid(_) => (Code::InvalidArgument, StatusCode::BAD_REQUEST),
            Error::NotFound(_) => (Code::NotFound, StatusCode::NOT_FOUND),
            Error::Conflict(_) => (Code::FailedPrecondition, StatusCode::CONFLICT),
            Error::Unauthenticated(_) => (Code::Unauthenticated, StatusCode::UNAUTHORIZED),
            Error::Forbidden(_) => (Code::PermissionDenied, StatusCode::FORBIDDEN),
            Error::RateLimited => (Code::ResourceExhausted, StatusCode::TOO_MANY_REQUESTS),
            Error::Full => (Code::ResourceExhausted, StatusCode::INSUFFICIENT_STORAGE),
            Error::Unavailable(_) => (Code::Unavailable, StatusCode::SERVICE_UNAVAILABLE),
            Error::Damaged(_) => (Code::DataLoss, StatusCode::INTERNAL_SERVER_ERROR),
            Error::Internal(_) => (Code::Internal, StatusCode::INTERNAL_SERVER_ERROR),
        }
    }

    pub(crate) fn stopping() -> Self {
        Error::Unavailable("the coordinator is stopping".to_owned())
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        Status::new(error.codes().0, error.to_string())
    }
}

impl From<Status> for Error {
    fn from(status: Status) -> Self {
        let text = bismar_proto::explain(&status);
        let broken_connection = std::error::Error::source(&status).is_some();
        match status.code() {
            _ if broken_connection => Error::Unavailable(text),
            Code::InvalidArgument | Code::OutOfRange => Error::Invalid(text),
            Code::NotFound => Error::NotFound(text),
            Code::FailedPrecondition => Error::Conflict(text),
            Code::Unauthenticated => Error::Unauthenticated(text),
            Code::PermissionDenied => Error::Forbidden(text),
            Code::ResourceExhausted if text == Error::Full.to_string() => Error::Full,
            Code::ResourceExhausted if text == Error::RateLimited.to_string() => Error::RateLimited,
            // A message that is too large once it is decompressed.
            Code::ResourceExhausted => Error::Invalid(text),
            Code::DataLoss => Error::Damaged(text),
            Code::Internal => Error::Internal(text),
            _ if bismar_proto::is_transient(&status) => Error::Unavailable(text),
            _ => Error::Internal(text),
        }
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Unusable { .. } | StoreError::Newer(..) => Error::Invalid(error.to_string()),
            StoreError::Full => Error::Full,
            StoreError::Unavailable(_) => Error::Unavailable(error.to_string()),
            StoreError::Damaged(_) => Error::Damaged(error.to_string()),
            StoreError::Failed(_) => Error::Internal(error.to_string()),
        }
    }
}

/// For stored bytes. Those from a client are [`Error::Invalid`].
impl From<DecodeError> for Error {
    fn from(error: DecodeError) -> Self {
        Error::Internal(error.to_string())
    }
}
