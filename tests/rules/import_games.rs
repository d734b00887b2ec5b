//! Seeded random games of randomly made sections, against Debian's Fairy-Stockfish.
//!
//! That is version 11.1. It has no custom pieces and tells a result only where no move is left, so Betza notation
//! and the results of repetitions are left to `import_rules`.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use bismar_game::{GameResult, Random};
use bismar_input::Source;
use bismar_variants::{Variant, import};

const PROGRAM: &str = "/usr/games/fairy-stockfish";
const SECTIONS: usize = 60;
const MAX_PLIES: usize = 120;
const PATIENCE: Duration = Duration::from_secs(60);

/// Not `racingkings`, which that version ends a move later than its successors.
const PARENTS: &[&str] = &[
    "chess",
    "nocastle",
    "kingofthehill",
    "3check",
    "knightmate",
    "crazyhouse",
    "pocketknight",
    "kinglet",
    "giveaway",
    "antichess",
    "suicide",
    "losers",
    "gardner",
    "losalamos",
    "capablanca",
    "breakthrough",
];

/// Keys that mean the same in that version as now. A section takes at most one choice from each group.
const CHANGES: &[&[&str]] = &[
    &["nMoveRule = 0", "nMoveRule = 4"],
    &["mustCapture = true", "mustCapture = false"],
    &["checking = false"],
    &["castling = false"],
    &["doubleStep = false"],
    &["mandatoryPawnPromotion = false"],
    &["immobilityIllegal = true"],
    &["promotionPieceTypes = n", "promotionLimit = q:1 n:2"],
    &["pieceDrops = true\ncapturesToHand = true"],
    &["firstRankPawnDrops = true", "dropChecks = false"],
    &["stalemateValue = win", "stalemateValue = loss"],
    &["checkmateValue = win", "checkmateValue = draw"],
    &["flagPiece = n\nwhiteFlag = *5\nblackFlag = *2", "flagPiece = k\nwhiteFlag = *3\nblackFlag = *4"],
    &["extinctionValue = loss\nextinctionPieceTypes = q", "extinctionValue = win\nextinctionPieceTypes = r"],
];

fn section(index: usize, random: &mut Random) -> String {
    let mut groups = CHANGES.to_vec();
    random.shuffle(&mut groups);
    groups.truncate(1 + random.below(3));
    let keys: Vec<&str> = groups.into_iter().map(|group| *random.pick(group)).collect();
    format!("[v{index}:{}]\n{}\n", random.pick(PARENTS), keys.join("\n"))
}

/// It speaks XBoard's protocol, since under UCI it does not say who has won.
struct Oracle {
    process: Child,
    output: Receiver<String>,
}

impl Oracle {
    fn start(ini: &Path) -> Oracle {
        let mut process = Command::new(PROGRAM).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, output)) =
            (BufReader::new(process.stdout.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut oracle = Oracle { process, output };
        oracle.send(&format!("xboard\noption VariantPath={}\nsd 1", ini.display()));
        oracle
    }

    fn send(&mut self, commands: &str) {
        writeln!(self.process.stdin.as_mut().unwrap(), "{commands}").unwrap();
    }

    /// The lines of the answer, up to and with the first that begins with one of `ends`.
    fn ask(&mut self, command: &str, ends: &[&str]) -> Vec<String> {
        self.send(command);
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| ends.iter().any(|end| line.starts_with(end))) {
            let line = self.output.recv_timeout(PATIENCE);
            lines.push(line.unwrap_or_else(|error| panic!("`{command}` got {lines:?}: {error}")));
        }
        lines
    }

    /// The FEN and the legal moves.
    fn position(&mut self) -> (String, BTreeSet<String>) {
        let lines = self.ask("d\nperft 1", &["Nodes searched"]);
        let fen = lines.iter().find_map(|line| line.strip_prefix("Fen: ")).unwrap();
        let moves = lines[..lines.len() - 1].iter().filter_map(|line| line.strip_suffix(": 1"));
        (fen.to_owned(), moves.map(str::to_owned).collect())
    }

    /// There is no move.
    fn result(&mut self) -> GameResult {
        match &self.ask("go", &["1-0", "0-1", "1/2"]).pop().unwrap()[..3] {
            "1-0" => GameResult::A,
            "0-1" => GameResult::B,
            _ => GameResult::Draw,
        }
    }
}

impl Drop for Oracle {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn clock(fen: &str) -> &str {
    fen.rsplit(' ').nth(1).unwrap()
}

/// Plays one game in both programs. True if they agreed on a result.
fn compare(oracle: &mut Oracle, name: &str, variant: &Variant, section: &str, random: &mut Random) -> bool {
    let (mut referee, mut has_dropped) = (variant.referee(), false);
    oracle.send(&format!("force\nvariant {name}\nforce"));
    for _ in 0..MAX_PLIES {
        let (fen, theirs) = oracle.position();
        let place = format!("{section}at {fen}");
        // Unlike later versions, it lets the clock run on after a drop.
        if !has_dropped {
            assert_eq!(clock(&referee.position_text()), clock(&fen), "{place}");
        }
        match referee.outcome() {
            Some(outcome) if ["repetition", "move-rule"].contains(&outcome.ending) => return false,
            Some(outcome) => {
                assert_eq!(theirs, BTreeSet::new(), "{place}: {outcome:?}");
                assert_eq!(outcome.result, oracle.result(), "{place}: {outcome:?}");
                return true;
            }
            None => {}
        }
        let ours: BTreeSet<String> =
            referee.legal_moves().into_iter().map(|code| referee.move_text(code)).collect();
        assert_eq!(ours, theirs, "{place}");
        let chosen = random.pick(&Vec::from_iter(ours)).clone();
        referee.play_text(&chosen).unwrap();
        oracle.send(&chosen);
        has_dropped |= chosen.contains('@');
    }
    false
}

#[test]
#[ignore = "needs Debian's fairy-stockfish"]
fn imported_sections_have_the_same_moves_clocks_and_results() {
    let mut random = Random::new(1);
    let sections: Vec<String> = (0..SECTIONS).map(|index| section(index, &mut random)).collect();
    let folder = tempfile::tempdir().unwrap();
    let ini = folder.path().join("variants.ini");
    std::fs::write(&ini, sections.concat()).unwrap();
    let mut oracle = Oracle::start(&ini);
    let (mut games, mut results) = (0, 0);
    for (imported, section) in import(&Source::read(&ini).unwrap()).unwrap().into_iter().zip(&sections) {
        // A section that is refused or approximated makes no promise.
        let Some(toml) = imported.toml.filter(|_| imported.approximated.is_empty()) else { continue };
        let variant = Variant::from_source(&Source::new("imported.toml", &*toml).unwrap(), None).unwrap();
        results += usize::from(compare(&mut oracle, &imported.name, &variant, section, &mut random));
        games += 1;
    }
    assert!(games > SECTIONS / 2 && results > SECTIONS / 5, "only {games} games and {results} results");
}
