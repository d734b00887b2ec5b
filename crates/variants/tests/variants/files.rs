use std::fs;

use bismar_game::Definition;
use bismar_variants::{Changes, Choice, NoteKind, Variant};
use serde_json::{Value, from_value, json};

use crate::{builtin, changed, read};

#[test]
fn equal_games_have_one_definition() {
    let position = "/1t5/7/4K2/7/7/T6/7/";
    let expected: Definition = from_value(json!({
        "family": "tafl", "position": position, "first_move": "defenders",
        "goal": "corner-block", "camps": ["d1", "c2"], "throne_stop": ["attackers", "king"],
    }))
    .unwrap();
    let plain = format!(
        "family = 'tafl'\nposition = '{position} defenders'\ngoal = 'corner-block'\ncamps = ['d1', 'c2']\n\
         throne_stop = ['attackers', 'king']"
    );
    let untidy = "Family = 'Tafl'\ntitle = 'Mine'\nfirst-move = 'Defenders'\nGOAL = 'Corner_Block'\nrepetition = 'draw'\n\
                  camps = ['C2', 'd1', 'c2']\nthrone_stop = 'King, attackers'\n\
                  diagram = '''\n.......\nT......\n.......\n.......\n....K..\n.......\n.t.....\n'''";
    for variant in [read(&plain).unwrap(), read(untidy).unwrap()] {
        assert_eq!(variant.definition(), &expected);
        assert_eq!(read(&variant.to_toml()).unwrap().definition(), &expected);
    }
    let idle = changed("brandubh25w", &["repetition=ignored"]).unwrap();
    assert!(!idle.definition().0.contains_key("repetition_count"));
}

