//! SPSA: each pair of games plays the values pushed one way against the values pushed the other.

use std::collections::{BTreeMap, VecDeque};

use bismar_engine::Weights;
use bismar_game::{Random, mix};
use bismar_stats::spsa::Schedule;
use bismar_ticket::{GameRecord, Job};
use serde::{Deserialize, Serialize};

use super::amount::Amount;
use super::plan::{SpsaParam, SpsaPlan};
use super::report::{SpsaFlag, SpsaPath};
use super::tuning::Tuning;
use crate::duel::is_spoilt;
use crate::machine::{Ledger, Role};

const PATH_POINTS: u64 = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Spsa {
    pairs: u64,
    /// The values after each of the last pairs, newest first, as far back as the lag.
    recent: VecDeque<Vec<f64>>,
    /// Pairs played, and the values then.
    path: Vec<(u64, Vec<f64>)>,
}

/// One parameter's share of a ticket's seed.
struct Draw {
    sign: f64,
    /// Added before rounding down, so that the integer played has the real value as its mean.
    dither: f64,
}

impl Spsa {
    pub fn new(tuning: Tuning, method: &SpsaPlan, ledger: &mut Ledger) -> Self {
        let start: Vec<f64> = method.params.iter().map(|param| param.start.get()).collect();
        ledger.open(tuning.stream(Role::Spsa), method.lag.min(schedule(tuning).pairs));
        Spsa { pairs: 0, recent: [start.clone()].into(), path: vec![(0, start)] }
    }

    pub fn games(&self) -> u64 {
        2 * self.pairs
    }

    pub fn job(&self, tuning: Tuning, method: &SpsaPlan, number: u64) -> Option<Job> {
        let age = self.pairs.checked_sub((number + 1).saturating_sub(method.lag))?;
        let values = self.recent.get(usize::try_from(age).ok()?)?;
        let gains = schedule(tuning).gains(number + 1);
        let seed = Role::Spsa.seed(tuning.plan.seed, number);
        let [plus, minus] = [1.0, -1.0].map(|direction| {
            let params = method.params.iter().zip(values).zip(draws(seed)).map(|((param, value), draw)| {
                let pushed = value + direction * draw.sign * gains.perturbation(param.c_end);
                (param.name.clone(), param.amount(pushed, draw.dither))
            });
            tuning.player_with(tuning.start(), params.collect())
        });
        Some(
            tuning
                .play(Role::Spsa, seed, tuning.training_opening(seed), tuning.pairing().games(plus, minus))
                .into(),
        )
    }

    /// Returns the blob of the final weights after the last pair.
    pub fn fold(
        &mut self,
        tuning: Tuning,
        method: &SpsaPlan,
        ledger: &mut Ledger,
        pair: &[GameRecord],
    ) -> Option<Vec<u8>> {
        let schedule = schedule(tuning);
        let cell = if is_spoilt(tuning.plan, pair) { 2 } else { tuning.pairing().cell(pair, self.pairs) };
        let net_wins = cell as f64 - 2.0;
        let draws = draws(Role::Spsa.seed(tuning.plan.seed, self.pairs));
        self.pairs += 1;
        let gains = schedule.gains(self.pairs);
        let moved = method.params.iter().zip(&self.recent[0]).zip(draws).map(|((param, value), draw)| {
            param.clip(value + gains.step(param.c_end, param.r_end) * draw.sign * net_wins)
        });
        let values: Vec<f64> = moved.collect();
        if self.pairs.is_multiple_of(schedule.pairs.div_ceil(PATH_POINTS)) || self.pairs == schedule.pairs {
            self.path.push((self.pairs, values.clone()));
        }
        self.recent.push_front(values);
        self.recent.truncate(method.lag as usize);
        ledger.open(tuning.stream(Role::Spsa), (self.pairs + method.lag).min(schedule.pairs));
        (self.pairs == schedule.pairs).then(|| self.weights(tuning, method))
    }

    pub fn values(&self, method: &SpsaPlan) -> BTreeMap<String, Amount> {
        let values = method.params.iter().zip(&self.recent[0]);
        values.map(|(param, &value)| (param.name.clone(), param.rounded(value))).collect()
    }

    fn weights(&self, tuning: Tuning, method: &SpsaPlan) -> Vec<u8> {
        let values = if tuning.design.outside.is_some() {
            BTreeMap::new()
        } else {
            Amount::all_whole(self.values(method))
        };
        let tuned =
            Weights::from_blob(method.start.as_bytes()).ok().and_then(|start| start.with(&values).ok());
        // Only a release whose parameters differ from the plan's can fail here, and it has no worker.
        tuned.map_or_else(|| method.start.clone().into_bytes(), |weights| weights.to_blob())
    }

    pub fn report(&self, method: &SpsaPlan, is_over: bool) -> Vec<SpsaPath> {
        let paths = method.params.iter().enumerate().map(|(index, param)| {
            let path: Vec<_> = self.path.iter().map(|(pairs, values)| (*pairs, values[index])).collect();
            let value = param.rounded(self.recent[0][index]);
            let flag = flag(param, value.get(), &path).filter(|_| is_over);
            let SpsaParam { start, min, max, .. } = *param;
            SpsaPath { name: param.name.clone(), start, min, max, value, path, flag }
        });
        paths.collect()
    }
}

fn schedule(tuning: Tuning) -> Schedule {
    Schedule::new(tuning.training_games() / 2)
}

/// Unrelated to the random stream that the same seed gives the games.
fn draws(seed: u64) -> impl Iterator<Item = Draw> {
    let mut random = Random::new(mix(seed, u64::from_be_bytes(*b"spsadraw")));
    std::iter::repeat_with(move || Draw { sign: *random.pick(&[-1.0, 1.0]), dither: random.unit() })
}

fn flag(param: &SpsaParam, value: f64, path: &[(u64, f64)]) -> Option<SpsaFlag> {
    let near = param.span() / 100.0;
    let strayed = path.iter().map(|(_, then)| (then - param.start.get()).abs()).fold(0.0, f64::max);
    if value - param.min.get() <= near || param.max.get() - value <= near {
        Some(SpsaFlag::OnLimit)
    } else {
        (strayed < (param.c_end / 4.0).max(param.least_push())).then_some(SpsaFlag::HardlyMoved)
    }
}
