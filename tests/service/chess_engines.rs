//! Outside engines in the chess family: Debian's, another Bismar, and scripts of XBoard's protocol.

use std::path::Path;

use bismar_test_support::process::{finish, refuses, succeeds};
use serde_json::{Value, json};

use crate::harness::{BINARY, Lab};

const FEATURES: &str =
    r#"feature ping=1 setboard=1 usermove=1 variants="normal,grand,chu" option="Nerve -spin 5 0 9" done=1"#;

/// The path of a program from Debian's `games` section.
fn installed(program: &str) -> String {
    let path = format!("/usr/games/{program}");
    assert!(Path::new(&path).exists(), "{program} is not installed");
    path
}

fn one_pair(variant: &str, keys: &str, rival: &str) -> String {
    format!(
        "kind = 'match'\nvariant = '{variant}'\nnodes = 300\nmax_games = 2\n{keys}\n[baseline]\nengine = 'rival'\n{rival}\n"
    )
}

/// The report, whether the match finished or paused.
fn run(lab: &Lab, experiment: &str, command: &str) -> Value {
    lab.write("match.toml", experiment);
    let engine = format!("rival={command}");
    let output =
        lab.command(&["run", "match.toml", "--engine", &engine, "--out", "out", "--json"]).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

fn failure(experiment: &str, command: impl Fn(&Lab) -> String) -> String {
    let lab = Lab::new();
    lab.write("match.toml", experiment);
    finish(&mut lab.command(&["run", "match.toml", "--engine", &format!("rival={}", command(&lab))]), 1).1
}

/// A loss on time is left out, since a busy machine can cause one.
fn assert_played_by_the_rules(report: &Value) {
    let faults = report["match"]["baseline_faults"].as_object().unwrap();
    assert!(faults.keys().all(|ending| ending == "time-loss"), "{faults:?}");
    assert_eq!(report["games"], 2);
}

#[test]
#[ignore = "needs Debian's fairy-stockfish"]
fn fairy_stockfish_plays_through_the_coordinator() {
    let program = installed("fairy-stockfish");
    let lab = Lab::new();
    let server = lab.serve("bismar.db");
    let _worker = lab.spawn(lab.worker_command(&server.url).args(["--engine", &format!("rival={program}")]));
    for variant in ["chess", "chess960", "grand", "shogi"] {
        lab.write("match.toml", one_pair(variant, "max_plies = 60", ""));
        assert_played_by_the_rules(&server.await_report(&server.submit("match.toml")));
    }
}

#[test]
#[ignore = "needs Debian's fairy-stockfish"]
fn a_uci_engine_is_not_asked_to_play_rules_that_it_lacks() {
    let program = installed("fairy-stockfish");
    for (variant, keys, reason) in [
        ("chu-shogi", "", "does not list `chu-shogi`"),
        ("chess", "rules.move_limit = 30", "no built-in variant's"),
    ] {
        let log = failure(&one_pair(variant, keys, ""), |_| program.clone());
        assert!(log.contains(reason), "{log}");
    }
}

#[test]
#[ignore = "needs Debian's fairy-stockfish"]
fn an_imported_game_is_played_by_its_own_name_until_a_rule_changes() {
    let lab = Lab::new();
    lab.write("variants.ini", "[nostale:chess]\nstalemateValue = loss\ncastling = false\n");
    succeeds(&mut lab.command(&["import", "variants.ini", "--out", "."]));
    let command = format!("{} load variants.ini", installed("fairy-stockfish"));
    assert_played_by_the_rules(&run(&lab, &one_pair("nostale.toml", "max_plies = 30", ""), &command));
    let changed = run(&lab, &one_pair("nostale.toml", "rules.move_limit = 30", ""), &command);
    assert_eq!(changed["state"], "failed");
}

#[test]
#[ignore = "needs Debian's sjaakii"]
fn sjaak_plays_by_xboards_protocol() {
    let program = installed("sjaakii");
    for variant in ["chess960", "grand", "minishogi"] {
        let experiment = one_pair(variant, "max_plies = 30", "clock = '10ms'");
        assert_played_by_the_rules(&run(&Lab::new(), &experiment, &format!("xboard:{program}")));
    }
}

#[test]
#[ignore = "needs Debian's sjaakii"]
fn sjaak_may_declare_a_dead_draw() {
    let program = installed("sjaakii");
    let experiment = one_pair("chess", "position = '8/8/4k3/8/8/4K3/8/8 w'", "clock = '100ms'");
    let report = run(&Lab::new(), &experiment, &format!("xboard:{program}"));
    assert_eq!(report["match"]["endings"], json!({ "insufficient-material": 2 }));
}

#[test]
#[ignore = "needs Debian's fairymax"]
fn fairy_max_is_refused_a_game_whose_start_it_has_otherwise() {
    let program = installed("fairymax");
    let experiment = |variant| one_pair(variant, "max_plies = 14", "clock = '10ms'");
    let log = failure(&experiment("courier"), |_| format!("xboard:{program}"));
    assert!(log.contains("its start is not ours"), "{log}");
    assert_played_by_the_rules(&run(&Lab::new(), &experiment("chess"), &format!("xboard:{program}")));
}

#[test]
fn a_uci_engine_may_count_ten_ranks_from_zero() {
    let lab = Lab::new();
    let on_go =
        "case $(tail -n 2 rival.heard) in *moves*) echo bestmove h7e7 ;; *) echo bestmove h2e2 ;; esac";
    let engine = crate::outside::scripted_engine(&lab, "rival", on_go);
    let report =
        run(&lab, &one_pair("xiangqi", "max_plies = 2\nopenings.plies = 0", ""), &engine["rival=".len()..]);
    assert_eq!(report["match"]["endings"], json!({ "ply-cap": 2 }));
}

#[test]
fn a_side_without_a_king_passes_with_its_lowest_man() {
    let lab = Lab::new();
    lab.write("book.txt", "8/8/8/1p6/1P6/8/8/7r w - - 0 1 moves pass\n");
    let engine = crate::outside::scripted_engine(&lab, "rival", "echo bestmove h1h2");
    let keys = "max_plies = 2\nrules.stalemate = 'pass'\nopenings.book = 'book.txt'";
    run(&lab, &one_pair("antichess", keys, ""), &engine["rival=".len()..]);
    let heard = std::fs::read_to_string(lab.path().join("rival.heard")).unwrap();
    assert!(heard.contains(" moves b4b4\n"), "{heard}");
}

#[test]
#[ignore = "needs Debian's hachu"]
fn hachu_takes_a_lions_move_of_two_legs() {
    let program = installed("hachu");
    let lab = Lab::new();
    lab.write("book.txt", "f3f5 g10g8 f5f7 a9a8 f7f8 a8a7 f8f9f8\n");
    let experiment = one_pair("chu-shogi", "max_plies = 11\nopenings.book = 'book.txt'", "clock = '10ms'");
    assert_played_by_the_rules(&run(&lab, &experiment, &format!("xboard:{program}")));
}

#[test]
fn another_bismar_plays_these_games_as_ours_does() {
    for variant in ["chess960", "minishogi", "progressive-scottish"] {
        let lab = Lab::new();
        let theirs = one_pair(variant, "max_plies = 30", "");
        lab.write("ours.toml", theirs.replace("engine = 'rival'", ""));
        let report = run(&lab, &theirs, &format!("'{BINARY}' engine"));
        assert_eq!(report["digest"], lab.undisturbed("ours.toml")["digest"], "{variant}");
    }
}

/// Writes an engine that obeys these `case` branches, and logs what it hears. Gives its command.
fn script(lab: &Lab, cases: &str) -> String {
    let script = format!(
        r#"while read -r line; do
             echo "$line" >> heard
             case $line in
               protover*) echo 'prompt> {FEATURES}' ;;
               ping*) echo "pong ${{line#ping }}" ;;
               quit) exit ;;
               {cases}
             esac
           done"#
    );
    lab.write("xboard.sh", script);
    "xboard:sh xboard.sh".to_owned()
}

