//! Damaged input is refused or read as something playable. It never panics.

use bismar_input::Source;
use bismar_test_support::damage::survives;
use bismar_variants::{Changes, GameFile, Variant, builtin_text};

use crate::builtin;

fn playable(variant: Variant) {
    assert_eq!(Variant::from_definition(variant.definition()).unwrap().definition(), variant.definition());
    let mut referee = variant.referee();
    referee.play(referee.legal_moves()[0]).unwrap();
    assert!(variant.otn().unwrap().text.starts_with("dim:"));
}

#[test]
fn damaged_variant_files() {
    for id in ["brandubh", "ashton"] {
        let read = |bytes: &[u8]| Variant::from_source(&Source::new("damaged.toml", bytes)?, None);
        survives(builtin_text(id).unwrap(), |bytes| {
            read(bytes)
                .map(playable)
                .inspect_err(|error| assert!(error.to_string().contains("damaged.toml"), "{error}"))
        });
    }
}

#[test]
fn damaged_positions_diagrams_and_rules_strings() {
    let (variant, text) = (builtin("tablut"), |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned());
    survives(&variant.referee().position_text(), |bytes| variant.with_position(&text(bytes)).map(playable));
    survives(&variant.referee().diagram(), |bytes| {
        variant.with(&Changes::default().set("diagram", &*text(bytes))).map(playable)
    });
    let with = |bytes: &[u8]| variant.with(&bismar_variants::Changes::default().set("otn", text(bytes)));
    survives(&format!("spd:3,4 {}", builtin("ashton").otn().unwrap().text), |bytes| {
        with(bytes).map(playable)
    });
}

#[test]
fn damaged_records_and_moves() {
    let moves =
        "1. d2-e2 d3-d2\n2. b4-b2 Kd4-d3 [a comment|another]\n2b.1.1a. ..... c4-c3\n3. d6-c6 c4c2 timeout";
    let record = builtin("brandubh").otg(None, &[], None, &[("event", "Test")]).unwrap() + moves;
    let open = |bytes: &[u8]| GameFile::new(Source::new("damaged.otg", bytes)?);
    survives(&record, |bytes| open(bytes).and_then(|file| file.replay(&file.variant()?)).map(drop));
    survives(moves, |bytes| open(bytes)?.replay(&builtin("brandubh")).map(drop));
}
