//! Which program a match credits, and with what.

use bismar_test_support::process::{finish, succeeds};
use serde_json::Value;

use crate::harness::{BINARY, Daemon, Lab, Server};

const MATCH: &str = "kind = 'match'\nvariant = 'minishogi'\nnodes = 50\nmax_games = 12\nmax_plies = 12\n\
                     [baseline]\nengine = 'dev'\n";

/// Writes a script that is our engine with these arguments.
fn build(lab: &Lab, file: &str, arguments: &str) {
    lab.write(file, format!("exec '{BINARY}' engine {arguments}"));
}

fn worker(lab: &Lab, server: &Server, name: &str, file: &str) -> Daemon {
    let engine = format!("dev=sh {file}");
    let mut worker = lab.spawn(lab.worker_command(&server.url).args(["--name", name, "--engine", &engine]));
    worker.await_log("connected");
    worker
}

fn hash(report: &Value) -> &str {
    report["run"]["outside_engines"][0]["hash"].as_str().unwrap()
}

#[test]
fn a_new_build_plays_its_own_games_and_an_old_one_is_said_to_be_reused() {
    let lab = Lab::new();
    lab.write("match.toml", MATCH);
    let run = |arguments: &str| {
        build(&lab, "dev.sh", arguments);
        let command = ["run", "match.toml", "--engine", "dev=sh dev.sh", "--out", "out", "--json"];
        let (report, log) = finish(&mut lab.command(&command), 0);
        (report.parse::<Value>().unwrap(), log.contains("finished already"))
    };
    let [(first, _), (other, is_other_reused), (again, is_reused)] = ["", "--weights untuned", ""].map(run);
    assert!(!is_other_reused && hash(&other) != hash(&first) && other["run"]["id"] != first["run"]["id"]);
    assert!(is_reused && again == first && first["run"]["audited"] == false);
    let id = first["run"]["id"].as_str().unwrap();
    let pgn = succeeds(&mut lab.command(&["game", id, "0", "--db", "out", "--pgn"]));
    assert!(pgn.contains("[Engines \"dev: Bismar ") && pgn.contains(hash(&first)), "{pgn}");
}

#[test]
fn the_program_behind_a_launcher_is_part_of_the_build() {
    let lab = Lab::new();
    lab.write("match.toml", MATCH);
    let path = format!("{}:{}", lab.path().join("bin").display(), std::env::var("PATH").unwrap());
    std::fs::create_dir(lab.path().join("bin")).unwrap();
    let [first, second] = ["", "--weights untuned"].map(|arguments| {
        build(&lab, "bin/dev.sh", arguments);
        let command = ["run", "match.toml", "--engine", "dev=sh -c '. dev.sh'", "--out", "out", "--json"];
        finish(lab.command(&command).env("PATH", &path), 0).0.parse::<Value>().unwrap()
    });
    assert_ne!(hash(&first), hash(&second));
}

#[test]
fn a_running_worker_offers_a_program_that_was_replaced_as_a_new_build() {
    let lab = Lab::new();
    lab.write("match.toml", MATCH);
    build(&lab, "dev.sh", "");
    let server = lab.serve("bismar.db");
    let mut worker = worker(&lab, &server, "one", "dev.sh");
    let first = server.json(&["submit", "match.toml", "--wait"]);
    build(&lab, "dev.sh", "--weights untuned");
    worker.await_log("is another build now");
    assert_ne!(hash(&server.json(&["submit", "match.toml", "--wait"])), hash(&first));
}

#[test]
fn two_builds_of_one_name_are_not_pooled() {
    let lab = Lab::new();
    lab.write("match.toml", MATCH);
    build(&lab, "one.sh", "");
    build(&lab, "two.sh", "--weights untuned");
    let server = lab.serve("bismar.db");
    let _workers = [worker(&lab, &server, "one", "one.sh"), worker(&lab, &server, "two", "two.sh")];
    crate::harness::eventually("both workers", || server.json(&["workers"]).get(1).map(drop));
    let (report, log) = finish(&mut server.command(&["submit", "match.toml", "--wait", "--json"]), 0);
    assert_eq!(report.parse::<Value>().unwrap()["run"]["workers"], 1);
    assert!(log.contains("different builds of `dev`"), "{log}");
}

#[test]
fn a_broken_worker_pauses_a_match_is_named_and_can_be_voided() {
    let lab = Lab::new();
    lab.write(
        "match.toml",
        MATCH.replace("max_games = 12", "max_games = 12\nsprt = { elo0 = 0, elo1 = 100 }"),
    );
    lab.write(
        "dev.sh",
        format!("[ -z \"$BROKEN\" ] || filter=/^go/Q\nsed -u \"$filter\" | '{BINARY}' engine"),
    );
    let server = lab.serve("bismar.db");
    let mut command = lab.worker_command(&server.url);
    let mut broken =
        lab.spawn(command.args(["--name", "rusty", "--engine", "dev=sh dev.sh"]).env("BROKEN", "1"));
    let id = server.submit("match.toml");
    let paused = server.await_experiment(&id, "a pause", |experiment| experiment.state == "paused");
    assert!(paused.stalled.as_ref().unwrap().contains("of worker rusty"), "{paused:?}");
    let report = server.json(&["report", &id]);
    assert!(report["match"]["score"].is_null() && report["run"]["by_worker"][0]["faults"] == report["games"]);

    broken.kill();
    let _sound = worker(&lab, &server, "sound", "dev.sh");
    server.json(&["void", &id, "--worker", "rusty"]);
    server.json(&["resume", &id]);
    assert_eq!(server.await_report(&id)["match"]["baseline_faults"], serde_json::json!({}));
}
