//! Plays other people's engines, and other builds of ours, over UCI, USI, UCCI, XBoard's protocol or OpenTafl's.
//!
//! A worker runs only the engines that its operator has listed, and the programs of senders whom the operator
//! allows. A ticket may set a listed engine's numbers and choices, but no free text, which it could take for a path.

mod bench;
mod builtin;
mod dialect;
mod listing;
pub mod notation;
mod offer;
mod opentafl;
mod options;
mod pipes;
mod pool;
mod preset;
mod process;
mod running;
mod session;
mod uci;
mod usage;
mod xboard;

use std::ops::ControlFlow;
use std::time::Duration;

use bismar_game::{BySide, MoveCode, Side};
use bismar_ticket::FaultKind;
use bismar_variants::Referee;

pub use bench::Benches;
pub use dialect::{DEFINITION_OPTION, ERROR_PREFIX};
pub use listing::{Listing, ListingError};
pub use offer::Offer;
pub use pool::Pool;
pub use preset::{Preset, PresetError};
pub(crate) use session::Session;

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
    Depth(u32),
    MoveTime(Duration),
    Clock { remaining: BySide<Duration>, increment: Duration, moves_to_go: Option<u32>, mover: Side },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    /// The move in our notation. Nothing has checked that it is legal, or even a move.
    pub text: String,
    pub info: Info,
}

/// What an engine last said of its search. A figure that it did not give is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Info {
    /// The mover's view.
    pub score: Option<i32>,
    pub depth: u32,
    pub nodes: u64,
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
            Go::Depth(depth) => Duration::from_secs(60) * depth,
            Go::MoveTime(time) => time.saturating_mul(2),
            Go::Clock { remaining, mover, .. } => remaining[mover],
        };
        allowed.saturating_add(GRACE)
    }

    /// The time for this move, for an engine that keeps no clock of its own.
    pub fn move_time(&self) -> Option<Duration> {
        match *self {
            Go::Nodes(_) | Go::Depth(_) => None,
            Go::MoveTime(time) => Some(time),
            Go::Clock { remaining, increment, moves_to_go, mover } => Some(
                (remaining[mover] / moves_to_go.map_or(25, |moves| moves + 1) + increment * 3 / 4)
                    .min(remaining[mover] / 2),
            ),
        }
    }
}
