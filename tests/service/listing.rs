//! Verdicts in lists and exit statuses, and the ways to name an experiment.

use bismar_test_support::process::{finish, json, refuses, succeeds};

use crate::access::{create_token, guarded};
use crate::harness::{Lab, balance, eventually, meddle};

fn test(name: &str, keys: &str) -> String {
    format!(
        "kind = 'match'\nname = '{name}'\nvariant = 'brandubh'\nnodes = 100\nsprt = {{ elo0 = 0, elo1 = 100 }}\n{keys}"
    )
}

#[test]
fn each_verdict_has_its_exit_status_and_is_listed() {
    let lab = Lab::new();
    let server = guarded(&lab);
    let ann = create_token(&server, &["ann", "--role", "submitter"]);
    let _worker = lab.spawn(&mut server.command(&["worker", "--threads", "1"]));
    for (name, keys, status) in [
        ("Better", "baseline.engine = 'random'", 0),
        ("Worse", "candidate.engine = 'random'", 3),
        ("Short", "max_games = 2", 4),
    ] {
        lab.write("x.toml", test(name, keys));
        finish(server.command(&["submit", "x.toml", "--require-pass"]).env("BISMAR_TOKEN", &ann), status);
        finish(&mut lab.command(&["run", "x.toml", "--require-pass"]), status);
        succeeds(&mut server.command(&["submit", "x.toml", "--wait"]));
    }
    lab.write("few.toml", balance(1, 2));
    assert!(
        refuses(&mut server.command(&["submit", "few.toml", "--require-pass"]))
            .contains("neither passes nor fails")
    );
    server.await_report(&server.submit("few.toml"));

    let names = |filter: &[&str]| {
        let listed = server.json(&[&["list"], filter].concat());
        Vec::from_iter(listed.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap())).join(" ")
    };
    assert_eq!(names(&["--verdict", "passed,FAILED"]), "Worse Better");
    assert_eq!(names(&["--submitter", "ann", "--verdict", "undecided"]), "Short");
    assert_eq!(
        [names(&["--kind", "balance"]), names(&["wor"]), names(&["--state", "running"])],
        ["few", "Worse", ""]
    );

    let (listed, result) =
        (server.json(&["list", "better"])[0].take(), server.json(&["report", "better"])["match"].take());
    assert!(
        ["elo", "elo_lower", "elo_upper", "llr"].iter().all(|key| listed[key] == result[key]),
        "{listed}"
    );
    assert_eq!((&listed["game"], &listed["submitter"]), (&"Brandubh".into(), &"ann".into()));
    let table = succeeds(&mut server.command(&["list"]));
    let llr = format!("{:+.2}", result["llr"].as_f64().unwrap());
    assert!(
        ["ELO", &llr, "The candidate passed", "The candidate failed"].iter().all(|part| table.contains(part)),
        "{table}"
    );
}

#[test]
fn an_experiment_goes_by_its_name_or_by_being_the_only_one() {
    let lab = Lab::new();
    let run = |name: &str, seed| {
        lab.write("x.toml", format!("name = '{name}'\n{}", balance(seed, 2)));
        json(&mut lab.command(&["run", "x.toml", "--out", "out", "--json"]))["run"]["id"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let read = |words: &[&str]| {
        let mut command = lab.command(words);
        command.args(["--db", "out"]);
        command
    };
    let first = run("My test", 1);
    for words in [&["report"][..], &["game", "1"], &["export"], &["verify"], &["game", "my TEST", "1"]] {
        succeeds(&mut read(words));
    }
    let second = run("Other", 2);
    assert!(refuses(&mut read(&["report"])).contains("there are 2 experiments"));
    assert_eq!(json(&mut read(&["report", "My test", "--json"]))["run"]["id"], first);
    let third = run("Other", 3);
    let error = refuses(&mut read(&["report", "other"]));
    assert!(error.contains(&second) && error.contains(&third), "{error}");

    let listed = json(&mut read(&["list", "--json"]));
    meddle(&lab.path().join("out/bismar.db"), "UPDATE experiments SET brief = ''");
    assert_eq!(json(&mut read(&["list", "--json"])), listed, "a missing brief is worked out again");
}

#[test]
fn a_killed_worker_is_shown_as_gone_whether_it_was_idle_or_busy() {
    let lab = Lab::new();
    let server = lab.serve("bismar.db");
    // The coordinator says so itself. A worker that merely ages out would have been silent for 50 seconds.
    let await_gone = |count: usize| {
        let sql = "SELECT COUNT(*) FROM workers WHERE gone = 1";
        let db = lab.path().join("bismar.db");
        eventually("a departure", || {
            (crate::harness::query::<(i64,)>(db.to_str().unwrap(), sql) == [(count as i64,)]).then_some(())
        });
        assert!(
            server.json(&["workers"]).as_array().unwrap().iter().all(|worker| worker["connected"] == false)
        );
    };
    let mut idle = lab.worker(&server.url);
    eventually("the worker", || (server.json(&["workers"])[0]["connected"] == true).then_some(()));
    idle.kill();
    await_gone(1);

    lab.write("long.toml", balance(1, 100_000));
    let (id, mut busy) = (server.submit("long.toml"), lab.worker(&server.url));
    server.await_experiment(&id, "some games", |experiment| experiment.games > 50);
    busy.kill();
    await_gone(2);
    assert_eq!(server.json(&["list"])[0]["stalled"], "no worker is connected");
}
