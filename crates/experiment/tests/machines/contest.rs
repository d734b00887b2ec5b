use bismar_experiment::{Findings, IntervalKind, State, load_text};
use bismar_input::Source;
use bismar_stats::elo::Estimate;
use bismar_stats::sprt::{Decision, Sprt};

use crate::world::{World, contest, warns};

#[test]
fn a_fixed_match_plays_swapped_pairs_and_ends_on_the_narrower_interval() {
    let mut world = World::new("match", "max_games = 401\n[candidate]\nnodes = 50\nparams.width = 15");
    let report = world.run();
    let result = contest(&report);
    assert_eq!(
        (report.games, result.pairs.iter().sum::<u64>(), result.sides.b.iter().sum::<u64>()),
        (400, 200, 200)
    );
    assert_eq!((result.verdict, result.interval, result.llr), (Decision::Passed, IntervalKind::Fixed, None));
    assert_eq!(result.lower, Some(Estimate::new(&result.pairs).interval.lower));
    assert!((result.lower.unwrap()..result.upper.unwrap()).contains(&0.7));
    assert!(result.history.last().unwrap().elo_lower < result.elo_lower.unwrap());

    let play = world.plays(result.stream)[0].clone();
    assert!(play.games[0] == play.games[1].clone().swapped() && play.games[0].a != play.games[0].b);
    let mut others = World::new("match", "max_games = 2\nbaseline.engine = 'random'");
    others.run();
    let other = others.plays(result.stream)[0];
    assert_eq!(
        (other.seed, &other.opening),
        (play.seed, &play.opening),
        "the players do not choose the opening"
    );
}

#[test]
fn an_sprt_stops_at_the_first_pair_that_crosses_a_bound() {
    for (table, verdict) in [("candidate", Decision::Passed), ("baseline", Decision::Failed)] {
        let mut world =
            World::new("match", &format!("sprt = {{ elo0 = 0, elo1 = 30 }}\n{table}.params.width = 10"));
        let (mut state, mut pairs) = (State::new(&world.plan), [0; 5]);
        while let Some(open) = state.open_streams().pop() {
            assert_eq!(Sprt::new(0.0, 30.0).decide(&pairs), Decision::Undecided);
            world.step(&mut state, open.stream);
            let games = world.log.last().unwrap().2.games();
            pairs[bismar_game::Side::BOTH
                .iter()
                .zip(games)
                .map(|(&side, game)| game.result.half_points(side))
                .sum::<usize>()] += 1;
        }
        let report = state.report(&world.plan);
        assert_eq!((contest(&report).pairs, contest(&report).verdict), (pairs, verdict));
        assert_eq!(contest(&report).interval, IntervalKind::Sequential);
    }
    let short = World::new("match", "max_games = 20\nsprt = {}").run();
    assert_eq!((short.games, contest(&short).verdict), (20, Decision::Undecided));
}

#[test]
fn an_outside_engines_crash_is_tallied_and_scores_nothing() {
    let mut world =
        World::new("match", "max_games = 20\n[baseline]\nengine = 'peer'\nparams = { Hash = 16 }");
    world.crashes = 1.0;
    let report = world.run();
    let result = contest(&report);
    assert_eq!((result.pairs, result.baseline_faults["engine-crash"]), ([0; 5], 20));
    assert_eq!((result.verdict, result.score), (Decision::Undecided, None));
    assert_eq!((result.nelo, result.interval), (None, IntervalKind::Sequential));
    assert!(result.candidate_faults.is_empty() && warns(&report, "engine-faults"));
    assert_eq!(world.plan.outside_engines(), ["peer".to_owned()].into());
}

#[test]
fn a_test_of_several_variants_pools_equal_shares_in_whatever_order_they_come() {
    let text = "kind = 'match'\nvariant = ['brandubh', 'tablut', 'fetlar']\nweights = 'untuned'\nsprt = { elo0 = 0, elo1 = 30 }\n\
                candidate.params.width = 10";
    let world = || World::of(load_text(&Source::new("test.toml", text).unwrap()).unwrap());
    let report = world().run();
    let Findings::Match(findings) = &report.findings else { panic!("not a match report") };
    let (whole, parts) = (&findings.r#match, || findings.variants.iter().map(|variant| &variant.r#match));
    assert_eq!(
        Vec::from_iter(findings.variants.iter().map(|it| it.name.as_str())),
        ["brandubh", "tablut", "fetlar"]
    );
    assert!(parts().all(|part| 3 * part.games == report.games));
    assert_eq!(whole.pairs, std::array::from_fn(|cell| parts().map(|part| part.pairs[cell]).sum::<u64>()));
    assert_eq!((whole.verdict, whole.llr), (Decision::Passed, Some(Sprt::new(0.0, 30.0).llr(&whole.pairs))));
    assert!((parts().map(|part| part.llr.unwrap()).sum::<f64>() - whole.llr.unwrap()).abs() < 1e-3);

    let mut backwards = world();
    let mut state = State::new(&backwards.plan);
    while let Some(open) = state.open_streams().pop() {
        backwards.step(&mut state, open.stream);
    }
    assert_eq!(state.report(&backwards.plan), report);
}
