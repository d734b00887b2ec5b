//! `report`, `game` and `export`, straight from a database.

use std::fs;
use std::process::Stdio;

use bismar_test_support::bismar;
use bismar_test_support::process::{finish, json, refuses, succeeds};
use tempfile::TempDir;

use crate::small_experiment;

/// A folder whose `out` holds a finished run, and the experiment's id.
fn finished(file: &str) -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("experiment.toml"), file).unwrap();
    let report = json(bismar!(folder, "run", "experiment.toml", "--threads", "1", "--out", "out", "--json"));
    (folder, report["run"]["id"].as_str().unwrap().to_owned())
}

#[test]
fn report_writes_all_that_run_writes() {
    let (folder, id) = finished("kind = 'tune'\nvariant = 'brandubh'\nnodes = 50\nmax_games = 60");
    let report = json(bismar!(folder, "report", &id, "--db", "out/bismar.db", "--out", "again", "--json"));
    let blob = format!("blobs/{}", report["tune"]["weights"].as_str().unwrap());
    for name in ["report.html", "report.json", "weights.toml", &blob] {
        let [first, second] =
            ["out", "again"].map(|out| fs::read(folder.path().join(out).join(name)).unwrap());
        assert!(!first.is_empty() && first == second, "{name}");
    }
    succeeds(bismar!(folder, "check", "again/report.json"));
}

#[test]
fn a_game_replays_from_its_json_and_from_its_record() {
    let (folder, id) = finished(&small_experiment());
    let game = json(bismar!(folder, "game", &id, "15", "--db", "out", "--json"));
    assert_eq!(game["proposal"], "Defenders first");
    let moves: Vec<&str> =
        game["moves"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect();
    let start = game["start"].as_str().unwrap();
    let by_moves = json(bismar!(
        folder,
        "replay",
        "brandubh",
        "--position",
        start,
        "--moves",
        &moves.join(" "),
        "--json"
    ));
    succeeds(bismar!(folder, "export", &id, "--db", "out", "--format", "otg", "--out", "records/"));
    let record = succeeds(bismar!(folder, "game", &id, "15", "--db", "out", "--otg"));
    assert_eq!(fs::read_to_string(folder.path().join("records/15.otg")).unwrap(), record);
    let by_record = json(bismar!(folder, "replay", "records/15.otg", "--json"));
    for field in ["plies", "position", "result", "ending"] {
        assert_eq!([&by_moves[field], &by_record[field]], [&game[field]; 2], "{field}");
    }
    assert!(succeeds(bismar!(folder, "game", &id, "15", "--db", "out")).contains(&moves[..3].join(" ")));
}

#[test]
fn export_picks_its_format_by_the_name_of_its_file() {
    let (folder, id) = finished(&small_experiment());
    let beginnings = [
        ("a.CSV", "game,proposal,"),
        ("a.jsonl", "{\"game\":0,"),
        ("new/a.parquet", "PAR1"),
        ("a.md", "# =1+1 &lt;"),
        ("a.otg", "["),
    ];
    for (name, beginning) in beginnings {
        succeeds(bismar!(folder, "export", &id, "--db", "out", "--out", name));
        assert!(fs::read(folder.path().join(name)).unwrap().starts_with(beginning.as_bytes()), "{name}");
    }
    for format in ["csv", "jsonl", "parquet", "otg"] {
        let export = bismar!(folder, "export", &id, "--db", "out", "--format", format);
        let mut unread = export.stdout(Stdio::piped()).spawn().unwrap();
        drop(unread.stdout.take());
        assert!(unread.wait().unwrap().success(), "a closed pipe is no error: {format}");
    }
}

#[test]
fn bad_requests_are_refused_with_a_remedy() {
    let (folder, id) = finished(&small_experiment());
    let cases: [(&[&str], &str); 7] = [
        (&["game", &id, "24"], "its games have the numbers 0 to 23"),
        (&["report", "zzzz"], "zzzz"),
        (&["export", &id, "--format", "parqet"], "did you mean `parquet`?"),
        (&["export", &id, "--what", "positions", "--format", "otg"], "use one of jsonl, csv, parquet"),
        (&["export", &id, "--what", "game"], "did you mean `games`?"),
        (&["export", &id, "--out", "games.xlsx"], "give --format"),
        (&["export", &id, "--format", "csv", "--out", "out/bismar.db"], "is a database"),
    ];
    for (args, remedy) in cases {
        let error = refuses(bismar!(folder).args(args).args(["--db", "out"]));
        assert!(error.contains(remedy), "{args:?}: {error}");
    }
    let (_, error) = finish(bismar!(folder, "report", &id, "--db", "out", "--out", "experiment.toml"), 1);
    assert!(error.contains("cannot write experiment.toml"), "{error}");
}
