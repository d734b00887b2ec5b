use std::collections::BTreeMap;

use bismar_game::{Game, Random, conformance};
use bismar_tafl::rules::Shieldwall;
use bismar_tafl::text::position_text;
use bismar_tafl::{Move, Tafl};
use bismar_variants::Variant;

use crate::random_setups::{Novelties, any_game, random_game};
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
        let (is_jump, before) = (game.jumped(chosen).is_some(), game.clone());
        game.play(chosen);
        assert_eq!(game.key(), Tafl::new(game.rules(), &game.position()).key(), "{}", story());
        let takes_king = game.outcome().is_some_and(|outcome| outcome.ending == "king-captured");
        assert_eq!(before.would_take_king(chosen), takes_king, "{chosen} after {}", story());
        if game.rules().shieldwall == Shieldwall::Off {
            let takes_man = !game.last_captures().is_empty();
            assert_eq!(before.would_take_man(chosen), takes_man, "{chosen} after {}", story());
        }
        let is_turned = game.last_captures().iter().any(|&man| game.piece_at(man).is_some());
        let by_officer = takes_king && !before.takes_king(chosen.to());
        let events = [
            ("jump", is_jump),
            ("berserk", game.berserker().is_some()),
            ("turned", is_turned),
            ("officers", by_officer),
        ];
        events
            .into_iter()
            .filter(|event| event.1)
            .for_each(|(event, _)| *counts.entry(event).or_default() += 1);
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
        (0..8).for_each(|_| play_beside_twin(&start_of(variant), 200, &mut random, &mut counts));
    }
    assert!(counts["escape"] >= 5 && counts["king-captured"] >= 5, "{counts:?}");
}

#[test]
fn the_fast_code_equals_its_twin_under_random_switches() {
    let (mut random, mut counts) = (Random::new(2), Counts::new());
    for _ in 0..4000 {
        play_beside_twin(&random_game(&mut random, Novelties::default()), 40, &mut random, &mut counts);
    }
    assert!(counts.len() == 9 && counts.values().all(|&count| count >= 10), "too few of some: {counts:?}");
}

#[test]
fn the_fast_code_equals_its_twin_under_random_regions_and_special_men() {
    let [regions, specials] = [true, false].map(|it| Novelties { regions: it, specials: !it });
    let (mut random, mut counts) = (Random::new(4), Counts::new());
    for novelties in [regions, specials, Novelties::ALL].repeat(600) {
        play_beside_twin(&random_game(&mut random, novelties), 30, &mut random, &mut counts);
    }
    assert!(counts.len() == 13 && counts.values().all(|&count| count >= 3), "too few of some: {counts:?}");
}

#[test]
fn every_built_in_and_random_switches_keep_the_contract_of_a_game() {
    for variant in
        Variant::builtins().iter().filter(|variant| variant.family() == bismar_variants::Family::Tafl)
    {
        conformance::check(&start_of(variant), 3, 2, 60);
    }
    let mut random = Random::new(3);
    for seed in 0..400 {
        conformance::check(&any_game(&mut random), seed, 1, 20);
    }
}
