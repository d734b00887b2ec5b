mod attacks_twin;
mod learnt;
mod twin;

use bismar_fairy::Move;
use bismar_fairy::spec::Layers;
use bismar_game::{Game, Random};
use bismar_variants::Variant;

use super::family::Facts;
use super::*;
use crate::family::{Aim, Linear, Solvers, Tactics};
use crate::model::Term;

/// With every weight in play, and each position updated from the one before.
#[test]
fn the_score_is_the_plain_twins_and_the_sum_of_its_terms() {
    for variant in Variant::builtins() {
        let Ok(start) = Fairy::try_from(variant.start()) else { continue };
        let (mut random, untuned, mut game) = (Random::new(5), Weights::untuned(variant), start.clone());
        let weights =
            untuned.rounded(&Vec::from_iter(untuned.values.iter().map(|_| random.below(200) as f64 - 100.0)));
        let (mut family, mut parent) = (game.family(&weights, Kernels::best()), None);
        for ply in 0..160 {
            if game.outcome().is_some() {
                break;
            }
            let (mut facts, mut moves) = (Facts::default(), Vec::new());
            family.update(&game, parent.as_ref(), &mut facts);
            if ply % 13 == 0 {
                family.complete(&game, &mut facts);
                let plain = twin::score(&game.position(), &start.position(), &weights, &family.linear.worths);
                let score = family.linear(&game, &facts);
                // A bitboard cannot tell the two pieces of a shared square apart.
                let is_exact = game.position().rules().spec.layers != Layers::SharedCells;
                assert!(score == plain || !is_exact, "{} at ply {ply}: {score} and {plain}", variant.id());
                let value = |term: &Term| weights.values[usize::from(term.index)] * i32::from(term.count);
                let sum = family.terms(&game, &facts).iter().map(value).sum::<i32>() / trace::PHASES;
                assert_eq!(sum, score, "{} at ply {ply}", variant.id());
                let mut again = Facts::default();
                family.update(&game, None, &mut again);
                let is_recalled = family.recall(&game, &mut again);
                let checks = facts.sums.totals[game.position().mover()][features::Total::SafeChecks as usize];
                assert!(is_recalled || checks > 0);
                assert!(!is_recalled || again.sums == facts.sums && family.linear(&game, &again) == score);
            }
            game.legal_moves(&mut moves);
            game.play(*random.pick(&moves));
            parent = Some(facts);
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

fn evaluated(id: &str, position: &str) -> (ChessFamily, Fairy, Facts) {
    let variant = Variant::builtin(id).unwrap();
    let game = Fairy::try_from(variant.referee_at(position).unwrap().game().clone()).unwrap();
    let (mut family, mut facts) =
        (game.family(&Weights::untuned(&variant), Kernels::best()), Facts::default());
    family.update(&game, None, &mut facts);
    family.complete(&game, &mut facts);
    (family, game, facts)
}

#[test]
fn a_bare_king_is_worse_off_with_less_room_and_in_the_bishops_corner() {
    let score = |pieces: &str| {
        let (family, game, facts) = evaluated("chess", &format!("{pieces} b -"));
        let weights = Weights::untuned(&Variant::builtin("chess").unwrap());
        let (score, position) = (family.linear(&game, &facts), &*game.position());
        assert_eq!(score, twin::score(position, position, &weights, &family.linear.worths));
        score
    };
    assert!(score("K@e1 R@a5 k@e7") > score("K@e1 R@a2 k@e7") + 300);
    assert!(score("K@c6 B@e2 N@d4 k@a8") > score("K@c6 B@d2 N@d4 k@a8") + 5000);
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
        let (family, game, facts) = evaluated(id, &format!("K@a1 Q@d2 n@d5 {rest}"));
        assert_eq!(family.is_bad_capture(&game, &facts, named(&game, "d2d5")), loses, "{id} with {rest}");
    }
}

#[test]
fn a_capture_gains_what_its_effect_adds() {
    let gain = |id| {
        let (family, game, _) = evaluated(id, "K@a1 P@c4 k@h8 r@d5");
        let capture = named(&game, "c4d5");
        tactics::gain(&game.position(), &family.linear.worths, capture)
    };
    assert!(2 * gain("frankfurter") > 3 * gain("chess") && 2 * gain("hostage") > 3 * gain("chess"));
}

#[test]
fn a_quiet_move_is_a_threat_where_the_same_man_can_then_capture() {
    for (id, expected) in [("chess", &[][..]), ("marseillais", &["b1c3"])] {
        let ((family, game, facts), mut threats) =
            (evaluated(id, "K@h1 N@b1 k@h8 q@d5 p@a5 p@g7 P@g2"), Vec::new());
        family.threats(&mut game.position(), &facts, &mut threats);
        assert_eq!(threats.iter().map(|&threat| game.move_text(threat)).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn either_colour_puts_a_victim_back_on_the_same_cell_as_it_sees_the_board() {
    let place = |position| {
        let ((family, game, facts), mut captures) = (evaluated("degraded", position), Vec::new());
        family.captures(&game.position(), &facts, &mut captures);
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
        let sums = evaluated(id, &position).2.sums;
        assert_eq!(sums.placed + sums.related + sums.activity, Default::default(), "{id}");
    }
}

/// The beam makes no other move to see whether it wins.
#[test]
fn every_move_that_wins_in_a_long_turn_is_led_as_one_that_may() {
    let mut wins = 0;
    for variant in Variant::builtins() {
        let Ok(start) = Fairy::try_from(variant.start()) else { continue };
        if !series::has_long_series(start.position().rules()) {
            continue;
        }
        let (family, mut facts) =
            (start.family(&Weights::untuned(variant), Kernels::best()), Facts::default());
        for seed in 0..60 {
            let (mut game, mut random) = (start.clone(), Random::new(seed));
            for _ in 0..150 {
                let (side, mut leads) = (game.chooser(), Vec::new());
                family.leads(&game, &mut facts, Aim::Win, &mut leads);
                assert_eq!(leads.len() as u64, game.count_moves());
                leads.retain(|lead| {
                    game.play(lead.chosen);
                    let outcome = game.outcome();
                    game.undo();
                    let is_win = outcome.is_some_and(|outcome| outcome.result.winner() == Some(side));
                    assert!(
                        lead.may_win || !is_win,
                        "{} in game {seed} of {}",
                        game.move_text(lead.chosen),
                        variant.id()
                    );
                    wins += u32::from(is_win);
                    outcome.is_none()
                });
                if leads.is_empty() {
                    break;
                }
                game.play(random.pick(&leads).chosen);
            }
        }
    }
    assert!(wins > 200, "{wins}");
}
