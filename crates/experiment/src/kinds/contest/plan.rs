use bismar_stats::sprt::Sprt;
use bismar_ticket::Player;
use serde::{Deserialize, Serialize};

use crate::base::{BasePlan, Setting};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchPlan {
    pub max_games: u64,
    /// As they play the first variant. Where there are several, each one's setting has the two as `a` and `b`.
    pub candidate: Player,
    pub baseline: Player,
    pub sprt: Option<Sprt>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidate_name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline_name: Option<String>,
}

impl MatchPlan {
    /// For each variant. They all get as many, so that they weigh the same.
    pub fn pairs(&self, plan: &BasePlan) -> u64 {
        self.wanted_pairs(plan).min(plan.openings.supply())
    }

    pub(super) fn wanted_pairs(&self, plan: &BasePlan) -> u64 {
        self.max_games / 2 / plan.proposals.len() as u64
    }

    pub(super) fn rivals<'a>(&'a self, setting: &'a Setting) -> [&'a Player; 2] {
        setting.players.first().map_or([&self.candidate, &self.baseline], |players| [&players.a, &players.b])
    }
}
