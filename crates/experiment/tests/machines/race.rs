use std::collections::BTreeSet;

use bismar_experiment::{Phase, Report, Stopped};
use bismar_stats::balance::Verdict;
use bismar_stats::ladder::Summary;

use crate::world::{FORTRESS_DRAWS, World, balance, proposal, warns};

fn race(keys: &str, field: &[(&str, u64, u64)]) -> (World, Report) {
    let field: String = field.iter().map(|&(name, wins, draws)| proposal(name, wins, draws)).collect();
    let mut world = World::new("balance", &format!("goal = 'fairest'\n{keys}\n{field}"));
    let report = world.run();
    (world, report)
}

#[test]
fn the_fairest_wins_and_only_survivors_play_the_lower_rungs() {
    let (_, report) = race(
        "nodes = [100, 400]\nmargin = 0.1\nepsilon = 0",
        &[("won", 90, 0), ("even", 45, 10), ("lean", 65, 10)],
    );
    let [won, even, lean] = &balance(&report).proposals[..] else { panic!() };
    assert_eq!(
        (balance(&report).leader.as_deref(), &balance(&report).survivors),
        (Some("even"), &vec!["even".to_owned()])
    );
    assert_eq!([even.rank, lean.rank, won.rank], [1, 2, 3]);
    assert!(won.rungs[1].games < lean.rungs[1].games && won.rungs[1].games.is_multiple_of(64));
    assert_eq!((won.rungs[0].games, won.rungs[0].stopped), (0, Some(Stopped::Eliminated)));
    assert_eq!((even.rungs[1].stopped, even.rungs[0].verdict), (Some(Stopped::Verdict), Verdict::Balanced));
}

#[test]
fn a_dead_game_neither_leads_nor_eliminates() {
    let (_, report) = race("", &[("dead", 5, 90), ("lean", 65, 10), ("won", 95, 0)]);
    let dead = &balance(&report).proposals[0];
    assert_eq!(balance(&report).leader.as_deref(), Some("lean"));
    assert_eq!(
        (dead.summary, dead.rungs[0].stopped, dead.rank),
        (Summary::Drawish, Some(Stopped::Eliminated), 3)
    );
    let (_, allowed) = race("max_draws = 1", &[("dead", 5, 90), ("lean", 65, 10)]);
    assert_eq!(balance(&allowed).leader.as_deref(), Some("dead"));
}

#[test]
fn a_race_of_dead_games_has_no_leader() {
    let (_, report) = race("", &[("dead", 5, 90), ("buried", 2, 96)]);
    assert!(balance(&report).leader.is_none() && balance(&report).survivors.is_empty());
    assert!(warns(&report, "all-drawish"));
}

#[test]
fn a_race_that_runs_out_of_games_names_no_leader() {
    for (keys, games) in [("max_games = 100", 200), ("max_total_games = 150", 150)] {
        let (_, report) = race(keys, &[("x", 45, 10), ("y", 44, 12)]);
        assert_eq!(
            (report.games, balance(&report).leader.as_ref(), balance(&report).survivors.len()),
            (games, None, 2)
        );
        assert_eq!(balance(&report).proposals[0].rungs[0].stopped, Some(Stopped::Budget));
        assert!(warns(&report, "race-undecided"));
    }
}

#[test]
fn a_lone_runner_plays_on_to_its_verdict_and_survivors_may_play_on_to_the_budget() {
    let (_, lone) = race("margin = 0.1", &[("even", 48, 4)]);
    assert_eq!(balance(&lone).proposals[0].summary, Summary::BalancedOnAllRungs);
    let (_, report) = race("stop_early = false\nmax_games = 500", &[("even", 45, 10), ("won", 95, 0)]);
    let games = Vec::from_iter(balance(&report).proposals.iter().map(|proposal| proposal.rungs[0].games));
    assert!(balance(&report).leader.is_some() && games[0] == 500 && games[1] < 200, "{games:?}");
}

#[test]
fn screening_halves_the_field_and_the_finalists_race_on_fresh_seeds() {
    let names: Vec<String> = (0..8).map(|index| format!("lost {index}")).collect();
    let mut field: Vec<(&str, u64, u64)> =
        names.iter().zip(2..).map(|(name, wins)| (name.as_str(), wins, 4)).collect();
    field.extend([("fortress", 50, FORTRESS_DRAWS), ("dead", 5, 90), ("even", 45, 10)]);
    let (world, report) = race("screening = { games = 16, finalists = 2 }", &field);
    let proposals = &balance(&report).proposals;
    assert_eq!((balance(&report).leader.as_deref(), balance(&report).level), (Some("even"), 0.025));
    let dropped = |index: usize| proposals[index].screening.as_ref().unwrap().dropped_in_round;
    assert_eq!([dropped(8), dropped(9), dropped(10)], [Some(1), Some(1), None]);
    assert!(
        proposals[8].rank == 11 && proposals[8].rungs[0].games == 0 && warns(&report, "screening-heuristic")
    );

    let of_phase = |phase| report.streams.iter().filter(move |stream| stream.phase == phase);
    assert_eq!(of_phase(Phase::Screening).map(|stream| stream.games).sum::<u64>(), 11 * 16 + 6 * 16 + 3 * 32);
    let seeds = |phase| {
        BTreeSet::from_iter(of_phase(phase).flat_map(|it| world.plays(it.stream)).map(|play| play.seed))
    };
    assert!(seeds(Phase::Screening).is_disjoint(&seeds(Phase::Balance)));
}