#[test]
fn a_resignation_a_claim_and_a_refusal_are_told_apart() {
    for (cases, ending, is_fault) in [
        ("go) echo resign ;;", "resignation", false),
        ("go) echo '1/2-1/2 {I say so}' ;;", "false-claim", true),
        ("go) echo '0-1 {Bare king}' ;;", "false-claim", true),
        ("usermove*) echo 'Illegal move' ;;", "refused-move", true),
        ("usermove*) echo '1/2-1/2' ;; go) echo 'move a1h8' ;;", "illegal-move", true),
    ] {
        let lab = Lab::new();
        let report = run(&lab, &one_pair("chess", "", "clock = '1s'"), &script(&lab, cases));
        let (result, endings) = (&report["match"], json!({ ending: 2 }));
        assert_eq!((&result["endings"], &result["pairs"][4]), (&endings, &json!(u8::from(!is_fault))));
        assert_eq!(report["state"], if is_fault { "paused" } else { "finished" });
        assert_eq!(result["baseline_faults"] == endings, is_fault, "{ending}");
    }
}

#[test]
fn an_xboard_engine_hears_its_options_its_clock_and_ranks_from_zero() {
    let lab = Lab::new();
    lab.write("book.txt", "k9/10/10/10/10/10/10/4P5/10/K9 w - - 0 1 moves e3e5\n");
    let keys = "max_plies = 3\nopenings.book = 'book.txt'";
    let experiment = one_pair("grand", keys, "clock = '600+0.5'\nparams.nerve = 7");
    let report = run(
        &lab,
        &experiment,
        &script(&lab, "usermove*) n=$((n + 1)) ;; go) [ $n = 1 ] && echo 'move a9a8' || echo 'move a0a1' ;;"),
    );
    assert_eq!(report["match"]["endings"], json!({ "ply-cap": 2 }));
    let heard = std::fs::read_to_string(lab.path().join("heard")).unwrap();
    for lines in [
        "option Nerve=7\nnew\nvariant grand\nforce\neasy\npost\nlevel 0 10:00 0.5\nsetboard k9/",
        "usermove e2e4\nping 2\ntime 60000\notim 60000\ngo\nforce\n",
    ] {
        assert!(heard.contains(lines), "{heard}");
    }
}

