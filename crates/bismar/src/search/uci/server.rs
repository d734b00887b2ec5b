use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use bismar_arena::outside::ERROR_PREFIX;
use bismar_arena::outside::notation::write_move;
use bismar_engine::{Analysis, Budget, Engine, SIGNATURE};
use bismar_input::{InputError, excerpt, printable};
use bismar_variants::Referee;

use super::game::{game_at, perft, score_and_line, search_moves};
use super::limits::Limits;
use super::player::Player;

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
    /// Also set once it has ended.
    stop: Arc<AtomicBool>,
    is_endless: bool,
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
        let is_searching = self.search.as_ref().is_some_and(|search| !search.stop.load(Relaxed));
        match (command, &self.search) {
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
            ("stop" | "quit", Some(search)) => search.stop.store(true, Relaxed),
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
            search.stop.fetch_or(search.is_endless, Relaxed);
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
        self.engine = None;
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
        let (mut engine, stop) = (self.take_engine()?, Arc::new(AtomicBool::new(false)));
        let is_stopped = stop.clone();
        let think = move || {
            let budget = Budget {
                nodes: limits.nodes.unwrap_or(u64::MAX),
                depth: limits.depth.unwrap_or(u32::MAX),
                deadline: limits.time.and_then(|time| started.checked_add(time)),
                moves: &moves,
                stop: &|| {
                    if is_stopped.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                },
            };
            let analysis = engine.search(game.game(), &budget);
            // UCI has an endless search wait for `stop`, even when it has found a win.
            while limits.is_endless() && !is_stopped.load(Relaxed) {
                thread::park();
            }
            is_stopped.store(true, Relaxed);
            announce(&analysis, game, started);
            engine
        };
        let thread = thread::Builder::new()
            .stack_size(bismar_worker::STACK_BYTES)
            .spawn(think)
            .map_err(InputError::new)?;
        self.search = Some(Search { thread, stop, is_endless: limits.is_endless() });
        Ok(())
    }
}

fn announce(analysis: &Analysis, game: Box<dyn Referee>, started: Instant) {
    let Analysis { best, depth, nodes, .. } = *analysis;
    let best = write_move(&*game, best);
    let ((score, pv), millis) = (score_and_line(analysis, game), started.elapsed().as_millis());
    send(&format!("info depth {depth} score {score} nodes {nodes} time {millis} pv {pv}\nbestmove {best}"));
}

/// If the other end has gone, the input ends too.
fn send(line: &str) {
    let _ = crate::output::print_text(line);
}
