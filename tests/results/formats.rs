//! What each released format stored must open, whole. `tests/formats/README.md` says how a folder is made.

use std::fs;
use std::path::{Path, PathBuf};

use bismar_test_support::process::{json, succeeds};
use bismar_test_support::{bismar, repository};
use serde_json::Value;
use tempfile::TempDir;

/// A copy of each format's folder, since opening a database may migrate it.
fn formats() -> Vec<TempDir> {
    let folders = entries(&repository().join("tests/formats")).filter(|path| path.is_dir());
    let copies: Vec<TempDir> = folders.map(|folder| copy(&folder)).collect();
    assert!(!copies.is_empty());
    copies
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn copy(folder: &Path) -> TempDir {
    let copy = TempDir::new().unwrap();
    fs::create_dir(copy.path().join("blobs")).unwrap();
    for file in entries(folder).chain(entries(&folder.join("blobs"))).filter(|path| path.is_file()) {
        fs::copy(&file, copy.path().join(file.strip_prefix(folder).unwrap())).unwrap();
    }
    copy
}

/// Later releases may add fields.
fn assert_includes(new: &Value, old: &Value, path: &str) {
    match (new, old) {
        (_, Value::Object(fields)) => {
            fields.iter().for_each(|(key, old)| assert_includes(&new[key], old, &format!("{path}.{key}")));
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            new.iter().zip(old).for_each(|(new, old)| assert_includes(new, old, path));
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

#[test]
fn a_stored_database_gives_its_report_and_every_game() {
    for folder in formats() {
        let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
        let mut report: Value = serde_json::from_str(&read("report.json")).unwrap();
        if report["state"] != "finished" {
            // Only a finished report is stored. This one is worded afresh.
            report["warnings"].as_array_mut().unwrap().iter_mut().for_each(|warning| {
                warning.as_object_mut().unwrap().remove("text");
            });
        }
        let id = report["run"]["id"].as_str().unwrap();
        assert_includes(&json(bismar!(folder, "report", id, "--db", ".", "--json")), &report, "report");
        let games = |lines: &str| Value::from_iter(lines.lines().map(|line| line.parse::<Value>().unwrap()));
        let exported = games(&succeeds(bismar!(folder, "export", id, "--db", ".")));
        assert_includes(&exported, &games(&read("games.jsonl")), "games");
        assert_eq!(exported.as_array().unwrap().len(), report["games"]);
    }
}

#[test]
fn a_stored_experiment_file_and_its_report_run_again() {
    for folder in formats() {
        for experiment in ["experiment.toml", "report.json"] {
            let report =
                json(bismar!(folder, "run", experiment, "--db", "bismar.db", "--out", "again", "--json"));
            assert_eq!((&report["state"], &report["name"]), (&"finished".into(), &"experiment".into()));
        }
    }
}

#[test]
fn stored_weights_keep_every_value() {
    for folder in formats().into_iter().filter(|folder| folder.path().join("weights.toml").exists()) {
        let stored = fs::read_to_string(folder.path().join("weights.toml")).unwrap();
        let variant =
            toml::from_str::<Value>(&stored).unwrap()["origin"]["variant"].as_str().unwrap().to_owned();
        let printed = succeeds(bismar!(folder, "weights", &variant, "--weights", "weights.toml"));
        let [stored, printed] = [stored, printed].map(|text| toml::from_str::<Value>(&text).unwrap());
        assert!(stored["eval"].is_object() || stored["mid_value"].is_object());
        assert_includes(&printed, &stored, "weights");
    }
}
