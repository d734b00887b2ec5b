//! `bismar engine`.

use std::fs::File;

use bismar_test_support::process::{json, succeeds};

use crate::harness::Lab;

fn answers(commands: &str) -> String {
    let lab = Lab::new();
    succeeds(lab.command(&["engine"]).stdin(File::open(lab.write("commands", commands)).unwrap()))
}

fn best_moves(answers: &str) -> Vec<&str> {
    answers.lines().filter_map(|line| line.strip_prefix("bestmove ")).collect()
}

#[test]
fn it_declares_its_options_and_moves_as_analyse_does() {
    let answers = answers(
        "\u{feff}uci\r\nsetoption name uci_variant value Brandubh\r\nisready\r\n\r\n\
         position  startpos\tmoves d2e2\r\ngo nodes 500\r\n",
    );
    for expected in
        ["option name UCI_Variant type combo", " var brandubh", "option name search.", "uciok\nreadyok\n"]
    {
        assert!(answers.contains(expected), "{answers}");
    }
    let analysis = json(
        &mut Lab::new().command(&["analyse", "brandubh", "--moves", "d2-e2", "--nodes", "500", "--json"]),
    );
    assert_eq!(best_moves(&answers), [analysis["best"].as_str().unwrap().replace('-', "")]);
    assert!(answers.contains(&format!("score cp {} ", analysis["score"])), "{answers}");
}

#[test]
fn every_kind_of_limit_finds_a_win_in_one() {
    let answers = answers(
        "setoption name UCI_Variant value brandubh\nposition fen /2K1t2/7/7/7/7/3t3/7/ defenders\n\
         go movetime 5\ngo wtime 1 btime 100\ngo infinite\nisready\nstop\ngo\nquit\ngo nodes 1\n",
    );
    assert_eq!(best_moves(&answers), ["c1a1"; 4]);
    assert!(
        answers.contains("score mate 1 ") && answers.find("readyok") < answers.rfind("bestmove"),
        "{answers}"
    );
}

#[test]
fn a_weight_set_by_option_changes_the_score() {
    let score = |options: &str| {
        let answers = answers(&format!("setoption name Weights value untuned\n{options}go nodes 300\n"));
        assert!(!answers.contains("error"), "{answers}");
        answers.rsplit_once(" cp ").unwrap().1.split(' ').next().unwrap().parse::<i32>().unwrap()
    };
    assert!(score("setoption name eval.attackers value 2000\n") > score(""));
}

#[test]
fn bad_commands_are_answered_and_never_fatal() {
    let answers = answers(
        "dance\nsetoption name UCI_Variant value chezz\nsetoption name search.nothing value 1\n\
         setoption name VariantDefinition value {\nposition fen x\nposition startpos moves a1a2\ngo nodes 10\n\
         position startpos\ngo nodes ten\ngo nodes 10\n",
    );
    let errors: Vec<&str> = answers.lines().filter(|line| line.starts_with("info string error: ")).collect();
    assert_eq!(errors.len(), 8, "{answers}");
    assert!(matches!(best_moves(&answers)[..], ["(none)", "(none)", best] if best != "(none)"), "{answers}");
}

#[test]
fn it_counts_moves_under_the_usual_names_of_variants() {
    let answers = answers(
        "uci\nsetoption name UCI_Variant value racingkings\nposition startpos\ngo perft 2\n\
         setoption name UCI_Variant value shogi\nposition startpos moves c3c4\ngo perft 1\n",
    );
    for expected in [" var racingkings", "Nodes searched: 421\n", "g7g6: 1\n", "Nodes searched: 30\n"] {
        assert!(answers.contains(expected), "{answers}");
    }
}

#[test]
fn it_searches_to_a_depth_and_counts_a_mate_in_turns() {
    let answers = answers(
        "setoption name UCI_Variant value chess\nposition startpos moves e2e4\ngo depth 3\n\
         position fen k7/8/2K5/8/8/8/8/7R w - - 0 1\ngo depth 8\n",
    );
    assert!(answers.contains("score mate 2 "), "{answers}");
    let mut depths =
        Vec::from_iter(answers.lines().map_while(|line| line.strip_prefix("info depth ")?.split(' ').next()));
    depths.dedup();
    assert_eq!(depths, ["1", "2", "3"], "{answers}");
}

