use bismar_ticket::ProofJob;
use serde::{Deserialize, Serialize};

use crate::base::{Field, PanelPlan, Setting};
use crate::kinds::tune::plan::TunePlan;
use crate::limits;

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
    /// Whether further games follow the verdicts, which count towards none.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub explains: bool,
    #[serde(default)]
    pub effort: Effort,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    /// The multiple of the usual work.
    pub factor: f64,
    /// The most for one proposal's panel.
    pub training_games: u64,
    /// Whether it also ends a panel's rungs. It does not where the file gives `max_games`.
    pub ends_rungs: bool,
}

impl Default for Effort {
    fn default() -> Self {
        Effort { factor: 1.0, training_games: 0, ends_rungs: false }
    }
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
    pub fn contenders(&self, field: &Field) -> usize {
        self.screening.map_or(usize::MAX, |screening| screening.finalists).min(field.proposals.len())
    }

    /// Each interval's share of `alpha`.
    pub fn level(&self, field: &Field) -> f64 {
        self.alpha / (self.contenders(field) * self.rungs.len()) as f64
    }

    pub fn rounds(&self, field: &Field) -> Vec<Round> {
        let Some(Screening { mut games, finalists }) = self.screening else { return Vec::new() };
        let mut rounds = Vec::new();
        let mut proposals = field.proposals.len();
        while proposals > finalists.max(1) {
            games = games.min(self.max_games);
            let kept = proposals.div_ceil(2).max(finalists);
            rounds.push(Round { proposals, games, kept });
            (proposals, games) = (kept, games.saturating_mul(2));
        }
        rounds
    }

    pub fn screening_games(&self, field: &Field) -> u64 {
        let mut played = 0;
        let added = self.rounds(field).into_iter().map(|round| {
            round.proposals as u64 * (round.games - std::mem::replace(&mut played, round.games))
        });
        added.sum()
    }

    /// The lines of a book that are left for the rungs. Screening uses up openings from its far end.
    fn lines(&self, field: &Field) -> u64 {
        field.openings.supply().saturating_sub(self.rounds(field).last().map_or(0, |round| round.games))
    }

    /// How often a rung plays each line of the book. Only guided plies make it worth playing again.
    pub fn games_a_line(&self, field: &Field) -> u64 {
        if field.openings.book.is_empty() || field.openings.plies == 0 || field.has_format_one() {
            return 1;
        }
        self.max_games.div_ceil(self.lines(field).max(1)).clamp(1, limits::GAMES_A_LINE)
    }

    /// The games that count as one observation. A book's only line is no sample of openings, but the start that is
    /// being judged.
    pub fn games_an_observation(&self, field: &Field) -> u64 {
        if field.openings.supply() > 1 { self.games_a_line(field) } else { 1 }
    }

    /// The most games on one rung.
    pub fn games_per_rung(&self, field: &Field) -> u64 {
        let repeats = self.games_a_line(field);
        (self.max_games / repeats).min(self.lines(field)) * repeats
    }

    /// The most games on all the rungs together.
    pub fn judging_games(&self, field: &Field) -> u64 {
        let all = (self.contenders(field) * self.rungs.len()) as u64 * self.games_per_rung(field);
        self.max_total_games.map_or(all, |total| all.min(total.saturating_sub(self.preparing_games(field))))
    }

    pub fn tuning_games(&self, field: &Field) -> u64 {
        self.tune.as_ref().map_or(0, |tune| tune.max_games * self.contenders(field) as u64)
    }

    /// The panels that may be trained, and the players that may be trained to screen.
    pub fn trainings(&self, field: &Field) -> (u64, u64) {
        let is_trained = |setting: &&Setting| setting.panel.as_ref().is_some_and(PanelPlan::is_trained);
        let settings = field.settings.iter().filter(is_trained).count();
        if settings == 0 {
            return (0, 0);
        }
        let proposals = (0..field.proposals.len()).map(|proposal| field.setting(proposal)).filter(is_trained);
        let screeners = if self.rounds(field).is_empty() { 0 } else { settings };
        (proposals.take(self.contenders(field)).count() as u64, screeners as u64)
    }

    pub fn training_games(&self, field: &Field) -> u64 {
        let ((panels, screeners), games) = (self.trainings(field), self.effort.training_games);
        let pilot = if games > 0 { PanelPlan::PILOT_GAMES } else { 0 };
        panels * (pilot + games) + screeners * (pilot + games / PanelPlan::LEAST_PLAYERS as u64)
    }

    /// The most games before the judging begins.
    pub fn preparing_games(&self, field: &Field) -> u64 {
        self.screening_games(field) + self.tuning_games(field) + self.training_games(field)
    }

    pub(crate) fn most_games(&self, field: &Field) -> u64 {
        let all = self.preparing_games(field) + self.judging_games(field) + self.explaining_games(field);
        all.min(self.max_total_games.unwrap_or(all))
    }
}
