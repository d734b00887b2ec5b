//! One side's player in one game.

use std::time::{Duration, Instant};

use bismar_engine::{Analysis, Budget, Engine};
use bismar_game::{BySide, Game, MoveCode, Random, mix};
use bismar_ticket::{self as ticket, Clock, FaultKind, Limit, PlayJob, Variation};
use bismar_variants::{AnyGame, Referee, with_game};

use crate::ArenaError;
use crate::context::Context;
use crate::outside::{Failure, GameState, Go, Session, StartError};
use crate::recent::load_weights;

pub(crate) struct Seat {
    player: Player,
    limit: Option<Limit>,
}

enum Player {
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
    fn choose(&mut self, state: &GameState, budget: &Budget) -> Analysis {
        let plies = state.moves.len();
        let (mut game, known) = self.game.take().unwrap_or_else(|| (state.referee.game().clone(), plies));
        with_game!(&mut game, game => for &code in &state.moves[known..] {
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
        context: &Context,
        player: &ticket::Player,
        start: &dyn Referee,
        job: &PlayJob,
        seed: u64,
    ) -> Result<Seat, ArenaError> {
        let (player, limit) = match player {
            ticket::Player::Searcher(searcher) => {
                let ours =
                    Ours { engine: context.engine(searcher)?, variation: job.variation, seed, game: None };
                let limit = match searcher.limit {
                    Limit::Nodes(nodes) if job.equal_cost => {
                        Limit::Nodes(load_weights(searcher.weights, context.host)?.nodes_for_cost(nodes))
                    }
                    limit => limit,
                };
                (Player::Ours(ours.into()), Some(limit))
            }
            ticket::Player::Random => (Player::Random(Random::new(seed)), None),
            ticket::Player::Outside(outside) => {
                let unlisted = || {
                    ArenaError::EngineUnavailable(format!("this worker lists no engine `{}`", outside.engine))
                };
                let listing = context.host.outside_engine(&outside.engine).ok_or_else(unlisted)?;
                let session =
                    Session::start(listing, outside, context.variant, start, &|| context.host.progress())
                        .map_err(|error| match error {
                            StartError::Abandoned => ArenaError::Abandoned,
                            StartError::Unfit { .. } => ArenaError::EngineUnavailable(error.to_string()),
                        })?;
                (Player::Outside(Box::new(session)), Some(outside.limit))
            }
        };
        Ok(Seat { player, limit })
    }

    pub fn is_outside(&self) -> bool {
        matches!(self.player, Player::Outside(_))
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
        context: &Context,
        state: &GameState,
        clocks: &mut BySide<Duration>,
    ) -> Result<Turn, ArenaError> {
        let mover = state.referee.chooser();
        let go = match self.limit {
            None => Go::Nodes(0),
            Some(Limit::Nodes(nodes)) => Go::Nodes(nodes),
            Some(Limit::Clock(Clock::PerMove { millis })) => Go::MoveTime(Duration::from_millis(millis)),
            Some(Limit::Clock(Clock::PerGame { increment_millis, .. })) => {
                Go::Clock { remaining: *clocks, increment: Duration::from_millis(increment_millis), mover }
            }
        };
        if let Player::Outside(session) = &mut self.player
            && let Err(failure) = session.prepare(state, &|| context.host.progress())
        {
            return Turn::after(failure);
        }
        let started = Instant::now();
        let turn = self.choose(context, state, go)?;
        if let (Go::Clock { increment, .. }, Turn::Moved { .. }) = (go, &turn) {
            let spent = started.elapsed();
            let Some(left) = clocks[mover].checked_sub(spent) else {
                let what =
                    format!("it took {} ms with {} ms left", spent.as_millis(), clocks[mover].as_millis());
                let detail =
                    if let Player::Outside(session) = &self.player { session.detail(&what) } else { what };
                return Ok(Turn::Failed { kind: FaultKind::TimeLoss, detail });
            };
            clocks[mover] = left.saturating_add(increment);
        }
        Ok(turn)
    }

    fn choose(&mut self, context: &Context, state: &GameState, go: Go) -> Result<Turn, ArenaError> {
        let referee = state.referee;
        Ok(match &mut self.player {
            Player::Ours(ours) => {
                let Analysis { best, score, nodes, .. } =
                    context.think(go, |budget| ours.choose(state, budget))?;
                Turn::Moved { code: best, score: Some(score), nodes }
            }
            Player::Random(_) if context.host.progress().is_break() => return Err(ArenaError::Abandoned),
            Player::Random(random) => {
                Turn::Moved { code: *random.pick(&referee.legal_moves()), score: None, nodes: 0 }
            }
            Player::Outside(session) => match session.choose(state, &go, &|| context.host.progress()) {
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
