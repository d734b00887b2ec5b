//! Each kind of experiment, played for real on a small board.

use bismar_test_support::bismar;
use bismar_test_support::process::{json, refuses};
use serde_json::Value;
use tempfile::TempDir;

use crate::folder;

fn experiment(kind: &str, keys: &str) -> String {
    format!("kind = '{kind}'\nvariant = 'brandubh'\nnodes = 150\nweights = 'untuned'\n{keys}")
}

/// The report, less what depends on the machine.
fn run(folder: &TempDir, experiment: &str, out: &str) -> Value {
    let mut report = json(bismar!(folder, "run", experiment, "--out", out, "--threads", "2", "--json"));
    assert_eq!(report["state"], "finished");
    report["run"].take();
    report
}

fn warns(report: &Value, code: &str) -> bool {
    report["warnings"].as_array().unwrap().iter().any(|warning| warning["code"] == code)
}

#[test]
fn a_report_runs_again_to_the_same_report_and_under_another_signature_says_so() {
    let keys = "max_games = 8\nproofs.nodes = 2000\nopenings.book = 'book.txt'";
    let folder = folder(&[("x.toml", &experiment("balance", keys)), ("book.txt", "d2-c2\nd2-b2\nd1-c1")]);
    let first = run(&folder, "x.toml", "first");
    assert!(first["games"] == 3 && warns(&first, "book-exhausted") && !warns(&first, "other-signature"));
    std::fs::remove_file(folder.path().join("book.txt")).unwrap();
    assert_eq!(run(&folder, "first/report.json", "again"), first);

    let mut older = first.clone();
    older["plan"]["signature"] = "older".into();
    std::fs::write(folder.path().join("first/report.json"), older.to_string()).unwrap();
    let renewed = run(&folder, "first/report.json", "renewed");
    assert!(warns(&renewed, "other-signature") && renewed["engines"] == first["engines"]);

    std::fs::remove_dir_all(folder.path().join("first/blobs")).unwrap();
    assert!(refuses(bismar!(folder, "run", "first/report.json")).contains("blobs/"));
}

#[test]
fn an_sprt_sees_that_our_engine_beats_random_moves() {
    let keys = "sprt = { elo0 = 0, elo1 = 100 }\nbaseline.engine = 'random'";
    let report = run(&folder(&[("x.toml", &experiment("match", keys))]), "x.toml", "out");
    assert!(
        report["match"]["verdict"] == "passed" && report["games"].as_u64() < Some(100),
        "{}",
        report["match"]
    );
}

#[test]
fn each_method_writes_weights_that_only_fitting_variants_accept() {
    for keys in ["", "method = 'spsa'\nspsa.r_end = 0.1", "side = 'defenders'\ndraw_value = 1"] {
        let reuse = |variant| {
            format!(
                "kind = 'balance'\nvariant = '{variant}'\nweights = 'out/weights.toml'\nrules.move_limit = 77"
            )
        };
        let tune = experiment("tune", &format!("max_games = 100\n{keys}"));
        let folder =
            folder(&[("x.toml", &tune), ("same.toml", &reuse("brandubh")), ("other.toml", &reuse("tablut"))]);
        let report = run(&folder, "x.toml", "out");
        assert_eq!(report["tune"]["confirmation"]["games"], 20);
        let checked = json(bismar!(folder, "check", "same.toml", "--json"));
        assert!(checked["plan"]["weights"].get(report["tune"]["weights"].as_str().unwrap()).is_some());
        assert!(warns(&checked, "foreign-weights"));
        assert!(refuses(bismar!(folder, "check", "other.toml")).contains("other.toml:3"));
    }
}

#[test]
fn one_file_generates_screens_tunes_and_races() {
    let keys = "max_games = 6\nproofs.nodes = 2000\nposition = '/3t3/1T1t1T1/3T3/ttTKTtt/3T3/1T1t1T1/3t3/'\n\
                [generate]\n[screening]\ngames = 2\nfinalists = 2\n[tune]\nmax_games = 20";
    let report = run(&folder(&[("x.toml", &experiment("balance", keys))]), "x.toml", "out");
    let proposals = report["proposals"].as_array().unwrap();
    let judged = proposals
        .iter()
        .filter(|proposal| proposal["rungs"][0]["games"] == 6 && proposal["tune"].is_object());
    assert_eq!((proposals.len(), judged.count()), (3, 2));
    assert!(proposals.iter().all(|proposal| proposal["proofs"][0]["answer"].is_string()));
}

#[test]
fn every_built_in_game_and_a_few_that_nobody_has_coded_complete_a_balance_run() {
    let listed = json(bismar!(".", "variants", "--json"));
    let mut ids: Vec<String> =
        listed.as_array().unwrap().iter().map(|entry| entry["id"].as_str().unwrap().to_owned()).collect();
    let groups = [
        ["alice", "cylinder", "shrinking", "spherical"],
        ["grid", "patrol", "madrasi", "no-retreat"],
        ["rifle", "circe", "frankfurter", "degraded"],
        ["progressive-scottish", "refusal", "007", "sputnik"],
    ];
    let mut random = bismar_game::Random::new(1);
    let mixes: Vec<(String, String)> = (0..12)
        .map(|number| {
            (
                format!("mix-{number}.toml"),
                format!("extends = {:?}", groups.map(|group| *random.pick(&group))),
            )
        })
        .collect();
    ids.extend(mixes.iter().map(|mix| mix.0.clone()));
    let proposals: String =
        ids.iter().map(|id| format!("[[proposal]]\nname = '{id}'\nvariant = '{id}'\n")).collect();
    let keys = "nodes = 30\nmax_games = 2\nmax_plies = 30\nproofs.nodes = 200\nopenings.random_plies = 2";
    let experiment = format!("kind = 'balance'\nvariant = 'chess'\nweights = 'untuned'\n{keys}\n{proposals}");
    let files: Vec<(&str, &str)> = mixes
        .iter()
        .map(|(name, text)| (name.as_str(), text.as_str()))
        .chain([("x.toml", experiment.as_str())])
        .collect();
    let report = run(&folder(&files), "x.toml", "out");
    for proposal in report["proposals"].as_array().unwrap() {
        assert!(proposal["rungs"][0]["games"] == 2 || proposal["summary"] == "broken", "{proposal}");
    }
    assert_eq!(report["proposals"].as_array().unwrap().len(), ids.len());
}

#[test]
fn a_tune_of_the_chess_family_reports_piece_values() {
    let keys = "kind = 'tune'\nvariant = 'minishogi'\nweights = 'untuned'\nnodes = 60\nmax_games = 1500";
    let report = run(&folder(&[("x.toml", keys)]), "x.toml", "out");
    let values = report["tune"]["piece_values"].as_array().unwrap();
    // So few games know no one piece well, but they must show that pieces are worth having.
    let points = |end: &str| values.iter().map(|value| value["points"][end].as_f64().unwrap()).sum::<f64>();
    assert!(values.len() == 5 && points("lower") > 0.0, "{values:?}");
}
