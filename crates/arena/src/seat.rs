//! One side's player in one game.

use std::time::{Duration, Instant};

use bismar_engine::{Analysis, Budget, Engine};
use bismar_game::{BySide, Game, MoveCode, Random, mix};
use bismar_ticket::{Clock, FaultKind, Limit, Player, Searcher, Variation};
use bismar_variants::{AnyGame, Referee, Variant, with_game};

use crate::outside::{Failure, Go, Session, StartError, Table};
use crate::{ArenaError, Host, load_weights};

/// What all the players of one ticket share.
pub(crate) struct Stage<'a> {
    pub variant: &'a Variant,
    pub host: &'a dyn Host,
}

impl Stage<'_> {
    pub fn engine(&self, searcher: &Searcher) -> Result<Engine, ArenaError> {
        Ok(Engine::new(self.variant, &load_weights(searcher.weights, self.host)?.with(&searcher.params)?)?)
    }

    /// Runs a search within `go`. One that the host stopped has no result.
    pub fn think(&self, go: Go, search: impl FnOnce(&Budget) -> Analysis) -> Result<Analysis, ArenaError> {
        let abandoned = std::cell::Cell::new(false);
        let stop = || {
            let flow = self.host.progress();
            abandoned.set(abandoned.get() || flow.is_break());
            flow
        };
        let nodes = if let Go::Nodes(nodes) = go { nodes } else { u64::MAX };
        let deadline = go.move_time().and_then(|time| Instant::now().checked_add(time));
        let analysis = search(&Budget { deadline, stop: &stop, ..Budget::nodes(nodes) });
        if abandoned.get() || self.host.progress().is_break() {
            Err(ArenaError::Abandoned)
        } else {
            Ok(analysis)
        }
    }
}

pub(crate) struct Seat {
    mind: Mind,
    limit: Option<Limit>,
}

enum Mind {
    Ours(Box<Ours>),
    Random(Random),
    Outside(Box<Session>),
}

struct Ours {
    engine: Engine,
    variation: Option<Variation>,
    seed: u64,
    /// Its own copy of the game, after so many plies.
    game: Option<(AnyGame, usize)>,
}

impl Ours {
    fn choose(&mut self, table: &Table, budget: &Budget) -> Analysis {
        let plies = table.moves.len();
        let (mut game, known) = self.game.take().unwrap_or_else(|| (table.referee.game().clone(), plies));
        with_game!(&mut game, game => for &code in &table.moves[known..] {
            game.play(game.decode(code).expect("the referee has played it"));
        });
        let lot =
            self.variation.map(|variation| (variation.temperature(plies), mix(self.seed, plies as u64)));
        let (analysis, game) = self.engine.choose(game, budget, lot);
        self.game = Some((game, plies));
        analysis
    }
}

pub(crate) enum Turn {
    Moved { code: MoveCode, score: Option<i32>, nodes: u64 },
    Resigned,
    Drawn,
    Failed { kind: FaultKind, detail: String },
}

impl Turn {
    fn after(failure: Failure) -> Result<Turn, ArenaError> {
        match failure {
            Failure::Fault { kind, detail } => Ok(Turn::Failed { kind, detail }),
            Failure::Resigned => Ok(Turn::Resigned),
            Failure::Drawn => Ok(Turn::Drawn),
            Failure::Abandoned => Err(ArenaError::Abandoned),
        }
    }
}

impl Seat {
    pub fn new(
        stage: &Stage,
        player: &Player,
        start: &dyn Referee,
        variation: Option<Variation>,
        seed: u64,
    ) -> Result<Seat, ArenaError> {
        let (mind, limit) = match player {
            Player::Searcher(searcher) => {
                let ours = Ours { engine: stage.engine(searcher)?, variation, seed, game: None };
                (Mind::Ours(ours.into()), Some(searcher.limit))
            }
            Player::Random => (Mind::Random(Random::new(seed)), None),
            Player::Outside(outside) => {
                let unlisted = || {
                    ArenaError::EngineUnavailable(format!("this worker lists no engine `{}`", outside.engine))
                };
                let listing = stage.host.outside_engine(&outside.engine).ok_or_else(unlisted)?;
                let session =
                    Session::start(listing, outside, stage.variant, start, &|| stage.host.progress())
                        .map_err(|error| match error {
                            StartError::Abandoned => ArenaError::Abandoned,
                            StartError::Unfit { .. } => ArenaError::EngineUnavailable(error.to_string()),
                        })?;
                (Mind::Outside(Box::new(session)), Some(outside.limit))
            }
        };
        Ok(Seat { mind, limit })
    }

    pub fn is_outside(&self) -> bool {
        matches!(self.mind, Mind::Outside(_))
    }

    /// The time on this player's clock at the start.
    pub fn starting_time(&self) -> Duration {
        match self.limit {
            Some(Limit::Clock(Clock::PerGame { base_millis, .. })) => Duration::from_millis(base_millis),
            _ => Duration::ZERO,
        }
    }

    /// Asks for a move, and keeps the mover's clock.
    pub fn take_turn(
        &mut self,
        stage: &Stage,
        table: &Table,
        clocks: &mut BySide<Duration>,
    ) -> Result<Turn, ArenaError> {
        let mover = table.referee.chooser();
        let go = match self.limit {
            None => Go::Nodes(0),
            Some(Limit::Nodes(nodes)) => Go::Nodes(nodes),
            Some(Limit::Clock(Clock::PerMove { millis })) => Go::MoveTime(Duration::from_millis(millis)),
            Some(Limit::Clock(Clock::PerGame { increment_millis, .. })) => {
                Go::Clock { remaining: *clocks, increment: Duration::from_millis(increment_millis), mover }
            }
        };
        if let Mind::Outside(session) = &mut self.mind
            && let Err(failure) = session.prepare(table, &|| stage.host.progress())
        {
            return Turn::after(failure);
        }
        let started = Instant::now();
        let turn = self.choose(stage, table, go)?;
        if let (Go::Clock { increment, .. }, Turn::Moved { .. }) = (go, &turn) {
            let spent = started.elapsed();
            let Some(left) = clocks[mover].checked_sub(spent) else {
                let what =
                    format!("it took {} ms with {} ms left", spent.as_millis(), clocks[mover].as_millis());
                let detail =
                    if let Mind::Outside(session) = &self.mind { session.detail(&what) } else { what };
                return Ok(Turn::Failed { kind: FaultKind::TimeLoss, detail });
            };
            clocks[mover] = left.saturating_add(increment);
        }
        Ok(turn)
    }

    fn choose(&mut self, stage: &Stage, table: &Table, go: Go) -> Result<Turn, ArenaError> {
        let referee = table.referee;
        Ok(match &mut self.mind {
            Mind::Ours(ours) => {
                let Analysis { best, score, nodes, .. } =
                    stage.think(go, |budget| ours.choose(table, budget))?;
                Turn::Moved { code: best, score: Some(score), nodes }
            }
            Mind::Random(_) if stage.host.progress().is_break() => return Err(ArenaError::Abandoned),
            Mind::Random(random) => {
                Turn::Moved { code: *random.pick(&referee.legal_moves()), score: None, nodes: 0 }
            }
            Mind::Outside(session) => match session.choose(table, &go, &|| stage.host.progress()) {
                Ok(reply) => match referee.parse_move(&reply.text) {
                    Ok(code) => Turn::Moved { code, score: reply.score, nodes: 0 },
                    Err(error) => Turn::Failed {
                        kind: FaultKind::IllegalMove,
                        detail: session.detail(&error.to_string()),
                    },
                },
                Err(failure) => Turn::after(failure)?,
            },
        })
    }
}
