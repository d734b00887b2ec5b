use std::cell::Cell;

use bismar_game::toys::Heap;
use bismar_game::{BySide, Random, Side};
use bismar_tafl::{Piece, Point, Size, Tafl};
use bismar_variants::{Changes, Generate, Symmetry, Variant};

use super::*;
use crate::history::History;
use crate::solvable::Solvable;

const CARRY_ON: &dyn Fn() -> ControlFlow<()> = &|| ControlFlow::Continue(());

impl Solvable for Heap {
    fn sides_alternate(&self) -> bool {
        false
    }

    fn skip(&mut self) {
        unreachable!("no proof skips a move")
    }
}

impl Provable for Heap {
    fn history(&self) -> History {
        History {
            may_win_by_waiting: BySide::both(false),
            forbids_repeats: false,
            is_on_the_brink: false,
            turns_to_repetition: u32::MAX,
            turns_to_limit: u32::MAX,
        }
    }
}

fn ask<G: Provable>(game: &G, goal: Goal, side: Side, within: u32, nodes: u64) -> Proof {
    let mut budget = Budget::new(nodes, CARRY_ON);
    answer_all(game, &[Question { goal, side, within }], &mut budget).unwrap().remove(0)
}

fn start(id: &str, keys: &[&str]) -> Tafl {
    let changes = keys.iter().try_fold(Changes::default(), |changes, key| changes.assignment(key));
    let AnyGame::Tafl(game) = Variant::builtin(id).unwrap().with(&changes.unwrap()).unwrap().start() else {
        panic!("not tafl")
    };
    game
}

fn after(mut game: Tafl, line: &[String]) -> Tafl {
    line.iter().for_each(|text| game.play(bismar_tafl::text::parse_move(&game, text).unwrap()));
    game
}

#[test]
fn the_opponents_say_in_a_turn_does_not_end_it() {
    for (id, rooks, answer) in
        [("refusal", "RR5", Answer::Yes), ("compromise", "RR5", Answer::Yes), ("refusal", "R6", Answer::No)]
    {
        let referee =
            Variant::builtin(id).unwrap().referee_at(&format!("6k1/5ppp/8/8/8/8/8/K{rooks} w")).unwrap();
        let AnyGame::Fairy(game) = referee.game() else { panic!("{id}") };
        assert_eq!(ask(game, Goal::Win, Side::A, 1, 1_000_000).answer, answer, "{id} with {rooks}");
    }
}

#[test]
fn a_turn_of_several_moves_counts_once() {
    for stones in 1..14 {
        let winner = if stones % 4 == 0 { Side::B } else { Side::A };
        let turns = u32::div_ceil(stones, 4);
        let answer = |side, within| ask(&Heap::new(stones), Goal::Win, side, within, 1_000_000);
        let won = answer(winner, 5);
        assert_eq!((won.answer, won.question.within), (Answer::Yes, turns), "{stones} stones");
        assert_eq!(won.line.iter().filter(|text| *text == "Take").count(), stones as usize);
        assert_eq!(answer(winner, turns - 1).answer, Answer::No);
        assert_eq!(answer(!winner, 5).answer, Answer::No);
    }
}

#[test]
fn too_few_nodes_give_unknown_and_never_no() {
    let answers: Vec<Answer> =
        (0..200).map(|nodes| ask(&Heap::new(7), Goal::Win, Side::A, 2, nodes).answer).collect();
    assert_eq!((answers[0], answers[199]), (Answer::Unknown, Answer::Yes));
    assert!(!answers.contains(&Answer::No));
}

#[test]
fn a_king_with_two_ways_out_wins_in_two() {
    let game = start("tablut", &["position=/9/9/2t6/1tK6/2t6/9/9/9/9/ defenders", "goal=corner"]);
    let proof = ask(&game, Goal::Win, DEFENDERS, 4, 100_000);
    assert_eq!((proof.answer, proof.question.within), (Answer::Yes, 2));
    assert_eq!(after(game.clone(), &proof.line).outcome().unwrap().ending, "escape");
    assert_eq!(ask(&game, Goal::Win, DEFENDERS, 1, 100_000).answer, Answer::No);
}

#[test]
fn murrays_array_has_a_fortress_in_four_and_none_in_one() {
    let game = start("perkis19", &[]);
    let proof = ask(&game, Goal::Fortress, DEFENDERS, 6, 1_000_000);
    assert_eq!((proof.answer, proof.question.within, proof.line.len()), (Answer::Yes, 4, 8));
    assert!(study::fortress(&after(game.clone(), &proof.line)).is_some());
    assert_eq!(ask(&game, Goal::Fortress, DEFENDERS, 1, 1_000_000).answer, Answer::No);
}

