//! Summaries of a stream's games, whose size does not grow with their number.

use std::collections::BTreeMap;

use bismar_engine::ScoreTally;
use bismar_game::{BySide, GameResult, PLY_CAP, Side};
use bismar_ticket::GameRecord;
use serde::{Deserialize, Serialize};

use super::distinct::Distinct;
use super::lengths::LengthHistogram;
use crate::base::BasePlan;

/// Workers write the names of endings, so their number is bounded here.
const MAX_NAMES: usize = 64;
const OTHER: &str = "other";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameStats {
    pub games: u64,
    pub plies: u64,
    pub nodes: u64,
    /// Side A's losses, draws and wins by each ending.
    pub endings: BTreeMap<String, [u64; 3]>,
    pub draw_causes: BTreeMap<String, u64>,
    pub rejected_openings: BySide<u64>,
    pub lengths: LengthHistogram,
    pub distinct: Distinct,
}

/// Counts as they stood at sizes that grow by a quarter each time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct History<T> {
    past: Vec<T>,
    due: u64,
}

impl GameStats {
    /// `room` bounds the games that are remembered to count the distinct ones.
    pub fn record(&mut self, game: &GameRecord, room: usize, is_unresolved: bool) {
        slot(&mut self.endings, &game.ending)[game.result.half_points(Side::A)] += 1;
        if game.result == GameResult::Draw && !is_unresolved {
            *slot(&mut self.draw_causes, game.draw_cause.as_deref().unwrap_or(OTHER)) += 1;
        }
        for side in Side::BOTH {
            self.rejected_openings[side] += u64::from(game.rejected_openings[side]);
        }
        self.lengths.record(self.games, game);
        self.distinct.record(game.line_hash(), room);
        self.nodes = self.nodes.saturating_add(game.nodes);
        self.plies += game.moves.len() as u64;
        self.games += 1;
    }

    pub fn games_by_ending(&self) -> BTreeMap<String, u64> {
        self.endings.iter().map(|(name, counts)| (name.clone(), counts.iter().sum())).collect()
    }
}

fn slot<'a, T: Default>(counts: &'a mut BTreeMap<String, T>, name: &str) -> &'a mut T {
    let name = if counts.len() < MAX_NAMES || counts.contains_key(name) { name } else { OTHER };
    counts.entry(name.to_owned()).or_default()
}

impl<T: Copy + PartialEq> History<T> {
    pub fn record(&mut self, observations: u64, counts: T) {
        if observations >= self.due.max(8) {
            self.past.push(counts);
            self.due = observations + (observations / 4).max(4);
        }
    }

    pub fn up_to(&self, present: T) -> impl Iterator<Item = T> {
        self.past.iter().copied().filter(move |counts| *counts != present).chain([present])
    }
}

/// Neither our ply cap nor an engine's failure is a result that the rules gave.
pub(crate) fn is_unresolved(plan: &BasePlan, game: &GameRecord) -> bool {
    game.fault.is_some() || game.ending == PLY_CAP && !plan.has_format_one()
}

/// Sets the game's result against its scores at the plies that `is_counted` picks. An unresolved game shows nothing.
pub(crate) fn tally_scores(
    tally: &mut ScoreTally,
    plan: &BasePlan,
    game: &GameRecord,
    is_counted: impl Fn(usize) -> bool,
) {
    if !is_unresolved(plan, game) {
        let scores = game.scores.iter().enumerate().filter(|&(ply, _)| is_counted(ply));
        scores.filter_map(|(_, score)| score.get()).for_each(|score| tally.record(score, game.result));
    }
}
