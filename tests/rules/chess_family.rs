use bismar_test_support::bismar;
use bismar_test_support::process::{finish, json, refuses, succeeds};

#[test]
fn a_provisional_game_is_labelled_in_both_listings() {
    let (listed, table) = (json(bismar!(".", "variants", "--json")), succeeds(bismar!(".", "variants")));
    let provisional: Vec<_> =
        listed.as_array().unwrap().iter().filter(|it| it["provisional"].is_string()).collect();
    let marked: Vec<_> = table.lines().filter(|line| line.ends_with("our reading)")).collect();
    assert!(!marked.is_empty());
    let ids: Vec<_> = marked.iter().map(|line| line.split_whitespace().next()).collect();
    assert_eq!(ids, provisional.iter().map(|entry| entry["id"].as_str()).collect::<Vec<_>>());
}

#[test]
fn a_new_variant_file_is_short_and_is_the_game_that_it_extends() {
    for id in ["chess", "shogi", "de-vasa"] {
        let folder = tempfile::tempdir().unwrap();
        succeeds(bismar!(folder, "new", "variant", "mine.toml", "--variant", id));
        let text = std::fs::read_to_string(folder.path().join("mine.toml")).unwrap();
        assert!(text.lines().count() < 25 && !text.contains("attacker"), "{text}");
        let [mine, parent] = ["mine.toml", id].map(|name| succeeds(bismar!(folder, "perft", name, "2")));
        assert_eq!(mine, parent);
    }
}

#[test]
fn a_rule_on_the_command_line_may_name_a_field() {
    let perft = |id: &str, rules: &[&str], status: i32| {
        finish(bismar!(".", "perft", id, "3").args(rules.iter().flat_map(|rule| ["--rule", rule])), status)
    };
    let nightriders = perft("nightrider", &[], 0).0;
    assert_ne!(perft("chess", &[], 0).0, nightriders);
    for rules in [&["pieces.N=NN"][..], &["Pieces.n.Moves = 'NN'", "pieces.\"N\".name=rider"]] {
        assert_eq!(perft("chess", rules, 0).0, nightriders);
    }
    let race = ["goal.a=*3", "goal.b=*6", "goal_pieces=N"];
    let written_whole = ["goal={ a = '*3', b = '*6' }", "goal_pieces=N"];
    assert_eq!(perft("chess", &race, 0).0, perft("chess", &written_whole, 0).0);
    assert!(perft("chess", &["pieces.N.mvoes=NN"], 2).1.contains("did you mean `moves`"));
    assert!(perft("chess", &["pieces.N=NN", "pieces.N.name=rider"], 2).1.contains("already set whole"));
    assert!(perft("chess", &["stalemate.white=loss"], 2).1.contains("`stalemate`"));
}

#[test]
fn prove_finds_a_mate_and_refuses_the_goals_of_tafl() {
    let proof = succeeds(bismar!(
        ".",
        "prove",
        "chess",
        "--moves",
        "f2f3 e7e5 g2g4",
        "--goal",
        "win",
        "--within",
        "1"
    ));
    assert_eq!(proof, "yes: the black pieces can force a win within 1 turn\nd8h4\n");
    assert!(
        refuses(bismar!(".", "prove", "chess", "--goal", "anchor", "--within", "1"))
            .contains("only a tafl game")
    );
}

#[test]
fn a_pieces_letter_is_never_read_as_a_file() {
    for (id, position, text, after) in [
        ("xiangqi", "4k4/9/1C7/9/9/9/9/1CN6/9/3K5 w", "C3b5", "4k4/9/1C7/9/9/1C7/9/2N6/9/3K5 b"),
        ("shogi", "4k4/9/9/9/9/9/7G1/9/4K1SG1[] w - - 0 1", "G1h2", "4k4/9/9/9/9/9/7G1/7G1/4K1S2"),
        ("chess", "4k3/8/8/8/8/8/4P3/4K3 w", "E2E4", "4k3/8/8/8/4P3/8/8/4K3 b"),
        // As a CSV export has it.
        ("shogi", "'+B3k4/9/9/9/9/9/9/9/4K4 b - 1", "5i5h", "+B3k4/9/9/9/9/9/9/4K4/9"),
    ] {
        let played = json(bismar!(".", "replay", id, "--position", position, "--moves", text, "--json"));
        assert!(played["position"].as_str().unwrap().starts_with(after), "{played}");
    }
}

#[test]
fn a_capture_en_passant_that_a_pin_forbids_does_not_hide_a_repetition() {
    let ending = |position| {
        let moves = "d5 Ka4 Kg7 Ka5 Kg8 Ka4 Kg7 Ka5 Kg8";
        json(bismar!(".", "replay", "chess", "--position", position, "--moves", moves, "--json"))["ending"]
            .take()
    };
    assert_eq!(ending("6k1/3p4/8/K3P2r/8/8/8/8 b - - 0 1"), "repetition");
    assert!(ending("6k1/3p3r/8/K3P3/8/8/8/8 b - - 0 1").is_null());
}

#[test]
fn a_record_plays_on_past_a_draw_that_nobody_claimed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("x.pgn"), "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 e4 *").unwrap();
    assert_eq!(json(bismar!(folder, "replay", "chess", "--record", "x.pgn", "--json"))["plies"], 9);
}
