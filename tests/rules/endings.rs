use std::fs;

use bismar_test_support::bismar;
use bismar_test_support::process::{finish, json, refuses, succeeds};
use serde_json::{Value, json};

const SMALL: &str = "family = 'fairy'\ntitle = 'Small'\nfiles = 4\nranks = 4\nposition = 'K@a1 R@d1 k@a3 r@c4 w'\n\
                     pieces = { K = { moves = 'K', royal = true }, R = 'R', B = 'B', LN = { name = 'camel', moves = 'C' } }";

#[test]
fn an_ending_has_its_figures_and_a_longest_win_that_replays() {
    let folder = tempfile::tempdir().unwrap();
    let ending = json(bismar!(folder, "ending", "chess", "KRvK", "--json"));
    let white = &ending["to_move"]["a"];
    assert_eq!(
        (&ending["longest_win"], &white["won"], &white["positions"]),
        (&json!(16), &json!(1.0), &json!(175_168))
    );
    assert_eq!((&ending["to_move"]["b"]["longest_win"], &ending["position"]), (&Value::Null, &Value::Null));
    let moves = Vec::from_iter(white["line"].as_array().unwrap().iter().filter_map(Value::as_str)).join(" ");
    let start = white["position"].as_str().unwrap();
    let end = json(bismar!(folder, "replay", "chess", "--position", start, "--moves", &moves, "--json"));
    assert_eq!((&end["plies"], &end["ending"]), (&json!(31), &json!("checkmate")));

    assert_eq!(folder.path().join("results/tables").read_dir().unwrap().count(), 2);
    assert_eq!(json(bismar!(folder, "ending", "chess", "krVk", "--threads", "1", "--json")), ending);
}

#[test]
fn a_position_has_its_value_and_best_moves() {
    let folder = tempfile::tempdir().unwrap();
    let position = "K@e11 Q@a7 k@c7 r@c9 w";
    let found = &json(bismar!(
        folder,
        "ending",
        "polgar-superstar",
        "KQvKR",
        "--position",
        position,
        "--json"
    ))["position"];
    assert_eq!(
        (&found["result"], &found["win_in"], &found["best_moves"]),
        (&json!("a"), &json!(14), &json!(["e11d12"]))
    );
    let shown =
        succeeds(bismar!(folder, "ending", "polgar-superstar", "--position", "K@g3 Q@g5 k@a7 r@c7 w"));
    assert!(shown.starts_with("KQvKR in Polgar") && shown.contains("The position is drawn"), "{shown}");
}

#[test]
fn tafl_names_the_rule_that_its_tables_leave_out() {
    let folder = tempfile::tempdir().unwrap();
    let shown = succeeds(bismar!(folder, "ending", "brandubh", "Kvtt"));
    assert!(
        shown.starts_with("Kvtt in Brandubh") && shown.contains("for ever is a win for the attackers"),
        "{shown}"
    );
}

#[test]
fn without_material_it_shows_which_pieces_mate() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("small.toml"), SMALL).unwrap();
    let forces = json(bismar!(folder, "ending", "small.toml", "--rule", "bare_king=at-once", "--json"));
    let row = |material: &str| {
        let row =
            forces["forces"].as_array().unwrap().iter().find(|row| row["material"] == material).unwrap();
        (row["mates"].clone(), row["longest_win"].clone())
    };
    assert_eq!(
        (row("KRvK"), row("KBvK"), row("KBBvK").1),
        ((json!("yes"), json!(7)), (json!("no"), Value::Null), json!(9))
    );
    assert!(succeeds(bismar!(folder, "ending", "small.toml")).contains("camel and camel"));
    assert_eq!(
        json(bismar!(folder, "ending", "small.toml", "K(LN)vK", "--json")),
        json(bismar!(folder, "ending", "small.toml", "K LN v K", "--json"))
    );
}

#[test]
fn tables_that_cannot_be_kept_still_answer() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("small.toml"), SMALL).unwrap();
    let (shown, said) = finish(bismar!(folder, "ending", "small.toml", "KRvK", "--tables", "small.toml"), 0);
    assert!(shown.contains("A longest win") && said.matches("will not be kept").count() == 1, "{said}");
}

#[test]
fn what_cannot_be_solved_is_refused_with_its_reason() {
    let folder = tempfile::tempdir().unwrap();
    for (args, reason) in [
        (&["chess", "KQK"][..], "needs one `v`"),
        (&["chess", "KXvK"], "no piece `X`"),
        (&["chess", "QvK"], "before the `v` has no king"),
        (&["chess", "KQRBvKQR"], "too large"),
        (&["chess", "KQvKR", "--memory", "0.1"], "raise --memory"),
        (&["chess", "KQvK", "--position", "K@a1 R@b2 k@h8 w"], "has KRvK, and not KQvK"),
        (&["duck", "KQvK"], "it has walls"),
        (&["brandubh", "ttvT"], "one king"),
        (&["antichess"], "no king to mate"),
    ] {
        let error = refuses(bismar!(folder, "ending").args(args));
        assert!(error.contains(reason), "{error}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_balance_proposal_that_a_table_settles_plays_no_games() {
    let folder = tempfile::tempdir().unwrap();
    let file = "kind = 'balance'\nvariant = 'polgar-superstar'\n\
                [[proposal]]\nname = 'corner'\nposition = 'K@g3 Q@g5 k@a7 r@c7 w'\n\
                [[proposal]]\nname = 'open'\nposition = 'K@c1 Q@f12 k@g9 r@g5 w'";
    fs::write(folder.path().join("endings.toml"), file).unwrap();
    let shown = succeeds(bismar!(folder, "run", "endings.toml", "--out", "out", "--threads", "1"));
    assert!(shown.contains("neither side can win") && shown.contains("can win within 22"), "{shown}");
    let report: Value =
        serde_json::from_slice(&fs::read(folder.path().join("out/report.json")).unwrap()).unwrap();
    let proved = |proposal: &Value| {
        assert_eq!(proposal["summary"], "broken");
        proposal["proofs"].as_array().unwrap().iter().find(|proof| proof["answer"] == "yes").unwrap()["goal"]
            .clone()
    };
    let goals = Vec::from_iter(report["proposals"].as_array().unwrap().iter().map(proved));
    assert!(goals.contains(&json!("draw")) && goals.contains(&json!("win")), "{goals:?}");
}
