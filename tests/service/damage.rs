//! Rows, folders and logs that are not as they should be.

use std::fs::{self, File};

use bismar_test_support::process::{finish, json};
use serde_json::Value;

use crate::harness::{Lab, balance, eventually, meddle, without_run};

const CHANGE_A_RESULT: &str = "UPDATE results SET output = \
    CAST(substr(output, 1, length(output) - 1) || x'7f7f' AS BLOB) WHERE id = 3";

fn run(lab: &Lab, file: &str) -> Value {
    json(&mut lab.command(&["run", file, "--out", "out", "--json"]))
}

#[test]
fn a_damaged_row_is_named_and_running_the_experiment_again_mends_it() {
    for (damage, row) in [
        (CHANGE_A_RESULT, "`results` with id 3"),
        ("UPDATE results SET output = substr(output, 1, 12) WHERE id = 2", "`results` with id 2"),
        (
            "UPDATE results SET output = (SELECT output FROM results WHERE id = 2) WHERE id = 3",
            "`results` with id 3",
        ),
        ("DELETE FROM results WHERE id = 3", "has no result for ticket"),
        ("DELETE FROM answers WHERE number = 2", "has no result for ticket 2"),
        ("DELETE FROM answers WHERE number = 5", "has no result for ticket 5"),
        (
            "UPDATE blobs SET bytes = CAST(replace(CAST(bytes AS TEXT), '1', '2') AS BLOB)",
            "`blobs` with hash",
        ),
        (
            "UPDATE documents SET bytes = substr(bytes, 1, 40) WHERE kind = 'report'",
            "`documents` with the report",
        ),
    ] {
        let lab = Lab::new();
        lab.write("x.toml", balance(1, 6));
        let sound = run(&lab, "x.toml");
        meddle(&lab.path().join("out/bismar.db"), damage);
        let id = sound["run"]["id"].as_str().unwrap().to_owned();
        let (_, error) = finish(&mut lab.command(&["report", &id, "--db", "out", "--out", "again"]), 1);
        assert!(error.contains(row), "{error}");
        assert_eq!(without_run(run(&lab, "x.toml")), without_run(sound));
        finish(&mut lab.command(&["report", &id, "--db", "out", "--out", "again"]), 0);
    }
}

#[test]
fn a_new_experiment_plays_a_damaged_game_again_and_says_how_many_it_reused() {
    let lab = Lab::new();
    lab.write("few.toml", balance(1, 6));
    lab.write("more.toml", balance(1, 8));
    run(&lab, "few.toml");
    meddle(&lab.path().join("out/bismar.db"), CHANGE_A_RESULT);
    let more = run(&lab, "more.toml");
    assert_eq!(more["run"]["reused_games"], 5);
    assert_eq!(without_run(more), lab.undisturbed("more.toml"));
}

#[test]
fn a_coordinator_gets_past_a_cut_snapshot_and_a_cut_result() {
    let lab = Lab::new();
    lab.write("x.toml", balance(1, 6));
    let sound = run(&lab, "x.toml");
    let db = lab.path().join("out/bismar.db");
    meddle(&db, "UPDATE experiments SET state = 'running'");
    meddle(&db, "UPDATE documents SET bytes = substr(bytes, 1, 20) WHERE kind = 'snapshot'");
    meddle(&db, "UPDATE results SET output = substr(output, 1, 12) WHERE id = 4");
    let server = lab.serve("out/bismar.db");
    let _worker = lab.worker(&server.url);
    assert_eq!(server.await_report(sound["run"]["id"].as_str().unwrap()), without_run(sound));
}

#[test]
fn a_coordinator_gets_past_an_answer_that_is_lost_before_it_is_counted() {
    let lab = Lab::new();
    lab.write("x.toml", balance(1, 6));
    let server = lab.serve("bismar.db");
    let lose = "UPDATE bismar SET format = format; CREATE TRIGGER lose BEFORE INSERT ON answers \
        WHEN new.number = 0 AND (SELECT games FROM experiments) = 0 BEGIN SELECT RAISE(IGNORE); END";
    meddle(&lab.path().join("bismar.db"), lose);
    let id = server.submit("x.toml");
    let _worker = lab.worker(&server.url);
    assert_eq!(server.await_report(&id), lab.undisturbed("x.toml"));
}

#[test]
fn a_tune_that_fails_leaves_the_weights_of_one_that_finished() {
    let lab = Lab::new();
    let tune = "kind = 'tune'\nvariant = 'brandubh'\nnodes = 30\nmax_games = 20\nside = 'a'\n[opponent]\nengine = 'picky'\n";
    lab.write("tune.toml", format!("{tune}params.NoSuchOption = 1"));
    fs::create_dir(lab.path().join("out")).unwrap();
    let finished = lab.write("out/weights.toml", "finished");
    let engine = crate::outside::scripted_engine(&lab, "picky", "exit");
    finish(&mut lab.command(&["run", "tune.toml", "--out", "out", "--engine", &engine]), 1);
    assert_eq!(fs::read_to_string(finished).unwrap(), "finished");
    assert!(lab.path().join("out/weights.unfinished.toml").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_worker_plays_on_when_its_log_cannot_be_written() {
    let lab = Lab::new();
    lab.write("x.toml", balance(1, 4));
    let server = lab.serve("bismar.db");
    let id = server.submit("x.toml");
    let mut command = lab.worker_command(&server.url);
    let full = File::options().write(true).open("/dev/full").unwrap();
    let mut worker =
        command.args(["--exit-when-idle", "1", "--spool", "spool"]).stderr(full).spawn().unwrap();
    assert!(eventually("the worker's end", || worker.try_wait().unwrap()).success());
    assert_eq!(server.await_report(&id)["games"], 4);
}
