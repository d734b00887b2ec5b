//! `run`, and its promise that a result does not depend on the fleet or on interruptions.

use std::path::Path;

use bismar_coordinator::Service;
use bismar_test_support::process::{finish, json, refuses, succeeds};
use nix::sys::signal::Signal;
use serde_json::Value;

use crate::harness::{Lab, Proxy, balance, block_on, eventually, without_run};

/// Two rungs and a race, so that streams stop early and wait for each other.
const RACE: &str = r#"
kind = "balance"
name = "Race / 1"
variant = "brandubh"
weights = "shipped"
nodes = [120, 240]
goal = "fairest"
max_games = 120
proofs = { nodes = 5000 }
openings = { plies = 1, random_plies = 2 }

[[proposal]]
name = "As it is"

[[proposal]]
name = "Edge escape"
rules = { goal = "edge" }
"#;

fn stored_games(db: &Path) -> Option<u64> {
    block_on(async { Some(Service::read_only(db.to_str()?).await.ok()?.list().await.ok()?.first()?.games) })
}

fn file_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn one_thread_four_threads_and_a_fleet_that_loses_a_worker_give_one_report() {
    let lab = Lab::new();
    lab.write("race.toml", RACE);
    let expected = lab.undisturbed("race.toml");
    assert!(expected["games"].as_u64().unwrap() > 100);
    assert_eq!(
        without_run(json(&mut lab.command(&["run", "race.toml", "--threads", "4", "--json"]))),
        expected
    );

    let server = lab.serve("fleet.db");
    let [doomed_route, other_route] = [(); 2].map(|()| Proxy::to(&[&server.url]));
    let id = server.submit("race.toml");
    doomed_route.allow(Some(0));
    other_route.allow(Some(0));
    let (mut doomed, _other) = (lab.worker(&doomed_route.url), lab.worker(&other_route.url));
    // It dies with tickets in hand, and the experiment cannot end before then.
    doomed_route.stall_after(3000);
    doomed.kill();
    other_route.allow(None);
    assert_eq!(server.await_report(&id), expected);
}

#[test]
fn a_run_writes_its_folder_and_a_repeat_plays_nothing() {
    let lab = Lab::new();
    lab.write("small.toml", format!("name = 'My Arrays / v2'\n{}", balance(1, 12)));
    let (text, log) = finish(&mut lab.command(&["run", "small.toml"]), 0);
    assert!(text.contains("My Arrays / v2") && log.contains("report.html"), "{text}\n{log}");

    let out = lab.path().join("results/my-arrays-v2");
    let report = file_json(&out.join("report.json"));
    assert_eq!(report["games"], 12);
    assert!(["report.html", "bismar.db", "blobs"].iter().all(|name| out.join(name).exists()));
    // Even `run`, with its times and nodes, is as it was.
    assert_eq!(json(&mut lab.command(&["run", "small.toml", "--json"])), report);

    let again =
        json(&mut lab.command(&["run", "results/my-arrays-v2/report.json", "--out", "again", "--json"]));
    assert_eq!(without_run(again), without_run(report));
}

#[test]
fn an_interrupted_run_keeps_its_games_and_resumes() {
    let lab = Lab::new();
    // So long that it is always interrupted. A lower budget then ends it on the same tickets.
    lab.write("long.toml", balance(2, 1_000_000));
    let db = lab.path().join("out/bismar.db");
    let mut stored = 0;
    for signal in [Signal::SIGKILL, Signal::SIGINT, Signal::SIGTERM] {
        let mut run = lab.spawn(&mut lab.command(&["run", "long.toml", "--threads", "1", "--out", "out"]));
        let seen = eventually("more games", || stored_games(&db).filter(|&games| games > stored));
        if signal == Signal::SIGKILL {
            run.kill();
        } else {
            run.signal(signal);
            assert_eq!(run.await_exit(1), "");
            assert!(run.log().contains("Resuming after") && run.log().contains("the same command resumes"));
        }
        stored = stored_games(&db).unwrap();
        assert!(stored >= seen);
    }
    lab.write("short.toml", balance(2, stored + 10));
    let resumed = json(&mut lab.command(&["run", "short.toml", "--out", "out", "--json"]));
    assert_eq!(without_run(resumed), lab.undisturbed("short.toml"));
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let lab = Lab::new();
    lab.write("typo.toml", "kind = 'balance'\nvariant = 'brandubh'\nmax_gmes = 4\n");
    lab.write("good.toml", balance(1, 4));
    let refusal = |args: &[&str]| refuses(&mut lab.command(args));
    assert!(refusal(&["run", "typo.toml"]).contains("typo.toml:3"));
    assert!(refusal(&["run", "good.toml", "--threads", "0"]).contains("--threads"));
    assert!(refusal(&["run", "good.toml", "--out", "good.toml/out"]).contains("cannot make the folder"));
    assert!(!lab.path().join("results").exists());

    refusal(&["run", "good.toml", "--db", "typo.toml"]);
    assert!(std::fs::read_to_string(lab.path().join("typo.toml")).unwrap().contains("max_gmes"));
}

#[test]
fn completions_know_the_commands() {
    let script = succeeds(&mut Lab::new().command(&["completions", "bash"]));
    assert!(script.contains("--exit-when-idle") && script.contains("perft"));
}
