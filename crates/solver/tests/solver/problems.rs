use bismar_fairy::{Position, study, text};
use bismar_game::{Random, Side};
use bismar_solver::problem::{Answer, MOST_LINES, Stipulation, Variation};
use bismar_test_support::reference_table;
use bismar_variants::{AnyGame, Referee, Variant};

use crate::twin::Twin;
use crate::{random_position, solve, solve_within, variant};

fn position_of(game: &AnyGame) -> Position {
    let AnyGame::Fairy(game) = game else { panic!("not of the chess family") };
    study::timeless(&game.position())
}

/// Those of the chess family whose boards have at most so many squares.
fn games(most_squares: usize) -> impl Iterator<Item = Variant> {
    let fits = move |it: &Variant| {
        it.fairy_rules().is_some_and(|it| it.geometry.squares.iter().count() <= most_squares)
    };
    Variant::builtins().iter().filter(move |it| fits(it)).cloned()
}

fn agrees_with_twin(variant: &Variant, referee: &dyn Referee, text: &str) -> Answer {
    let (stipulation, position): (Stipulation, _) = (text.parse().unwrap(), position_of(referee.game()));
    let mut twin = match text.starts_with("dia") {
        true => Twin { position: position_of(&variant.start()), stipulation, target: Some(position) },
        false => Twin { position, stipulation, target: None },
    };
    let (expected, answer) = (twin.solve(), solve_within(variant, referee, text, u64::MAX));
    let mut firsts = Vec::from_iter(expected.iter().map(|it| text::move_text(twin.position.rules(), it.0)));
    firsts.sort();
    let about = format!("{} {} {text}", variant.id(), referee.position_text());
    assert_eq!(
        (answer.count, &answer.first_moves),
        (Some(expected.iter().map(|it| it.1).sum()), &firsts),
        "{about}"
    );
    assert_eq!(answer.solutions.len() as u64, answer.count.unwrap().min(MOST_LINES as u64), "{about}");
    answer
}

#[test]
fn every_stipulation_finds_what_its_definition_does_in_every_game() {
    let stipulations =
        ["#2", "=2", "h#1.5", "h=1.5", "s#2", "r#2", "ser-#3", "ser-=2", "ser-+2", "ser-h#2", "ser-h=2"];
    let (mut random, mut solved) = (Random::new(1), vec![0; stipulations.len()]);
    let has_check = |it: &Variant| {
        it.fairy_rules()
            .is_some_and(|it| it.traits.has_check_rule && it.has_royals(Side::B) && !it.traits.extends_moves)
    };
    for variant in games(100).filter(|it| it.sides_alternate() && has_check(it)) {
        for referee in
            (0..3).filter_map(|_| random_position(&variant, &mut random)).filter(|it| it.count_moves() < 50)
        {
            for (text, solved) in stipulations.iter().zip(&mut solved) {
                *solved += u32::from(agrees_with_twin(&variant, &*referee, text).count > Some(0));
            }
        }
    }
    assert!(solved.iter().sum::<u32>() > 100, "{solved:?}");
}

#[test]
fn on_a_small_board_longer_and_rarer_problems_agree_with_the_definitions_too() {
    let (mut random, variant) = (Random::new(2), variant("board-4x4"));
    let long =
        ["#3", "r#3", "=3", "h#2.5", "ser-h#4", "exact-#3", "exact-h#1.5", "exact-ser-#4", "exact-ser-h#3"];
    let rare = ["s#1", "s#2", "s#3", "exact-r#2", "ser-s#3"];
    for (stipulations, positions) in [(&long[..], 100), (&rare[..], 1500)] {
        let referees = Vec::from_iter((0..positions).filter_map(|_| random_position(&variant, &mut random)));
        for text in stipulations {
            let solved =
                referees.iter().filter(|it| agrees_with_twin(&variant, &***it, text).count > Some(0));
            assert!(solved.count() > 0, "no {text} had a solution");
        }
    }
}

