use std::collections::BTreeSet;

use bismar_engine::{SIGNATURE, WeightsFile};
use bismar_experiment::{Design, Phase, Report, SpsaFlag, State, load_text, weights_files};
use bismar_game::{GameResult, Side};
use bismar_input::Source;
use bismar_ticket::{FitJob, Hash, Job, Model, Player};

use crate::world::{SKILL, World, tune, warns};

fn fits(world: &World) -> Vec<&FitJob> {
    let jobs = world.log.iter().map(|entry| &entry.1.job);
    jobs.filter_map(|job| if let Job::Fit(fit) = job { Some(fit) } else { None }).collect()
}

fn accepted(report: &Report) -> Vec<bool> {
    tune(report).generations.iter().map(|generation| generation.accepted.unwrap()).collect()
}

#[test]
fn generations_improve_the_weights_and_a_last_match_confirms_them() {
    let mut world = World::new("tune", "name = 'lessons'\nmax_games = 3000\nfit.generation_games = 466");
    let report = world.run();
    let result = tune(&report);
    assert_eq!(accepted(&report), [true; 4]);
    assert_eq!(world.skill(result.weights), world.skill(result.start) + 40);
    assert!(result.gained && result.confirmation.games == 346 && (2850..=3000).contains(&report.games));

    let seeds = |is_confirmation: bool| {
        let streams =
            report.streams.iter().filter(|stream| (stream.phase == Phase::Confirmation) == is_confirmation);
        BTreeSet::from_iter(streams.flat_map(|stream| world.plays(stream.stream)).map(|play| play.seed))
    };
    assert!(seeds(true).is_disjoint(&seeds(false)));

    let text = &weights_files(&report, &world.blobs).unwrap()[0].text;
    let file = WeightsFile::parse(&Source::new("weights.toml", text).unwrap()).unwrap();
    let origin = file.origin.unwrap();
    assert_eq!(Hash::of(&file.weights.to_blob()), result.weights);
    assert_eq!([&origin.variant, &origin.experiment, &origin.signature], ["brandubh", "lessons", SIGNATURE]);
}

#[test]
fn a_budget_is_cut_into_many_short_generations() {
    let generations = |games: u64| {
        let report = World::new("tune", &format!("max_games = {games}\nfit.patience = 20")).run();
        tune(&report).generations.len()
    };
    assert_eq!([400, 1500].map(generations), [1, 5]);
    assert!(generations(3400) >= 12);
}

#[test]
fn a_fit_reads_the_recent_generations_and_their_gates() {
    let mut world = World::new("tune", "max_games = 1000\nfit = { generation_games = 150, history = 2 }");
    world.run();
    assert_eq!(Vec::from_iter(fits(&world).iter().map(|fit| fit.games.len()))[..3], [1, 3, 3]);
    for (range, overlap) in fits(&world)[2].games.iter().zip([0, 0, 150 / 8]) {
        let mut outputs =
            Vec::from_iter(world.log.iter().filter(|entry| entry.0 == range.stream).map(|entry| &entry.2));
        outputs.truncate(outputs.len() - overlap);
        let digest = outputs.iter().fold(Hash::default(), |digest, output| output.extend_digest(digest));
        assert_eq!((range.tickets, range.digest), (outputs.len() as u64, digest));
    }
}

#[test]
fn games_are_on_offer_while_a_fit_runs_and_their_order_changes_nothing() {
    let keys = "max_games = 1000\nfit.generation_games = 160";
    let mut world = World::new("tune", keys);
    let (mut state, mut waiting) = (State::new(&world.plan), Vec::new());
    // The last stream first, so that each fit and gate ends before the games that overlap it.
    while let Some(open) = state.open_streams().pop() {
        if matches!(state.ticket(&world.plan, open.stream, open.counted).unwrap().job, Job::Fit(_)) {
            waiting.push(state.open_streams().iter().map(|it| it.limit - it.counted).sum::<u64>() - 1);
        }
        world.step(&mut state, open.stream);
    }
    assert_eq!(waiting, [20, 0, 0]);
    assert_eq!(state.report(&world.plan), World::new("tune", keys).run());
}

