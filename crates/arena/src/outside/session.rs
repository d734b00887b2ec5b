use std::time::Duration;

use bismar_ticket::{Outside, Usage};
use bismar_variants::{Referee, Variant};

use super::pool::Key;
use super::running::{Conversation, Greeting, Running};
use super::{Failure, GameState, Go, Listing, Pool, Progress, Reply, StartError};

/// One engine in one game.
pub struct Session {
    engine: Running,
    game: Conversation,
    key: Key,
    is_reusable: bool,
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
