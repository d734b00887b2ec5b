//! The rules, checked against written cases and against a plain twin of the fast code.

mod cases;
mod random_games;
mod random_setups;
mod reference;
mod strongholds;
mod text;
mod twin;

use bismar_game::Game;
use bismar_tafl::text::{parse_move, split_moves};
use bismar_tafl::{Move, Tafl};
use bismar_variants::{AnyGame, Variant};

fn start_of(variant: &Variant) -> Tafl {
    let AnyGame::Tafl(game) = variant.start() else { panic!("not tafl") };
    game
}

fn builtin(id: &str) -> Tafl {
    start_of(&Variant::builtin(id).unwrap())
}

fn after(mut game: Tafl, moves: &str) -> Tafl {
    for text in split_moves(moves) {
        game.play(parse_move(&game, &text).unwrap());
    }
    game
}

fn legal_moves(game: &Tafl) -> Vec<Move> {
    let mut moves = Vec::new();
    game.legal_moves(&mut moves);
    moves.sort();
    moves
}
