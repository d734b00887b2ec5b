//! Counts that other programs confirm, and games that people played.

use std::collections::BTreeSet;

use bismar_game::{Game, Leaves, perft};
use bismar_tafl::study::check_position;
use bismar_tafl::text::{parse_move, parse_position, parse_side, side_name};
use bismar_tafl::{Point, Tafl};
use bismar_test_support::{Row, reference_table};

use crate::builtin;

/// Larger counts are checked in bulk only.
const MOST_PLAYED: u64 = 1_000_000;

#[test]
fn every_perft_count_holds() {
    for row in reference_table("tafl/perft.tsv").unwrap() {
        let position = parse_position(&row["position"], parse_side(&row["side"]).unwrap()).unwrap();
        let rules = builtin(&row["variant"]).rules().without_history();
        let mut game = check_position(&rules, &position).unwrap();
        let (depth, nodes): (u32, u64) = (row["depth"].parse().unwrap(), row["nodes"].parse().unwrap());
        assert_eq!(perft(&mut game, depth, Leaves::Counted), nodes, "{row:?}");
        assert!(nodes > MOST_PLAYED || perft(&mut game, depth, Leaves::Played) == nodes, "{row:?}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn published_games_replay() {
    for id in ["brandubh", "copenhagen"] {
        let start = builtin(id);
        for row in reference_table(&format!("tafl/{id}-games.tsv")).unwrap() {
            replay(Tafl::new(&start.rules().without_history(), &start.position()), &row);
            check_repetition(start.clone(), &row);
        }
    }
}

fn replay(mut game: Tafl, row: &Row) {
    for text in row["moves"].split_whitespace() {
        game.play(parse_move(&game, text).unwrap_or_else(|error| panic!("{error}: {row:?}")));
        let listed: BTreeSet<Point> = text.split('x').skip(1).map(|man| man.parse().unwrap()).collect();
        assert_eq!(BTreeSet::from_iter(game.last_captures().iter().copied()), listed, "{text}: {row:?}");
    }
    assert_eq!(game.plies().to_string(), row["plies"]);
    assert_eq!(game.outcome().map_or("none", |outcome| outcome.ending), row["ending"], "{row:?}");
    if let Some(outcome) = game.outcome() {
        assert_eq!(outcome.result.winner().map_or("draw", side_name), row["result"], "{row:?}");
    }
}

fn check_repetition(mut game: Tafl, row: &Row) {
    for text in row["moves"].split_whitespace() {
        if game.outcome().is_none() {
            game.play(parse_move(&game, text).unwrap());
        }
    }
    let is_repetition = game.outcome().is_some_and(|outcome| outcome.ending == "repetition");
    assert_eq!(if is_repetition { game.plies() } else { 0 }.to_string(), row["third_occurrence"], "{row:?}");
}
