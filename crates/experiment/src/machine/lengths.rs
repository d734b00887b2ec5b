use std::collections::BTreeMap;

use bismar_game::GameResult;
use bismar_ticket::GameRecord;
use serde::{Deserialize, Serialize};

const MAX_BINS: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ByResult<T> {
    pub a: T,
    pub b: T,
    pub draw: T,
}

/// Game length by result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lengths {
    /// Bin `i` holds the games of `i * bin_plies` plies up to, but not including, `(i + 1) * bin_plies`.
    pub bin_plies: u32,
    /// Three lists of one length, 32 at most.
    pub bins: ByResult<Vec<u64>>,
    pub mean_plies: ByResult<Option<f64>>,
}

/// Game numbers, as `bismar game` takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypicalGames {
    /// The first game in the bin that holds the median length.
    pub median: ByResult<Option<u64>>,
    pub shortest: Option<u64>,
}

/// A histogram of game length for each result. Its bins double in width whenever a game outgrows them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LengthHistogram {
    doublings: u32,
    bins: BTreeMap<(GameResult, usize), Bin>,
    /// Plies, and the game's index in its stream.
    shortest: Option<(usize, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Bin {
    games: u64,
    plies: u64,
    first: u64,
}

impl LengthHistogram {
    pub fn record(&mut self, index: u64, game: &GameRecord) {
        let plies = game.moves.len();
        while plies >> self.doublings >= MAX_BINS {
            self.doublings += 1;
            for ((result, place), bin) in std::mem::take(&mut self.bins) {
                self.add(result, place / 2, bin);
            }
        }
        self.add(game.result, plies >> self.doublings, Bin { games: 1, plies: plies as u64, first: index });
        self.shortest = Some(self.shortest.unwrap_or((plies, index)).min((plies, index)));
    }

    pub fn mean_plies(&self) -> Option<f64> {
        mean_plies(self.bins.values())
    }

    pub fn report(&self) -> Lengths {
        let length = self.bins.keys().map(|(_, place)| place + 1).max().unwrap_or(0);
        let games = |result, place| self.bins.get(&(result, place)).map_or(0, |bin| bin.games);
        Lengths {
            bin_plies: 1 << self.doublings,
            bins: by_result(|result| (0..length).map(|place| games(result, place)).collect()),
            mean_plies: by_result(|result| mean_plies(self.bins_of(result))),
        }
    }

    pub fn typical(&self, first_game: u64) -> TypicalGames {
        TypicalGames {
            median: by_result(|result| Some(first_game + self.median_bin(result)?.first)),
            shortest: self.shortest.map(|(_, index)| first_game + index),
        }
    }

    fn add(&mut self, result: GameResult, place: usize, more: Bin) {
        let bin = self.bins.entry((result, place)).or_insert(Bin { games: 0, plies: 0, ..more });
        bin.games += more.games;
        bin.plies += more.plies;
        bin.first = bin.first.min(more.first);
    }

    fn bins_of(&self, result: GameResult) -> impl Iterator<Item = &Bin> {
        self.bins.range((result, 0)..(result, MAX_BINS)).map(|(_, bin)| bin)
    }

    fn median_bin(&self, result: GameResult) -> Option<&Bin> {
        let games: u64 = self.bins_of(result).map(|bin| bin.games).sum();
        let mut passed = 0;
        self.bins_of(result).find(|bin| {
            passed += bin.games;
            2 * passed >= games
        })
    }
}

fn mean_plies<'a>(bins: impl Iterator<Item = &'a Bin>) -> Option<f64> {
    let (games, plies) = bins.fold((0, 0), |(games, plies), bin| (games + bin.games, plies + bin.plies));
    (games > 0).then(|| plies as f64 / games as f64)
}

fn by_result<T>(value: impl Fn(GameResult) -> T) -> ByResult<T> {
    ByResult { a: value(GameResult::A), b: value(GameResult::B), draw: value(GameResult::Draw) }
}
