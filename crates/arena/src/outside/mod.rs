//! Plays other people's engines, and other builds of ours, over UCI, XBoard's protocol or OpenTafl's.
//!
//! A worker runs only the engines that its operator has listed. A ticket picks one by name and may set
//! its numbers and choices, but no free text, which an engine could take for a path.

mod builtin;
mod dialect;
mod listing;
pub mod notation;
mod offer;
mod opentafl;
mod options;
mod process;
mod session;
mod uci;
mod xboard;

use std::ops::ControlFlow;
use std::time::Duration;

use bismar_game::{BySide, MoveCode, Side};
use bismar_ticket::FaultKind;
use bismar_variants::Referee;

pub use dialect::{DEFINITION_OPTION, ERROR_PREFIX};
pub use listing::{Listing, ListingError};
pub use offer::Offer;
pub use session::Session;

/// Long enough to load a large network.
const TIME_TO_START: Duration = Duration::from_secs(30);

/// Called often while an engine thinks. `Break` abandons the game.
pub type Progress<'a> = &'a dyn Fn() -> ControlFlow<()>;

/// The game so far, as a player is shown it.
pub struct GameState<'a> {
    pub referee: &'a dyn Referee,
    pub moves: &'a [MoveCode],
    /// As UCI writes them. Kept only while an outside engine plays.
    pub move_texts: &'a [String],
}

/// What an engine may spend on one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Go {
    Nodes(u64),
    MoveTime(Duration),
    Clock { remaining: BySide<Duration>, increment: Duration, mover: Side },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    /// The move in our notation. Nothing has checked that it is legal, or even a move.
    pub text: String,
    /// The mover's view.
    pub score: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("{detail}")]
    Fault { kind: FaultKind, detail: String },
    #[error("it resigned")]
    Resigned,
    #[error("it declared a draw, and neither side can force mate")]
    Drawn,
    #[error("the game was abandoned")]
    Abandoned,
}

/// An engine that cannot begin has not lost a game: the fault is the operator's or the experiment's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StartError {
    #[error("the engine `{engine}` cannot play: {reason}")]
    Unfit { engine: String, reason: String },
    #[error("the game was abandoned")]
    Abandoned,
}

impl Go {
    /// How long the watchdog waits for a move. It only tells a hang from a loss on time, so it is generous.
    fn patience(&self) -> Duration {
        const GRACE: Duration = Duration::from_secs(5);
        let allowed = match *self {
            Go::Nodes(nodes) => GRACE + Duration::from_millis(nodes.min(u32::MAX.into())),
            Go::MoveTime(time) => time.saturating_mul(2),
            Go::Clock { remaining, mover, .. } => remaining[mover],
        };
        allowed.saturating_add(GRACE)
    }

    /// The time for this move, for an engine that keeps no clock of its own.
    pub fn move_time(&self) -> Option<Duration> {
        match *self {
            Go::Nodes(_) => None,
            Go::MoveTime(time) => Some(time),
            Go::Clock { remaining, increment, mover } => {
                Some((remaining[mover] / 25 + increment * 3 / 4).min(remaining[mover] / 2))
            }
        }
    }
}