#[test]
fn the_shortcut_allows_for_the_other_endings() {
    let answer = |rule| ask(&start("perkis19", &[rule]), Goal::Fortress, DEFENDERS, 4, 100_000).answer;
    for rule in ["move_limit=9", "no_move=draw", "encirclement=clear-of-edge", "repetition_count=2"] {
        assert_eq!(answer(rule), Answer::Yes, "{rule}");
    }
    for rule in ["move_limit=8", "repetition=illegal"] {
        assert_ne!(answer(rule), Answer::Yes, "{rule}");
    }
}

#[test]
fn the_shortcut_sees_a_ring_that_closes_first() {
    // The defenders need only f5-f4, but a10-f10 shuts them in.
    let position = "position=/11/5t5/4tTt4/3tT1Tt3/2tT1T1Tt2/1t1T1K1T1t1/2tT3Tt2/3tTTTt3/4t1t4/t10/11/";
    let answer =
        |rule| ask(&start("fetlar", &[position, rule]), Goal::Fortress, DEFENDERS, 3, 1_000_000).answer;
    assert_eq!(answer("encirclement=off"), Answer::Yes);
    assert_eq!(answer("encirclement=clear-of-edge"), Answer::No);
}

/// A diamond that two moves would make a fortress, among random attackers, after a few random moves.
fn random_siege(random: &mut Random) -> Tafl {
    let rules = [
        "empty_throne_hostile_to=",
        "throne_stop=",
        "encirclement=off",
        "encirclement=using-edge",
        "encircled=king",
        "repetition_count=2",
        "no_move=draw",
        "defender_range=1",
        "occupied_throne_hostile_to=defenders",
        "move_limit=5",
    ];
    let diamond = "position=/11/11/5T5/4T1T4/3T1T1T3/2T1TK1T3/3T3T3/4TTT4/11/11/5t5/";
    let bare = start("fetlar", &[diamond, *random.pick(&rules)]);
    let mut position = bare.position();
    let outside =
        Point::all(Size::square(11)).filter(|at| at.file().abs_diff(5) + at.rank().abs_diff(5) == 4);
    position.pieces.extend(outside.filter(|_| random.below(4) > 0).map(|point| (point, Piece::ATTACKER)));
    let mut game = Tafl::new(bare.rules(), &position);
    for _ in 0..random.below(4) {
        let mut moves = Vec::new();
        game.legal_moves(&mut moves);
        if game.outcome().is_none() {
            game.play(*random.pick(&moves));
        }
    }
    game
}

#[test]
fn whatever_the_shortcut_proves_holds_against_every_reply() {
    let mut random = Random::new(4);
    let mut proved = 0;
    for game in (0..100).map(|_| random_siege(&mut random)).filter(|game| game.outcome().is_none()) {
        let mut budget = Budget::new(u64::MAX, CARRY_ON);
        if let Some(found) = study::forced_fortress(&game, 2, &mut budget).unwrap() {
            let question = Question { goal: Goal::Fortress, side: DEFENDERS, within: found.within };
            let confirmed = Force::search(&game, question).succeeds(found.within, &mut budget).unwrap();
            assert!(confirmed, "{:?} {:?}", game.position(), game.rules());
            proved += 1;
        }
    }
    assert!(proved >= 20, "only {proved} positions were proved");
}

#[test]
fn a_third_of_the_quick_job_finds_the_flaws_of_the_seventy_arrays() {
    let generate = Generate { points: None, symmetry: Symmetry::Full, defenders: None, limit: 70 };
    let (mut fortresses, mut anchors) = (Vec::new(), Vec::new());
    let job = ProofJob { nodes: quick_job(Family::Tafl).nodes / 3, ..quick_job(Family::Tafl) };
    for (name, array) in Variant::builtin("perkis19").unwrap().colourings(&generate).unwrap() {
        let proofs = answer(&array, &array.start(), &job, CARRY_ON).unwrap();
        for proof in proofs.iter().filter(|proof| proof.answer == Answer::Yes) {
            match (proof.question.goal, proof.question.within) {
                (Goal::Fortress, 4) => fortresses.push(name.clone()),
                (Goal::Anchor, 1) => anchors.push(name.clone()),
                other => panic!("{name}: {other:?}"),
            }
        }
    }
    assert_eq!(fortresses, ["ABCD", "ABCEH", "ABCF", "ABCG", "ABCI", "ABCJ", "ABCK"]);
    assert_eq!(anchors.len(), 19);
    assert!(anchors.iter().all(|name| name.starts_with("AB")));
}

