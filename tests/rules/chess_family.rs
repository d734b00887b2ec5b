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
