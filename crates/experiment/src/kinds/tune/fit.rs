//! Generations of self-play, a fit to the recent games, and a gate for the fitted weights.

use bismar_game::{BySide, Random, Side};
use bismar_stats::score;
use bismar_stats::sprt::Decision;
use bismar_ticket::{FitJob, Hash, Job, Model, Opening, Output, PieceValue, PlayJob, Range};
use serde::{Deserialize, Serialize};

use super::plan::FitPlan;
use super::report::Generation;
use super::self_play::finite;
use super::tuning::Tuning;
use crate::base::adjudication;
use crate::duel::{Duel, against};
use crate::limits;
use crate::machine::{Ledger, Progress, ProgressLine, Role, StreamReport, first_game};

/// Never empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Generations(Vec<Round>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Round {
    /// The best weights when it began, which play its training games.
    champion: Hash,
    /// Its training games, and the first so many of them, for which its fit waits.
    games: u64,
    awaited: u64,
    /// Those games, once they are in.
    read: Option<Range>,
    counts: [u64; 3],
    /// Set when its fit is asked for.
    model: Option<Model>,
    fitted: Option<Challenger>,
    gate_pairs: u64,
    gate: Duel,
    accepted: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Challenger {
    weights: Hash,
    positions: u64,
    loss_before: f64,
    loss_after: f64,
    piece_values: Vec<PieceValue>,
}

/// Who plays a training game of the last of these rounds. Half of the sparring is with the starting weights,
/// which are the least like the rest.
fn trainees(rounds: &[Round], sparring: f64, seed: u64) -> BySide<Hash> {
    let (latest, mut random) = (rounds.len() - 1, Random::new(seed));
    let mut weights = BySide::both(rounds[latest].champion);
    if random.unit() < sparring {
        let earlier = random.below(2) * random.below(latest);
        weights[*random.pick(&Side::BOTH)] = rounds[earlier].champion;
    }
    weights
}

impl Round {
    /// Its training games that are in.
    fn played(&self) -> u64 {
        self.counts.iter().sum()
    }
}

impl Generations {
    pub fn new(tuning: Tuning, method: &FitPlan, ledger: &mut Ledger) -> Self {
        let mut generations = Generations(Vec::new());
        generations.begin(tuning, method, ledger, tuning.start());
        generations
    }

    pub fn games(&self) -> u64 {
        self.0.iter().map(|round| round.played() + round.gate.games()).sum()
    }

    /// Those that overlapped a fit, and may outlast the training.
    pub fn games_open(&self) -> u64 {
        self.0.iter().map(|round| round.games - round.played()).sum()
    }

    pub fn best(&self) -> Hash {
        match self.0.last().expect("there is a first generation") {
            Round { accepted: Some(true), fitted: Some(challenger), .. } => challenger.weights,
            round => round.champion,
        }
    }

    /// What the last fit found, in a plan of format 1.
    pub fn piece_values(&self) -> Vec<PieceValue> {
        let last = self.0.iter().rev().find_map(|round| round.fitted.as_ref());
        last.map_or_else(Vec::new, |fitted| fitted.piece_values.clone())
    }

    pub fn job(
        &self,
        tuning: Tuning,
        method: &FitPlan,
        ledger: &Ledger,
        role: Role,
        number: u64,
    ) -> Option<Job> {
        let seed = role.seed(tuning.plan.seed, number);
        let exploiter = tuning.design.exploiter.as_ref();
        let games = match role {
            Role::Training(generation) => {
                let rounds = self.0.get(..=generation)?;
                vec![match exploiter {
                    Some(exploiter) => against(exploiter, tuning.player(rounds[generation].champion)),
                    None => {
                        let weights = trainees(rounds, method.sparring, seed);
                        BySide::from_fn(|side| tuning.player(weights[side]))
                    }
                }]
            }
            Role::Gate(generation) => {
                let round = self.0.get(generation)?;
                let challenger = round.fitted.as_ref()?.weights;
                tuning.pairing().games(tuning.player(challenger), tuning.player(round.champion))
            }
            Role::Fit(generation) => {
                let round = self.0.get(generation)?;
                let earlier = (generation + 1).saturating_sub(method.history)..generation;
                let roles = earlier.flat_map(|past| [Role::Training(past), Role::Gate(past)]);
                return Some(Job::Fit(FitJob {
                    seed,
                    model: round.model?,
                    weights: round.champion,
                    pull: None,
                    blend: Vec::new(),
                    games: roles
                        .filter_map(|role| ledger.range(tuning.stream(role)))
                        .chain(round.read.clone())
                        .collect(),
                    side: exploiter.map(|exploiter| exploiter.side),
                    draw_value: exploiter.map_or(0.5, |exploiter| exploiter.draw_value),
                }));
            }
            _ => return None,
        };
        let opening =
            Opening { random_plies: method.random_plies, plies: 0, ..tuning.training_opening(seed) };
        let (job, adjudication) =
            (tuning.play(role, seed, opening, games), adjudication(method.adjudication, seed));
        Some(PlayJob { adjudication: adjudication.filter(|_| exploiter.is_none()), ..job }.into())
    }

