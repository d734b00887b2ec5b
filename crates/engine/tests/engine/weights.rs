use std::collections::BTreeMap;

use bismar_engine::{Origin, Weights, WeightsError, WeightsFile, default_weights, square_tables};
use bismar_input::Source;
use bismar_ticket::Hash;
use bismar_variants::Variant;

fn variant(id: &str) -> Variant {
    Variant::builtin(id).unwrap()
}

fn parse(text: impl AsRef<[u8]>) -> Result<WeightsFile, String> {
    Source::new("mine.toml", text)
        .and_then(|source| WeightsFile::parse(&source))
        .map_err(|error| error.to_string())
}

const SMALL: &str = "format = 1\nfeatures = \"tafl-7x7\"\n\n[eval]\nattackers = 900\n";

#[test]
fn untuned_weights_are_frozen() {
    // Published gains are measured from these. The pinned games hold the search parameters.
    let fingerprints = ["brandubh", "perkis19"].map(|id| {
        let weights = Weights::untuned(&variant(id));
        let named = weights.iter().filter(|&(name, value)| value != 0 && !name.starts_with("search."));
        format!("{:.16}", Hash::of(format!("{:?}", BTreeMap::from_iter(named)).as_bytes()))
    });
    assert_eq!(fingerprints, ["db0c78d58431cf76"; 2]);
}

#[test]
fn files_and_blobs_read_back() {
    let ashton = variant("ashton");
    let changes = BTreeMap::from([
        ("draw_score".into(), -7),
        ("eval.attackers".into(), 0),
        ("king_square.b1".into(), 55),
    ]);
    let weights = Weights::untuned(&ashton).with(&changes).unwrap();
    assert_eq!(Weights::from_blob(&weights.to_blob()).unwrap(), weights);
    let definition = ashton.definition().clone();
    let origin = Origin {
        variant: "ashton".into(),
        experiment: "Ragnarök \"v2\"\n[eval]".into(),
        signature: "0".into(),
        definition,
    };
    let file = WeightsFile { weights, origin: Some(origin), chances: None };
    assert_eq!(parse(file.to_toml()).unwrap(), file);
    assert_eq!(parse(format!("\u{feff}{}", file.to_toml().replace('\n', "\r\n"))).unwrap(), file);
}

#[test]
fn a_network_reads_back_by_the_names_of_its_rows() {
    let row = format!("AQ{}", "A".repeat(169));
    let text = format!("{SMALL}[Network]\nKing_b1 = '{row}'\n");
    let file = parse(&text).unwrap();
    assert!(file.weights.has_network() && file.weights != parse(SMALL).unwrap().weights);
    assert!(file.to_toml().ends_with(&format!("[network]\nking_b1 = \"{row}\"\n")));
    assert_eq!(Weights::from_blob(&file.weights.to_blob()).unwrap(), file.weights);
    assert!(!parse(text.replace("'AQ", "'AA")).unwrap().weights.has_network());
    for (from, to, fault) in
        [("b1", "b8", "is unknown"), ("'AQ", "'", "is damaged"), ("'AQ", "'!Q", "is damaged")]
    {
        let error = parse(text.replace(from, to)).unwrap_err();
        assert!(error.contains("mine.toml:7") && error.contains(fault), "{error}");
    }
}

#[test]
fn a_weight_left_out_is_zero_and_a_search_parameter_untuned() {
    let weights = parse(SMALL).unwrap().weights;
    assert_eq!((weights.get("eval.attackers"), weights.get("eval.defenders")), (Some(900), Some(0)));
    assert_eq!(weights.get("search.width"), Weights::untuned(&variant("brandubh")).get("width"));
    let mut weights_of_chess = parse("format = 1\nfeatures = 'fairy-8x8-B.K.N.P.Q.R'").unwrap().weights;
    assert_eq!(weights_of_chess.get("order.check"), Weights::untuned(&variant("chess")).get("order.check"));
    weights_of_chess.set("order.check", 0).unwrap();
    assert_eq!(Weights::from_blob(&weights_of_chess.to_blob()).unwrap(), weights_of_chess);
    assert_eq!(parse(SMALL.replace("[eval]\nattackers", "[Eval]\nATTACKERS")).unwrap().weights, weights);
}

