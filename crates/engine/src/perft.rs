//! Perft for any game. It is not generic, so that it is compiled here, as optimised as the search, whoever calls it.

use bismar_game::Leaves;
use bismar_variants::{AnyGame, with_game};

pub fn perft(game: &mut AnyGame, depth: u32, leaves: Leaves) -> u64 {
    with_game!(game, game => bismar_game::perft(game, depth, leaves))
}

pub fn divide(game: &mut AnyGame, depth: u32, leaves: Leaves) -> Vec<(String, u64)> {
    with_game!(game, game => bismar_game::divide(game, depth, leaves))
}
