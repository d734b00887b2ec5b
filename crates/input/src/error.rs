use std::fmt;

use serde::de::{Expected, Unexpected};

use crate::{did_you_mean, excerpt, printable};

/// Messages quote the user's values, which may be of any length.
const MAX_MESSAGE_CHARS: usize = 1200;

/// A fault in what the user gave us. The command line exits with status 2 on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    remedy: String,
    location: Option<Location>,
}

/// A place in a file. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// The file's name and the line itself, with the fault underlined.
    pub(crate) snippet: String,
}

impl InputError {
    /// A fault in something that is not a file, such as an argument.
    pub fn new(message: impl fmt::Display) -> Self {
        InputError::with_remedy(message, "")
    }

    pub fn with_remedy(message: impl fmt::Display, remedy: impl fmt::Display) -> Self {
        InputError(Box::new(Details { message: tidy(message), remedy: tidy(remedy), location: None }))
    }

    /// Puts `subject` before the message, to say what was being read.
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = format!("{}: {}", tidy(subject), self.0.message);
        self
    }

    pub(crate) fn at(mut self, location: Location) -> Self {
        self.0.location = Some(location);
        self
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn remedy(&self) -> &str {
        &self.0.remedy
    }

    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }
}

fn tidy(text: impl fmt::Display) -> String {
    printable(&excerpt(&text.to_string(), MAX_MESSAGE_CHARS))
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        if let Some(location) = self.location() {
            write!(f, "\n{}", location.snippet)?;
        }
        if !self.remedy().is_empty() {
            write!(f, "\nhelp: {}", self.remedy())?;
        }
        Ok(())
    }
}

impl std::error::Error for InputError {}

impl serde::de::Error for InputError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        InputError::new(message)
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        InputError::with_remedy(format!("{} cannot stand here", as_written(found)), in_plain_words(expected))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        InputError::invalid_type(found, expected)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        InputError::with_remedy(format!("a list of {length} cannot stand here"), in_plain_words(expected))
    }

    fn unknown_variant(word: &str, known: &[&str]) -> Self {
        InputError::with_remedy(format!("unknown value `{word}`"), did_you_mean(word, known))
    }

    fn unknown_field(key: &str, known: &[&str]) -> Self {
        InputError::with_remedy(format!("unknown key `{key}`"), did_you_mean(key, known))
    }

    fn missing_field(key: &str) -> Self {
        InputError::with_remedy(format!("the key `{key}` is missing"), format!("add `{key}`"))
    }
}

fn as_written(found: Unexpected) -> String {
    match found {
        Unexpected::Bool(value) => format!("`{value}`"),
        Unexpected::Unsigned(number) => format!("the number `{number}`"),
        Unexpected::Signed(number) => format!("the number `{number}`"),
        Unexpected::Float(number) => format!("the number `{number:?}`"),
        Unexpected::Str(text) => format!("the text {text:?}"),
        Unexpected::Seq => "a list".to_owned(),
        Unexpected::Map => "a table".to_owned(),
        Unexpected::Other(words) => words.to_owned(),
        _ => "an empty value".to_owned(),
    }
}

/// Rust's own types describe themselves as a programmer knows them.
fn in_plain_words(expected: &dyn Expected) -> String {
    let expected = expected.to_string();
    let words = match expected.as_str() {
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" => "a whole number from 0 to 4294967295",
        "u64" | "usize" => "a whole number, 0 or more",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false, without quotes",
        "a string" => "text in quotes",
        "a sequence" => "a list in square brackets",
        "a map" => "a table",
        other if other.starts_with("struct ") => "a table",
        other => other,
    };
    format!("write {words}")
}
