use serde::{Deserialize, Serialize};

use crate::Side;

/// The ending of a game that an experiment's `max_plies` stopped. It counts as a draw.
pub const PLY_CAP: &str = "ply-cap";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameResult {
    A,
    B,
    Draw,
}

impl GameResult {
    #[inline]
    pub const fn win_for(side: Side) -> Self {
        match side {
            Side::A => GameResult::A,
            Side::B => GameResult::B,
        }
    }

    #[inline]
    pub const fn winner(self) -> Option<Side> {
        match self {
            GameResult::A => Some(Side::A),
            GameResult::B => Some(Side::B),
            GameResult::Draw => None,
        }
    }

    /// 0, 1 or 2: also the side's cell in `[losses, draws, wins]`.
    pub fn half_points(self, side: Side) -> usize {
        self.winner().map_or(1, |winner| if winner == side { 2 } else { 0 })
    }
}

/// How a game ended by its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub result: GameResult,
    /// The rule that ended it, in kebab case, such as `escape`. Records store this name.
    pub ending: &'static str,
}

impl Outcome {
    #[inline]
    pub const fn win(side: Side, ending: &'static str) -> Self {
        Outcome { result: GameResult::win_for(side), ending }
    }

    #[inline]
    pub const fn draw(ending: &'static str) -> Self {
        Outcome { result: GameResult::Draw, ending }
    }
}
