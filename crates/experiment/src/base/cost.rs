//! What a plan will roughly cost.

use bismar_ticket::{Clock, Limit, Player};
use serde::Serialize;

use super::panel::{Needs, PanelPlan};
use super::plan::limit_of;

/// Games in flight beyond this many in one stream are likely to be wasted on a stream that stops.
const USEFUL_WINDOW: u64 = 256;

/// What a panel's training costs, with its fits, for each second of its games.
const WITH_FITS: f64 = 1.4;

/// A rough price for a search to a depth.
const FIRST_PLY_NODES: f64 = 40.0;
const BRANCHING: f64 = 2.0;

/// If no stream stops early.
#[derive(Serialize)]
pub struct Cost {
    pub max_games: u64,
    pub mean_plies: f64,
    pub cpu_seconds: f64,
    /// How many it can keep busy.
    pub cores: u64,
    /// Present if the effort seems too small to train players, so that there would be no verdict.
    pub needs: Option<Needs>,
    /// Whether those needs are for more effort, and not for more `max_total_games`.
    #[serde(skip)]
    pub lacks_effort: bool,
}

/// How games go on one machine.
#[derive(Clone, Copy)]
pub struct Pace {
    pub plies_a_game: f64,
    pub seconds_a_node: f64,
}

impl Pace {
    /// `streams` has the tickets of each of those that are open together.
    pub(crate) fn cost(
        self,
        max_games: u64,
        cpu_seconds: f64,
        streams: impl IntoIterator<Item = u64>,
    ) -> Cost {
        let cores = streams.into_iter().map(|tickets| tickets.min(USEFUL_WINDOW)).sum();
        Cost {
            max_games,
            mean_plies: self.plies_a_game,
            cpu_seconds,
            cores,
            needs: None,
            lacks_effort: false,
        }
    }

    /// The seconds of a game between these two.
    pub(crate) fn between(self, one: &Player, other: &Player) -> f64 {
        [one, other].into_iter().filter_map(limit_of).map(|limit| self.game_seconds(limit) / 2.0).sum()
    }

    /// With this limit for both sides.
    pub(crate) fn game_seconds(self, limit: Limit) -> f64 {
        match limit {
            Limit::Nodes(nodes) => self.plies_a_game * nodes as f64 * self.seconds_a_node,
            Limit::Depth(depth) => {
                self.game_seconds(Limit::Nodes((FIRST_PLY_NODES * libm::pow(BRANCHING, depth.into())) as u64))
            }
            Limit::Clock(Clock::PerMove { millis }) => self.plies_a_game * millis as f64 / 1000.0,
            Limit::Clock(Clock::PerGame { base_millis, increment_millis, period }) => {
                let periods =
                    period.map_or(1.0, |moves| (self.plies_a_game / 2.0 / f64::from(moves)).max(1.0));
                (2.0 * periods * base_millis as f64 + self.plies_a_game * increment_millis as f64) / 1000.0
            }
        }
    }
}

impl PanelPlan {
    pub(crate) fn nodes_a_game(&self, pace: Pace) -> u64 {
        pace.plies_a_game.min(self.max_plies.into()) as u64 * self.nodes
    }

    /// For a panel that may play so many `games`.
    pub(crate) fn training_seconds(&self, games: u64, pace: Pace) -> f64 {
        WITH_FITS
            * games.saturating_mul(self.nodes_a_game(pace)).min(self.training_nodes()) as f64
            * pace.seconds_a_node
    }
}
