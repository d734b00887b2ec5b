//! Positions, diagrams, moves, rules strings and records.

use bismar_game::{Game, MoveError, Random};
use bismar_tafl::rules::{Goal, KingStrength, Repetition};
use bismar_tafl::text::otg::Record;
use bismar_tafl::text::otn::{Otn, parse_rules, rules_text, simplified};
use bismar_tafl::text::*;
use bismar_tafl::{ATTACKERS, DEFENDERS, Kind, Kinds, Point, Rules};

use crate::random_setups::random_game;
use crate::{after, builtin, legal_moves};

/// Unlike a start position, it shows a mistake in the order of ranks or files.
const LOPSIDED: &str = "/1t5/7/4K2/7/7/T6/7/";
const DRAWN: &str = "7 . . . . . . .\n6 T . . . . . .\n5 . . . . . . .\n4 . . . . . . .\n\
                     3 . . . . K . .\n2 . . . . . . .\n1 . t . . . . .\n  a b c d e f g\n";

#[test]
fn a_position_has_rank_one_first_and_a_diagram_has_it_last() {
    let position = parse_position(&format!(" {LOPSIDED}\tDefenders "), ATTACKERS).unwrap();
    let pieces = [("b1", Kind::Attacker), ("e3", Kind::King), ("a6", Kind::Defender)];
    assert_eq!(position.pieces, pieces.map(|(name, kind)| (name.parse::<Point>().unwrap(), kind)).into());
    assert_eq!(position_text(&position), format!("{LOPSIDED} defenders"));
    assert_eq!(diagram(&position), DRAWN);
    let bare: String = DRAWN.lines().take(7).map(|line| line[2..].replace(' ', "") + "\n").collect();
    let framed: String =
        DRAWN.lines().take(7).map(|line| format!("\t|{}| {}\n\n", &line[2..], &line[..1])).collect();
    for text in [DRAWN.to_owned(), bare, format!("A B C D E F G\n+------+\n{framed}")] {
        assert_eq!(parse_diagram(&text, DEFENDERS).as_ref(), Ok(&position), "{text}");
    }
}

#[test]
fn a_bad_board_is_refused_with_its_cause() {
    let position = |text| parse_position(text, ATTACKERS).unwrap_err().message;
    assert_eq!(position("/7/7/7/3K4/7/7/7/"), "rank 4 has 8 points, but the board has 7 ranks");
    assert_eq!(position("/8/8/8/3K4/8/8/8/8/"), "the number of ranks is 8");
    assert_eq!(position("/7/7/7/3K2c/7/7/7/"), "`c` is a commander, which Bismar does not play");
    assert_eq!(position("/7/7/7/3K3/7/7/7/ black"), "`black` is not a side");
    let upside_down: Vec<&str> = DRAWN.lines().rev().collect();
    let error = parse_diagram(&upside_down.join("\n"), ATTACKERS).unwrap_err();
    assert_eq!((error.message.as_str(), error.line), ("rank 7 is labelled 1", Some(1)));
}

#[test]
fn a_move_reads_in_every_notation() {
    let game = after(builtin("brandubh"), "1. d2-e2 d3-c3, 2 b4-b5 c3-c2");
    for text in ["e2-e3", "E2-E3", "e2e3", "te2-e3+", "e2–e3"] {
        assert_eq!(parse_move(&game, text).unwrap().to_string(), "e2-e3");
    }
    let game = after(game, "e2-e3 d4-d3 d1-f1 d3-d4");
    assert_eq!(split_moves("5 f4-f5 (xe4) g1-g2 Timeout"), ["f4-f5xe4", "g1-g2"]);
    let game = after(game, "f4-f5 c2-b2");
    for text in ["f5-e5", "f5-e5xe4", "f5-e5xe4xe4", "f5-e5xTe4/e4+"] {
        assert_eq!(parse_move(&game, text).unwrap().to_string(), "f5-e5", "{text}");
    }
    assert_eq!(play_recorded(&mut game.clone(), parse_move(&game, "f5e5").unwrap()), "f5-e5xe4");
    assert!(parse_move(&game, "f5-e5xd5").unwrap_err().to_string().ends_with("it takes e4"));
    assert_eq!(parse_move(&builtin("fetlar"), "k4-k3").unwrap().to_string(), "k4-k3");
}

#[test]
fn an_illegal_move_is_refused_with_its_reason() {
    let game = builtin("brandubh");
    for (text, reason) in [
        ("b2-b3", "b2 is empty"),
        ("d3-c3", "it is the attackers' turn, and d3 is not theirs"),
        ("d2-e3", "a piece moves to another point of its rank or file"),
        ("d1-d5", "d2 is occupied"),
        ("d1-a1", "this piece may not stop on a1"),
        ("d1-h1", "h1 is off the 7x7 board"),
        ("Kd1-c1", "the king is on d4"),
        ("d1-c1xb1", "under these rules it takes no man"),
        ("pass", "a side may pass only when it has no move"),
    ] {
        assert_eq!(
            parse_move(&game, text),
            Err(MoveError::Illegal { text: text.into(), reason: reason.into() })
        );
    }
    assert!(matches!(parse_move(&game, "d1"), Err(MoveError::Syntax { .. })));
}