#[test]
fn the_option_for_chess960_makes_the_king_castle_onto_the_rook() {
    let position = "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1\ngo perft 1\n";
    let answers = answers(&format!(
        "setoption name UCI_Variant value chess\n{position}setoption name UCI_Chess960 value true\n{position}go depth 1\n"
    ));
    let (usual, shuffled) = answers.split_once("Nodes searched").unwrap();
    assert!(usual.contains("e1g1") && shuffled.contains("e1h1") && !answers.contains("error"), "{answers}");
}

#[test]
fn it_plays_on_after_a_repetition_that_nobody_claimed() {
    let moves = "g1f3 g8f6 f3g1 f6g8 ".repeat(3);
    let answers = answers(&format!(
        "setoption name UCI_Variant value chess\nposition startpos moves {moves}\ngo nodes 100\n"
    ));
    assert!(
        matches!(best_moves(&answers)[..], [best] if best != "(none)") && !answers.contains("error"),
        "{answers}"
    );
}

#[test]
fn it_hears_stop_behind_other_commands_and_carries_those_out_afterwards() {
    let answers = answers(
        "go depth 99\nsetoption name UCI_Variant value chess\nposition startpos\nisready\nstop\n\
         go depth 2 searchmoves a2a5 h2h3 foo\n",
    );
    assert!(matches!(best_moves(&answers)[..], [first, "h2h3"] if first != "(none)"), "{answers}");
    assert!(answers.find("readyok") < answers.find("bestmove"), "{answers}");
}

#[test]
fn it_keeps_to_searchmoves_finds_a_mate_and_searches_on_past_an_unknown_command() {
    let answers = answers(
        "setoption name UCI_Variant value chess\ngo depth 4 searchmoves a2a3 h2h3\n\
         position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\njoho go mate 1\ngo infinite\nxyzzy\nisready\nstop\n",
    );
    let moves = best_moves(&answers);
    assert!(["a2a3", "h2h3"].contains(&moves[0]) && moves[1..] == ["a1a8"; 2], "{answers}");
    assert!(answers.find("readyok") < answers.rfind("bestmove"), "{answers}");
}

#[test]
fn it_gives_several_lines_each_with_its_own_move_and_the_best_first() {
    for (limit, lines) in
        [("nodes 30000", 3), ("depth 4", 3), ("movetime 20", 3), ("nodes 1 searchmoves a1a8 e1e2", 2)]
    {
        let answers = answers(&format!(
            "setoption name UCI_Variant value chess\nsetoption name MultiPV value 3\nsetoption name Hash value 1\n\
             position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\ngo {limit}\n"
        ));
        let last = Vec::from_iter(answers.lines().rev().skip(1).take(lines));
        let moves = std::collections::BTreeSet::from_iter(
            last.iter().map(|line| &line.split_once(" pv ").unwrap().1[..4]),
        );
        assert!(moves.len() == lines && last[0].contains(&format!(" multipv {lines} ")), "{answers}");
        assert!(
            last[lines - 1].contains(" multipv 1 score mate 1 ") && best_moves(&answers) == ["a1a8"],
            "{answers}"
        );
    }
    assert!(answers("setoption name Hash value 0\n").contains("from 1 to"));
}

#[test]
fn it_ponders_until_a_hit_or_a_stop_and_moves_once_for_each() {
    let answers = answers(
        "setoption name UCI_Variant value chess\nsetoption name Ponder value true\nposition startpos moves e2e4 e7e5\n\
         go ponder depth 4\nisready\nponderhit\ngo ponder wtime 1 btime 1\nstop\n",
    );
    let moves = best_moves(&answers);
    assert!(moves.len() == 2 && moves[0].contains(" ponder ") && !answers.contains("error"), "{answers}");
    assert!(answers.find("readyok") < answers.find("bestmove"), "{answers}");
}