#[test]
fn a_default_tune_adds_the_network_once_the_games_suffice_and_a_failure_spares_the_next_fit() {
    let models = |keys: &str, lesson| {
        let mut world = World::new(
            "tune",
            &format!("max_games = 6000\nfit.generation_games = 660\nfit.patience = 9\n{keys}"),
        );
        world.lesson = lesson;
        world.run();
        String::from_iter(fits(&world).iter().map(|fit| format!("{:?}", fit.model).remove(0)))
    };
    assert_eq!(models("", 8), "LLBBBBB");
    assert_eq!(models("", 0), "LLLBLBL");
    assert_eq!(models("fit.model = 'linear'", 8), "LLLLLLL");
}

#[test]
fn most_training_games_may_stop_early_and_only_tests_charge_for_a_network() {
    for (keys, is_plain) in [("", true), ("side = 'a'", false)] {
        let mut world = World::new("tune", &format!("max_games = 2000\n{keys}"));
        for stream in world.run().streams {
            let plays = world.plays(stream.stream);
            let share =
                plays.iter().filter(|play| play.adjudication.is_some()).count() as f64 / plays.len() as f64;
            let is_training = matches!(stream.phase, Phase::Training | Phase::Gate);
            assert!(
                if is_plain && is_training { (0.6..0.95).contains(&share) } else { share == 0.0 },
                "{stream:?}"
            );
            let is_test = matches!(stream.phase, Phase::Gate | Phase::Confirmation);
            assert!(plays.iter().all(|play| play.equal_cost == (is_plain && is_test)), "{stream:?}");
        }
    }
}

#[test]
fn only_a_fit_of_both_sides_that_names_no_nodes_plays_many_quick_games() {
    let budget = |keys| {
        let plan = World::new("tune", keys).plan;
        let Design::Tune(design) = &plan.design else { panic!() };
        (design.nodes, design.max_games)
    };
    assert_eq!(
        ["", "nodes = 300", "side = 'a'", "method = 'spsa'"].map(budget),
        [(300, 20_000), (300, 3000), (2000, 3000), (2000, 3000)]
    );
}

#[test]
fn a_start_with_a_network_has_it_fitted_in_every_generation() {
    let text = "kind = 'tune'\nvariant = 'copenhagen'\nmax_games = 1200\nfit.patience = 9";
    let mut world = World::of(load_text(&Source::new("test.toml", text).unwrap()).unwrap());
    world.lesson = 0;
    world.run();
    let models = Vec::from_iter(fits(&world).iter().map(|fit| fit.model));
    assert!(models.len() > 2 && models.iter().all(|&model| model == Model::Both), "{models:?}");
}

#[test]
fn later_generations_spar_with_the_start_and_with_those_between() {
    for (sparring, shares) in [(0.0, [0.0, 0.0, 0.0]), (1.0, [2.0 / 3.0, 1.0 / 6.0, 1.0 / 6.0])] {
        let mut world = World::new(
            "tune",
            &format!(
                "max_games = 3000\n[fit]\nmodel = 'Network'\ngeneration_games = 466\nsparring = {sparring:?}"
            ),
        );
        let report = world.run();
        assert!(fits(&world).iter().all(|fit| fit.model == Model::Network));
        let last = report.streams.iter().rfind(|stream| stream.phase == Phase::Training).unwrap();
        let mut seats = [[0.0; 2]; 4];
        for players in Vec::from_iter(world.plays(last.stream).iter().map(|play| play.games[0].clone())) {
            for side in Side::BOTH {
                let Player::Searcher(searcher) = &players[side] else { panic!() };
                let generation = (world.skill(searcher.weights) - world.skill(tune(&report).start)) / 10;
                seats[generation as usize][side as usize] += 1.0 / last.games as f64;
            }
        }
        for (sides, share) in seats.iter().zip(shares) {
            assert!(sides.iter().all(|seen| (seen - share / 2.0_f64).abs() <= share / 3.0), "{seats:?}");
        }
    }
}

