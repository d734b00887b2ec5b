//! Counts and games that other programs made, and games that people played.

use bismar_game::GameResult;
use bismar_test_support::{Row, reference_table};

use super::*;

/// Larger counts are a test of their own, so that two threads share the work.
const QUICK_NODES: u64 = 3_000_000;

fn check_counts(table: &str, is_wanted: fn(u64) -> bool) {
    let mut wrong = Vec::new();
    for row in reference_table(table).unwrap() {
        let (depth, nodes) = (row["depth"].parse().unwrap(), row["nodes"].parse().unwrap());
        let position =
            row.get("fen").or(row.get("position")).filter(|text| *text != "start").map_or("", String::as_str);
        if is_wanted(nodes) {
            let moves = row.get("moves").map_or("", String::as_str);
            let found = count(&*game(&builtin(&row["variant"]).without_history(), position, moves), depth);
            wrong.extend((found != nodes).then(|| {
                format!("{} {position}{moves} at depth {depth}: {found}, not {nodes}", row["variant"])
            }));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn chess_family_move_counts() {
    check_counts("chess/perft.tsv", |nodes| nodes <= QUICK_NODES);
}

#[test]
fn shogi_move_counts() {
    check_counts("shogi/perft.tsv", |_| true);
}

#[test]
fn catalogue_move_counts() {
    check_counts("catalogue/perft.tsv", |nodes| nodes <= QUICK_NODES);
}

#[test]
fn the_largest_move_counts() {
    check_counts("chess/perft.tsv", |nodes| nodes > QUICK_NODES);
    check_counts("catalogue/perft.tsv", |nodes| nodes > QUICK_NODES);
}

#[test]
fn spot_checks_of_the_special_powers() {
    check_counts("shogi/powers.tsv", |_| true);
}

/// A hand's order is free.
fn with_sorted_hand(fen: &str) -> String {
    let Some((board, (hand, rest))) =
        fen.split_once('[').and_then(|(board, tail)| Some((board, tail.split_once(']')?)))
    else {
        return fen.to_owned();
    };
    let mut hand: Vec<char> = hand.chars().collect();
    hand.sort_unstable();
    format!("{board}[{}]{rest}", String::from_iter(hand))
}

fn fault_in_game(row: &Row) -> Option<String> {
    let variant = builtin(&row["variant"]);
    let (referee, mut counter) =
        (game(&variant, &row["fen"], &row["moves"]), game(&variant.without_history(), &row["fen"], ""));
    let mut sum = counter.count_moves();
    for text in row["moves"].split(' ') {
        let code = counter.play_text(text).unwrap();
        assert_eq!(counter.move_text(code), text);
        sum += counter.count_moves();
    }
    let outcome =
        referee.outcome().map(|outcome| (["1-0", "0-1", "1/2-1/2"][outcome.result as usize], outcome.ending));
    let found = (outcome, with_sorted_hand(&referee.position_text()), sum.to_string());
    let expected = (
        Some((row["result"].as_str(), row["reason"].as_str())),
        with_sorted_hand(&row["final_fen"]),
        row["move_count_sum"].clone(),
    );
    (found != expected).then(|| format!("{}: {found:?}, not {expected:?}", row["variant"]))
}

#[test]
fn chess_family_games() {
    let wrong: Vec<String> =
        reference_table("chess/games.tsv").unwrap().iter().filter_map(fault_in_game).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs ../shared/data"]
fn published_games() {
    for row in reference_table("published/games.tsv").unwrap() {
        let ending = match game(&builtin(&row["variant"]), "", &row["moves"])
            .outcome()
            .map(|outcome| outcome.result)
        {
            Some(GameResult::A) => "white-wins",
            Some(GameResult::B) => "black-wins",
            Some(GameResult::Draw) => "draw",
            None => "unfinished",
        };
        assert_eq!(ending, row["ending"], "{}", row["id"]);
    }
}
