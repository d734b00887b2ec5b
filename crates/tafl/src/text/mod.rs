//! Tafl as text: positions, diagrams, moves, rules strings and game records.

mod diagram;
mod moves;
pub mod otg;
pub mod otn;
mod position;

use bismar_game::Side;

use crate::{ATTACKERS, DEFENDERS, Kind, MAX_SIZE, MIN_SIZE};

pub use diagram::{diagram, parse_diagram};
pub use moves::{parse_move, play_recorded, split_moves};
pub use position::{board_text, parse_position, position_text};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}: {remedy}")]
pub struct TextError {
    pub message: String,
    pub remedy: String,
    /// The line at fault, from 0, in a text of several lines.
    pub line: Option<usize>,
}

impl TextError {
    fn new(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        TextError { message: message.into(), remedy: remedy.into(), line: None }
    }

    fn on_line(self, line: usize) -> Self {
        TextError { line: Some(line), ..self }
    }
}

pub const fn side_name(side: Side) -> &'static str {
    match side {
        ATTACKERS => "attackers",
        DEFENDERS => "defenders",
    }
}

pub fn parse_side(text: &str) -> Result<Side, TextError> {
    let side = Side::BOTH.into_iter().find(|&side| side_name(side).eq_ignore_ascii_case(text.trim()));
    side.ok_or_else(|| TextError::new(format!("`{text}` is not a side"), "write `attackers` or `defenders`"))
}

pub const fn letter(kind: Kind) -> char {
    match kind {
        Kind::Attacker => 't',
        Kind::Defender => 'T',
        Kind::King => 'K',
    }
}

fn parse_letter(found: char) -> Result<Kind, TextError> {
    Kind::ALL.into_iter().find(|&kind| letter(kind) == found).ok_or_else(|| {
        let message = match extra_piece(found) {
            Some(name) => format!("`{found}` is {name}, which Bismar does not play"),
            None => format!("`{found}` is not a piece"),
        };
        TextError::new(message, "write `t` for an attacker, `T` for a defender and `K` for the king")
    })
}

fn extra_piece(letter: char) -> Option<&'static str> {
    match letter {
        'k' => Some("a king of the attackers"),
        'c' | 'C' => Some("a commander"),
        'n' | 'N' => Some("a knight"),
        'm' | 'M' => Some("a mercenary"),
        'g' | 'G' => Some("a guard"),
        _ => None,
    }
}

fn check_size(ranks: usize) -> Result<(), TextError> {
    if (MIN_SIZE..=MAX_SIZE).contains(&ranks) && ranks % 2 == 1 {
        return Ok(());
    }
    let remedy = format!("a board is a square with an odd side from {MIN_SIZE} to {MAX_SIZE}");
    Err(TextError::new(format!("the number of ranks is {ranks}"), remedy))
}

fn check_width(rank: usize, width: usize, size: usize) -> Result<(), TextError> {
    if width == size {
        return Ok(());
    }
    let message = format!("rank {} has {width} points, but the board has {size} ranks", rank + 1);
    Err(TextError::new(message, format!("give every rank {size} points")))
}
