//! Seeded random games against shakmaty.

use bismar_game::Random;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::variant::{Variant as Theirs, VariantPosition};
use shakmaty::{CastlingMode, Position};

use super::*;

#[test]
fn random_games_agree_with_shakmaty() {
    let crazyhouse = changed("chess", "drops = 'captures'\npieces.P.drop_region = '*2-7'");
    let pairs = [
        (builtin("chess"), Theirs::Chess),
        (builtin("chess960"), Theirs::Chess),
        (builtin("antichess"), Theirs::Antichess),
        (builtin("racing-kings"), Theirs::RacingKings),
        (crazyhouse, Theirs::Crazyhouse),
    ];
    for (variant, theirs) in pairs {
        for seed in 0..6 {
            let start = variant.drawn_position(seed);
            let mode = if start.is_some() { CastlingMode::Chess960 } else { CastlingMode::Standard };
            let (mut ours, mut random) =
                (game(&variant.without_history(), &start.unwrap_or_default(), ""), Random::new(seed));
            let setup = ours.position_text().parse::<Fen>().unwrap().into_setup();
            let mut position = VariantPosition::from_setup(theirs, setup, mode).unwrap();
            for _ in 0..200 {
                let legal = position.legal_moves();
                let mut texts: Vec<String> =
                    legal.iter().map(|legal| legal.to_uci(mode).to_string()).collect();
                texts.sort();
                assert_eq!(moves(&*ours), texts, "{} at {}", variant.id(), ours.position_text());
                let Some(&chosen) = legal.get(random.below(legal.len().max(1))) else { break };
                let code = ours.parse_move(&chosen.to_uci(mode).to_string()).unwrap();
                let san = SanPlus::from_move_and_play_unchecked(&mut position, chosen).to_string();
                assert_eq!(ours.parse_move(&san), Ok(code), "{san} at {}", ours.position_text());
                if let (bismar_variants::AnyGame::Fairy(game), Theirs::Chess) = (ours.game(), theirs) {
                    let legal = bismar_game::Game::decode(game, code).unwrap();
                    assert_eq!(bismar_fairy::text::san(&mut game.position(), legal), san);
                }
                ours.play(code).unwrap();
            }
        }
    }
}
