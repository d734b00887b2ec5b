//! Commands about a variant's rules, through the real binary.

mod chess_family;
mod endings;
mod import;
mod import_games;
mod import_rules;
mod problems;

use std::fs;

use bismar_test_support::bismar;
use bismar_test_support::process::{finish, json, refuses, succeeds};
use serde_json::json;

const GAME: &str = "d2-e2 c4-c2 d6-e6 d4-c4 e6-f6 c4-c7 f6-e6 c7-a7";

#[test]
fn every_listed_variant_is_shown_as_a_file_of_the_same_game() {
    let folder = tempfile::tempdir().unwrap();
    let listed = json(bismar!(folder, "variants", "--json"));
    let table = succeeds(bismar!(folder, "variants"));
    assert_eq!(table.lines().filter(|line| line.starts_with("  ")).count(), listed.as_array().unwrap().len());
    for entry in listed.as_array().unwrap() {
        let id = entry["id"].as_str().unwrap();
        assert!(table.contains(&format!("  {id} ")));
        let file = succeeds(bismar!(folder, "variants", "show", &id.to_uppercase()));
        fs::write(folder.path().join("copy.toml"), file).unwrap();
        assert_eq!(
            succeeds(bismar!(folder, "perft", "copy.toml", "2")),
            succeeds(bismar!(folder, "perft", id, "2"))
        );
    }
}

#[test]
fn perft_counts_alike_in_bulk_played_and_divided() {
    let count = json(bismar!(".", "perft", "brandubh", "2", "--json"));
    assert_eq!(count, json!({"nodes": 960}));
    assert_eq!(json(bismar!(".", "perft", "brandubh", "2", "--played", "--json")), count);
    let divided = json(bismar!(".", "perft", "brandubh", "2", "--divide", "--json"));
    assert_eq!((&divided["nodes"], divided["divide"].as_object().unwrap().len()), (&count["nodes"], 40));
    let after = json(bismar!(".", "perft", "brandubh", "1", "--moves", "d2-c2", "--json"));
    assert_eq!(after["nodes"], divided["divide"]["d2-c2"]);
    assert_eq!(succeeds(bismar!(".", "perft", "brandubh", "0", "--divide")), "1\n");
    assert_eq!(succeeds(bismar!(".", "perft", "brandubh", "1", "--position", "/K2t3/7/7/7/7/7/7/")), "0\n");
}

#[test]
fn repetition_ends_a_replay_unless_it_is_switched_off_but_never_a_perft() {
    let twice = "d2-c2 d3-e3 c2-d2 e3-d3 ".repeat(2);
    let ended = json(bismar!(".", "replay", "brandubh", "--moves", &twice, "--json"));
    assert_eq!((&ended["result"], &ended["ending"]), (&json!("a"), &json!("repetition")));
    let more = twice.repeat(2);
    assert!(
        refuses(bismar!(".", "replay", "brandubh", "--moves", &more))
            .contains("ply 9: `d2-c2` comes after the end")
    );
    let going =
        json(bismar!(".", "replay", "brandubh", "--moves", &more, "--rule", "repetition=ignored", "--json"));
    assert_eq!((&going["plies"], &going["result"]), (&json!(16), &json!(null)));
    assert_eq!(
        succeeds(bismar!(".", "perft", "brandubh", "1", "--moves", &more, "--rule", "move_limit=2")),
        "40\n"
    );
}

#[test]
fn replay_shows_the_end_of_a_game() {
    let position = "/3t3/2T1t2/3T3/tt2Ttt/3T3/4t2/K2t3/ attackers";
    let expected =
        json!({"plies": 8, "position": position, "result": "b", "ending": "escape", "legal_moves": []});
    assert_eq!(json(bismar!(".", "replay", "brandubh", "--moves", GAME, "--json")), expected);
    let shown = succeeds(bismar!(".", "replay", "brandubh", "--moves", GAME));
    assert!(shown.starts_with("7 K . . t . . .\n") && shown.contains("defenders win (escape)"), "{shown}");
}

#[test]
fn replay_reads_a_record_and_points_at_a_bad_move() {
    let folder = tempfile::tempdir().unwrap();
    let (rules, warnings) = finish(bismar!(folder, "variants", "show", "brandubh", "--otn"), 0);
    assert!(warnings.contains("OTN cannot say king_strength=strong-on-throne"));
    let record = format!("\u{feff}[rules:{}]\r\n\r\n1. {GAME}\r\n", rules.trim());
    fs::write(folder.path().join("game.OTG"), &record).unwrap();
    fs::write(folder.path().join("bad.otg"), record.replace("d6-e6", "d6-e5")).unwrap();
    let expected = json(bismar!(folder, "replay", rules.trim(), "--moves", GAME, "--json"));
    assert_eq!(json(bismar!(folder, "replay", "game.OTG", "--json")), expected);
    assert_eq!(json(bismar!(folder, "replay", "brandubh", "--record", "game.OTG", "--json")), expected);
    let error = refuses(bismar!(folder, "replay", "bad.otg"));
    assert!(error.contains("bad.otg:3:") && error.contains("ply 3: `d6-e5` is illegal"), "{error}");
}

#[test]
fn bad_input_exits_with_status_two_and_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.toml"), "extends = \"tablut\"\n\ngaol = \"corner\"\n").unwrap();
    let error = refuses(bismar!(folder, "perft", "mine.toml", "1"));
    assert!(error.contains("mine.toml:3:1") && error.contains("did you mean `goal`?"), "{error}");
    for (flag, value, cause) in [
        ("--position", "/7/7/7/7/7/7/7/", "no king"),
        ("--moves", "d2-d3", "d3 is occupied"),
        ("--moves", "hello", "not a move"),
        ("--rule", "goal", "KEY=VALUE"),
        ("--rule", "corner_stop=", "may not stop"),
        ("--record", "absent.otg", "cannot read absent.otg"),
    ] {
        assert!(refuses(bismar!(folder, "replay", "brandubh", flag, value)).contains(cause), "{value}");
    }
    assert!(refuses(bismar!(folder, "variants", "show", "fetlr")).contains("`fetlar`"));
}

#[test]
fn prove_answers_yes_no_or_unknown_and_its_line_can_be_replayed() {
    let fortress = |within, nodes| {
        json(bismar!(
            ".", "prove", "perkis19", "--goal", "fortress", "--within", within, "--nodes", nodes, "--json"
        ))
    };
    assert_eq!(fortress("1", "100000")["answer"], "no");
    assert_eq!(fortress("4", "100")["answer"], "unknown");
    let proof = fortress("4", "1000000");
    assert_eq!(proof["answer"], "yes");
    let line: Vec<&str> = proof["line"].as_array().unwrap().iter().filter_map(|step| step.as_str()).collect();
    let shown = succeeds(bismar!(
        ".",
        "prove",
        "perkis19",
        "--moves",
        &line.join(" "),
        "--goal",
        "fortress",
        "--within",
        "0"
    ));
    assert_eq!(shown, "yes: the defenders already have a fortress\n");
    let won =
        succeeds(bismar!(".", "prove", "brandubh", "--moves", &GAME[..41], "--goal", "win", "--within", "3"));
    assert_eq!(won, "yes: the defenders can force a win within 1 turn\nc7-a7\n");
}
