use std::collections::BTreeMap;

use bismar_game::{Game, Random, conformance};
use bismar_tafl::text::position_text;
use bismar_tafl::{Move, Tafl};
use bismar_variants::Variant;

use crate::random_setups::random_game;
use crate::twin::Twin;
use crate::{legal_moves, start_of};

/// How often each ending, or other rare event, came up.
type Counts = BTreeMap<&'static str, usize>;

/// Uniform moves would hardly ever capture or repeat.
fn lively_move(game: &mut Tafl, moves: &[Move], played: &[Move], random: &mut Random) -> Move {
    let back = played.iter().rev().nth(1).map(|last| Move::new(last.to(), last.from()));
    match random.below(3) {
        0 => back.filter(|back| moves.contains(back)).unwrap_or(*random.pick(moves)),
        1 => *random.pick(moves),
        _ => {
            let sample: Vec<Move> = (0..20).map(|_| *random.pick(moves)).collect();
            let gain = |&legal: &Move| {
                game.play(legal);
                let gain = game.last_captures().len() + usize::from(game.outcome().is_some());
                game.undo();
                gain
            };
            sample.into_iter().max_by_key(gain).unwrap()
        }
    }
}

fn play_beside_twin(start: &Tafl, max_plies: usize, random: &mut Random, counts: &mut Counts) {
    let (mut game, mut twin) = (start.clone(), Twin::new(start.rules(), &start.position()));
    let mut played = Vec::new();
    while played.len() < max_plies {
        let story =
            || format!("{} then {played:?} under {:?}", position_text(&start.position()), start.rules());
        assert_eq!(game.position(), twin.position(), "{}", story());
        assert_eq!(game.outcome(), twin.outcome(), "{}", story());
        if let Some(outcome) = game.outcome() {
            *counts.entry(outcome.ending).or_default() += usize::from(!played.is_empty());
            return;
        }
        let moves = legal_moves(&game);
        assert_eq!(moves, twin.legal_moves(), "{}", story());
        assert_eq!(game.count_moves(), moves.len() as u64, "{}", story());
        let replies: u64 = moves.iter().map(|&legal| game.count_replies_to(legal)).sum();
        let counted = game.count_replies(&moves);
        assert_eq!(counted, replies, "{}", story());
        let chosen = lively_move(&mut game, &moves, &played, random);
        game.play(chosen);
        twin.play(chosen);
        played.push(chosen);
        let is_far = |man: &bismar_tafl::Point| {
            man.file().abs_diff(chosen.to().file()) + man.rank().abs_diff(chosen.to().rank()) > 1
        };
        *counts.entry("shieldwall").or_default() += usize::from(game.last_captures().iter().any(is_far));
        *counts.entry("pass").or_default() += usize::from(chosen == Move::PASS);
    }
}

#[test]
fn the_fast_code_equals_its_twin_on_every_built_in() {
    let (mut random, mut counts) = (Random::new(1), Counts::new());
    for variant in
        Variant::builtins().iter().filter(|variant| variant.family() == bismar_variants::Family::Tafl)
    {
        (0..4).for_each(|_| play_beside_twin(&start_of(variant), 200, &mut random, &mut counts));
    }
    assert!(counts["escape"] >= 5 && counts["king-captured"] >= 5, "{counts:?}");
}

#[test]
fn the_fast_code_equals_its_twin_under_random_switches() {
    let (mut random, mut counts) = (Random::new(2), Counts::new());
    for _ in 0..4000 {
        play_beside_twin(&random_game(&mut random), 40, &mut random, &mut counts);
    }
    assert!(counts.len() == 9 && counts.values().all(|&count| count >= 10), "too few of some: {counts:?}");
}

#[test]
fn every_built_in_and_random_switches_keep_the_contract_of_a_game() {
    for variant in
        Variant::builtins().iter().filter(|variant| variant.family() == bismar_variants::Family::Tafl)
    {
        conformance::check(&start_of(variant), 3, 2, 60);
    }
    let mut random = Random::new(3);
    for seed in 0..200 {
        conformance::check(&random_game(&mut random), seed, 1, 20);
    }
}
