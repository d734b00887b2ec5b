//! Games of the chess family, out as PGN and in again.

use bismar_test_support::bismar;
use bismar_test_support::process::{json, refuses, succeeds};
use serde_json::Value;
use tempfile::TempDir;

use crate::folder;

/// A finished match of two pairs, and its id.
fn played(variant: &str, keys: &str) -> (TempDir, String) {
    let experiment =
        format!("kind = 'match'\nvariant = '{variant}'\nnodes = 50\nmax_games = 4\nmax_plies = 60\n{keys}");
    let folder = folder(&[("x.toml", &experiment)]);
    let report = json(bismar!(folder, "run", "x.toml", "--out", "out", "--json"));
    (folder, report["run"]["id"].as_str().unwrap().to_owned())
}

#[test]
fn an_exported_game_replays_to_its_last_position() {
    let odds = "position = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b KQkq -'";
    for (variant, keys) in [
        ("chess", odds),
        ("chess", "rules.move_limit = 20"),
        ("chess960", ""),
        ("minishogi", ""),
        ("xiangqi", ""),
        ("progressive-scottish", ""),
    ] {
        let (folder, id) = played(variant, keys);
        succeeds(bismar!(folder, "export", &id, "--db", "out", "--out", "games.pgn"));
        let stored = json(bismar!(folder, "game", &id, "2", "--db", "out", "--json"));
        let replayed = json(bismar!(folder, "replay", "games.pgn", "--game", "3", "--json"));
        assert_eq!(
            (&replayed["position"], &replayed["plies"]),
            (&stored["position"], &stored["plies"]),
            "{variant}"
        );
    }
}

#[test]
fn a_name_stays_within_its_tag() {
    let (folder, id) = played("chess", r#"name = 'a"] [FEN "x\'"#);
    let text = succeeds(bismar!(folder, "game", &id, "1", "--db", "out", "--pgn"));
    assert!(
        text.starts_with(r#"[Event "a\"] [FEN \"x\\: chess"#) && text.contains("[Black \"candidate\"]"),
        "{text}"
    );
    std::fs::write(folder.path().join("game.pgn"), text).unwrap();
    succeeds(bismar!(folder, "replay", "game.pgn"));
}

#[test]
fn both_games_of_a_pair_start_from_one_shuffled_array() {
    let (folder, id) = played("chess960", "");
    let start = |number| -> Value {
        json(bismar!(folder, "game", &id, number, "--db", "out", "--json"))["start"].take()
    };
    assert_eq!(start("0"), start("1"));
    assert_ne!(start("1"), start("2"));
}

#[test]
fn a_variant_tag_is_matched_loosely_and_never_guessed() {
    let tagged = |name: &str| format!("[variant \"{name}\"]\n1. Kh3 *\n");
    let folder = folder(&[
        ("a.PGN", &tagged("RACING kings")),
        ("b.pgn", &tagged("Chezz")),
        ("c.pgn", "1. e4 * 1. d4 *"),
    ]);
    assert_eq!(json(bismar!(folder, "replay", "a.PGN", "--json"))["plies"], 1);
    assert!(refuses(bismar!(folder, "replay", "b.pgn")).contains("b.pgn:1:"));
    assert!(refuses(bismar!(folder, "replay", "c.pgn")).contains("--game"));
}