#[test]
fn no_check_is_left_out_of_the_checking_moves() {
    let (mut random, mut checks) = (Random::new(3), 0);
    for variant in games(256) {
        let starts = (0..8).filter_map(|_| random_position(&variant, &mut random)).chain([variant.referee()]);
        for referee in Vec::from_iter(starts) {
            let mut position = position_of(referee.game());
            for _ in 0..60 {
                let (mut all, mut checking, side) = (Vec::new(), Vec::new(), position.mover());
                position.legal_moves(&mut all);
                if position.outcome().is_some() || all.len() > 400 {
                    break;
                }
                position.checking_moves(&mut checking);
                assert!(checking.iter().all(|it| all.contains(it)));
                for &legal in &all {
                    position.play(legal);
                    let is_check = position.mover() != side && position.is_checked();
                    position.undo();
                    checks += u32::from(is_check);
                    assert!(
                        !is_check || checking.contains(&legal),
                        "{} {} {legal:?}",
                        variant.id(),
                        text::position_text(&position)
                    );
                }
                position.play(*random.pick(&all));
            }
        }
    }
    assert!(checks > 10_000);
}

fn random_game(variant: &Variant, plies: usize, random: &mut Random) -> Option<(Box<dyn Referee>, String)> {
    let (mut referee, mut first) = (variant.referee(), None);
    for _ in 0..plies {
        let moves = referee.legal_moves();
        let choice = *random.pick(Some(&moves[..]).filter(|moves| (1..100).contains(&moves.len()))?);
        first.get_or_insert(referee.move_text(choice));
        referee.play(choice).unwrap();
    }
    Some((referee, first?))
}

#[test]
fn a_proof_game_counts_every_way_to_its_diagram() {
    let mut random = Random::new(4);
    for variant in games(64).filter(Variant::sides_alternate) {
        if let Some((referee, _)) = random_game(&variant, 3, &mut random) {
            assert!(agrees_with_twin(&variant, &*referee, "dia1.5").count >= Some(1), "{}", variant.id());
        }
    }
    // Here castlings, promotions, captures and rebirths all come within a few moves.
    let array = "position=r3k2r/1P4p1/8/3p4/4P3/8/1p4P1/R3K2R|w|KQkq";
    for rule in [
        "rebirth=home castling_after_return=true",
        "drops=captures",
        "capture=explode",
        "layers=alice",
        "checks=true",
    ] {
        let variant = variant(&format!("chess {array} {rule}"));
        for (referee, _) in Vec::from_iter((0..4).filter_map(|_| random_game(&variant, 3, &mut random))) {
            agrees_with_twin(&variant, &*referee, "dia1.5");
        }
        for (referee, first) in Vec::from_iter((0..6).filter_map(|_| random_game(&variant, 5, &mut random))) {
            let answer = solve_within(&variant, &*referee, "dia2.5", u64::MAX);
            assert!(answer.first_moves.contains(&first), "{rule}: {}", referee.position_text());
        }
    }
}

#[test]
fn tafl_has_proof_games_and_stalemates() {
    let answer = solve("brandubh", "/2t4/2t4/2T4/ttTKTtt/3T3/3t3/3t3/", "dia1.5");
    assert_eq!((answer.count, answer.first_moves), (Some(2), vec!["d1-c1".to_owned(), "d2-c2".to_owned()]));
    let answer = solve("tablut goal=corner", "/2tKt4/t8/9/9/9/9/9/9/9/ attackers", "=1");
    assert_eq!(answer.first_moves, ["a2-d2"]);
}

fn notations(variations: &[Variation]) -> Vec<&str> {
    let mut notations = Vec::from_iter(variations.iter().map(|it| it.step.notation.as_str()));
    notations.sort();
    notations
}

#[test]
fn morphys_two_mover_has_its_key_variations_and_set_play() {
    let answer = solve("chess", "kbK5/pp6/1P6/8/8/8/8/R7 w", "#2");
    let key = &answer.solutions[0].play;
    assert_eq!((answer.count, key.step.notation.as_str(), key.is_zugzwang), (Some(1), "Ra6", true));
    let capture = key.next.iter().find(|it| it.step.notation == "bxa6").unwrap();
    assert_eq!((key.next.len(), notations(&capture.next)), (7, vec!["b7#"]));
    assert_eq!(notations(&answer.set_play), ["Bc7", "Bd6", "Be5", "Bf4", "Bg3", "Bh2"]);
    let tries = Vec::from_iter(
        answer.tries.iter().map(|it| (it.step.notation.as_str(), it.refutation.notation.as_str())),
    );
    assert_eq!(tries, [("Ra5", "a6"), ("Rxa7+", "Bxa7")]);
}