#[test]
fn a_fault_names_its_line_its_cause_and_a_remedy() {
    let board = |middle: &str| {
        format!("diagram = '''\n.......\n.t.....\n.......\n{middle}\n.......\n.......\n.......'''")
    };
    let cases = [
        ("king_strenght = 'weak'", 2, "unknown key `king_strenght`", "did you mean `king_strength`?"),
        ("goal = 'corners'", 2, "unknown value `corners`", "did you mean `corner`?"),
        ("exit_fort = 'yes'", 2, "the text \"yes\"", "true or false"),
        ("king_range = -1", 2, "-1", "from 0 to 255"),
        ("goal = 'edge'\nGoal = 'edge'", 3, "set twice", "keep one"),
        ("family = 'go'", 2, "unknown family `go`", "`tafl`"),
        ("first_move = 'white'", 2, "`white` is not a side", "`attackers`"),
        ("added = ['repetion']", 2, "unknown key `repetion`", "`repetition`"),
        (&board("...K.."), 6, "rank 4 has 6 points", "7 points"),
        (&board("...K..x"), 6, "`x` is not a piece", "`.` for an empty point"),
        (&board("......."), 2, "no king", "one `K`"),
        (&board("K..K..."), 2, "2 kings, on a4 and d4", "keep one"),
        (&board("..Kt..."), 2, "an attacker stands on d4, the throne", "`throne_stop`"),
        ("position = '/T6/7/7/3K3/7/t6/7/'", 2, "a defender stands on a1, a corner", "`corner_stop`"),
        ("position = '/K6/7/7/7/7/t6/7/'", 2, "already over at the start (escape)", "play can begin"),
        ("position = '/7/7/7/3K3/7/7/7/'", 2, "already over at the start (no-move)", "play can begin"),
        (
            "position = '/7/7/7/3K3/7/t6/7/ defenders'\nfirst_move = 'attackers'",
            3,
            "to the defenders",
            "once",
        ),
        (&format!("position = ''\n{}", board("...K...")), 3, "both", "keep one"),
        ("goal = 'edge'\nexit_fort = true", 3, "he has already won", "`exit_fort = false`"),
        ("corner_stop = []", 2, "may not stop on them", "add \"king\""),
        ("occupied_throne_hostile_to = ['king']", 2, "standing on it", "empty_throne_hostile_to"),
        ("king_strength = 'weak'\nlinnaean_capture = true", 3, "two take a weak king", "strong"),
        ("repetition_count = 1", 2, "first repeats at 2", "2 or more"),
        ("move_limit = 70000", 2, "above the limit", "lower it"),
        ("shieldwall_flank = false", 2, "no effect without a `shieldwall`", "set that too"),
        ("move_limit_result = 'defenders-lose'", 2, "no effect without a `move_limit`", "set that too"),
        ("camps = ['h1']", 2, "h1 is off the board", "remove it"),
        ("camps = ['d4']", 2, "d4 is the throne", "remove it"),
        ("camps = ['a1']", 2, "a1 is a corner", "remove it"),
        ("camps = ['d3']", 2, "a defender stands on d3, a camp", "`camps`"),
        ("otn = 'dim:7 start:/7/7/7/3K3/7/k6/7/'", 2, "a king of the attackers", "take that out"),
        ("goal = 'a4 h4'", 2, "`h4` in `goal` is off the 7x7 board", "set `goal`"),
        ("goal = 'a4 g4-'", 2, "`g4-`", "blocks as d1-f3"),
        ("goal = '-'", 2, "no goal point", "a way out"),
        ("goal = 'a4'\nno_stop = 'a1-a4'", 2, "no goal point", "a way out"),
        (&format!("{}\nhostile = '*8'", board("...K...")), 10, "`*8` in `hostile` is off", "set `hostile`"),
        ("hostile = { kings = 'c3' }", 2, "the key `kings`", "`attackers`"),
        ("hostile = { c = 'c3' }", 2, "all a side's men or to none", "`attackers`"),
        ("[hostile]\nking = 'c3'\nattackers = 'b2 z9'", 4, "`z9`", "points such as d4"),
        (
            "no_stop.king = 'c3'\ngoal = 'a4'\nno_stop.a = 'b2 H2'",
            4,
            "`h2` in `no_stop` is off",
            "set `no_stop`",
        ),
        ("no_cross = 2", 2, "the number `2`", "ranks as *8"),
        ("no_stop = { attackers = 'd*' }", 2, "an attacker stands on d1, a closed point", "`no_stop`"),
        ("camps = 'd1-d2'\nhostile = 'd2'", 2, "d2 is in a region", "remove it"),
        ("position = '/6/6/2K3/6/t5/6/'\nthrone_stop = []", 3, "without a `throne`", "set that too"),
        ("position = '/7/7/7/3K3/7/t6/7/ attackers a6'", 2, "no berserk moves", "leave the point out"),
        (
            "berserk = 'always'\nposition = '/7/7/7/3K3/7/t6/7/ attackers a6'",
            3,
            "middle of a turn",
            "leave out",
        ),
        ("king_jump = 'yes'", 2, "unknown value `yes`", "`restricted`"),
    ];
    for (keys, line, cause, remedy) in cases {
        let error = read(&format!("extends = 'brandubh'\n{keys}\n")).unwrap_err();
        let place = error.location().unwrap();
        assert_eq!((place.file.as_str(), place.line), ("mine.toml", line), "{error}");
        assert!(error.message().contains(cause) && error.remedy().contains(remedy), "{error}");
    }
    assert!(read("").unwrap_err().message().contains("neither `family` nor `extends`"));
    assert!(read("family = 'tafl'").unwrap_err().message().contains("no start"));
}

#[test]
fn a_file_extends_a_path_relative_to_itself() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("base")).unwrap();
    fs::write(folder.path().join("base/first.toml"), "extends = 'Copenhagen'\nking_range = 1").unwrap();
    fs::write(folder.path().join("base/second.toml"), "extends = 'first.toml'\nexit_fort = false").unwrap();
    fs::write(folder.path().join("tablut.toml"), "extends = 'base\\second.toml'").unwrap();
    let variant = Variant::load("tablut.toml", folder.path()).unwrap();
    let expected = changed("copenhagen", &["king_range=1", "exit_fort=false"]).unwrap();
    assert_eq!(variant.definition(), expected.definition());
    assert_eq!(
        (variant.title(), variant.ancestors()),
        ("tablut", &["copenhagen".into(), "fetlar".into()][..])
    );
}

