use bismar_stats::sprt::Sprt;
use bismar_ticket::Player;
use serde::{Deserialize, Serialize};

use crate::base::BasePlan;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchPlan {
    pub max_games: u64,
    pub candidate: Player,
    pub baseline: Player,
    pub sprt: Option<Sprt>,
}

impl MatchPlan {
    pub fn pairs(&self, plan: &BasePlan) -> u64 {
        (self.max_games / 2).min(plan.openings.supply())
    }
}
