//! An engine's process, from its greeting to the start of each game.

use std::ops::ControlFlow;
use std::process::Command;

use bismar_ticket::{Outside, Protocol};
use bismar_variants::{Referee, Variant};

use super::opentafl::{self, OpenTafl};
use super::process::Process;
use super::uci::{Uci, UciEngine};
use super::usage::{Group, Spent};
use super::xboard::{Features, XBoard};
use super::{Failure, Listing, Preset, Progress, StartError};

/// A process that has answered its greeting.
pub(super) struct Running {
    pub process: Process,
    pub greeting: Greeting,
    pub group: Group,
    /// At the end of its last game.
    pub spent: Spent,
}

pub(super) enum Conversation {
    Uci(Uci),
    XBoard(XBoard),
    OpenTafl(OpenTafl),
}

/// What an engine says of itself as it starts.
pub(super) enum Greeting {
    Uci(UciEngine),
    XBoard(Features),
    OpenTafl,
}

impl Running {
    pub fn bytes(&self) -> u64 {
        self.spent.bytes
    }

    pub fn begin(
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
    pub fn name(&self) -> &str {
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

    pub(super) fn greet(&self, progress: Progress) -> Result<Running, StartError> {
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