#[test]
fn circles_long_chains_and_missing_files_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let extend = |name: &str, parent: &str| {
        fs::write(folder.path().join(name), format!("extends = '{parent}'")).unwrap()
    };
    let refusal = |name| Variant::load(name, folder.path()).unwrap_err().to_string();
    extend("a.toml", "b.toml");
    extend("b.toml", "./a.toml");
    assert!(refusal("a.toml").contains("extends itself"));
    (0..40).for_each(|link| extend(&format!("{link}.toml"), &format!("{}.toml", link + 1)));
    assert!(refusal("0.toml").contains("more than 32 files"));
    assert!(refusal("39.toml").contains("cannot read") && refusal("39.toml").contains("39.toml:1"));
    assert!(refusal("copenhagn").contains("did you mean `copenhagen`?"));
}

#[test]
fn text_without_a_folder_and_a_definition_read_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("real.toml");
    fs::write(&path, "extends = 'tablut'").unwrap();
    assert!(read(&format!("extends = '{}'", path.display())).unwrap_err().message().contains("no built-in"));
    assert!(
        Variant::from_definition(&from_value(json!({"family": "tafl", "extends": path})).unwrap()).is_err()
    );
}

#[test]
fn added_rules_are_worded_as_they_stand_and_readings_lapse_with_their_rule() {
    let texts = |variant: &Variant, kind| -> Vec<String> {
        variant.notes().into_iter().filter(|note| note.kind == kind).map(|note| note.text).collect()
    };
    let perkis = builtin("perkis19");
    let added = ["200 plies without a capture draws", "no legal move loses", "third repetition draws"];
    assert_eq!(texts(&perkis, NoteKind::Added), added);
    assert!(perkis.is_added_ending("move-limit") && !perkis.is_added_ending("escape"));
    assert!(!builtin("fetlar").is_added_ending("repetition"));
    let other =
        changed("perkis19", &["move_limit=0", "repetition=defenders-lose", "king_arms=armed"]).unwrap();
    assert_eq!(
        texts(&other, NoteKind::Added),
        ["no legal move loses", "third repetition loses for the defenders"]
    );
    assert_eq!([&perkis, &other].map(|variant| texts(variant, NoteKind::Reading).len()), [3, 2]);
}

#[test]
fn the_switches_cover_the_rules_and_offer_only_known_values() {
    let variant = builtin("ashton");
    let switches = variant.switches();
    let rules = serde_json::to_value(bismar_tafl::Rules::default()).unwrap();
    assert!(rules.as_object().unwrap().keys().all(|key| switches.iter().any(|switch| switch.key == key)));
    let all = switches
        .iter()
        .fold(Changes::default(), |changes, switch| changes.set(switch.key, switch.value.clone()));
    assert_eq!(variant.with(&all).unwrap().definition(), variant.definition());
    for switch in &switches {
        if let (Choice::OneOf(words), Value::String(word)) = (&switch.choice, &switch.value) {
            assert!(words.contains(word), "{}", switch.key);
        }
    }
}

#[test]
fn the_manual_lists_every_key_and_every_built_in() {
    let manual = concat!(
        include_str!("../../../../docs/variants.md"),
        include_str!("../../../../docs/chess-family.md"),
        include_str!("../../../../docs/mechanisms.md"),
        include_str!("../../../../docs/games.md"),
    );
    let ids = Variant::builtins().iter().map(Variant::id);
    let switches = [builtin("tablut").switches(), builtin("chess").switches()].concat();
    for name in ids.chain(switches.iter().map(|switch| switch.key)) {
        assert!(manual.contains(&format!("`{name}`")), "{name} is not in the manual");
    }
}

#[test]
fn any_game_reads_back_as_the_heir_of_any_other_of_its_family() {
    for parent in ["chess", "circe", "shogi", "copenhagen", "ashton"].map(builtin) {
        for game in Variant::builtins().iter().filter(|game| game.family() == parent.family()) {
            let about =
                bismar_variants::About { ancestors: vec![parent.id().to_owned()], ..game.about().clone() };
            let text = game.clone().with_about(about).to_heir_toml();
            let heir =
                read(&text).unwrap_or_else(|error| panic!("{} under {}: {error}", game.id(), parent.id()));
            assert_eq!(
                (heir.definition(), heir.ancestors()),
                (game.definition(), parent.ancestors()),
                "{text}"
            );
        }
    }
}
