use bismar_game::Random;
use bismar_variants::{AnyGame, Variant};

use super::*;

/// The carried sums and the remembered pawns against a count from scratch, with every weight in play.
#[test]
fn the_carried_score_is_the_sum_of_its_terms() {
    for variant in Variant::builtins() {
        let AnyGame::Fairy(mut game) = variant.start() else { continue };
        let (mut random, untuned) = (Random::new(5), Weights::untuned(variant));
        let values: Vec<f64> = untuned.values().iter().map(|_| random.below(200) as f64 - 100.0).collect();
        let weights = untuned.rounded(&values);
        let mut judge = FairyJudge::new(&game, &weights);
        for ply in 0..80 {
            if game.outcome().is_some() {
                break;
            }
            judge.assess(&game, ply);
            let (carried, mut terms, mut moves) = (judge.frames[ply].carried, Vec::new(), Vec::new());
            assert_eq!(
                carried,
                Carried { surveyed: carried.surveyed, ..judge.evaluation.placement.afresh(&game.position()) },
                "{}",
                variant.id()
            );
            let carried =
                Carried { surveyed: judge.evaluation.survey(&game.position(), &carried), ..carried };
            judge.evaluation.explain(&game.position(), &carried, &mut terms);
            let sum: i64 = terms
                .iter()
                .map(|term| i64::from(weights.values()[usize::from(term.index)]) * i64::from(term.count))
                .sum();
            assert_eq!(
                judge.evaluation.units(&game.position(), &carried),
                sum,
                "{} at ply {ply}",
                variant.id()
            );
            game.legal_moves(&mut moves);
            game.play(*random.pick(&moves));
        }
    }
}

#[test]
fn first_guesses_put_the_chess_pieces_in_their_usual_ranges() {
    let chess = Variant::builtin("chess").unwrap();
    let rules = chess.fairy_rules().unwrap();
    let worths = guess::worths(rules);
    for (id, range) in [("P", 70..130), ("N", 250..380), ("B", 250..400), ("R", 400..620), ("Q", 800..1200)] {
        let worth = worths[rules.pieces.iter().position(|piece| piece.id == id).unwrap()];
        assert!(range.contains(&worth), "{id} is {worth}");
    }
}
