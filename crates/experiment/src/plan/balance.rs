use bismar_ticket::ProofJob;
use serde::{Deserialize, Serialize};

use super::{Plan, TunePlan};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BalancePlan {
    /// The nodes a move on each rung, rising. A clock is one rung without a number.
    pub rungs: Vec<Option<u64>>,
    pub goal: BalanceGoal,
    pub max_games: u64,
    pub max_total_games: Option<u64>,
    pub margin: f64,
    pub alpha: f64,
    pub epsilon: f64,
    pub max_draws: f64,
    pub stop_early: bool,
    pub proofs: Option<ProofJob>,
    pub screening: Option<Screening>,
    /// Gives each proposal that passes the screening weights of its own.
    pub tune: Option<TunePlan>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BalanceGoal {
    Verdicts,
    Fairest,
}

/// Successive halving: each round keeps the better half of the proposals and doubles their games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Screening {
    /// For each proposal, in the first round.
    pub games: u64,
    pub finalists: usize,
}

/// A round of screening brings so many proposals up to so many games each, and keeps so many.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub proposals: usize,
    pub games: u64,
    pub kept: usize,
}

impl BalancePlan {
    /// The proposals that get a verdict.
    pub fn contenders(&self, plan: &Plan) -> usize {
        self.screening.map_or(usize::MAX, |screening| screening.finalists).min(plan.proposals.len())
    }

    /// Each interval's share of `alpha`.
    pub fn level(&self, plan: &Plan) -> f64 {
        self.alpha / (self.contenders(plan) * self.rungs.len()) as f64
    }

    pub fn rounds(&self, plan: &Plan) -> Vec<Round> {
        let Some(Screening { mut games, finalists }) = self.screening else { return Vec::new() };
        let mut rounds = Vec::new();
        let mut proposals = plan.proposals.len();
        while proposals > finalists.max(1) {
            games = games.min(self.max_games);
            let kept = proposals.div_ceil(2).max(finalists);
            rounds.push(Round { proposals, games, kept });
            (proposals, games) = (kept, games.saturating_mul(2));
        }
        rounds
    }

    pub fn screening_games(&self, plan: &Plan) -> u64 {
        let mut played = 0;
        let added = self.rounds(plan).into_iter().map(|round| {
            round.proposals as u64 * (round.games - std::mem::replace(&mut played, round.games))
        });
        added.sum()
    }

    /// The most games on one rung. Screening uses up openings from the far end of a book.
    pub fn games_per_rung(&self, plan: &Plan) -> u64 {
        let screened = self.rounds(plan).last().map_or(0, |round| round.games);
        self.max_games.min(plan.openings.supply().saturating_sub(screened))
    }

    /// The most games on all the rungs together.
    pub fn judging_games(&self, plan: &Plan) -> u64 {
        let all = (self.contenders(plan) * self.rungs.len()) as u64 * self.games_per_rung(plan);
        self.max_total_games.map_or(all, |total| all.min(total.saturating_sub(self.preparing_games(plan))))
    }

    pub fn tuning_games(&self, plan: &Plan) -> u64 {
        self.tune.as_ref().map_or(0, |tune| tune.max_games * self.contenders(plan) as u64)
    }

    /// The most games before the judging begins.
    pub fn preparing_games(&self, plan: &Plan) -> u64 {
        self.screening_games(plan) + self.tuning_games(plan)
    }

    pub(super) fn most_games(&self, plan: &Plan) -> u64 {
        self.preparing_games(plan) + self.judging_games(plan)
    }
}
