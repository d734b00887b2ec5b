//! One side's player in one game.

use std::time::Duration;

use bismar_engine::{Analysis, Budget, Engine};
use bismar_game::{Game, MoveCode, Random, mix};
use bismar_ticket::{self as ticket, FaultKind, Limit, PlayJob, Usage, Variation};
use bismar_variants::{AnyGame, Referee, with_game};

use crate::ArenaError;
use crate::context::Context;
use crate::outside::{Failure, GameState, Go, Info, Session};
use crate::recent::load_weights;

pub(crate) struct Seat {
    player: Player,
    pub limit: Option<Limit>,
    usage: Usage,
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
    Moved { code: MoveCode, score: Option<i32>, depth: u32, nodes: u64 },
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
                let (host, progress) = (context.outside()?, || context.host.progress());
                let listing = host.listing(outside)?;
                if let Some(nodes) = outside.bench {
                    host.benches().check(&listing, nodes, &progress)?;
                }
                let session =
                    Session::start(listing, outside, context.variant, start, host.pool(), &progress)?;
                (Player::Outside(Box::new(session)), Some(outside.limit))
            }
        };
        let time_control =
            if let Some(Limit::Clock(clock)) = limit { clock.to_string() } else { String::new() };
        Ok(Seat { player, limit, usage: Usage { time_control, ..Usage::default() } })
    }

    pub fn is_outside(&self) -> bool {
        matches!(self.player, Player::Outside(_))
    }

    /// Does what comes before a turn, off the clock. It gives a turn only if the game ends there.
    pub fn prepare(&mut self, context: &Context, state: &GameState) -> Result<Option<Turn>, ArenaError> {
        let Player::Outside(session) = &mut self.player else { return Ok(None) };
        session.prepare(state, &|| context.host.progress()).err().map(Turn::after).transpose()
    }

    pub fn spend(&mut self, nodes: u64, time: Duration) {
        self.usage.nodes = self.usage.nodes.saturating_add(nodes);
        self.usage.thinking_micros += time.as_micros() as u64;
    }

    /// The detail of a fault that the referee found.
    pub fn detail(&self, what: String) -> String {
        if let Player::Outside(session) = &self.player { session.detail(&what) } else { what }
    }

    /// Ends its game, in which it got so many half points, or none if it failed.
    pub fn leave(self, context: &Context, half_points: Option<usize>) -> Usage {
        match (self.player, context.host.outside()) {
            (Player::Outside(session), Some(host)) => session.finish(half_points, host.pool(), self.usage),
            _ => self.usage,
        }
    }

    pub fn choose(&mut self, context: &Context, state: &GameState, go: Go) -> Result<Turn, ArenaError> {
        let referee = state.referee;
        Ok(match &mut self.player {
            Player::Ours(ours) => {
                let Analysis { best, score, depth, nodes, .. } =
                    context.think(go, |budget| ours.choose(state, budget))?;
                Turn::Moved { code: best, score: Some(score), depth, nodes }
            }
            Player::Random(_) if context.host.progress().is_break() => return Err(ArenaError::Abandoned),
            Player::Random(random) => {
                Turn::Moved { code: *random.pick(&referee.legal_moves()), score: None, depth: 0, nodes: 0 }
            }
            Player::Outside(session) => match session.choose(state, &go, &|| context.host.progress()) {
                Ok(reply) => match referee.parse_move(&reply.text) {
                    Ok(code) => {
                        let Info { score, depth, nodes } = reply.info;
                        Turn::Moved { code, score, depth, nodes }
                    }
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
