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
        let worth = worths[rules.piece_types.iter().position(|piece| piece.id == id).unwrap()];
        assert!(range.contains(&worth), "{id} is {worth}");
    }
}

fn judged(id: &str, position: &str) -> (FairyJudge, Fairy) {
    let variant = Variant::builtin(id).unwrap();
    let AnyGame::Fairy(game) = variant.referee_at(position).unwrap().game().clone() else { panic!("{id}") };
    let mut judge = FairyJudge::new(&game, &Weights::untuned(&variant));
    judge.assess(&game, 0);
    (judge, game)
}

fn named(game: &Fairy, text: &str) -> Move {
    bismar_fairy::text::parse_move(&mut game.position(), text).unwrap()
}

#[test]
fn a_capture_loses_only_where_it_can_be_answered() {
    let cases = [
        ("chess", "k@h8 p@e6", true),
        // The queen leaves with her second move, but not if she may move only once.
        ("marseillais", "k@h8 p@e6", false),
        ("marseillais", "k@h8 p@e6 made:1", true),
        ("progressive-english", "k@h8 p@e6 w - - 0 2", true),
        // She lands on the other board.
        ("alice", "k@h8 p@e6", false),
        ("alice", "k@h8 p'@e6", true),
        // A king may not take her there while that board has a protector.
        ("alice", "k'@e6", true),
        ("alice", "k'@e6 P'@c4", false),
    ];
    for (id, rest, loses) in cases {
        let (judge, game) = judged(id, &format!("K@a1 Q@d2 n@d5 {rest}"));
        assert_eq!(judge.is_losing(&game, named(&game, "d2d5")), loses, "{id} with {rest}");
    }
}

#[test]
fn a_capture_gains_what_its_effect_adds() {
    let gain = |id| {
        let (judge, game) = judged(id, "K@a1 P@c4 k@h8 r@d5");
        let capture = named(&game, "c4d5");
        tactics::gain(&game.position(), &judge.evaluation.worths, capture)
    };
    assert!(2 * gain("frankfurter") > 3 * gain("chess") && 2 * gain("hostage") > 3 * gain("chess"));
}

#[test]
fn a_quiet_move_is_a_threat_where_the_same_man_can_then_capture() {
    for (id, expected) in [("chess", &[][..]), ("marseillais", &["b1c3"])] {
        let ((judge, game), mut threats) = (judged(id, "K@h1 N@b1 k@h8 q@d5 p@a5 p@g7 P@g2"), Vec::new());
        judge.threats(&game, 0, true, &mut threats);
        assert_eq!(threats.iter().map(|&threat| game.move_text(threat)).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn either_colour_puts_a_victim_back_on_the_same_cell_as_it_sees_the_board() {
    let place = |position| {
        let ((judge, game), mut captures) = (judged("degraded", position), Vec::new());
        judge.captures(&game, 0, &mut captures);
        let position = game.position();
        position.rules().geometry.seen_by(position.mover(), captures[0].place().unwrap())
    };
    assert_eq!(place("4k3/8/8/3n4/4P3/8/8/4K3 w"), place("4k3/8/8/4p3/3N4/8/8/4K3 b"));
    assert_eq!(place("4k3/8/8/3r4/4P3/8/8/4K3 w"), place("4k3/8/8/4p3/3R4/8/8/4K3 b"));
}

#[test]
fn equal_armies_score_nothing_for_either_colour() {
    let starts =
        ["chess", "grand", "shogi", "xiangqi", "de-vasa", "chu-shogi", "maka-dai-dai-shogi", "tai-shogi"]
            .map(|id| (id, Variant::builtin(id).unwrap().referee().position_text()));
    let two_kings_each = ("rex-multiplex", "k7/1p6/4k3/8/8/4K3/1P6/K7 w".to_owned());
    for (id, position) in starts.into_iter().chain([two_kings_each]) {
        let carried = judged(id, &position).0.frames[0].carried;
        assert_eq!(carried.placed + carried.related + carried.surveyed, Default::default(), "{id}");
    }
}
