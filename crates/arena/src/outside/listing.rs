use std::path::Path;
use std::process::Command;
use std::str::FromStr;

use bismar_ticket::Protocol;

use super::{Preset, StartError};

/// An engine that a worker's operator offers, written `NAME=COMMAND`, or `NAME=PROTOCOL:COMMAND`.
///
/// The command is split into words as a shell would split it, but no shell runs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub name: String,
    /// It must be said, since an engine may answer `uci` with silence, or as a lesser UCI engine.
    pub(super) protocol: Protocol,
    program: String,
    pub(super) arguments: Vec<String>,
    pub(super) presets: Vec<Preset>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ListingError {
    #[error("write NAME=COMMAND, such as `parent=./bismar-old engine`")]
    Shape,
    #[error("`{0}` is the name of a built-in player: choose another")]
    Reserved(String),
    #[error("an engine's name has at most 64 letters, digits, dots, hyphens and underscores")]
    Name,
    #[error("the command has a quotation mark that is never closed")]
    Quote,
}

impl FromStr for Listing {
    type Err = ListingError;

    fn from_str(text: &str) -> Result<Self, ListingError> {
        let (name, command) = text.split_once('=').ok_or(ListingError::Shape)?;
        let (name, command) = (name.trim(), command.trim());
        let is_plain = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
        if name.is_empty() || name.len() > 64 || !name.chars().all(is_plain) {
            return Err(ListingError::Name);
        }
        if ["builtin", "built-in", "random"].iter().any(|ours| name.eq_ignore_ascii_case(ours)) {
            return Err(ListingError::Reserved(name.to_owned()));
        }
        let (protocol, command) = Protocol::strip(command);
        // A bare path needs no quoting, whatever spaces or backslashes it has.
        let words = match Path::new(command).is_file() {
            true => vec![command.to_owned()],
            false => shlex::split(command).ok_or(ListingError::Quote)?,
        };
        let (program, arguments) = words.split_first().ok_or(ListingError::Shape)?;
        Ok(Listing {
            name: name.to_owned(),
            protocol,
            program: program.clone(),
            arguments: arguments.to_vec(),
            presets: Vec::new(),
        })
    }
}

impl Listing {
    /// A program that was sent, and lies at `path`.
    pub fn sent(name: &str, protocol: Protocol, path: &Path) -> Listing {
        let (name, program) = (name.to_owned(), path.to_string_lossy().into_owned());
        Listing { name, protocol, program, arguments: Vec::new(), presets: Vec::new() }
    }

    /// Adds those of the presets that are not meant for another engine.
    pub fn with(mut self, presets: &[Preset]) -> Listing {
        let is_meant = |preset: &&Preset| preset.engine.as_ref().is_none_or(|engine| *engine == self.name);
        self.presets.extend(presets.iter().filter(is_meant).cloned());
        self
    }

    pub(super) fn unfit(&self, reason: String) -> StartError {
        StartError::Unfit { engine: self.name.clone(), reason }
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        // The worker's token and database password are not the engine's business.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("BISMAR_"))
        {
            command.env_remove(name);
        }
        command
    }

    pub(super) fn program(&self) -> &str {
        &self.program
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_split_but_never_expanded() {
        let listing: Listing = "old = '/opt/my engines/bismar' engine $HOME a=b".parse().unwrap();
        assert_eq!(listing.name, "old");
        assert_eq!(listing.program, "/opt/my engines/bismar");
        assert_eq!(listing.arguments, ["engine", "$HOME", "a=b"]);
    }

    #[test]
    fn malformed_listings_name_their_fault() {
        let fault = |text: &str| text.parse::<Listing>().unwrap_err();
        assert_eq!(fault("./engine"), ListingError::Shape);
        assert_eq!(fault("old="), ListingError::Shape);
        assert_eq!(fault("=./engine"), ListingError::Name);
        assert_eq!(fault("Random=./engine"), ListingError::Reserved("Random".to_owned()));
        assert_eq!(fault("builtin=./engine"), ListingError::Reserved("builtin".to_owned()));
        assert_eq!(fault("old='./engine"), ListingError::Quote);
    }
}