#[test]
fn a_threat_hides_the_defences_that_ignore_it() {
    let answer = solve("chess", "7k/p7/5K2/8/8/8/8/1R6 w", "#2");
    let key = &answer.solutions.iter().find(|it| it.play.step.notation == "Kf7").unwrap().play;
    assert_eq!((notations(&key.threats), key.next.len()), (vec!["Rh1#"], 1));
}

#[test]
fn short_solutions_count_unless_the_stipulation_is_exact() {
    let counts = |stipulation| {
        let answer = solve("chess", "7k/8/6K1/8/8/8/8/R7 w", stipulation);
        assert!(answer.solutions.is_sorted_by_key(|it| !it.is_short));
        (answer.count.unwrap(), answer.short_count)
    };
    assert_eq!((counts("#2").1, counts("exact-#2").1, counts("ser-#2").1), (1, 0, 1));
    assert_eq!(counts("#2").0, counts("exact-#2").0 + 1);
    assert_eq!(counts("h#1.5").0, counts("exact-h#1.5").0 + 1);
}

#[test]
fn lines_beyond_the_list_are_still_counted() {
    let variant = variant("chess");
    let answer = agrees_with_twin(&variant, &*variant.referee_at("7k/8/6K1/8/8/8/8/R7 w").unwrap(), "ser-#5");
    assert!(answer.count > Some(5 * MOST_LINES as u64));
}

#[test]
fn too_few_nodes_give_no_count_and_never_a_wrong_one() {
    let variant = variant("chess");
    let referee = variant.referee_at("kbK5/pp6/1P6/8/8/8/8/R7 w").unwrap();
    for stipulation in ["#2", "h#1.5", "ser-#3"] {
        let whole = solve_within(&variant, &*referee, stipulation, u64::MAX);
        for nodes in (1..whole.nodes).step_by(7) {
            let part = solve_within(&variant, &*referee, stipulation, nodes);
            assert!(
                !part.is_complete && (part.count.is_none() || part.count == whole.count),
                "{stipulation} {nodes}"
            );
        }
        assert_eq!(solve_within(&variant, &*referee, stipulation, whole.nodes), whole);
    }
}

#[test]
fn a_turn_of_several_moves_is_one_move_of_a_problem() {
    // The rook needs two moves to mate, and has them in one turn.
    let position = "7k/8/6K1/8/8/8/8/6R1 w";
    assert_eq!(solve("chess", position, "#1").count, Some(0));
    assert_eq!(
        solve("marseillais", position, "#1").first_moves,
        ["g1a1", "g1b1", "g1c1", "g1d1", "g1e1", "g1f1", "g6f7"]
    );
    // One mate can be refused, but not two.
    assert_eq!(solve("refusal", "6k1/5ppp/8/8/8/8/8/KR6 w", "#1").count, Some(0));
    assert_eq!(solve("refusal", "6k1/5ppp/8/8/8/8/8/KRR5 w", "#1").first_moves.len(), 2);
}

#[test]
fn stipulations_read_in_any_case_and_write_back() {
    for text in
        ["#2", "=3", "h#2.5", "h=0.5", "s#4", "r#2", "ser-+5", "ser-h=9", "ser-s#3", "exact-ser-#4", "dia4.5"]
    {
        assert_eq!(format!(" {} ", text.to_uppercase()).parse::<Stipulation>().unwrap().to_string(), text);
    }
    for text in [
        "",
        "#",
        "2",
        "#0",
        "#2.5",
        "ser-h#2.5",
        "+2",
        "ser-r#2",
        "ser-dia3",
        "x#2",
        "#999",
        "#2x",
        "é2",
        "#-1",
    ] {
        assert!(text.parse::<Stipulation>().is_err(), "{text}");
    }
}

fn check_rows(file: &str, are_long: bool) {
    for row in reference_table(file).unwrap().iter().filter(|row| row["source"].ends_with("long") == are_long)
    {
        let answer = solve(&row["game"], &row["position"], &row["stipulation"]);
        let first_moves =
            if answer.first_moves.is_empty() { "-".to_owned() } else { answer.first_moves.join(" ") };
        assert_eq!(
            (answer.count, &first_moves),
            (row["solutions"].parse().ok(), &row["first_moves"]),
            "{}",
            row["id"]
        );
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn published_games_and_problems_have_their_solutions() {
    check_rows("problems/problems.tsv", false);
}

#[test]
#[ignore = "needs ../shared/data, and time"]
fn at_length_the_long_problems_have_their_solutions() {
    check_rows("problems/problems.tsv", true);
    check_rows("problems/longer.tsv", false);
}
