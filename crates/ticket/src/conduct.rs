//! What a test asks of all its games, besides the rules.

use serde::{Deserialize, Serialize};

use crate::Outside;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conduct {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resign: Option<ResignRule>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draw: Option<DrawRule>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock_scale: Option<ClockScale>,
}

/// A player loses once so many of its own scores in a row are at least `score` against it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResignRule {
    pub movecount: u32,
    pub score: i32,
    /// Whether as many of its opponent's scores must agree.
    pub twosided: bool,
}

/// From move `movenumber`, a game is drawn once `movecount` scores in a row of each player are within `score` of 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DrawRule {
    pub movenumber: u32,
    pub movecount: u32,
    pub score: i32,
}

/// Clocks are meant for a machine on which the yardstick searches `nps` nodes a second. A slower one gets more time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockScale {
    pub nps: u64,
    /// The engine whose `bench` is timed. Without one, our own engine is.
    pub yardstick: Option<Box<Outside>>,
}

impl Conduct {
    pub fn is_plain(&self) -> bool {
        *self == Conduct::default()
    }

    pub fn yardstick(&self) -> Option<&Outside> {
        self.clock_scale.as_ref()?.yardstick.as_deref()
    }
}
