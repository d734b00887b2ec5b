//! The limits of a test's games, their adjudication, and what their records say.

use bismar_test_support::process::{json, refuses, succeeds};
use serde_json::{Value, json};

use crate::harness::{BINARY, Lab};
use crate::sent::{run, write_engine};

const PAIR: &str =
    "kind = 'match'\nvariant = 'chess'\nmax_games = 2\nmax_plies = 2\nopenings.plies = 0\nprogram = 'dev'\n";

fn with_script(keys: &str, on_go: &str) -> (Lab, Value) {
    let lab = Lab::new();
    write_engine(&lab, "dev", on_go);
    let report = run(&lab, &format!("{PAIR}{keys}"), &["--threads", "1"]);
    (lab, report)
}

fn pgn(lab: &Lab) -> String {
    succeeds(&mut lab.command(&["game", "0", "--db", "out", "--pgn"]))
}

#[test]
fn an_engine_hears_a_depth_and_the_moves_to_go() {
    for (keys, go) in [
        ("depth = 5", "go depth 5\n"),
        ("clock = '40/600'", "go wtime 600000 btime 600000 winc 0 binc 0 movestogo 40\n"),
    ] {
        let heard = with_script(keys, "").0.read("dev.heard");
        assert!(heard.contains(go), "{heard}");
    }
}

#[test]
fn a_machine_of_half_the_speed_gets_twice_the_time() {
    let (lab, report) = with_script("clock = '300+1'\nscale_clock = 4000", "");
    assert!(lab.read("dev.heard").contains("go wtime 600000 btime 600000 winc 2000 binc 2000\n"));
    assert_eq!(report["run"]["by_worker"][0]["clock_scale"], 2.0);
    assert!(pgn(&lab).contains("[TimeControl \"600+2\"]"));

    let (_, report) = with_script("clock = '300+1'\nscale_clock = true", "");
    assert!(report["run"]["by_worker"][0]["clock_scale"].is_f64());
}

#[test]
#[cfg(target_os = "linux")]
fn cpu_time_is_what_an_engine_used_and_not_how_long_it_took() {
    // It counts until the system has charged it five ticks more.
    let spin = "read -r s < /proc/$$/stat; set -- $s; end=$((${14} + ${15} + 5)); \
                while [ $((${14} + ${15})) -lt $end ]; do read -r s < /proc/$$/stat; set -- $s; done";
    let busy = with_script("nodes = 10", spin).1["run"]["engine_times"][0]["cpu_seconds"].as_f64().unwrap();
    assert!((0.199..1.0).contains(&busy), "{busy}");
    let (_, report) = with_script("nodes = 10", "sleep 0.25");
    let time = &report["run"]["engine_times"][0];
    let [cpu, thinking] = ["cpu_seconds", "thinking_seconds"].map(|key| time[key].as_f64().unwrap());
    assert!(thinking >= 1.0 && cpu < thinking / 2.0 && time["nodes"] == 40, "{time}");
}

#[test]
fn a_pgn_has_the_names_the_date_the_clock_and_each_moves_figures() {
    let (lab, _) = with_script("clock = '40/600+0.5'\ncandidate.name = 'New'\nbaseline.name = 'Old'", "");
    let pgn = pgn(&lab);
    for part in [
        "[White \"New\"]",
        "[Black \"Old\"]",
        "[Date \"2",
        "[TimeControl \"40/600+0.5\"]",
        "[WhiteEngine \"Script dev\"]",
    ] {
        assert!(pgn.contains(part), "{pgn}");
    }
    assert!(
        pgn.contains("1. e4 {+0.25/7 ") && pgn.contains("e5 {+0.25/7 ") && pgn.matches("s}").count() == 2,
        "{pgn}"
    );
    lab.write("game.pgn", pgn);
    succeeds(&mut lab.command(&["replay", "game.pgn"]));
}

#[test]
fn our_engine_plays_to_a_depth_in_each_family_as_it_does_from_outside() {
    for variant in ["brandubh", "minishogi"] {
        let lab = Lab::new();
        let ours =
            format!("kind = 'match'\nvariant = '{variant}'\ndepth = 3\nmax_games = 2\nmax_plies = 20\n");
        lab.write("ours.toml", &ours);
        let theirs = run(
            &lab,
            &format!("{ours}baseline.engine = 'it'"),
            &["--engine", &format!("it='{BINARY}' engine")],
        );
        assert_eq!(theirs["digest"], lab.undisturbed("ours.toml")["digest"]);
    }
}

#[test]
fn scores_end_games_only_where_a_match_asks_for_it() {
    let lab = Lab::new();
    let report = |keys: &str| {
        let lopsided = "kind = 'match'\nvariant = 'chess'\nnodes = 300\nmax_games = 4\nmax_plies = 30\nopenings.plies = 0\n";
        lab.write(
            "x.toml",
            format!("{lopsided}position = 'rnb1kbn1/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w'\n{keys}"),
        );
        json(&mut lab.command(&["run", "x.toml", "--out", "out", "--json"]))
    };
    let resigned = report("adjudication.resign = { movecount = 3, score = 500 }");
    let result = &resigned["match"];
    assert_eq!(
        (&result["adjudicated"], &result["endings"]),
        (&json!({ "decided": 4, "drawn": 0 }), &json!({ "adjudication": 4 }))
    );
    assert_eq!((&result["mean_plies"], &result["sides"]["a"]), (&json!(6.0), &json!([0, 0, 2])));
    let text = succeeds(&mut lab.command(&["report", "--db", "out"]));
    assert!(text.contains("djudicat"), "{text}");
    assert!(pgn(&lab).contains("[Termination \"adjudication\"]"));
    succeeds(&mut lab.command(&["verify", "--db", "out", "--share", "1"]));

    let drawn = report("adjudication.draw = { movenumber = 1, movecount = 1, score = 9000 }");
    assert_eq!(
        (&drawn["match"]["adjudicated"]["drawn"], &drawn["match"]["pairs"]),
        (&json!(4), &json!([0, 0, 2, 0, 0]))
    );
    assert_eq!(report("")["match"]["endings"]["adjudication"], Value::Null);
    lab.write(
        "x.toml",
        "kind = 'balance'\nvariant = 'chess'\nadjudication.draw = { movecount = 1, score = 9 }",
    );
    assert!(refuses(&mut lab.command(&["check", "x.toml"])).contains("adjudication"));
}
