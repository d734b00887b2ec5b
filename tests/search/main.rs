//! Commands that run the engine on this machine, through the real binary.

use bismar_test_support::bismar;
use bismar_test_support::process::{json, refuses, succeeds};
use tempfile::tempdir;

#[test]
fn analyse_gives_a_line_that_replays() {
    let found =
        json(bismar!(".", "analyse", "Copenhagen", "--moves", "d1-d3 e5-c5", "--nodes", "3000", "--json"));
    assert_eq!((&found["nodes"], &found["pv"][0]), (&3000.into(), &found["best"]));
    let line: Vec<&str> = found["pv"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect();
    let moves = format!("d1-d3 e5-c5 {}", line.join(" "));
    assert_eq!(
        json(bismar!(".", "replay", "copenhagen", "--moves", &moves, "--json"))["plies"],
        2 + line.len()
    );
}

#[test]
fn analyse_names_a_forced_end_and_refuses_a_finished_game() {
    let position = "/7/7/2K4/7/4t2/4t2/7/ defenders";
    let analyse = |moves| {
        bismar!(".", "analyse", "brandubh", "--position", position, "--moves", moves, "--nodes", "2000")
            .output()
    };
    assert!(String::from_utf8(analyse("").unwrap().stdout).unwrap().contains("a win in 2"));
    let over = analyse("c3-a3 e5-f5 a3-a1").unwrap();
    assert!(
        over.status.code() == Some(2) && String::from_utf8(over.stderr).unwrap().contains("already over")
    );
    assert!(refuses(bismar!(".", "analyse", "brandubh", "--nodes", "0")).contains("--nodes"));
}

#[test]
fn printed_weights_can_be_used_where_they_fit() {
    let folder = tempdir().unwrap();
    std::fs::write(
        folder.path().join("w.toml"),
        succeeds(bismar!(".", "weights", "tablut", "--weights", "untuned")),
    )
    .unwrap();
    let analyse = |weights| {
        json(bismar!(folder, "analyse", "tablut", "--nodes", "900", "--weights", weights, "--json"))
    };
    assert_eq!(analyse("w.toml"), analyse("untuned"));
    assert_ne!(analyse("w.toml"), json(bismar!(folder, "analyse", "tablut", "--nodes", "900", "--json")));
    let refusal = refuses(bismar!(folder, "analyse", "fetlar", "--nodes", "900", "--weights", "w.toml"));
    assert!(
        refusal.contains("w.toml") && refusal.contains("tafl-9x9") && refusal.contains("tafl-11x11"),
        "{refusal}"
    );
}

#[test]
fn bench_counts_the_same_nodes_without_vector_code() {
    let fastest = json(bismar!(".", "bench", "--nodes", "200", "--games", "1", "--json"));
    let portable =
        json(bismar!(".", "bench", "--nodes", "200", "--games", "1", "--kernels", "portable", "--json"));
    assert!(fastest["nodes"].as_u64() > Some(10_000));
    assert_eq!((&fastest["nodes"], &fastest["signature"]), (&portable["nodes"], &portable["signature"]));
    assert!(refuses(bismar!(".", "bench", "--kernels", "mmx")).contains("portable"));
}

#[test]
fn a_search_that_overfills_its_table_keeps_its_line() {
    let found = json(bismar!(".", "analyse", "perkis19", "--nodes", "3000000", "--json"));
    assert!(found["pv"].as_array().unwrap().len() >= 4, "{found}");
}
