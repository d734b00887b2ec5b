//! How the family's moves are ordered and pruned. A fit leaves these alone.

use crate::search::params;

params! {
    OrderParams:
    /// What a check adds to a move's rank.
    check = 3000 in 0..=20_000,
    /// What each point of the score that a move gains by its cells adds.
    square = 12 in 0..=200,
    drop_penalty = 600 in 0..=10_000,
    /// For stepping into a pawn's attack, or out of one.
    pawn_danger = 4000 in 0..=20_000,
    /// In a turn of several moves, for each point that the man could take next.
    preparation = 10 in 0..=100,
    /// What a late move may lose by exchange, one ply above the horizon.
    exchange_margin = 60 in 0..=1000,
    /// What a capture may bring beyond its victim's worth.
    capture_surplus = 150 in 0..=2000,
    /// A position whose rough score lies this far outside the window is not surveyed.
    rough_margin = 50 in 0..=2000,
}

/// The search parameters that start elsewhere than in tafl.
pub(crate) const SEARCH_PARAMS: &[(&str, i32)] = &[
    ("root_width", 64),
    ("root_width_per_doubling", 12),
    ("root_keep", 16),
    ("root_keep_per_depth", 5),
    ("aspiration", 25),
    ("unfamiliar_depth", 4),
    ("width", 5),
    ("width_per_depth", 5),
    ("width_on_pv", 10),
    ("surplus_margin", 80),
    ("futility_margin", 110),
    ("futile_width", 1),
    ("capture_margin", 3000),
    ("capture_plies", 10),
    ("capture_width", 6),
    ("threat_plies", 3),
    ("extension_plies", 14),
    ("reduction", 30),
    ("null_depth", 2),
    ("null_reduction", 3),
    ("history_bonus", 150),
];