    /// Returns the best weights once the training is over.
    pub fn fold(
        &mut self,
        tuning: Tuning,
        method: &FitPlan,
        ledger: &mut Ledger,
        role: Role,
        output: &Output,
    ) -> Option<Hash> {
        let (Role::Training(generation) | Role::Fit(generation) | Role::Gate(generation)) = role else {
            return None;
        };
        let round = &mut self.0[generation];
        let is_complete = ledger.open_stream(tuning.stream(role)).is_none();
        match (role, output) {
            (Role::Training(_), Output::Games(games)) => {
                round.counts[games[0].result.half_points(Side::A)] += 1;
                if ledger.counted(tuning.stream(role)) == round.awaited {
                    round.read = ledger.range(tuning.stream(role));
                }
                self.fit_when_ready(tuning, method, ledger);
                return None;
            }
            (_, Output::Fitted(fitted)) => {
                let (positions, weights) = (fitted.positions, Hash::of(&fitted.weights));
                let (loss_before, loss_after) = (fitted.loss_before, fitted.loss_after);
                let piece_values = finite(&fitted.piece_values);
                round.fitted = Some(Challenger { weights, positions, loss_before, loss_after, piece_values });
                if weights == round.champion {
                    round.accepted = Some(false);
                } else {
                    ledger.open(tuning.stream(Role::Gate(generation)), round.gate_pairs);
                }
            }
            _ => {
                round.gate.record(tuning.plan, tuning.pairing(), output.games());
                round.accepted = match method.gate.decide(&round.gate.pairs) {
                    // A fit to newer games is likely to be no worse, so at the cap a lead is enough.
                    Decision::Undecided => is_complete.then(|| score(&round.gate.pairs) > Some(0.5)),
                    decision => Some(decision == Decision::Passed),
                };
            }
        }
        round.accepted?;
        round.gate.finish();
        ledger.close(tuning.stream(Role::Gate(generation)));
        if self.is_spent(tuning, method) {
            return Some(self.best());
        }
        self.begin(tuning, method, ledger, self.best());
        None
    }

    /// The last round's fit waits for its own games, and for the rest of those of the round before.
    fn fit_when_ready(&mut self, tuning: Tuning, method: &FitPlan, ledger: &mut Ledger) {
        let (round, earlier) = self.0.split_last_mut().expect("there is a first generation");
        let is_played = |round: &Round| round.played() == round.games;
        if round.model.is_some() || round.read.is_none() || !earlier.last().is_none_or(is_played) {
            return;
        }
        let history = earlier.iter().rev().take(method.history - 1);
        let games = round.awaited + history.map(|past| past.games + past.gate.games()).sum::<u64>();
        // A first network that did not repay its cost must not hold the linear weights back too. But under one that
        // has been kept, new linear weights alone nearly always lose.
        let was =
            |accepted| move |past: &Round| past.model == Some(Model::Both) && past.accepted == Some(accepted);
        let has_network = method.network_games == Some(0) || earlier.iter().any(was(true));
        let has_failed = !has_network && earlier.last().is_some_and(was(false));
        let wants_network = method.network_games.is_some_and(|least| games >= least) && !has_failed;
        round.model = Some(if wants_network { Model::Both } else { method.model });
        ledger.open(tuning.stream(Role::Fit(earlier.len())), 1);
    }

    /// The games that are left once the open training streams have been played.
    fn games_unplanned(&self, tuning: Tuning) -> u64 {
        tuning.training_games() - self.0.iter().map(|round| round.games + round.gate.games()).sum::<u64>()
    }

    fn is_spent(&self, tuning: Tuning, method: &FitPlan) -> bool {
        let rejections = self.0.iter().rev().take_while(|round| round.accepted == Some(false)).count();
        let least_worthwhile = ((method.generation_games + method.gate_games) / 2).max(4);
        rejections >= method.patience
            || self.0.len() >= limits::GENERATIONS
            || self.games_unplanned(tuning) < least_worthwhile
    }

    /// The last generation also takes the games that would be too few for another.
    fn begin(&mut self, tuning: Tuning, method: &FitPlan, ledger: &mut Ledger, champion: Hash) {
        let left = self.games_unplanned(tuning);
        let gate_pairs = (method.gate_games / 2).min(left / 4);
        let is_last = left < (method.generation_games + method.gate_games) * 3 / 2;
        let games = if is_last { left - 2 * gate_pairs } else { method.generation_games };
        ledger.open(tuning.stream(Role::Training(self.0.len())), games);
        let awaited = if is_last { games } else { games - method.overlap_games.unwrap_or(0) };
        self.0.push(Round { champion, games, awaited, gate_pairs, ..Round::default() });
    }

    pub fn phase(&self) -> String {
        let is_gated = self.0.last().is_some_and(|round| round.fitted.is_some());
        format!("generation {}{}", self.0.len(), if is_gated { ", gate" } else { "" })
    }

    pub fn lines(&self) -> Vec<ProgressLine> {
        let recent = self.0.iter().zip(1..).skip(self.0.len().saturating_sub(Progress::MAX_LINES - 1));
        let lines = recent.filter(|(round, _)| round.fitted.is_some()).map(|(round, number)| {
            let note = round.accepted.map_or("", |accepted| if accepted { "accepted" } else { "rejected" });
            round.gate.progress(format!("generation {number}"), note)
        });
        lines.collect()
    }

    pub fn report(&self, tuning: Tuning, method: &FitPlan, streams: &[StreamReport]) -> Vec<Generation> {
        let generations = self.0.iter().enumerate().map(|(generation, round)| {
            let stream = tuning.stream(Role::Gate(generation));
            let gate = || round.gate.summary(Some(&method.gate), stream, first_game(streams, stream));
            let fitted = round.fitted.as_ref();
            let finite = |loss: &f64| loss.is_finite();
            Generation {
                counts: round.counts,
                model: round.model.filter(|_| method.network_games.is_some()),
                weights: fitted.map(|fitted| fitted.weights),
                positions: fitted.map(|fitted| fitted.positions),
                loss_before: fitted.map(|fitted| fitted.loss_before).filter(finite),
                loss_after: fitted.map(|fitted| fitted.loss_after).filter(finite),
                gate: (round.gate.games() > 0).then(gate),
                accepted: round.accepted,
            }
        });
        generations.collect()
    }
}
