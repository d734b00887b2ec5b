//! Asks a UCI engine for its moves.

use bismar_ticket::Outside;
use bismar_variants::Variant;

use super::dialect::Dialect;
use super::notation::{from_uci, read_score, to_uci};
use super::options::Options;
use super::process::{Process, excerpt};
use super::{Failure, Go, Progress, Reply, Table};

pub(super) struct Uci {
    dialect: Dialect,
    /// The variant's start, unless the engine has it as `startpos`.
    start: Option<String>,
}

impl Uci {
    /// Also gives the commands that set the engine up.
    pub fn new(
        name: &str,
        options: &Options,
        player: &Outside,
        variant: &Variant,
    ) -> Result<(Self, Vec<String>), String> {
        let dialect = Dialect::of(name, options);
        let setup = dialect.setup(options, player, variant)?;
        let start = (!setup.knows_start).then(|| variant.referee().position_text());
        Ok((Uci { dialect, start }, setup.commands))
    }

    pub fn choose(
        &self,
        process: &mut Process,
        table: &Table,
        go: &Go,
        progress: Progress,
    ) -> Result<Reply, Failure> {
        let mut command = match table.position.or(self.start.as_deref()) {
            Some(position) => format!("position fen {}", self.dialect.fen(position)),
            None => "position startpos".to_owned(),
        };
        if !table.move_texts.is_empty() {
            command = table
                .move_texts
                .iter()
                .fold(command + " moves", |command, text| command + " " + &to_uci(text));
        }
        process.send(&command);
        process.send(&self.dialect.go(go));

        let mut score = None;
        process.await_reply("bestmove", go.patience(), progress, |line| {
            score = read_score(line).or(score);
            // Only the first word counts: Zevratafl's `info` lines hold `bestmove` too.
            let mut words = line.split_whitespace();
            (words.next() == Some("bestmove"))
                .then(|| Reply { text: from_uci(&excerpt(words.next().unwrap_or_default())), score })
        })
    }
}
