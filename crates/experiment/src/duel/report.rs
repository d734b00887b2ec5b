use std::collections::BTreeMap;

use bismar_game::{BySide, PLY_CAP};
use bismar_stats::sprt::Decision;
use bismar_ticket::StreamId;
use serde::{Deserialize, Serialize};

use crate::base::BasePlan;
use crate::machine::{Lengths, TypicalGames, Warning, about_games};

/// All from the candidate's view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchReport {
    /// Pairs worth 0, ½, 1, 1½ and 2 points. One in which an engine failed is left out.
    pub pairs: [u64; 5],
    pub score: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    pub elo: Option<f64>,
    pub elo_lower: Option<f64>,
    pub elo_upper: Option<f64>,
    pub nelo: Option<f64>,
    pub llr: Option<f64>,
    pub llr_bounds: Option<[f64; 2]>,
    /// The SPRT's. Without one: `passed` or `failed` if the finished match's interval is above or below ½.
    pub verdict: Decision,
    pub interval: IntervalKind,
    pub stream: StreamId,
    pub games: u64,
    /// The candidate's losses, draws and wins with each side.
    pub sides: BySide<[u64; 3]>,
    /// The share of all the games.
    pub draw_rate: Option<f64>,
    pub distinct: u64,
    pub distinct_estimated: bool,
    pub mean_plies: Option<f64>,
    pub endings: BTreeMap<String, u64>,
    #[serde(default)]
    pub adjudicated: Adjudicated,
    /// Draws by cause.
    pub draws: BTreeMap<String, u64>,
    /// Games ended by an engine's fault, by ending.
    pub candidate_faults: BTreeMap<String, u64>,
    pub baseline_faults: BTreeMap<String, u64>,
    pub lengths: Lengths,
    pub typical: TypicalGames,
    /// At sizes that grow by a quarter each time, and last at the present one. A gate has none.
    pub history: Vec<MatchStep>,
}

/// The games that the players' scores ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adjudicated {
    pub decided: u64,
    pub drawn: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IntervalKind {
    /// The 95% interval of a finished match whose length was fixed beforehand.
    Fixed,
    /// A wider 95% interval that holds however the match was watched or stopped.
    Sequential,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchStep {
    pub games: u64,
    pub elo: f64,
    /// The sequential interval.
    pub elo_lower: f64,
    pub elo_upper: f64,
    pub llr: Option<f64>,
}

impl MatchReport {
    pub(crate) fn warnings(&self, plan: &BasePlan, players_are_equal: bool) -> Vec<Warning> {
        self.warnings_of(plan, players_are_equal, ["The candidate", "The baseline"])
    }

    pub(crate) fn warnings_of(
        &self,
        plan: &BasePlan,
        players_are_equal: bool,
        names: [&str; 2],
    ) -> Vec<Warning> {
        // Equal players play the same game twice in each pair.
        let distinct = self.distinct * if players_are_equal { 2 } else { 1 };
        let capped = self.endings.get(PLY_CAP).copied().unwrap_or(0);
        let mut warnings = about_games(plan, self.games, distinct, self.distinct_estimated, capped, true);
        for (player, faults) in names.into_iter().zip([&self.candidate_faults, &self.baseline_faults]) {
            let kinds: Vec<String> =
                faults.iter().map(|(kind, games)| format!("{games} by {kind}")).collect();
            if !kinds.is_empty() {
                let fate = if plan.has_format_one() {
                    "They count as its losses"
                } else {
                    "Their pairs are not scored"
                };
                let text = format!("{player} failed in some games: {}. {fate}.", kinds.join(", "));
                warnings.push(Warning::new("engine-faults", text));
            }
        }
        warnings
    }
}