#[test]
fn only_the_search_parameters_that_differ_from_their_defaults_are_stored() {
    let untuned = Weights::untuned(&variant("chess"));
    let changes = [("width".into(), untuned.get("width").unwrap()), ("aspiration".into(), 0)];
    let file =
        WeightsFile::from(Weights::from_blob(&untuned.with(&changes.into()).unwrap().to_blob()).unwrap());
    assert!(file.to_toml().contains("[search]\naspiration = 0\n\n[mid_side]"));
    assert!(file.to_full_toml().contains("\n[order]\n"));
    assert_eq!(parse(file.to_full_toml()).unwrap().weights.to_blob(), file.weights.to_blob());
}

#[test]
fn no_shipped_file_copies_a_default() {
    let mut folders = vec![bismar_test_support::repository().join("configs/weights")];
    folders.push(folders[0].with_file_name("panels"));
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.extension().is_some_and(|extension| extension == "toml") {
                let written = WeightsFile::read(&path).unwrap().to_toml();
                let [shipped, written] = [std::fs::read_to_string(&path).unwrap(), written].map(|text| {
                    let tables: toml::Table = text.parse().unwrap();
                    ["search", "order"].map(|table| tables.get(table).cloned())
                });
                assert_eq!(shipped, written, "{}", path.display());
            }
            folders.extend(path.is_dir().then_some(path));
        }
    }
}

#[test]
fn faults_are_named_with_their_line() {
    for (from, to, expected) in [
        ("attackers", "atackers", ["mine.toml:5", "did you mean `eval.attackers`"]),
        ("900", "900000", ["mine.toml:5", "from -8000 to 8000"]),
        ("900", "9.5", ["mine.toml:5", "whole number"]),
        ("900", "900\nAttackers = 5", ["mine.toml:", "twice"]),
        ("[eval]\n", "", ["mine.toml:4", "under a heading"]),
        ("7x7", "4x4", ["mine.toml:2", "not a feature set"]),
        ("format = 1", "format = 4", ["mine.toml:1", "upgrade Bismar"]),
    ] {
        let error = parse(SMALL.replace(from, to)).unwrap_err();
        assert!(expected.iter().all(|part| error.contains(part)), "{error}");
    }
}

#[test]
fn weights_serve_any_variant_of_their_board_size() {
    let weights = Weights::untuned(&variant("fetlar"));
    assert_eq!(weights.check_fit(&variant("tawlbwrdd")), Ok(()));
    assert!(matches!(weights.check_fit(&variant("tablut")), Err(WeightsError::OtherFeatures { .. })));
}

#[test]
fn a_square_table_has_the_symmetry_of_the_board() {
    let brandubh = variant("brandubh");
    let weights = Weights::untuned(&brandubh).with(&BTreeMap::from([("king_square.b1".into(), 55)])).unwrap();
    let (_, cells) =
        square_tables(&weights, &brandubh).into_iter().find(|(name, _)| name == "king_square").unwrap();
    let marked: Vec<&str> =
        cells.iter().filter(|(_, value)| *value == 55).map(|(cell, _)| cell.as_str()).collect();
    assert_eq!(marked, ["b1", "f1", "a2", "g2", "a6", "g6", "b7", "f7"]);
}

#[test]
fn shipped_weights_name_their_experiment_and_pass_to_descendants() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../configs");
    for id in ["brandubh", "tablut", "sea-battle", "copenhagen", "perkis19", "bismar19"] {
        let origin = default_weights(&variant(id)).origin.unwrap();
        assert_eq!(origin.variant, id);
        let has = |part: &str, name: &str| folder.join(part).join(name).with_extension("toml").is_file();
        let is_listed = has("training", id)
            || has("training", &origin.experiment)
            || has("experiments", &origin.experiment);
        assert!(is_listed, "{}", origin.experiment);
    }
    let studied = variant("bismar19");
    assert_eq!(&default_weights(&studied).origin.unwrap().definition, studied.definition());
    assert_eq!(default_weights(&variant("murray19")), default_weights(&variant("perkis19")));
    for variant in Variant::builtins() {
        assert_eq!(default_weights(variant).weights.check_fit(variant), Ok(()));
    }
}