#[test]
fn a_job_can_be_abandoned() {
    let calls = Cell::new(0);
    let progress = || {
        if calls.replace(calls.get() + 1) < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let variant = Variant::builtin("perkis19").unwrap();
    assert_eq!(answer(&variant, &variant.start(), &quick_job(Family::Tafl), &progress), None);
    assert_eq!(calls.get(), 3);
}

#[test]
fn a_stronghold_that_could_be_jumped_is_left_unknown() {
    let variant = Variant::builtin("berserk").unwrap();
    let question = |goal| Question { goal, side: DEFENDERS, within: 1 };
    let job =
        ProofJob { questions: [Goal::Win, Goal::Fortress, Goal::Anchor].map(question).into(), nodes: 10_000 };
    let proofs = answer(&variant, &variant.start(), &job, &|| ControlFlow::Continue(())).unwrap();
    assert_eq!(
        Vec::from_iter(proofs.iter().map(|it| it.answer)),
        [Answer::No, Answer::Unknown, Answer::Unknown]
    );
}

fn settled(id: &str, keys: &[&str]) -> Vec<(Goal, Side, u32, usize)> {
    let changes = keys.iter().try_fold(Changes::default(), |changes, key| changes.assignment(key));
    let variant = Variant::builtin(id).unwrap().with(&changes.unwrap()).unwrap();
    let proofs = answer(&variant, &variant.start(), &quick_job(variant.family()), CARRY_ON).unwrap();
    let proved = proofs.iter().filter(|proof| proof.answer == Answer::Yes);
    proved
        .map(|Proof { question, line, .. }| (question.goal, question.side, question.within, line.len()))
        .collect()
}

#[test]
fn a_table_settles_a_small_ending_unless_repetition_or_a_limit_could_overrule_it() {
    let (won, drawn) = ("position=K@e11 Q@a7 k@c7 r@c9 w", "position=K@g3 Q@g5 k@a7 r@c7 w");
    assert_eq!(settled("polgar-superstar", &[won]), [(Goal::Win, Side::A, 14, 27)]);
    assert_eq!(settled("polgar-superstar", &[drawn]), [(Goal::Draw, Side::A, 0, 0)]);
    assert_eq!(settled("polgar-superstar", &[won, "move_limit=20"]), []);
    assert_eq!(settled("polgar-superstar", &[drawn, "repetition=b-loses"]), []);
    assert_eq!(settled("chess", &["position=k@c6 r@h7 K@a8 w -"]), [(Goal::Win, Side::B, 3, 6)]);
    assert_eq!(settled("chess", &[]), []);
}

/// Every move is tried, under the game's own rules and with no table.
fn plainly_wins<G: Provable>(game: &mut G, side: Side, turns: u32) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.result.winner() == Some(side);
    }
    let (is_ours, mut moves) = (game.chooser() == side, Vec::new());
    if is_ours && turns == 0 {
        return false;
    }
    game.legal_moves(&mut moves);
    let decides = |legal| {
        game.play(legal);
        let wins = plainly_wins(game, side, turns - u32::from(is_ours));
        game.undo();
        wins == is_ours
    };
    moves.into_iter().any(decides) == is_ours
}

#[test]
fn the_table_of_positions_changes_no_answer_whatever_repetition_and_the_move_limit_do() {
    let (mut random, mut answers) = (Random::new(5), [0; 2]);
    let rules = [
        "repetition=draw",
        "repetition_count=2",
        "repetition=illegal",
        "repetition=b-loses",
        "repetition=win",
        "move_limit=9",
    ];
    for rule in rules {
        let keys = ["files=3", "ranks=4", "position=K@a1 R@c1 k@b4 w", rule];
        let changes = keys.iter().try_fold(Changes::default(), |changes, key| changes.assignment(key));
        let AnyGame::Fairy(start) =
            Variant::builtin("gardner").unwrap().with(&changes.unwrap()).unwrap().start()
        else {
            panic!("not of the chess family")
        };
        for _ in 0..60 {
            let mut game = start.clone();
            for _ in 0..2 * random.below(6) {
                let mut moves = Vec::new();
                game.legal_moves(&mut moves);
                if game.outcome().is_none() {
                    game.play(*random.pick(&moves));
                }
            }
            let turns = 2 + random.below(3) as u32;
            let wins = plainly_wins(&mut game, Side::A, turns);
            assert_eq!(ask(&game, Goal::Win, Side::A, turns, u64::MAX).answer == Answer::Yes, wins, "{rule}");
            answers[usize::from(wins)] += 1;
        }
    }
    assert!(answers.iter().all(|&count| count > 50), "{answers:?}");
}
