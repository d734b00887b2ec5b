use std::ops::ControlFlow;

use bismar_ticket::Outside;
use bismar_variants::{Referee, Variant};

use super::dialect::ERROR_PREFIX;
use super::opentafl::{self, OpenTafl};
use super::options::Options;
use super::process::{Process, excerpt};
use super::uci::Uci;
use super::xboard::{Features, XBoard};
use super::{Failure, GameState, Go, Listing, Progress, Reply, StartError, TIME_TO_START};

/// One engine for one game. Each game has a process of its own, so none can affect the next.
pub struct Session {
    process: Process,
    protocol: Protocol,
}

enum Protocol {
    Uci(Uci),
    XBoard(XBoard),
    OpenTafl(OpenTafl),
}

/// What an engine says of itself as it starts.
enum Greeting {
    Uci { name: String, options: Options },
    XBoard(Features),
    OpenTafl,
}

impl Session {
    pub fn start(
        listing: &Listing,
        player: &Outside,
        variant: &Variant,
        start: &dyn Referee,
        progress: Progress,
    ) -> Result<Self, StartError> {
        let (mut process, greeting) = listing.greet(progress)?;
        let unfit = |reason| listing.unfit(reason);
        let (name, options) = match greeting {
            Greeting::Uci { name, options } => (name, options),
            Greeting::XBoard(features) => {
                let (mut xboard, commands) = XBoard::new(features, player, variant, start).map_err(unfit)?;
                xboard
                    .set_up(&mut process, &commands, start, progress)
                    .map_err(|failure| listing.failed(failure))?;
                return Ok(Session { process, protocol: Protocol::XBoard(xboard) });
            }
            Greeting::OpenTafl => {
                let opentafl = OpenTafl::new(player, variant).map_err(unfit)?;
                return Ok(Session { process, protocol: Protocol::OpenTafl(opentafl) });
            }
        };
        let (mut uci, commands) = Uci::new(&name, &options, player, variant, start).map_err(unfit)?;
        for command in commands.iter().map(String::as_str).chain(["ucinewgame", "isready"]) {
            process.send(command);
        }
        let ready = process.await_reply("readyok", TIME_TO_START, progress, |line| match line {
            "readyok" => Some(Ok(())),
            _ => line.strip_prefix(ERROR_PREFIX).map(|refusal| Err(excerpt(refusal))),
        });
        ready.map_err(|failure| listing.failed(failure))?.map_err(unfit)?;
        uci.learn_ranks(&mut process, variant, progress).map_err(|failure| listing.failed(failure))?;
        Ok(Session { process, protocol: Protocol::Uci(uci) })
    }

    /// Does what must come before a turn, and is no thinking: the engine's clock does not run.
    pub fn prepare(&mut self, state: &GameState, progress: Progress) -> Result<(), Failure> {
        match &mut self.protocol {
            Protocol::Uci(_) => {}
            Protocol::XBoard(xboard) => xboard.catch_up(&mut self.process, state, progress)?,
            Protocol::OpenTafl(opentafl) => opentafl.settle(),
        }
        Ok(())
    }

    pub fn choose(&mut self, state: &GameState, go: &Go, progress: Progress) -> Result<Reply, Failure> {
        match &mut self.protocol {
            Protocol::Uci(uci) => uci.choose(&mut self.process, state, go, progress),
            Protocol::XBoard(xboard) => xboard.choose(&mut self.process, state, go, progress),
            Protocol::OpenTafl(opentafl) => opentafl.choose(&mut self.process, state, go, progress),
        }
    }

    /// `what`, followed by the engine's last output: the detail of a fault that the referee found.
    pub fn detail(&self, what: &str) -> String {
        self.process.detail(what)
    }
}

impl Listing {
    /// Starts the engine once, to learn that we can talk to it. Gives the name that it calls itself.
    pub(super) fn probe(&self) -> Result<String, StartError> {
        Ok(match self.greet(&|| ControlFlow::Continue(()))?.1 {
            Greeting::Uci { name, .. } => name,
            Greeting::XBoard(features) => features.name,
            Greeting::OpenTafl => "an engine of OpenTafl's protocol".to_owned(),
        })
    }

    fn greet(&self, progress: Progress) -> Result<(Process, Greeting), StartError> {
        let mut process = Process::spawn(self)
            .map_err(|error| self.unfit(format!("`{}` does not start: {error}", self.program())))?;
        if self.speaks_xboard {
            let features = Features::ask(&mut process, progress).map_err(|failure| self.failed(failure))?;
            return Ok((process, Greeting::XBoard(features)));
        }
        let (mut name, mut options) = (String::new(), Options::default());
        process.send("uci");
        let is_uci = process.await_reply("uciok", TIME_TO_START, progress, |line| {
            match line.strip_prefix("id name ") {
                Some(given) => name = excerpt(given.trim()),
                None => options.declare(line),
            }
            (line == "uciok" || line == opentafl::GREETING).then(|| line == "uciok")
        });
        if is_uci.map_err(|failure| self.failed(failure))? {
            return Ok((process, Greeting::Uci { name, options }));
        }
        process.farewell = opentafl::FAREWELL;
        Ok((process, Greeting::OpenTafl))
    }

    fn unfit(&self, reason: String) -> StartError {
        StartError::Unfit { engine: self.name.clone(), reason }
    }

    fn failed(&self, failure: Failure) -> StartError {
        match failure {
            Failure::Abandoned => StartError::Abandoned,
            other => self.unfit(other.to_string()),
        }
    }
}
