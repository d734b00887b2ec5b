//! Asks a UCI engine for its moves.

use bismar_ticket::Outside;
use bismar_variants::{Referee, Variant};

use super::dialect::Dialect;
use super::notation::{read_move, read_score, write_move, write_position};
use super::options::Options;
use super::process::{Process, excerpt};
use super::{Failure, Go, Progress, Reply, Table};

pub(super) struct Uci {
    dialect: Dialect,
    /// The command that sets up the game's start.
    start: String,
}

impl Uci {
    /// Also gives the commands that set the engine up.
    pub fn new(
        name: &str,
        options: &Options,
        player: &Outside,
        variant: &Variant,
        start: &dyn Referee,
    ) -> Result<(Self, Vec<String>), String> {
        let dialect = Dialect::of(name, options);
        let setup = dialect.setup(options, player, variant)?;
        let start = match setup.knows_start && start.position_text() == variant.referee().position_text() {
            true => "position startpos".to_owned(),
            false => format!("position fen {}", dialect.fen(&write_position(start))),
        };
        Ok((Uci { dialect, start }, setup.commands))
    }

    pub fn choose(
        &self,
        process: &mut Process,
        table: &Table,
        go: &Go,
        progress: Progress,
    ) -> Result<Reply, Failure> {
        let moves: Vec<String> = table.moves.iter().map(|&code| write_move(table.referee, code)).collect();
        match moves.is_empty() {
            true => process.send(&self.start),
            false => process.send(&format!("{} moves {}", self.start, moves.join(" "))),
        }
        process.send(&self.dialect.go(go));

        let mut score = None;
        process.await_reply("bestmove", go.patience(), progress, |line| {
            score = read_score(line).or(score);
            // Only the first word counts: Zevratafl's `info` lines hold `bestmove` too.
            let mut words = line.split_whitespace();
            (words.next() == Some("bestmove")).then(|| Reply {
                text: read_move(table.referee, &excerpt(words.next().unwrap_or_default())),
                score,
            })
        })
    }
}
