//! Damaged input is refused or read as something playable. It never panics.

use bismar_game::Random;
use bismar_input::{InputError, Source};
use bismar_variants::{GameFile, Variant, builtin_text};

use crate::builtin;

const SPLINTERS: [&str; 24] = [
    "0",
    "19",
    "255",
    "99999999999999999999",
    "-1",
    "/",
    "x",
    "K",
    "k",
    "t",
    "T",
    " ",
    "\n",
    ":",
    ",",
    "[",
    "]",
    "\"",
    "é",
    "𝄞",
    "\x1b",
    "\0",
    ".",
    "s19",
];

fn damaged(sample: &str, random: &mut Random) -> Vec<u8> {
    let mut bytes = sample.as_bytes().to_vec();
    for _ in 0..=random.below(3) {
        let start = random.below(bytes.len() + 1);
        let end = (start + *random.pick(&[0, 1, 1, 2, 9, 999])).min(bytes.len());
        let patch = match random.below(4) {
            0 => Vec::new(),
            1 => bytes[start..end].repeat(2),
            2 => vec![random.next_u64() as u8],
            _ => random.pick(&SPLINTERS).as_bytes().to_vec(),
        };
        bytes.splice(start..end, patch);
    }
    bytes
}

/// The damage must be mild enough that some copies pass, and harsh enough that some do not.
fn survives(sample: &str, read: impl Fn(&[u8]) -> Result<(), InputError>) {
    read(sample.as_bytes()).unwrap();
    let (mut random, mut refused) = (Random::new(10), 0);
    for _ in 0..1000 {
        if let Err(error) = read(&damaged(sample, &mut random)) {
            assert!(!error.message().is_empty() && !error.to_string().contains('\x1b'), "{error}");
            refused += 1;
        }
    }
    assert!((100..995).contains(&refused), "{refused} copies were refused of: {sample}");
}

fn playable(variant: Variant) {
    assert_eq!(Variant::from_definition(variant.definition()).unwrap().definition(), variant.definition());
    let mut referee = variant.referee();
    referee.play(referee.legal_moves()[0]).unwrap();
    assert!(variant.otn().text.starts_with("dim:"));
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
    survives(&variant.referee().diagram(), |bytes| variant.with_diagram(&text(bytes)).map(playable));
    let with = |bytes: &[u8]| variant.with(&bismar_variants::Changes::default().set("otn", text(bytes)));
    survives(&format!("spd:3,4 {}", builtin("ashton").otn().text), |bytes| with(bytes).map(playable));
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
