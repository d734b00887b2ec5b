//! The contract of [`Game`], checked by random play. Run it on every game.

use std::collections::BTreeSet;

use crate::{Game, Random};

/// Plays seeded random games of at most `max_plies`, and panics where `start` breaks the contract.
pub fn check<G: Game>(start: &G, seed: u64, games: usize, max_plies: usize) {
    let mut random = Random::new(seed);
    for _ in 0..games {
        let mut game = start.clone();
        let mut earlier: Vec<(u64, Vec<G::Move>)> = Vec::new();
        while game.outcome().is_none() && earlier.len() < max_plies {
            let moves = checked_moves(&game);
            for &stale in earlier.iter().rev().take(2).flat_map(|(_, moves)| moves.iter().step_by(7)) {
                assert_eq!(game.is_legal(stale), moves.contains(&stale), "is_legal({stale:?})");
            }
            let replies: u64 = moves.iter().map(|&legal| game.count_replies_to(legal)).sum();
            assert_eq!(game.count_replies(&moves), replies, "count_replies");
            let key = game.key();
            game.play(*random.pick(&moves));
            earlier.push((key, moves));
        }
        while let Some((key, moves)) = earlier.pop() {
            game.undo();
            assert_eq!(game.key(), key, "undo restores the key");
            assert_eq!(game.outcome(), None, "undo reopens the game");
            assert_eq!(moves_of(&game), moves, "undo restores the moves and their order");
        }
    }
}

fn moves_of<G: Game>(game: &G) -> Vec<G::Move> {
    let mut moves = Vec::new();
    game.legal_moves(&mut moves);
    moves
}

fn checked_moves<G: Game>(game: &G) -> Vec<G::Move> {
    let moves = moves_of(game);
    assert!(!moves.is_empty(), "an unfinished game has a move");
    assert_eq!(game.count_moves(), moves.len() as u64, "count_moves");
    let texts: BTreeSet<String> = moves.iter().map(|&legal| game.move_text(legal)).collect();
    assert_eq!(texts.len(), moves.len(), "each move has its own text");
    for &legal in &moves {
        assert!(game.is_legal(legal), "is_legal({legal:?})");
        assert_eq!(game.decode(game.encode(legal)), Some(legal), "a stored move reads back");
    }
    moves
}
