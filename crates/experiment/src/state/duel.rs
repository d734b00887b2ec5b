//! Two players compared in pairs of games, for a match, a gate, SPSA or a confirmation.

use std::collections::BTreeMap;

use bismar_game::{BySide, GameResult, Random, Side};
use bismar_stats::balance::Evidence;
use bismar_stats::elo::{self, Estimate};
use bismar_stats::sprt::{Decision, Sprt};
use bismar_stats::{Interval, score};
use bismar_ticket::{GameRecord, Player, StreamId};
use serde::{Deserialize, Serialize};

use super::tally::{Distinct, History, Tally};
use crate::{Exploiter, IntervalKind, MatchReport, MatchStep, Plan};

/// Intervals of Elo are at 95%.
pub(super) const ALPHA: f64 = 0.05;

#[derive(Clone, Copy)]
pub(super) enum Pairing<'a> {
    /// The two play each other, the candidate first as side A and then as side B.
    Swapped,
    /// The candidate and then the baseline play one side against the same opponent.
    Against(&'a Exploiter),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Duel {
    pub pairs: [u64; 5],
    sides: BySide<[u64; 3]>,
    candidate_faults: BTreeMap<String, u64>,
    baseline_faults: BTreeMap<String, u64>,
    tally: Tally,
    history: History<[u64; 5]>,
    over: bool,
}

impl Pairing<'_> {
    pub fn games(self, candidate: Player, baseline: Player) -> Vec<BySide<Player>> {
        match self {
            Pairing::Swapped => {
                let first = BySide { a: candidate, b: baseline };
                vec![first.clone(), first.swapped()]
            }
            Pairing::Against(exploiter) => vec![against(exploiter, candidate), against(exploiter, baseline)],
        }
    }

    /// The candidate's half points, from 0 to 4, in pair `number`.
    pub fn cell(self, pair: &[GameRecord], number: u64) -> usize {
        let Pairing::Against(exploiter) = self else {
            return pair[0].result.half_points(Side::A) + pair[1].result.half_points(Side::B);
        };
        // A draw's value is rounded to half a point at random, so the five cells keep the true mean.
        let draw = (2.0 * exploiter.draw_value + Random::new(number).unit()).min(2.0) as usize;
        let worth = |game: &GameRecord| match game.result {
            GameResult::Draw => draw,
            result => result.half_points(exploiter.side),
        };
        2 + worth(&pair[0]) - worth(&pair[1])
    }

    /// The sides of the candidate and of the baseline in each game of a pair.
    fn seats(self) -> [(Option<Side>, Option<Side>); 2] {
        match self {
            Pairing::Swapped => Side::BOTH.map(|side| (Some(side), Some(!side))),
            Pairing::Against(exploiter) => [(Some(exploiter.side), None), (None, Some(exploiter.side))],
        }
    }
}

pub(super) fn against(exploiter: &Exploiter, player: Player) -> BySide<Player> {
    let mut players = BySide::both(exploiter.opponent.clone());
    players[exploiter.side] = player;
    players
}

/// Whether an engine failed in a pair, which then says nothing of its strength.
pub(super) fn is_spoilt(plan: &Plan, pair: &[GameRecord]) -> bool {
    !plan.has_format_one() && pair.iter().any(|game| game.fault.is_some())
}

impl Duel {
    pub fn record(&mut self, plan: &Plan, pairing: Pairing, pair: &[GameRecord]) {
        pair.iter().for_each(|game| self.tally.record(game, Distinct::room(1), false));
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

    pub fn finish(&mut self) {
        self.over = true;
        self.tally.distinct.seal();
    }

    pub fn games(&self) -> u64 {
        self.tally.games
    }

    /// Without the history, which costs the most.
    pub fn summary(&self, sprt: Option<&Sprt>, stream: StreamId, first_game: u64) -> MatchReport {
        let played = self.pairs != [0; 5];
        let (kind, interval) = self.interval(&self.pairs, sprt);
        let score = score(&self.pairs);
        let [lower, upper] = [interval.lower, interval.upper].map(|bound| played.then_some(bound));
        let draws: u64 = self.tally.draw_causes.values().sum();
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
            verdict: self.decision(sprt),
            interval: kind,
            stream,
            games: self.games(),
            sides: self.sides,
            draw_rate: played.then(|| draws as f64 / self.games() as f64),
            distinct: self.tally.distinct.count(),
            distinct_estimated: self.tally.distinct.is_estimate(),
            mean_plies: self.tally.lengths.mean_plies(),
            endings: self.tally.games_by_ending(),
            draws: self.tally.draw_causes.clone(),
            candidate_faults: self.candidate_faults.clone(),
            baseline_faults: self.baseline_faults.clone(),
            lengths: self.tally.lengths.report(),
            typical: self.tally.lengths.typical(first_game),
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

    /// An engine may fail just where it is losing, or just where it is winning. So a decision must hold if the one
    /// that it favours had lost every spoilt pair.
    pub fn decision(&self, sprt: Option<&Sprt>) -> Decision {
        let decide = |pairs: &[u64; 5]| match sprt {
            _ if *pairs == [0; 5] => Decision::Undecided,
            Some(sprt) => sprt.decide(pairs),
            None if self.over && self.interval(pairs, None).1.lower > 0.5 => Decision::Passed,
            None if self.over && self.interval(pairs, None).1.upper < 0.5 => Decision::Failed,
            None => Decision::Undecided,
        };
        let (decision, mut worst) = (decide(&self.pairs), self.pairs);
        let spoilt = self.games() / 2 - self.pairs.iter().sum::<u64>();
        match decision {
            Decision::Passed => worst[0] += spoilt,
            Decision::Failed => worst[4] += spoilt,
            Decision::Undecided => {}
        }
        if worst == self.pairs || decide(&worst) == decision { decision } else { Decision::Undecided }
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
            duel.tally.games = 2 * (pairs.iter().sum::<u64>() + candidate + baseline);
            duel.candidate_faults.insert("engine-crash".to_owned(), candidate);
            duel.baseline_faults.insert("engine-crash".to_owned(), baseline);
            duel.decision(None)
        };
        let (ahead, behind) = ([0, 0, 100, 0, 50], [50, 0, 100, 0, 0]);
        for (pairs, verdict) in [(ahead, Decision::Passed), (behind, Decision::Failed)] {
            assert_eq!(decision(pairs, 2, 2), verdict);
            assert_eq!([decision(pairs, 50, 0), decision(pairs, 0, 50)], [Decision::Undecided; 2]);
        }
    }
}
