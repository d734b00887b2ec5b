use std::collections::BTreeMap;

use bismar_game::{PLY_CAP, Side};
use bismar_stats::balance::Evidence;
use bismar_stats::{race, score};
use bismar_ticket::GameRecord;
use serde::{Deserialize, Serialize};

use crate::state::tally::{History, Tally};
use crate::{Rate, RungDetail, Sensitivity, Step, Stopped};

/// One proposal's games at one budget.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Rung {
    pub results: Results,
    pub tally: Tally,
    pub stopped: Option<Stopped>,
    history: History<Results>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Results {
    pub counts: [u64; 3],
    /// An engine's failure says nothing about the variant.
    pub unresolved: u64,
}

impl Results {
    pub fn record(&mut self, game: &GameRecord) {
        match game.fault {
            Some(_) => self.unresolved += 1,
            None => self.counts[game.result.half_points(Side::A)] += 1,
        }
    }

    pub fn games(self) -> u64 {
        self.counts.iter().sum::<u64>() + self.unresolved
    }

    pub fn score(self) -> Option<f64> {
        score(&self.counts)
    }

    pub fn evidence(self) -> Evidence {
        Evidence::with_unresolved(&self.counts, self.unresolved)
    }

    pub fn is_drawish(self, max_draws: f64, level: f64) -> bool {
        let [losses, draws, wins] = self.counts;
        race::is_drawish([losses + self.unresolved, draws, wins], max_draws, level)
    }
}

impl Rung {
    pub fn record(&mut self, game: &GameRecord, room: usize) {
        self.results.record(game);
        self.tally.record(game, room);
        self.history.record(self.games(), self.results);
    }

    pub fn games(&self) -> u64 {
        self.tally.games
    }

    /// The first reason stands.
    pub fn stop(&mut self, reason: Stopped) {
        self.stopped.get_or_insert(reason);
        self.tally.distinct.seal();
    }

    /// `is_imposed` tells the endings that are no part of the game. There must be games.
    pub fn detail(
        &self,
        level: f64,
        margin: f64,
        first_game: u64,
        is_imposed: impl Fn(&str) -> bool,
    ) -> RungDetail {
        let rate = |count: u64| {
            let interval = Evidence::new(&[self.games() - count, count]).interval(level);
            Rate {
                count,
                rate: count as f64 / self.games() as f64,
                lower: interval.lower,
                upper: interval.upper,
            }
        };
        let endings = self.tally.games_by_ending();
        let steps = self.history.up_to(self.results).map(|results| {
            let interval = results.evidence().interval(level);
            Step {
                games: results.games(),
                score: results.score(),
                lower: interval.lower,
                upper: interval.upper,
            }
        });
        RungDetail {
            draw_rate: rate(self.results.counts[1]),
            capped_rate: rate(endings.get(PLY_CAP).copied().unwrap_or(0)),
            ending_rates: BTreeMap::from_iter(endings.into_iter().map(|(name, count)| (name, rate(count)))),
            without_limits: self.without(is_imposed, level, margin),
            rejected_openings: self.tally.rejected_openings,
            lengths: self.tally.lengths.report(),
            typical: self.tally.lengths.typical(first_game),
            history: steps.collect(),
        }
    }

    fn without(&self, is_imposed: impl Fn(&str) -> bool, level: f64, margin: f64) -> Option<Sensitivity> {
        let mut results = self.results;
        for (_, counts) in self.tally.endings.iter().filter(|(ending, _)| is_imposed(ending)) {
            for (kept, &imposed) in results.counts.iter_mut().zip(counts) {
                let doubted = imposed.min(*kept);
                *kept -= doubted;
                results.unresolved += doubted;
            }
        }
        let games = results.unresolved - self.results.unresolved;
        (games > 0).then(|| {
            let interval = results.evidence().interval(level);
            let verdict = results.evidence().verdict(level, margin);
            Sensitivity { games, lower: interval.lower, upper: interval.upper, verdict }
        })
    }
}
