//! Reads text files as people save them, and points at what is wrong in them.

/// Something that the user must change. Its text names the file, line, value and remedy, and any
/// error with this in its chain makes the command exit with status 2.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    message: String,
}

impl InputError {
    /// A fault in something that is not a file, such as an argument.
    pub fn new(message: impl Into<String>) -> Self {
        InputError { message: message.into() }
    }
}
