use std::ops::ControlFlow;
use std::time::Duration;

use bismar_ticket::Outside;
use bismar_variants::Variant;

use super::dialect::{Dialect, ERROR_PREFIX};
use super::notation::{from_uci, read_score, to_uci};
use super::options::Options;
use super::process::{Process, excerpt};
use super::{Failure, Go, Listing, Progress, Reply, StartError};

/// Long enough to load a large network.
const TIME_TO_START: Duration = Duration::from_secs(30);

/// One engine for one game. Each game has a process of its own, so none can affect the next.
pub struct Session {
    process: Process,
    dialect: Dialect,
    /// The variant's start, unless the engine has it as `startpos`.
    start: Option<String>,
}

/// An engine that has answered `uci`.
struct Greeted {
    process: Process,
    name: String,
    options: Options,
}

impl Session {
    pub fn start(
        listing: &Listing,
        player: &Outside,
        variant: &Variant,
        progress: Progress,
    ) -> Result<Self, StartError> {
        let Greeted { mut process, name, options } = listing.greet(progress)?;
        let dialect = Dialect::of(&name, &options);
        let setup = dialect.setup(&options, player, variant).map_err(|reason| listing.unfit(reason))?;
        for command in setup.commands.iter().map(String::as_str).chain(["ucinewgame", "isready"]) {
            process.send(command);
        }
        let ready = process.await_reply("readyok", TIME_TO_START, progress, |line| match line {
            "readyok" => Some(Ok(())),
            _ => line.strip_prefix(ERROR_PREFIX).map(|refusal| Err(excerpt(refusal))),
        });
        ready.map_err(|failure| listing.failed(failure))?.map_err(|refusal| listing.unfit(refusal))?;
        let start = (!setup.knows_start).then(|| variant.referee().position_text());
        Ok(Session { process, dialect, start })
    }

    /// Asks for a move after `moves`, played from `position` or else from the variant's start.
    pub fn choose(
        &mut self,
        position: Option<&str>,
        moves: &[String],
        go: &Go,
        progress: Progress,
    ) -> Result<Reply, Failure> {
        let mut command = match position.or(self.start.as_deref()) {
            Some(position) => format!("position fen {}", self.dialect.fen(position)),
            None => "position startpos".to_owned(),
        };
        if !moves.is_empty() {
            command = moves.iter().fold(command + " moves", |command, text| command + " " + &to_uci(text));
        }
        self.process.send(&command);
        self.process.send(&self.dialect.go(go));

        let mut score = None;
        self.process.await_reply("bestmove", go.patience(), progress, |line| {
            score = read_score(line).or(score);
            // Only the first word counts: Zevratafl's `info` lines hold `bestmove` too.
            let mut words = line.split_whitespace();
            (words.next() == Some("bestmove"))
                .then(|| Reply { text: from_uci(&excerpt(words.next().unwrap_or_default())), score })
        })
    }

    /// `what`, followed by the engine's last output: the detail of a fault that the referee found.
    pub fn detail(&self, what: &str) -> String {
        self.process.detail(what)
    }
}

impl Listing {
    /// Starts the engine once, to learn that it speaks UCI. Gives the name that it calls itself.
    pub fn probe(&self) -> Result<String, StartError> {
        Ok(self.greet(&|| ControlFlow::Continue(()))?.name)
    }

    fn greet(&self, progress: Progress) -> Result<Greeted, StartError> {
        let mut process = Process::spawn(self)
            .map_err(|error| self.unfit(format!("`{}` does not start: {error}", self.program())))?;
        let (mut name, mut options) = (String::new(), Options::default());
        process.send("uci");
        let greeting = process.await_reply("uciok", TIME_TO_START, progress, |line| {
            match line.strip_prefix("id name ") {
                Some(given) => name = excerpt(given.trim()),
                None => options.declare(line),
            }
            (line == "uciok").then_some(())
        });
        greeting.map_err(|failure| self.failed(failure))?;
        Ok(Greeted { process, name, options })
    }

    fn unfit(&self, reason: String) -> StartError {
        StartError::Unfit { engine: self.name.clone(), reason }
    }

    fn failed(&self, failure: Failure) -> StartError {
        match failure {
            Failure::Fault { detail, .. } => self.unfit(detail),
            Failure::Abandoned => StartError::Abandoned,
        }
    }
}
