use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, JoinHandle};
use std::time::Instant;

use bismar_arena::outside::ERROR_PREFIX;
use bismar_engine::{Engine, SIGNATURE};
use bismar_input::{InputError, excerpt, printable};

use super::game::{game_at, perft, search_moves};
use super::limits::Limits;
use super::player::Player;
use super::think::{Signals, Thought, send};

const COMMANDS: [&str; 11] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
];

pub struct Server {
    player: Player,
    /// Made when it is first needed, and kept for the rest of the game.
    engine: Option<Engine>,
    /// What followed the last `position`.
    position: String,
    search: Option<Search>,
    /// Commands that came during the search. Waiting for its end there would leave `stop` unheard.
    deferred: Vec<String>,
}

struct Search {
    thread: JoinHandle<Engine>,
    signals: Arc<Signals>,
    is_endless: bool,
    /// While it ponders, the words of the `go` that follows a `ponderhit`.
    after_hit: Option<String>,
}

impl Server {
    pub fn new(player: Player) -> Self {
        Server { player, engine: None, position: "startpos".to_owned(), search: None, deferred: Vec::new() }
    }

    /// Carries out one command. One that is refused gets a line that says why.
    pub fn obey(&mut self, line: &str) -> ControlFlow<()> {
        // UCI has an engine pass over words that it does not know, and go on with what it was doing.
        let mut words = line.split_whitespace();
        let Some(command) = words.find(|word| COMMANDS.contains(word)) else {
            if let Some(word) = line.split_whitespace().next() {
                send(&format!("{ERROR_PREFIX}there is no command `{}`", printable(&excerpt(word, 40))));
            }
            return ControlFlow::Continue(());
        };
        let rest = &line[command.as_ptr().addr() - line.as_ptr().addr() + command.len()..];
        if let Err(error) = self.carry_out(command, rest.trim()) {
            let reason = [error.message(), error.remedy()].join("; ");
            send(&format!("{ERROR_PREFIX}{}", printable(reason.trim_end_matches("; "))));
            // Whoever asked is waiting for these, come what may.
            match command {
                "go" => send("bestmove (none)"),
                "isready" => send("readyok"),
                _ => {}
            }
        }
        if command == "quit" { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn carry_out(&mut self, command: &str, rest: &str) -> Result<(), InputError> {
        let is_searching = self.search.as_ref().is_some_and(|search| !search.signals.stop.load(Relaxed));
        match (command, &self.search) {
            ("ponderhit", Some(Search { signals, after_hit: Some(words), .. })) => {
                // The real search finds in the table what this one has learnt.
                signals.is_replaced.store(true, Relaxed);
                let (words, deferred) = (words.clone(), std::mem::take(&mut self.deferred));
                self.await_search();
                self.deferred = deferred;
                return self.go(&words);
            }
            ("debug" | "register" | "ponderhit", _) => return Ok(()),
            ("isready", _) if is_searching => {
                send("readyok");
                return Ok(());
            }
            ("uci", _) if is_searching => {
                self.introduce();
                return Ok(());
            }
            ("setoption" | "position" | "ucinewgame", _) if is_searching => {
                self.deferred.push(format!("{command} {rest}"));
                return Ok(());
            }
            ("stop" | "quit", Some(search)) => search.signals.stop.store(true, Relaxed),
            _ => {}
        }
        self.await_search();
        match command {
            "uci" => self.introduce(),
            "isready" => {
                self.engine = Some(self.take_engine()?);
                send("readyok");
            }
            "setoption" => self.set_option(rest)?,
            "ucinewgame" => self.engine = None,
            "position" => {
                rest.clone_into(&mut self.position);
                game_at(&self.player.variant, rest)?;
            }
            "go" => match rest.strip_prefix("perft") {
                Some(depth) => send(&perft(&self.player.variant, &self.position, depth.trim())?),
                None => self.go(rest)?,
            },
            _ => {}
        }
        Ok(())
    }

    /// Lets a search reach its limit, so that piped commands get whole answers. An endless one is stopped.
    pub fn await_search(&mut self) {
        if let Some(search) = self.search.take() {
            search.signals.stop.fetch_or(search.is_endless, Relaxed);
            search.thread.thread().unpark();
            self.engine = search.thread.join().ok();
        }
        for line in std::mem::take(&mut self.deferred) {
            let _ = self.obey(&line);
        }
    }

    fn introduce(&self) {
        send(&format!("id name Bismar {} {SIGNATURE}", env!("CARGO_PKG_VERSION")));
        send("id author the Bismar project");
        self.player.declarations().iter().for_each(|line| send(line));
        send("uciok");
    }

    fn set_option(&mut self, words: &str) -> Result<(), InputError> {
        let setting = words
            .strip_prefix("name")
            .ok_or_else(|| InputError::new("write `setoption name NAME value VALUE`"))?;
        let (name, value) = setting.split_once(" value").unwrap_or((setting, ""));
        if !["multipv", "ponder"].contains(&name.trim().to_lowercase().as_str()) {
            self.engine = None;
        }
        self.player.set_option(name.trim(), value.trim())
    }

    fn take_engine(&mut self) -> Result<Engine, InputError> {
        self.engine.take().map_or_else(|| self.player.engine(), Ok)
    }

    fn go(&mut self, words: &str) -> Result<(), InputError> {
        let started = Instant::now();
        let game = game_at(&self.player.variant, &self.position)?;
        if let Some(outcome) = game.outcome() {
            return Err(InputError::new(format!("the game is over ({})", outcome.ending)));
        }
        let limits = Limits::parse(words, game.chooser())?;
        let moves = search_moves(&*game, words)?;
        let (ponder, others): (Vec<_>, Vec<_>) = words.split_whitespace().partition(|word| *word == "ponder");
        let after_hit = (!ponder.is_empty()).then(|| others.join(" "));
        let limits = if after_hit.is_some() { Limits::default() } else { limits };
        let (variant, position) = (self.player.variant.clone(), self.position.clone());
        let copy = Box::new(move || game_at(&variant, &position).expect("it has been played once"));
        let Player { lines, ponders, .. } = self.player;
        let thought = Thought { game, copy, limits, moves, lines, names_reply: ponders, started };
        let (mut engine, signals) = (self.take_engine()?, Arc::new(Signals::default()));
        let heard = signals.clone();
        let think = move || {
            thought.think(&mut engine, &heard);
            engine
        };
        let thread = thread::Builder::new()
            .stack_size(bismar_worker::STACK_BYTES)
            .spawn(think)
            .map_err(InputError::new)?;
        self.search = Some(Search { thread, signals, is_endless: limits.is_endless(), after_hit });
        Ok(())
    }
}
