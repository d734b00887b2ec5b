use std::io;
use std::path::PathBuf;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Input(#[from] bismar_input::InputError),
    #[error("cannot read the results: {0}")]
    Archive(Box<dyn std::error::Error + Send + Sync>),
    #[error(transparent)]
    Decode(#[from] bismar_ticket::DecodeError),
    #[error("a stored game does not replay: {0}")]
    Replay(#[from] bismar_game::MoveError),
    #[error("cannot write {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Error::Io(error.into())
    }
}

impl From<csv::Error> for Error {
    fn from(error: csv::Error) -> Self {
        match error.into_kind() {
            csv::ErrorKind::Io(error) => Error::Io(error),
            other => Error::Io(io::Error::other(format!("{other:?}"))),
        }
    }
}

impl From<parquet::errors::ParquetError> for Error {
    fn from(error: parquet::errors::ParquetError) -> Self {
        Error::Io(match error {
            parquet::errors::ParquetError::External(cause) => {
                cause.downcast().map_or_else(io::Error::other, |error| *error)
            }
            other => io::Error::other(other),
        })
    }
}
