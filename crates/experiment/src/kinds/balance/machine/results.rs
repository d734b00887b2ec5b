//! Counts of games in which some may have no result.

use std::ops::{Add, AddAssign};

use bismar_game::Side;
use bismar_stats::balance::Evidence;
use bismar_stats::{race, score};
use bismar_ticket::GameRecord;
use serde::{Deserialize, Serialize};

use crate::base::BasePlan;
use crate::machine::is_unresolved;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Results {
    pub counts: [u64; 3],
    pub unresolved: u64,
    /// Those of them that were an engine's failure.
    pub faults: u64,
}

/// Where each line of a book is played several times, the line's total is one observation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Lines {
    /// Lines by side A's half points, with their unresolved games as losses and as wins.
    worst: Vec<u64>,
    best: Vec<u64>,
    unfinished: Results,
}

impl Results {
    pub fn of(plan: &BasePlan, game: &GameRecord) -> Results {
        let mut results = Results { faults: game.fault.is_some().into(), ..Results::default() };
        if is_unresolved(plan, game) {
            results.unresolved = 1;
        } else {
            results.counts[game.result.half_points(Side::A)] = 1;
        }
        results
    }

    pub fn games(self) -> u64 {
        self.counts.iter().sum::<u64>() + self.unresolved
    }

    pub fn score(self) -> Option<f64> {
        score(&self.counts)
    }

    /// The counts if every unresolved game had ended in that cell.
    pub fn resolved_as(mut self, cell: usize) -> [u64; 3] {
        self.counts[cell] += self.unresolved;
        self.counts
    }

    /// The least and the greatest score that the games could have had.
    pub fn span(self) -> [f64; 2] {
        [0, 2].map(|cell| score(&self.resolved_as(cell)).unwrap_or(0.5))
    }

    pub fn evidence(self) -> Evidence {
        Evidence::with_unresolved(&self.counts, self.unresolved)
    }

    pub fn is_drawish(self, max_draws: f64, level: f64) -> bool {
        race::is_drawish(self.resolved_as(0), max_draws, level)
    }

    /// A game that never ends is no more use to a designer than a draw.
    pub fn is_decisive_enough(self, max_draws: f64) -> bool {
        race::draws_are_few(self.resolved_as(1), max_draws)
    }
}

impl Add for Results {
    type Output = Results;

    fn add(self, other: Results) -> Results {
        Results {
            counts: [0, 1, 2].map(|cell| self.counts[cell] + other.counts[cell]),
            unresolved: self.unresolved + other.unresolved,
            faults: self.faults + other.faults,
        }
    }
}

impl AddAssign for Results {
    fn add_assign(&mut self, other: Results) {
        *self = *self + other;
    }
}

impl Lines {
    pub fn new(games_a_line: u64) -> Lines {
        let cells = vec![0; 2 * games_a_line as usize + 1];
        Lines { worst: cells.clone(), best: cells, unfinished: Results::default() }
    }

    pub fn record(&mut self, game: Results) {
        self.unfinished += game;
        if 2 * self.unfinished.games() as usize + 1 == self.worst.len() {
            let line = std::mem::take(&mut self.unfinished);
            let [worst, best] =
                [0, 2].map(|cell| line.resolved_as(cell)).map(|[_, draws, wins]| draws + 2 * wins);
            self.worst[worst as usize] += 1;
            self.best[best as usize] += 1;
        }
    }

    /// `cell` is 0 for losses, and 2 for wins.
    pub fn resolved_as(&self, cell: usize) -> &[u64] {
        if cell == 0 { &self.worst } else { &self.best }
    }
}
