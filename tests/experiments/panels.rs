//! Games judged by a panel, for real.

use bismar_test_support::bismar;
use bismar_test_support::process::{json, refuses, succeeds};
use serde_json::Value;

use crate::folder;

/// So short a move limit makes its games cheap.
const SPRINT: &str =
    "extends = 'brandubh'\nking_range = 1\nmove_limit = 10\nmove_limit_result = 'defenders-lose'";

#[test]
fn a_variant_file_is_judged_by_players_trained_for_it_and_they_know_their_chances() {
    let folder = folder(&[("sprint.toml", SPRINT)]);
    let report = json(bismar!(folder, "run", "sprint.toml", "--effort", "0.2", "--out", "out", "--json"));
    let (panel, rung) = (&report["proposals"][0]["panel"], &report["proposals"][0]["rungs"][0]);
    assert_eq!((panel["players"].as_array().unwrap().len(), &panel["training_games"]), (8, &2400.into()));
    assert_eq!((&rung["verdict"], &rung["grade"]), (&"favours_a".into(), &"one_sided".into()));
    assert!(report["next_step"]["text"].is_string());

    let player = "out/players/sprint/1.toml";
    let analysis =
        json(bismar!(folder, "analyse", "sprint.toml", "--weights", player, "--nodes", "500", "--json"));
    assert!(analysis["chances"]["win"].as_f64() > Some(0.8), "{analysis}");
    assert!(json(bismar!(folder, "analyse", "sprint.toml", "--nodes", "500", "--json"))["chances"].is_null());
}

#[test]
fn shipped_players_serve_only_their_very_game_at_the_usual_effort() {
    let is_shipped = |keys: &str| {
        let folder = folder(&[("x.toml", &format!("kind = 'balance'\nvariant = 'brandubh'\n{keys}"))]);
        succeeds(bismar!(folder, "check", "x.toml")).contains("that we ship")
    };
    assert!(is_shipped("") && is_shipped("nodes = 500\nseed = 9"));
    for keys in ["rules.king_range = 2", "effort = 2", "weights = 'shipped'", "tune.max_games = 100"] {
        assert!(!is_shipped(keys), "{keys}");
    }
}

#[test]
fn a_name_is_an_experiments_before_it_is_a_variants() {
    let proposals =
        |name| json(bismar!(folder(&[]), "check", name, "--json"))["proposals"].as_array().unwrap().len();
    assert_eq!([proposals("brandubh"), proposals("Brandubh25W")], [2, 1]);
    assert!(refuses(bismar!(folder(&[]), "check", "brandubh25")).contains("brandubh25"));
}

#[test]
fn the_effort_multiplies_the_games_and_its_flag_overrules_its_key() {
    let folder = folder(&[("x.toml", "kind = 'match'\nvariant = 'brandubh'\nmax_games = 100\neffort = 3")]);
    let games = |checked: Value| checked["cost"]["max_games"].as_u64().unwrap();
    assert_eq!(games(json(bismar!(folder, "check", "x.toml", "--json"))), 300);
    assert_eq!(games(json(bismar!(folder, "check", "x.toml", "--effort", "0.5", "--json"))), 50);
    assert!(refuses(bismar!(folder, "check", "x.toml", "--effort", "0")).contains("0.01"));
}

#[test]
fn the_usual_effort_buys_players_for_the_largest_tafl_board_but_not_for_tai_shogi() {
    let needs = |name| json(bismar!(folder(&[]), "check", name, "--json"))["cost"]["needs"].take();
    assert!(needs("perkis19").is_null() && needs("tai-shogi")["effort"].as_f64() > Some(1.0));
}
