use std::collections::BTreeMap;

use bismar_game::BySide;
use bismar_stats::balance::Evidence;
use bismar_stats::elo::{self, Estimate};
use bismar_stats::sprt::{Decision, Sprt};
use bismar_stats::{Interval, score};
use bismar_ticket::{ADJUDICATION, GameRecord, StreamId};
use serde::{Deserialize, Serialize};

use super::pairing::{Pairing, is_spoilt};
use super::report::{Adjudicated, IntervalKind, MatchReport, MatchStep};
use crate::base::BasePlan;
use crate::machine::{Distinct, GameStats, History, ProgressLine};

/// Intervals of Elo are at 95%.
const ALPHA: f64 = 0.05;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Duel {
    pub pairs: [u64; 5],
    sides: BySide<[u64; 3]>,
    candidate_faults: BTreeMap<String, u64>,
    baseline_faults: BTreeMap<String, u64>,
    stats: GameStats,
    history: History<[u64; 5]>,
    over: bool,
}

impl Duel {
    pub fn record(&mut self, plan: &BasePlan, pairing: Pairing, pair: &[GameRecord]) {
        self.record_among(1, plan, pairing, pair);
    }

    /// For one of so many `duels`, which share the room to remember their games.
    pub fn record_among(&mut self, duels: usize, plan: &BasePlan, pairing: Pairing, pair: &[GameRecord]) {
        pair.iter().for_each(|game| self.stats.record(game, Distinct::room(duels), false));
        self.record_faults(pairing, pair);
        if is_spoilt(plan, pair) {
            return;
        }
        let number = self.pairs.iter().sum();
        self.pairs[pairing.cell(pair, number)] += 1;
        self.history.record(number + 1, self.pairs);
        for (game, (candidate, _)) in pair.iter().zip(pairing.seats()) {
            if let Some(side) = candidate {
                self.sides[side][game.result.half_points(side)] += 1;
            }
        }
    }

    fn record_faults(&mut self, pairing: Pairing, pair: &[GameRecord]) {
        for (game, (candidate, baseline)) in pair.iter().zip(pairing.seats()) {
            let Some(fault) = &game.fault else { continue };
            let faults = match Some(fault.side) {
                side if side == candidate => &mut self.candidate_faults,
                side if side == baseline => &mut self.baseline_faults,
                _ => continue,
            };
            *faults.entry(fault.kind.ending().to_owned()).or_default() += 1;
        }
    }

    /// The counts of all these together, which stood as the `history` says. It has no lengths and no distinct games.
    pub fn pooled(parts: &[Duel], history: &History<[u64; 5]>) -> Duel {
        fn add<const N: usize>(sum: &mut [u64; N], part: &[u64; N]) {
            sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
        }
        fn merge(sum: &mut BTreeMap<String, u64>, part: &BTreeMap<String, u64>) {
            part.iter().for_each(|(name, games)| *sum.entry(name.clone()).or_default() += games);
        }
        let mut whole =
            Duel { history: history.clone(), over: parts.iter().all(|part| part.over), ..Duel::default() };
        for part in parts {
            add(&mut whole.pairs, &part.pairs);
            add(&mut whole.sides.a, &part.sides.a);
            add(&mut whole.sides.b, &part.sides.b);
            merge(&mut whole.candidate_faults, &part.candidate_faults);
            merge(&mut whole.baseline_faults, &part.baseline_faults);
            merge(&mut whole.stats.draw_causes, &part.stats.draw_causes);
            for (ending, counts) in &part.stats.endings {
                add(whole.stats.endings.entry(ending.clone()).or_default(), counts);
            }
            whole.stats.games += part.stats.games;
        }
        whole
    }

    pub fn finish(&mut self) {
        self.over = true;
        self.stats.distinct.seal();
    }

    pub fn games(&self) -> u64 {
        self.stats.games
    }

    /// Without the history, which costs the most.
    pub fn summary(&self, sprt: Option<&Sprt>, stream: StreamId, first_game: u64) -> MatchReport {
        let played = self.pairs != [0; 5];
        let (kind, interval) = self.interval(&self.pairs, sprt);
        let score = score(&self.pairs);
        let [lower, upper] = [interval.lower, interval.upper].map(|bound| played.then_some(bound));
        let draws: u64 = self.stats.draw_causes.values().sum();
        let [lost, drawn, won] = self.stats.endings.get(ADJUDICATION).copied().unwrap_or_default();
        let varied = self.pairs.iter().filter(|&&count| count > 0).count() > 1;
        MatchReport {
            pairs: self.pairs,
            score,
            lower,
            upper,
            elo: score.map(elo::from_score),
            elo_lower: lower.map(elo::from_score),
            elo_upper: upper.map(elo::from_score),
            nelo: varied.then(|| Estimate::new(&self.pairs).nelo),
            llr: sprt.filter(|_| played).map(|sprt| sprt.llr(&self.pairs)),
            llr_bounds: sprt.map(Sprt::bounds),
            verdict: self.verdict(sprt, interval),
            interval: kind,
            stream,
            games: self.games(),
            sides: self.sides,
            draw_rate: played.then(|| draws as f64 / self.games() as f64),
            distinct: self.stats.distinct.count(),
            distinct_estimated: self.stats.distinct.is_estimate(),
            mean_plies: self.stats.lengths.mean_plies(),
            endings: self.stats.games_by_ending(),
            adjudicated: Adjudicated { decided: lost + won, drawn },
            draws: self.stats.draw_causes.clone(),
            candidate_faults: self.candidate_faults.clone(),
            baseline_faults: self.baseline_faults.clone(),
            lengths: self.stats.lengths.report(),
            typical: self.stats.lengths.typical(first_game),
            history: Vec::new(),
        }
    }

