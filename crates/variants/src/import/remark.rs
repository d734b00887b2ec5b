use bismar_input::excerpt;
use serde::Serialize;

/// What there is to say about one key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Remark {
    /// Empty if it is about the whole section.
    pub key: String,
    /// The section's own line, for a key that the file does not have.
    pub line: usize,
    pub cause: String,
}

/// The cause for refusing a value.
pub fn bad(value: &str, expected: &str) -> String {
    format!("`{}` is not {expected}", excerpt(value, 40))
}