#[test]
fn training_stops_when_its_patience_runs_out_and_says_that_it_gained_nothing() {
    for lesson in [-20, 0] {
        let mut world = World::new("tune", "max_games = 3000\nparams.width = 30\nfit.generation_games = 200");
        world.lesson = lesson;
        let report = world.run();
        assert_eq!((accepted(&report), tune(&report).weights), (vec![false; 3], tune(&report).start));
        assert!(!tune(&report).gained && warns(&report, "no-gain"));
    }
}

#[test]
fn no_tune_exceeds_its_budget() {
    for max_games in (20..130).step_by(11) {
        for keys in
            ["", "fit = { generation_games = 2, gate_games = 3 }", "fit.gate_games = 9999", "method = 'spsa'"]
        {
            let report = World::new("tune", &format!("max_games = {max_games}\n{keys}")).run();
            assert!(report.games <= max_games, "{max_games} {keys}");
            assert_eq!(tune(&report).confirmation.games, max_games / 10 * 2);
        }
    }
}

#[test]
fn an_exploiter_plays_one_side_against_a_fixed_opponent_and_values_draws_as_told() {
    let keys =
        "max_games = 1000\nside = 'Defenders'\ndraw_value = 1\nrules.move_limit = 4030\nopponent.nodes = 77";
    let mut world = World::new("tune", keys);
    let report = world.run();
    assert!(fits(&world).iter().all(|fit| fit.side == Some(Side::B) && fit.draw_value == 1.0));
    let games =
        report.streams.iter().flat_map(|stream| world.plays(stream.stream)).flat_map(|play| &play.games);
    let opponent = world.plan.players(0)[0];
    assert!(
        games.clone().count() > 900
            && games.clone().all(|players| &players.a == opponent && &players.b != opponent)
    );

    let (confirmation, mut pairs) = (&tune(&report).confirmation, [0; 5]);
    for (_, _, output) in world.log.iter().filter(|entry| entry.0 == confirmation.stream) {
        let [tuned, start] = [0, 1].map(|index| usize::from(output.games()[index].result != GameResult::A));
        pairs[2 + 2 * tuned - 2 * start] += 1;
    }
    assert_eq!((confirmation.pairs, confirmation.sides.a), (pairs, [0; 3]));
    assert!(tune(&report).gained);
}

#[test]
fn spsa_climbs_and_flags_the_values_that_stall_or_reach_a_limit() {
    let keys = "method = 'spsa'\nmax_games = 2000\n[spsa]\n\
                params = [{ name = 'width', max = 15, c_end = 3, r_end = 0.02 }, { name = 'reduction', r_end = 1e-5 }]";
    let mut world = World::new("tune", keys);
    let report = world.run();
    let [width, reduction] = &tune(&report).paths[..] else { panic!() };
    assert_eq!(
        (width.value.get() as i32, width.flag, reduction.flag),
        (15, Some(SpsaFlag::OnLimit), Some(SpsaFlag::HardlyMoved))
    );
    assert_eq!((width.path[0], width.path.last().unwrap().0), ((0, width.start.get()), 800));
    assert_eq!(world.skill(tune(&report).weights), 15);
    assert!(tune(&report).gained && warns(&report, "spsa-on-limit") && warns(&report, "spsa-hardly-moved"));
}

#[test]
fn spsa_issues_only_its_lag_and_pushes_the_two_players_apart() {
    let keys =
        "method = 'spsa'\nparams.width = 30\nspsa = { lag = 7, params = [{ name = 'width', c_end = 4 }] }";
    let mut world = World::new("tune", keys);
    let mut state = State::new(&world.plan);
    let stream = state.open_streams()[0].stream;
    world.step(&mut state, stream);
    assert_eq!(state.open_stream(stream).map(|open| open.limit), Some(8));
    let players = &world.plays(stream)[0].games[0];
    let (Player::Searcher(plus), Player::Searcher(minus)) = (&players.a, &players.b) else { panic!() };
    // The first of 1,200 pairs is pushed by 4 * 1200^0.101, which is 8.2.
    for searcher in [plus, minus] {
        assert!([8, 9].contains(&searcher.params[SKILL].abs_diff(30)), "{searcher:?}");
    }
    assert!(plus.params[SKILL].abs_diff(minus.params[SKILL]) >= 16);
}
