use bismar_experiment::{Findings, TournamentFindings};

use crate::world::World;

/// Each unit of `width` is worth two points in a hundred.
fn play(keys: &str) -> TournamentFindings {
    let players = [("mid", 15), ("weak", 10), ("strong", 20), ("twin", 15)]
        .map(|(name, width)| format!("[[player]]\nname = '{name}'\nparams.width = {width}\n"));
    match World::new("tournament", &format!("{keys}\n{}", players.concat())).run().findings {
        Findings::Tournament(findings) => findings,
        _ => panic!("not a tournament's report"),
    }
}

#[test]
fn a_round_robin_rates_its_players_with_intervals_that_hold_the_truth() {
    let TournamentFindings { ratings, pairings } = play("max_games = 1000");
    assert_eq!((pairings.len(), ratings[0].name.as_str(), ratings[3].name.as_str()), (6, "strong", "weak"));
    for (rating, truth) in ratings.iter().zip([72.0, 0.0, 0.0, -72.0]) {
        assert!(
            (rating.elo_lower..rating.elo_upper).contains(&truth)
                && rating.elo_upper - rating.elo_lower < 30.0,
            "{rating:?}"
        );
        assert_eq!(rating.counts.iter().sum::<u64>(), 3000);
    }
}

#[test]
fn in_a_gauntlet_only_the_first_players_meet_the_others() {
    let met =
        |keys| Vec::from_iter(play(keys).pairings.iter().map(|pairing| pairing.players.join("-"))).join(" ");
    assert_eq!(met("max_games = 2\ngauntlet = true"), "mid-weak mid-strong mid-twin");
    assert_eq!(met("max_games = 2\ngauntlet = 2"), "mid-weak mid-strong mid-twin weak-strong weak-twin");
}