#[test]
fn random_games_read_back_from_their_text() {
    let mut random = Random::new(7);
    for _ in 0..300 {
        let mut game = random_game(&mut random);
        let position = game.position();
        assert_eq!(parse_position(&position_text(&position), !position.turn).as_ref(), Ok(&position));
        assert_eq!(parse_diagram(&diagram(&position), position.turn).as_ref(), Ok(&position));
        while game.outcome().is_none() && game.plies() < 30 {
            let (before, legal) = (game.clone(), *random.pick(&legal_moves(&game)));
            assert_eq!(parse_move(&before, &play_recorded(&mut game, legal)), Ok(legal));
        }
    }
}

fn otn_rules(entries: &str) -> Rules {
    parse_rules(&format!("dim:7 {entries} start:{LOPSIDED}")).unwrap().rules
}

#[test]
fn a_rules_string_means_what_opentafl_plays() {
    assert_eq!(otn_rules(""), *builtin("fetlar").rules());
    assert_eq!(otn_rules("tfr:w").repetition, Repetition::RepeaterLoses);
    assert_eq!(otn_rules("tfr:l").repetition, Repetition::RepeaterWins);
    assert_eq!(otn_rules("cenhe:T").empty_throne_hostile_to, Kinds::of(&[Kind::Defender, Kind::King]));
    assert_eq!(otn_rules("ks:c cen:").king_strength, KingStrength::Weak);
    assert_eq!(otn_rules("cenre:").throne_stop, Kinds::NONE);
    assert_eq!(otn_rules("cor:a1,a2,b1,b2,a6,a7,b6,b7,f1,f2,g1,g2,f6,f7,g6,g7,").goal, Goal::CornerBlock);
    let ranges = |entry| Kind::ALL.map(|kind| otn_rules(entry).range(kind));
    assert_eq!(
        [ranges("spd:4"), ranges("spd:3,-1"), ranges("spd:2,9,9,9,9,3,9,9,1,9")],
        [[4; 3], [3, 0, 0], [2, 3, 1]]
    );
    let inverted = parse_rules("dim:7 atkf:n name:My_Game starti:/7/T6/7/7/4K2/7/1t5/").unwrap();
    assert_eq!(position_text(&inverted.position), format!("{LOPSIDED} defenders"));
    assert_eq!(inverted.name.as_deref(), Some("My Game"));
}

#[test]
fn all_that_a_rules_string_asks_in_vain_is_named() {
    let text = "dim:7 kj:r ber:c dfor:c3, afor:b1, cen:b2, cor:a1, xyz:1 start:/1c5/7/4K2/7/7/N6/7/";
    let message = parse_rules(text).unwrap_err().message;
    for part in ["commander", "knight", "`kj`", "`ber`", "`dfor`", "`aforre`", "`cen`", "`cor`", "`xyz`"] {
        assert!(message.contains(part), "{part} is not in: {message}");
    }
    assert!(parse_rules(&format!("dim:9 start:{LOPSIDED}")).unwrap_err().remedy.contains("dim:7"));
    assert_eq!(
        parse_rules(&format!("dim:7 ks:x start:{LOPSIDED}")).unwrap_err().message,
        "`ks:x` is not valid"
    );
}

#[test]
fn a_rules_string_loses_nothing_more_the_second_time() {
    let mut random = Random::new(8);
    for game in (0..500).map(|_| random_game(&mut random)) {
        let otn = Otn { name: None, rules: game.rules().clone(), position: game.position() };
        let read = parse_rules(&rules_text(&otn)).unwrap();
        assert_eq!(read.position, otn.position);
        assert_eq!(simplified(&read.rules), read.rules);
        assert_eq!(parse_rules(&rules_text(&read)).unwrap(), read);
    }
}

const RECORD: &str = "[Event:Test]\n[rules:dim:7\n start:/1t5/7/4K2/7/7/T6/7/]\n[start-comment:Two\nlines]\n\n\
                      1. b1-b2 Ke3-e4 [note: a [nested] 2. a1-a2|more]\n1b.1.1a. ..... e3-e2\n2. b2-b3+ ---\n";

#[test]
fn a_record_gives_its_tags_and_its_main_line() {
    let record = Record::parse(RECORD).unwrap();
    let moves: Vec<_> = record.moves.iter().map(|step| (step.line, step.text.as_str())).collect();
    assert_eq!(moves, [(6, "b1-b2"), (6, "Ke3-e4"), (8, "b2-b3+")]);
    assert_eq!(record.tag("event").unwrap().text, "Test");
    assert!(parse_rules(&record.tag("rules").unwrap().text).is_ok());
    assert_eq!(Record::parse(&RECORD.repeat(2)).unwrap_err().line, Some(10));
    assert_eq!(Record::parse("1. a1-a2\n[open").unwrap_err().line, Some(1));
}