    pub fn report(&self, sprt: Option<&Sprt>, stream: StreamId, first_game: u64) -> MatchReport {
        let steps = self.history.up_to(self.pairs).filter_map(|pairs| {
            let interval = Evidence::new(&pairs).interval(ALPHA);
            Some(MatchStep {
                games: 2 * pairs.iter().sum::<u64>(),
                elo: elo::from_score(score(&pairs)?),
                elo_lower: elo::from_score(interval.lower),
                elo_upper: elo::from_score(interval.upper),
                llr: sprt.map(|sprt| sprt.llr(&pairs)),
            })
        });
        MatchReport { history: steps.collect(), ..self.summary(sprt, stream, first_game) }
    }

    pub fn test(&self, sprt: &Sprt) -> Decision {
        if self.pairs == [0; 5] {
            return Decision::Undecided;
        }
        self.despite_faults(sprt.decide(&self.pairs), |pairs| sprt.decide(pairs))
    }

    /// Without an SPRT, the `interval` of a finished match decides.
    fn verdict(&self, sprt: Option<&Sprt>, interval: Interval) -> Decision {
        let decide = |interval: Interval| match interval {
            _ if interval.lower > 0.5 => Decision::Passed,
            _ if interval.upper < 0.5 => Decision::Failed,
            _ => Decision::Undecided,
        };
        match sprt {
            Some(sprt) => self.test(sprt),
            None if !self.over || self.pairs == [0; 5] => Decision::Undecided,
            None => self.despite_faults(decide(interval), |pairs| decide(self.interval(pairs, None).1)),
        }
    }

    /// An engine may fail just where it is losing, or just where it is winning. So a decision must hold if the one
    /// that it favours had lost every spoilt pair.
    fn despite_faults(&self, decision: Decision, decide: impl Fn(&[u64; 5]) -> Decision) -> Decision {
        let mut worst = self.pairs;
        let spoilt = self.games() / 2 - self.pairs.iter().sum::<u64>();
        match decision {
            Decision::Passed => worst[0] += spoilt,
            Decision::Failed => worst[4] += spoilt,
            Decision::Undecided => {}
        }
        if worst == self.pairs || decide(&worst) == decision { decision } else { Decision::Undecided }
    }

    pub fn progress(&self, label: impl Into<String>, note: impl Into<String>) -> ProgressLine {
        let interval = Evidence::new(&self.pairs).interval(ALPHA);
        ProgressLine {
            label: label.into(),
            games: 2 * self.pairs.iter().sum::<u64>(),
            score: score(&self.pairs),
            lower: interval.lower,
            upper: interval.upper,
            note: note.into(),
        }
    }

    fn interval(&self, pairs: &[u64; 5], sprt: Option<&Sprt>) -> (IntervalKind, Interval) {
        if self.over && sprt.is_none() && Estimate::suits(pairs) {
            let Interval { lower, upper } = Estimate::new(pairs).interval;
            return (IntervalKind::Fixed, Interval { lower: lower.max(0.0), upper: upper.min(1.0) });
        }
        (IntervalKind::Sequential, Evidence::new(pairs).interval(ALPHA))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_verdict_rests_on_the_pairs_that_either_engine_spoilt() {
        let decision = |pairs: [u64; 5], candidate: u64, baseline: u64| {
            let mut duel = Duel { pairs, over: true, ..Duel::default() };
            duel.stats.games = 2 * (pairs.iter().sum::<u64>() + candidate + baseline);
            duel.candidate_faults.insert("engine-crash".to_owned(), candidate);
            duel.baseline_faults.insert("engine-crash".to_owned(), baseline);
            duel.summary(None, 0, 0).verdict
        };
        let (ahead, behind) = ([0, 0, 100, 0, 50], [50, 0, 100, 0, 0]);
        for (pairs, verdict) in [(ahead, Decision::Passed), (behind, Decision::Failed)] {
            assert_eq!(decision(pairs, 2, 2), verdict);
            assert_eq!([decision(pairs, 50, 0), decision(pairs, 0, 50)], [Decision::Undecided; 2]);
        }
    }
}
