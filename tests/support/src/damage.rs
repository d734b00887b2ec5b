//! Feeds a parser seeded, damaged copies of a sample.

use bismar_game::Random;
use bismar_input::InputError;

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
pub fn survives(sample: &str, read: impl Fn(&[u8]) -> Result<(), InputError>) {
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
