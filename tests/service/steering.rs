//! Submitting and steering experiments.

use bismar_test_support::process::{finish, json, refuses, succeeds};
use nix::sys::signal::Signal;

use crate::harness::{Lab, Proxy, balance, without_run};

#[test]
fn an_experiment_is_paused_resumed_cancelled_and_deleted() {
    let lab = Lab::new();
    let server = lab.serve("bismar.db");
    lab.write("one.toml", format!("name = 'Ragnarök \"v2\"'\n{}", balance(1, 6)));
    lab.write("two.toml", balance(2, 2));
    let id = server.submit("one.toml");
    assert_eq!(succeeds(&mut server.command(&["submit", "one.toml"])).trim(), id);
    let list = succeeds(&mut server.command(&["list"]));
    assert!(list.contains("Ragnarök \"v2\"") && list.contains(&format!("{id} stalled: ")), "{list}");

    assert_eq!(server.json(&["priority", &id[..6], "-3"])["priority"], -3);
    assert_eq!(server.json(&["pause", &id])["state"], "paused");
    let _worker = lab.spawn(lab.worker_command(&server.url).args(["--name", "laptop"]));
    server.await_report(&server.submit("two.toml"));
    let cancelled = server.json(&["cancel", &id]);
    assert_eq!((&cancelled["state"], &cancelled["games"]), (&"cancelled".into(), &0.into()));

    server.json(&["resume", &id]);
    assert_eq!(server.await_report(&id)["games"], 6);
    assert_eq!(server.json(&["restart", &id])["id"], id.as_str());
    assert!(succeeds(&mut server.command(&["workers"])).contains("laptop"));
    assert_eq!(json(&mut lab.command(&["list", "--db", "bismar.db", "--json"])).as_array().unwrap().len(), 2);

    succeeds(&mut server.command(&["delete", &id]));
    assert!(refuses(&mut server.command(&["pause", &id])).contains(&id));
    assert_eq!(server.json(&["list"]).as_array().unwrap().len(), 1);
}

#[test]
fn waiting_outlasts_a_pause_and_a_restart_of_the_coordinator() {
    let lab = Lab::new();
    let mut server = lab.serve("bismar.db");
    let proxy = Proxy::to(&[&server.url]);
    lab.write("few.toml", balance(1, 6));
    let mut waiting =
        lab.spawn(&mut lab.command(&["submit", "few.toml", "--server", &proxy.url, "--wait", "--json"]));
    waiting.await_log("Submitted");
    let id = server.submit("few.toml");
    server.json(&["pause", &id]);
    waiting.await_log("paused");

    proxy.route_to(&[]);
    server.process.signal(Signal::SIGTERM);
    server.process.await_exit(0);
    waiting.await_log("Still waiting");
    let server = lab.serve("bismar.db");
    proxy.route_to(&[&server.url]);
    server.json(&["resume", &id]);
    let _worker = lab.worker(&server.url);
    assert_eq!(
        without_run(serde_json::from_str(&waiting.await_exit(0)).unwrap()),
        lab.undisturbed("few.toml")
    );
}

#[test]
fn waiting_for_a_cancelled_experiment_prints_its_report_and_fails() {
    let lab = Lab::new();
    let server = lab.serve("bismar.db");
    lab.write("few.toml", balance(1, 6));
    let id = server.submit("few.toml");
    let mut waiting = lab.spawn(&mut server.command(&["submit", "few.toml", "--wait", "--json"]));
    waiting.await_log("Submitted");
    server.json(&["cancel", &id]);
    let report: serde_json::Value = serde_json::from_str(&waiting.await_exit(1)).unwrap();
    assert_eq!(report["state"], "cancelled");
}

#[test]
fn a_wrong_address_or_database_is_named() {
    let lab = Lab::new();
    assert!(refuses(&mut lab.command(&["list", "--server", "not a url"])).contains("`not a url`"));
    assert!(refuses(&mut lab.command(&["list", "--db", "missing.db"])).contains("missing.db"));
    assert!(!lab.path().join("missing.db").exists());
    assert!(refuses(&mut lab.command(&["serve", "--listen", "127.0.0.1"])).contains("a host and a port"));

    let nowhere = Proxy::to(&[]);
    assert!(finish(&mut lab.command(&["list", "--server", &nowhere.url]), 1).1.contains("cannot reach"));
    let taken = nowhere.url.trim_start_matches("http://");
    assert!(finish(&mut lab.command(&["serve", "--listen", taken]), 1).1.contains("cannot listen on"));
}
