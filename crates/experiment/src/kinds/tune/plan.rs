use bismar_stats::sprt::Sprt;
use bismar_ticket::{Limit, Model, Player};
use bismar_variants::Family;
use serde::{Deserialize, Serialize};

use crate::base::limit_of;
use crate::duel::Exploiter;

const MOST_SELF_PLAY: u64 = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TunePlan {
    /// The whole budget, of which the last fifth is the confirmation's.
    pub max_games: u64,
    /// Our engine's. In the tune of an outside engine, ours only picks the openings.
    pub nodes: u64,
    pub method: Method,
    pub exploiter: Option<Exploiter>,
    /// The engine whose options are tuned in place of our weights, with their starting values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outside: Option<Player>,
    /// The tuned weights' games against themselves, which show what their scores and the pieces are worth.
    #[serde(default)]
    pub self_play_games: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Fit(FitPlan),
    Spsa(SpsaPlan),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FitPlan {
    pub model: Model,
    pub generation_games: u64,
    pub gate_games: u64,
    pub gate: Sprt,
    /// How many generations' games a fit reads.
    pub history: usize,
    /// The share of training games in which the best weights meet earlier ones. Weights that meet only
    /// themselves forget how to answer what they no longer play.
    pub sparring: f64,
    /// Training ends when so many generations in a row have been rejected.
    pub patience: usize,
    /// Opens the training and gate games.
    pub random_plies: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpsaPlan {
    /// A pair is built from the values as they stood so many pairs before.
    pub lag: u64,
    pub params: Vec<SpsaParam>,
    /// The text of the starting weights' blob, from which the state machine derives the result.
    pub start: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpsaParam {
    pub name: String,
    pub start: i32,
    pub min: i32,
    pub max: i32,
    pub c_end: f64,
    pub r_end: f64,
}

impl TunePlan {
    /// The budget of the player that is tuned.
    pub fn limit(&self) -> Limit {
        self.outside.as_ref().and_then(limit_of).unwrap_or(Limit::Nodes(self.nodes))
    }

    pub fn confirmation_pairs(max_games: u64) -> u64 {
        max_games / 10
    }

    /// What the confirmation leaves.
    pub(crate) fn games_before_confirmation(max_games: u64) -> u64 {
        max_games - 2 * Self::confirmation_pairs(max_games)
    }

    pub fn training_games(&self) -> u64 {
        Self::games_before_confirmation(self.max_games) - self.self_play_games
    }

    /// Piece values need more games than chances do.
    pub(crate) fn usual_self_play(max_games: u64, family: Family) -> u64 {
        (max_games / if family == Family::Fairy { 5 } else { 10 }).min(MOST_SELF_PLAY)
    }
}

impl FitPlan {
    /// Whole pairs, and never more games than a gate can use well.
    pub(crate) fn gate_for(games: u64) -> u64 {
        (games / 2 * 2).clamp(2, 2000)
    }

    /// Four generations for 3,000 games, and two more each time that the budget doubles. A smaller
    /// budget has fewer, since a fit needs some hundreds of games.
    pub fn usual(max_games: u64, self_play_games: u64) -> Self {
        let generations = match max_games {
            ..3000 => (max_games / 500).clamp(1, 4),
            _ => (4 + 2 * u64::from((max_games / 3000).ilog2())).min(12),
        };
        let share = (TunePlan::games_before_confirmation(max_games) - self_play_games) / generations;
        let gate_games = FitPlan::gate_for(share / 4);
        FitPlan {
            model: Model::Linear,
            generation_games: share.saturating_sub(gate_games).max(2),
            gate_games,
            gate: Sprt::new(0.0, 40.0),
            history: 12,
            sparring: 0.5,
            patience: 3,
            random_plies: 4,
        }
    }
}
