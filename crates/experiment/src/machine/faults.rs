//! When engines' failures are too many, or too telling, for a comparison to go on unseen.

use bismar_ticket::{FaultKind, GameRecord};
use serde::{Deserialize, Serialize};

/// So much of an engine's last words go into an alarm.
const DETAIL_CHARACTERS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Faults {
    games: u64,
    /// The first time that an engine played by other rules than ours, or in another notation.
    disagreement: Option<String>,
}

pub(crate) fn are_too_many(faults: u64, games: u64) -> bool {
    faults * 100 > games.max(100)
}

impl Faults {
    pub fn record(&mut self, games: &[GameRecord]) {
        for fault in games.iter().filter_map(|game| game.fault.as_ref()) {
            self.games += 1;
            if matches!(fault.kind, FaultKind::IllegalMove | FaultKind::RefusedMove | FaultKind::FalseClaim) {
                let what = fault.detail.split(['\n', ';']).next().unwrap_or_default();
                let what = bismar_input::excerpt(&bismar_input::printable(what), DETAIL_CHARACTERS);
                self.disagreement.get_or_insert_with(|| format!("{}: {what}", fault.kind.ending()));
            }
        }
    }

    pub fn alarm(&self, games: u64) -> Option<String> {
        let trouble = match &self.disagreement {
            Some(what) => format!("an engine disagrees with us on the rules or the notation ({what})"),
            None if are_too_many(self.games, games) => {
                format!("an engine failed in {} of {games} games, which is over 1%", self.games)
            }
            None => return None,
        };
        Some(format!("{trouble}: mend that, or resume to go on without the pairs that it spoils"))
    }
}
