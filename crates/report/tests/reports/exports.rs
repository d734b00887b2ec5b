use std::io::Write;

use bismar_experiment::{Findings, Report};
use bismar_report::export::Export;
use bismar_variants::Variant;
use parquet::file::reader::SerializedFileReader;
use serde_json::{Value, json};

use crate::fixture::{Fixture, assert_has};

fn two_proposals() -> Fixture {
    Fixture::played(
        "kind = 'balance'\nweights = 'shipped'\nvariant = 'brandubh'\nnodes = 50\nmax_games = 6\nproofs = false\n\
         [[proposal]]\nname = '=1+1'\n[[proposal]]\nname = 'Ragnarök \"v2\" | <b>'\nrules.first_move = 'defenders'",
    )
}

fn a_match() -> Fixture {
    Fixture::played(
        "kind = 'match'\nvariant = 'brandubh'\nmax_games = 8\nnodes = 200\n[baseline]\nengine = 'random'",
    )
}

fn json_lines(bytes: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(bytes).into_iter().map(Result::unwrap).collect()
}

fn csv_rows(bytes: &[u8]) -> Vec<std::collections::BTreeMap<String, String>> {
    csv::Reader::from_reader(bytes).deserialize().map(Result::unwrap).collect()
}

#[test]
fn every_exported_game_replays_to_its_result() {
    let (games, variant) =
        (json_lines(&two_proposals().export("games", "jsonl")), Variant::builtin("brandubh").unwrap());
    assert_eq!(games.len(), 12);
    for (game, number) in games.iter().zip(0..) {
        let mut referee = variant.referee_at(game["start"].as_str().unwrap()).unwrap();
        let moves: Vec<_> =
            game["moves"].as_str().unwrap().split(' ').map(|text| referee.play_text(text).unwrap()).collect();
        let outcome = referee.outcome().unwrap();
        assert_eq!(json!([game["game"], game["plies"]]), json!([number, moves.len()]));
        assert_eq!(json!([game["result"], game["ending"]]), json!([outcome.result, outcome.ending]));
        assert_eq!(game["scores"].as_array().unwrap().len(), moves.len());
    }
}

#[test]
fn the_formats_hold_the_same_games() {
    let fixture = two_proposals();
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(&fixture.export("games", "parquet")).unwrap();
    let parquet: Vec<String> =
        SerializedFileReader::new(file).unwrap().into_iter().map(|row| row.unwrap().to_string()).collect();
    let (lines, csv) =
        (json_lines(&fixture.export("games", "jsonl")), csv_rows(&fixture.export("games", "csv")));
    assert_eq!([parquet.len(), csv.len()], [lines.len(); 2]);
    for ((line, csv), parquet) in lines.iter().zip(&csv).zip(&parquet) {
        assert_eq!(json!([csv["moves"], csv["scores"]]), json!([line["moves"], line["scores"].to_string()]));
        assert_has(
            parquet,
            &format!("moves: {}, scores: {}", line["moves"], line["scores"].to_string().replace(',', ", ")),
        );
    }
    assert_eq!([&csv[0]["proposal"], &csv[6]["proposal"]], ["'=1+1", "Ragnarök \"v2\" | <b>"]);
    assert_eq!(lines[0]["proposal"], "=1+1");
}

#[test]
fn training_rows_are_the_searched_moves_with_the_positions_before_them() {
    let (fixture, variant) = (a_match(), Variant::builtin("brandubh").unwrap());
    let (games, rows) =
        (json_lines(&fixture.export("games", "jsonl")), json_lines(&fixture.export("positions", "jsonl")));
    assert!(rows.len() > 8);
    for row in rows {
        let (game, ply) =
            (&games[row["game"].as_u64().unwrap() as usize], row["ply"].as_u64().unwrap() as usize);
        let moves: Vec<&str> = game["moves"].as_str().unwrap().split(' ').collect();
        let mut referee = variant.referee();
        moves[..ply].iter().for_each(|text| _ = referee.play_text(text).unwrap());
        assert_eq!(json!([row["position"], row["move"]]), json!([referee.position_text(), moves[ply]]));
        assert_eq!([&row["score"], &row["result"]], [&game["scores"][ply], &game["result"]]);
        assert_eq!(row["mover"], game["candidate"], "the random baseline searches nothing");
    }
}

#[test]
fn summaries_agree_with_the_report() {
    let fixture = two_proposals();
    let Findings::Balance(findings) = &fixture.report.findings else { panic!("not a balance report") };
    let rows = csv_rows(&fixture.export("summary", "csv"));
    let (row, rung) =
        (rows.iter().find(|row| row["proposal"] == "'=1+1").unwrap(), &findings.proposals[0].rungs[0]);
    assert_eq!(["losses", "draws", "wins"].map(|column| row[column].parse::<u64>().unwrap()), rung.counts);
    assert_eq!(row["upper"].parse().ok(), rung.upper);
    let markdown = String::from_utf8(fixture.export("summary", "md")).unwrap();
    assert_has(&markdown, r#"| Ragnarök "v2" \| &lt;b&gt; | 50 | 6 |"#);
    assert_eq!(csv_rows(&a_match().export("summary", "csv"))[0]["games"], "8");
}

#[test]
fn either_game_of_a_pair_is_found_by_its_number() {
    let fixture = a_match();
    let stored = fixture.store.results.values().flatten().flat_map(|output| output.games());
    for (record, number) in stored.zip(0..) {
        assert_eq!(&bismar_report::game(&fixture.report, &fixture.store, number).unwrap().record, record);
    }
    for number in [8, u64::MAX] {
        let error = bismar_report::game(&fixture.report, &fixture.store, number).err().unwrap();
        assert_has(&error.to_string(), "its games have the numbers 0 to 7");
    }
}

#[test]
fn an_export_fails_if_games_have_gone_since_the_report() {
    let mut fixture = a_match();
    fixture.store.results.values_mut().for_each(|results| results.truncate(3));
    let error =
        Export::new(None, None).unwrap().write(&fixture.report, &fixture.store, &mut Vec::new()).unwrap_err();
    assert_has(&error.to_string(), "game 6 is no longer counted");
}

#[test]
fn a_proposal_that_the_machine_made_is_shown_and_exported_as_a_listed_one_is() {
    let mut fixture = Fixture::played(
        "kind = 'balance'\nvariant = 'brandubh'\nweights = 'untuned'\nnodes = 20\nmax_games = 4\nproofs = false\n\
         proposal = [{ name = 'listed' }, { name = 'found', variant = 'tablut', rules.first_move = 'defenders' }]",
    );
    let everything = |fixture: &Fixture| {
        let exports = [("summary", "csv"), ("games", "jsonl"), ("games", "otg"), ("positions", "csv")];
        (fixture.text(), fixture.page(), exports.map(|(subject, format)| fixture.export(subject, format)))
    };
    let as_listed = everything(&fixture);
    let Report { plan, added, .. } = &mut fixture.report;
    (added.proposals, added.settings) = (plan.base.proposals.split_off(1), plan.base.settings.split_off(1));
    assert_eq!((added.proposals.len(), added.settings.len()), (1, 1));
    assert!(everything(&fixture) == as_listed);
}