#[test]
fn every_shipped_file_is_the_default_of_the_variant_that_it_is_named_for() {
    let folder = bismar_test_support::repository().join("configs/weights");
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if let Some(id) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".toml") {
            assert_eq!(default_weights(&variant(id)), WeightsFile::read(&path).unwrap(), "{id}");
        }
    }
}

fn heir(text: &str) -> Variant {
    Variant::from_source(&Source::new("heir.toml", text).unwrap(), None).unwrap()
}

#[test]
fn a_game_gets_the_weights_of_the_nearest_that_is_won_by_like_means() {
    for (text, relative) in [
        ("extends = 'circe'", Some("chess")),
        ("extends = 'three-check'\ncheck_limit = 5", Some("three-check")),
        ("extends = 'chess'\ncheck_limit = 5", Some("three-check")),
        ("extends = 'tablut'\nking_range = 3", Some("tablut")),
        ("extends = 'tablut'\ngoal = 'corner'", Some("tablut-corner")),
        ("extends = 'fetlar'\ngoal = 'edge'\nking_strength = 'weak'", Some("tawlbwrdd")),
        ("family = 'tafl'\nposition = '/4t4/9/4T4/9/t1T1K1T1t/9/4T4/9/4t4/'", Some("sea-battle")),
        ("extends = 'rifle'", Some("chess")),
        ("extends = 'breakthrough'", None),
        ("extends = 'tablut'\nking_strength = 'strong'", Some("sea-battle")),
    ] {
        let origin = default_weights(&heir(text)).origin.map(|origin| origin.variant);
        assert_eq!(origin.as_deref(), relative, "{text}");
    }
}

/// What training has added to the first guess.
fn learnt(variant: &Variant, name: &str) -> i32 {
    default_weights(variant).weights.get(name).unwrap() - Weights::untuned(variant).get(name).unwrap()
}

#[test]
fn a_piece_takes_after_the_one_that_moves_like_it_on_any_board() {
    let wider = heir(
        "extends = 'chess'\nfiles = 9\nposition = 'rnbqkbnr1/pppppppp1/9/9/9/9/PPPPPPPP1/RNBQKBNR1 w'\ncastling = []\n\
         pieces.Z = { name = 'zebra', moves = 'Z' }",
    );
    for name in
        ["mid_side.tempo", "policy.threat", "policy_r.from_attacked", "mid_open_file.r", "mid_square_n.a3"]
    {
        assert_eq!(learnt(&wider, name), learnt(&variant("chess"), name), "{name}");
        assert_ne!(learnt(&wider, name), 0, "{name}");
    }
}

#[test]
fn a_new_piece_is_valued_on_the_scale_of_the_trained_ones() {
    let game = heir("extends = 'chess'\npieces.N.moves = 'NN'");
    let growth = |id: &str| {
        let name = format!("end_value.{id}");
        f64::from(learnt(&game, &name)) / f64::from(Weights::untuned(&game).get(&name).unwrap())
    };
    let [bishop, rook] = ["b", "r"].map(growth);
    assert!(bishop > 0.2 && (bishop.min(rook)..bishop.max(rook)).contains(&growth("n")), "{}", growth("n"));
}

#[test]
fn another_board_of_tafl_takes_all_that_belongs_to_no_point() {
    let longer = heir("extends = 'brandubh'\nposition = '/7/3t3/3T3/7/tT1K1Tt/7/3T3/3t3/7/'");
    let [own, relative] = [&longer, &variant("brandubh")].map(|game| default_weights(game).weights);
    assert_eq!(own.get("eval.attackers"), relative.get("eval.attackers"));
    assert!(
        learnt(&longer, "eval.attackers") != 0
            && learnt(&longer, "king_square.b1") == 0
            && !own.has_network()
    );
}