#[test]
fn an_xboard_engine_is_refused_what_it_cannot_play() {
    for (variant, rival, reason) in [
        ("chess", "", "cannot count nodes"),
        ("makruk", "clock = '1s'", "does not list `makruk`"),
        ("brandubh", "clock = '1s'", "only for the chess family"),
        ("chess", "clock = '1s'\nparams.Nerve = 10", "from 0 to 9"),
    ] {
        let log = failure(&one_pair(variant, "", rival), |lab| script(lab, ""));
        assert!(log.contains(reason), "{log}");
    }
}

const TUNE: &str = "kind = 'tune'\nvariant = 'chess'\nengine = 'rival'\nclock = '1s'\nmax_games = 40\nmax_plies = 2\n\
                    openings.plies = 0\nparams.Nerve = 3\n[spsa]\nlag = 1\n\
                    params = [{ name = 'nerve', min = 0, max = 9, c_end = 2, r_end = 0.2 }]\n";

#[test]
fn spsa_finds_the_option_with_which_an_engine_does_not_resign() {
    let lab = Lab::new();
    let cases = "option*) nerve=${line#*=} ;; new) reply= ;; usermove*) reply=1 ;;
                 go) if [ $nerve -lt 4 ]; then echo resign; elif [ $reply ]; then echo 'move e7e5'; else echo 'move e2e4'; fi ;;";
    let report = run(&lab, TUNE, &script(&lab, cases));
    let nerve = report["tune"]["options"]["Nerve"].as_i64().unwrap();
    assert!(nerve >= 4, "{nerve}");
    assert_eq!(report["tune"]["confirmation"]["pairs"], json!([0, 0, 0, 0, 4]));
    let text = succeeds(&mut lab.command(&["report", report["run"]["id"].as_str().unwrap(), "--db", "out"]));
    assert!(text.contains(&format!("\"Nerve\" = {nerve}")), "{text}");
    assert!(!lab.path().join("out/weights.toml").exists());
}

#[test]
fn spsa_moves_a_real_number_towards_better_play() {
    let lab = Lab::new();
    let cases = "option*) nerve=${line#*=} ;; new) reply= ;; usermove*) reply=1 ;;
                 go) case $nerve in 0.[0-3]*) echo resign ;; *) [ $reply ] && echo 'move e7e5' || echo 'move e2e4' ;; esac ;;";
    let command = script(&lab, cases);
    lab.write("xboard.sh", lab.read("xboard.sh").replace("-spin 5 0 9", "-string 0.5"));
    let tune =
        TUNE.replace("Nerve = 3", "Nerve = 0.3").replace("max = 9, c_end = 2", "max = 0.9, c_end = 0.2");
    let nerve = run(&lab, &tune, &command)["tune"]["options"]["Nerve"].as_f64().unwrap();
    assert!((0.4..=0.9).contains(&nerve), "{nerve}");
}

#[test]
fn a_tune_that_cannot_work_is_refused_before_any_game() {
    let lab = Lab::new();
    for (experiment, reason) in [
        (TUNE.replace("params.Nerve = 3", ""), "`nerve` has no starting value"),
        (TUNE.replace("min = 0,", ""), "`nerve` has no range"),
        (format!("method = 'fit'\n{TUNE}"), "only our own engine can be fitted"),
    ] {
        lab.write("tune.toml", experiment);
        let error = refuses(&mut lab.command(&["check", "tune.toml"]));
        assert!(error.contains(reason), "{error}");
    }
}
