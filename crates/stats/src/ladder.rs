//! Whether a verdict survives stronger play.

use serde::{Deserialize, Serialize};

use crate::Interval;
use crate::balance::Verdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Summary {
    /// Shown to be drawn too often, whatever its score. [`summarise`] never says so: it sees no draws.
    Drawish,
    /// Proved to be won, or drawn by a fortress. [`summarise`] never says so either.
    Broken,
    Flips,
    StrengthDependent,
    BalancedOnAllRungs,
    FavoursAOnAllRungs,
    FavoursBOnAllRungs,
    Undecided,
}

pub fn summarise(rungs: &[(Interval, Verdict)]) -> Summary {
    let highest_lower = rungs.iter().map(|(interval, _)| interval.lower).fold(0.0, f64::max);
    let lowest_upper = rungs.iter().map(|(interval, _)| interval.upper).fold(1.0, f64::min);
    if highest_lower >= 0.5 && lowest_upper <= 0.5 {
        return Summary::Flips;
    }
    if highest_lower > lowest_upper {
        return Summary::StrengthDependent;
    }
    let shared = rungs.first().map(|rung| rung.1).filter(|&first| rungs.iter().all(|rung| rung.1 == first));
    match shared {
        Some(Verdict::Balanced) => Summary::BalancedOnAllRungs,
        Some(Verdict::FavoursA) => Summary::FavoursAOnAllRungs,
        Some(Verdict::FavoursB) => Summary::FavoursBOnAllRungs,
        Some(Verdict::Undecided) | None => Summary::Undecided,
    }
}
