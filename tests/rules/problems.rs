use bismar_test_support::bismar;
use bismar_test_support::process::{json, refuses, succeeds};
use serde_json::{Value, json};

const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w";

fn solve(game: &str, position: &str, stipulation: &str, more: &[&str]) -> std::process::Command {
    let mut command =
        bismar_test_support::process::command(env!("CARGO_BIN_EXE_bismar"), ".".as_ref(), &["solve", game]);
    command.args(["--position", position, "--stipulation", stipulation]).args(more);
    command
}

#[test]
fn a_two_mover_is_printed_with_its_variations_set_play_and_tries() {
    let expected = "\
#2, the white pieces to begin: 1 solution

Keys
  1.Ra6! zugzwang
     1...Bc7, Bd6, Be5, Bf4, Bg3, Bh2 2.Rxa7#
     1...bxa6 2.b7#

Set play
  1...Bc7, Bd6, Be5, Bf4, Bg3, Bh2 2.Rxa7#

Tries
  1.Ra5? but 1...a6!
  1.Rxa7+? but 1...Bxa7!
";
    assert_eq!(succeeds(&mut solve("chess", MORPHY, "#2", &[])), expected);
}

#[test]
fn each_line_of_the_json_replays_to_its_mate() {
    for (position, stipulation) in
        [(MORPHY, "#2"), ("7k/8/6K1/8/8/8/8/R7 b", "h#1"), ("4b1K1/8/7k/4QR1p/8/8/1q6/8 w", "s#1")]
    {
        let answer = json(&mut solve("chess", position, stipulation, &["--json"]));
        assert_eq!((&answer["solutions"], &answer["complete"]), (&json!(1), &json!(true)), "{answer}");
        assert_eq!(answer["first_moves"][0], answer["lines"][0][0]);
        for line in answer["lines"].as_array().unwrap() {
            let moves = Vec::from_iter(line.as_array().unwrap().iter().filter_map(Value::as_str)).join(" ");
            let end =
                json(bismar!(".", "replay", "chess", "--position", position, "--moves", &moves, "--json"));
            assert_eq!(end["ending"], "checkmate", "{moves}");
        }
    }
}

#[test]
fn series_half_moves_and_both_halves_of_a_duplex_are_numbered_as_problemists_do() {
    let shown = succeeds(&mut solve("chess", "7k/8/6K1/8/8/8/8/R7 b", "ser-h#1", &[]));
    assert!(shown.ends_with("1 solution\n\nSolutions\n  1.Kg8 Ra8#\n"), "{shown}");
    let shown = succeeds(&mut solve("chess", "7k/8/6K1/8/8/8/8/R7 w", "h#1.5", &[]));
    assert!(
        shown.contains("1 short\n\nShort solutions\n  1...Ra8#\n")
            && shown.contains("  1...Rb1 2.Kg8 Rb8#\n"),
        "{shown}"
    );
    let both = json(&mut solve("chess", "1k6/ppp1r3/8/8/8/8/3R1PPP/6K1 w", "#1", &["--duplex", "--json"]));
    assert_eq!((&both["first_moves"], &both["duplex"]["first_moves"]), (&json!(["d2d8"]), &json!(["e7e1"])));
}

#[test]
fn a_proof_game_begins_from_the_array() {
    let answer =
        json(bismar!(".", "solve", "chess", "--moves", "e4 e5 Nf3", "--stipulation", "dia1.5", "--json"));
    assert_eq!(answer["first_moves"], json!(["e2e4", "g1f3"]));
}

#[test]
fn a_search_that_runs_out_never_says_no_solution() {
    let shown = succeeds(&mut solve("chess", MORPHY, "#2", &["--nodes", "10"]));
    assert!(
        shown.contains("unknown: 10 nodes do not settle it") && !shown.contains("no solution"),
        "{shown}"
    );
    assert_eq!(
        json(&mut solve("chess", MORPHY, "#2", &["--nodes", "10", "--json"]))["solutions"],
        Value::Null
    );
    assert!(succeeds(&mut solve("chess", MORPHY, "#1", &[])).contains("no solution"));
}

#[test]
fn a_stipulation_that_means_nothing_is_refused_with_its_reason() {
    for (game, position, stipulation, reason) in [
        ("chess", MORPHY, "mate in 2", "is not a stipulation"),
        ("chess", MORPHY, "#2.5", "half a move"),
        ("antichess", MORPHY, "#2", "without check"),
        ("brandubh", "/7/7/2t4/3K3/7/7/7/", "h#2", "without check"),
        ("brandubh", "/5/5/1tK2/5/5/", "dia2", "not of the variant's size"),
        ("marseillais", MORPHY, "ser-#2", "not single moves"),
    ] {
        assert!(
            refuses(&mut solve(game, position, stipulation, &[])).contains(reason),
            "{game} {stipulation}"
        );
    }
    assert!(
        refuses(&mut solve("chess", "R6k/8/8/8/8/8/8/K7 b", "h#1", &["--duplex"])).contains("is in check")
    );
}
