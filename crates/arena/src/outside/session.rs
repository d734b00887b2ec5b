use std::ops::ControlFlow;
use std::process::Command;
use std::time::Duration;

use bismar_ticket::{Outside, Protocol, Usage};
use bismar_variants::{Referee, Variant};

use super::opentafl::{self, OpenTafl};
use super::pool::Key;
use super::process::Process;
use super::uci::{Uci, UciEngine};
use super::usage::{Group, Spent};
use super::xboard::{Features, XBoard};
use super::{Failure, GameState, Go, Listing, Pool, Preset, Progress, Reply, StartError};

/// One engine in one game.
pub struct Session {
    engine: Running,
    game: Conversation,
    key: Key,
    is_reusable: bool,
}

/// A process that has answered its greeting.
pub(super) struct Running {
    process: Process,
    greeting: Greeting,
    group: Group,
    /// At the end of its last game.
    spent: Spent,
}

enum Conversation {
    Uci(Uci),
    XBoard(XBoard),
    OpenTafl(OpenTafl),
}

/// What an engine says of itself as it starts.
enum Greeting {
    Uci(UciEngine),
    XBoard(Features),
    OpenTafl,
}

impl Session {
    pub fn start(
        listing: Listing,
        player: &Outside,
        variant: &Variant,
        start: &dyn Referee,
        pool: &Pool,
        progress: Progress,
    ) -> Result<Self, StartError> {
        let key =
            Key { listing, options: player.options.clone(), tuned: player.tuned.keys().cloned().collect() };
        let begin = |mut engine: Running| {
            engine.begin(&key.listing, player, variant, start, progress).map(|game| (engine, game))
        };
        // One that has died while it waited has lost no game.
        let (engine, game) = match pool.take(&key).map(begin) {
            None | Some(Err(StartError::Unfit { .. })) => begin(key.listing.greet(progress)?)?,
            Some(begun) => begun?,
        };
        let is_reusable = !player.restart
            && match &engine.greeting {
                Greeting::Uci(_) => true,
                // Without `ping`, the last words of one game could be taken for the first of the next.
                Greeting::XBoard(features) => features.has_ping && !features.refuses_reuse,
                Greeting::OpenTafl => false,
            };
        Ok(Session { engine, game, key, is_reusable })
    }

    /// Does what must come before a turn, and is no thinking: the engine's clock does not run.
    pub fn prepare(&mut self, state: &GameState, progress: Progress) -> Result<(), Failure> {
        match &mut self.game {
            Conversation::Uci(uci) => uci.catch_up(state),
            Conversation::XBoard(xboard) => xboard.catch_up(&mut self.engine.process, state, progress)?,
            Conversation::OpenTafl(opentafl) => opentafl.settle(),
        }
        Ok(())
    }

    pub fn choose(&mut self, state: &GameState, go: &Go, progress: Progress) -> Result<Reply, Failure> {
        let process = &mut self.engine.process;
        match &mut self.game {
            Conversation::Uci(uci) => uci.choose(process, state, go, progress),
            Conversation::XBoard(xboard) => xboard.choose(process, state, go, progress),
            Conversation::OpenTafl(opentafl) => opentafl.choose(process, state, go, progress),
        }
    }

    /// `what`, followed by the engine's last output: the detail of a fault that the referee found.
    pub fn detail(&self, what: &str) -> String {
        self.engine.process.detail(what)
    }

    /// Ends a game in which it got so many half points, and completes its usage. One that failed is not used again.
    pub fn finish(self, half_points: Option<usize>, pool: &Pool, usage: Usage) -> Usage {
        let Session { mut engine, game, key, is_reusable } = self;
        let cpu = match engine.group.spent() {
            Some(spent) => spent.cpu.saturating_sub(std::mem::replace(&mut engine.spent, spent).cpu),
            None => Duration::from_micros(usage.thinking_micros),
        };
        let (name, mut id_name) = (key.listing.name.clone(), engine.greeting.name().to_owned());
        id_name.truncate(id_name.floor_char_boundary(Usage::MOST_TEXT_BYTES));
        if let (Conversation::Uci(uci), Some(half_points)) = (game, half_points) {
            uci.finish(&mut engine.process, half_points);
        }
        if is_reusable && half_points.is_some() && !engine.process.has_failed {
            pool.put(key, engine);
        }
        Usage { engine: name, id_name, cpu_micros: cpu.as_micros() as u64, ..usage }
    }
}

impl Running {
    pub fn bytes(&self) -> u64 {
        self.spent.bytes
    }

    fn begin(
        &mut self,
        listing: &Listing,
        player: &Outside,
        variant: &Variant,
        start: &dyn Referee,
        progress: Progress,
    ) -> Result<Conversation, StartError> {
        let (process, unfit) = (&mut self.process, |reason| listing.unfit(reason));
        match &mut self.greeting {
            Greeting::Uci(engine) => {
                engine.begin(process, listing, player, variant, start, progress).map(Conversation::Uci)
            }
            Greeting::XBoard(features) => {
                features.options.trusts_text = player.program.is_some();
                let (mut xboard, commands) =
                    XBoard::new(features.clone(), &listing.presets, player, variant, start).map_err(unfit)?;
                xboard
                    .set_up(process, &commands, start, progress)
                    .map_err(|failure| listing.failed(failure))?;
                Ok(Conversation::XBoard(xboard))
            }
            Greeting::OpenTafl => OpenTafl::new(player, variant).map(Conversation::OpenTafl).map_err(unfit),
        }
    }
}

impl Greeting {
    fn name(&self) -> &str {
        match self {
            Greeting::Uci(engine) => &engine.name,
            Greeting::XBoard(features) => &features.name,
            Greeting::OpenTafl => "an engine of OpenTafl's protocol",
        }
    }
}

impl Listing {
    /// Starts the engine once, to learn that we can talk to it. Gives the name that it calls itself, and the presets
    /// that apply to it.
    pub(super) fn probe(&self) -> Result<(String, Vec<Preset>), StartError> {
        let Running { greeting, .. } = self.greet(&|| ControlFlow::Continue(()))?;
        let options = match &greeting {
            Greeting::Uci(engine) => &engine.options,
            Greeting::XBoard(features) => &features.options,
            Greeting::OpenTafl => &Default::default(),
        };
        Ok((greeting.name().to_owned(), options.presets(&self.presets).map_err(|reason| self.unfit(reason))?))
    }

    fn greet(&self, progress: Progress) -> Result<Running, StartError> {
        let mut process = self.spawn(self.command())?;
        let greeting = match self.protocol {
            Protocol::XBoard => Features::ask(&mut process, progress).map(Greeting::XBoard),
            protocol => UciEngine::greet(&mut process, protocol, progress)
                .map(|engine| engine.map_or(Greeting::OpenTafl, Greeting::Uci)),
        };
        let greeting = greeting.map_err(|failure| self.failed(failure))?;
        if let Greeting::OpenTafl = greeting {
            process.farewell = opentafl::FAREWELL;
        }
        Ok(Running { group: Group::led_by(process.id()), process, greeting, spent: Spent::default() })
    }

    pub(super) fn spawn(&self, command: Command) -> Result<Process, StartError> {
        Process::spawn(command)
            .map_err(|error| self.unfit(format!("`{}` does not start: {error}", self.program())))
    }

    pub(super) fn failed(&self, failure: Failure) -> StartError {
        match failure {
            Failure::Abandoned => StartError::Abandoned,
            other => self.unfit(other.to_string()),
        }
    }
}
