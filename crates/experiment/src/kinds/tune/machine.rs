//! A tune trains by one of two methods, and then confirms its result against its start.

use std::collections::BTreeMap;

use bismar_stats::sprt::Decision;
use bismar_ticket::{Hash, Job, Output, StreamId};
use serde::{Deserialize, Serialize};

use super::amount::Amount;
use super::fit::Generations;
use super::plan::{Method, TunePlan};
use super::report::{TuneFindings, TuneReport};
use super::self_play::SelfPlay;
use super::spsa::Spsa;
use super::tuning::Tuning;
use crate::base::BasePlan;
use crate::duel::Duel;
use crate::kind::Machine;
use crate::machine::{Ledger, Progress, Role, StreamReport, first_game};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tune {
    trainer: Trainer,
    /// Set when the training is over.
    result: Option<Hash>,
    confirmation: Duel,
    self_play: SelfPlay,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Trainer {
    Fit(Generations),
    Spsa(Spsa),
}

/// A tune that is the whole experiment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LoneTune(Tune);

impl Tune {
    pub fn new(tuning: Tuning, ledger: &mut Ledger) -> Self {
        let trainer = match &tuning.design.method {
            Method::Fit(method) => Trainer::Fit(Generations::new(tuning, method, ledger)),
            Method::Spsa(method) => Trainer::Spsa(Spsa::new(tuning, method, ledger)),
        };
        Tune { trainer, result: None, confirmation: Duel::default(), self_play: SelfPlay::default() }
    }

    pub fn result(&self) -> Option<Hash> {
        self.result
    }

    /// The present values of an outside engine's tuned options. Ours has its values in the weights.
    fn options(&self, tuning: Tuning) -> BTreeMap<String, Amount> {
        match (&self.trainer, &tuning.design.method, &tuning.design.outside) {
            (Trainer::Spsa(spsa), Method::Spsa(method), Some(_)) => spsa.values(method),
            _ => BTreeMap::new(),
        }
    }

    pub fn job(&self, tuning: Tuning, ledger: &Ledger, role: Role, number: u64) -> Option<Job> {
        if role == Role::Confirmation {
            let tuned = tuning.player_with(self.result?, self.options(tuning));
            let games = tuning.pairing().games(tuned, tuning.player(tuning.start()));
            return Some(
                tuning.play(role, role.seed(tuning.plan.seed, number), tuning.opening(number), games).into(),
            );
        }
        if let Role::SelfPlay | Role::Values = role {
            return SelfPlay::job(tuning, ledger, self.result?, role, number);
        }
        match (&self.trainer, &tuning.design.method) {
            (Trainer::Fit(fit), Method::Fit(method)) => fit.job(tuning, method, ledger, role, number),
            (Trainer::Spsa(spsa), Method::Spsa(method)) => spsa.job(tuning, method, number),
            _ => None,
        }
    }

    /// Returns the blob of the result, if that was derived just now.
    pub fn fold(
        &mut self,
        tuning: Tuning,
        ledger: &mut Ledger,
        role: Role,
        output: &Output,
    ) -> Option<Vec<u8>> {
        let confirmation = tuning.stream(Role::Confirmation);
        if role == Role::Confirmation {
            self.confirmation.record(tuning.plan, tuning.pairing(), output.games());
            if ledger.open_stream(confirmation).is_none() {
                self.confirmation.finish();
            }
            return None;
        }
        if let Role::SelfPlay | Role::Values = role {
            self.self_play.fold(tuning, ledger, output);
            return None;
        }
        let mut derived = None;
        let result = match (&mut self.trainer, &tuning.design.method) {
            (Trainer::Fit(fit), Method::Fit(method)) => fit.fold(tuning, method, ledger, role, output),
            (Trainer::Spsa(spsa), Method::Spsa(method)) => {
                derived = spsa.fold(tuning, method, ledger, output.games());
                derived.as_deref().map(Hash::of)
            }
            _ => None,
        };
        if result.is_some() {
            self.result = result;
            ledger.open(confirmation, tuning.confirmation_pairs());
            ledger.open(tuning.stream(Role::SelfPlay), tuning.design.self_play_games);
        }
        derived
    }

    pub fn progress(&self, tuning: Tuning) -> Progress {
        let (trained, mut phase, mut lines) = match &self.trainer {
            Trainer::Fit(fit) => (fit.games(), fit.phase(), fit.lines()),
            Trainer::Spsa(spsa) => (spsa.games(), "SPSA".to_owned(), Vec::new()),
        };
        if self.result.is_some() {
            phase = "confirmation".to_owned();
            lines.push(self.confirmation.progress("tuned against start", ""));
        }
        let games = trained + self.confirmation.games() + self.self_play.games;
        Progress { games, max_games: games + self.games_left(tuning), phase, lines }
    }

    /// The most games that it may still count.
    pub fn games_left(&self, tuning: Tuning) -> u64 {
        let training_left = match &self.trainer {
            Trainer::Fit(fit) if self.result.is_some() => fit.games_open(),
            _ if self.result.is_some() => 0,
            Trainer::Fit(fit) => tuning.training_games() - fit.games(),
            Trainer::Spsa(spsa) => tuning.training_games() - spsa.games(),
        };
        let self_play_left = tuning.design.self_play_games - self.self_play.games;
        training_left + self_play_left + 2 * tuning.confirmation_pairs() - self.confirmation.games()
    }

    pub fn report(&self, tuning: Tuning, streams: &[StreamReport]) -> TuneReport {
        let (best, generations, paths) = match (&self.trainer, &tuning.design.method) {
            (Trainer::Fit(fit), Method::Fit(method)) => {
                (fit.best(), fit.report(tuning, method, streams), Vec::new())
            }
            (Trainer::Spsa(spsa), Method::Spsa(method)) => {
                (tuning.start(), Vec::new(), spsa.report(method, self.result.is_some()))
            }
            _ => (tuning.start(), Vec::new(), Vec::new()),
        };
        let stream = tuning.stream(Role::Confirmation);
        let confirmation = self.confirmation.report(None, stream, first_game(streams, stream));
        TuneReport {
            weights: self.result.unwrap_or(best),
            start: tuning.start(),
            gained: confirmation.verdict == Decision::Passed,
            confirmation,
            generations,
            piece_values: match &self.trainer {
                Trainer::Fit(fit) if tuning.design.self_play_games == 0 => fit.piece_values(),
                _ => self.self_play.piece_values.clone(),
            },
            chances: self.self_play.scores.chances(),
            paths,
            options: self.options(tuning),
        }
    }
}

impl Machine for LoneTune {
    type Design = TunePlan;
    type Findings = TuneFindings;

    fn new(plan: &BasePlan, design: &TunePlan, ledger: &mut Ledger) -> Self {
        LoneTune(Tune::new(Tuning::alone(plan, design), ledger))
    }

    fn job(
        &self,
        plan: &BasePlan,
        design: &TunePlan,
        ledger: &Ledger,
        stream: StreamId,
        number: u64,
    ) -> Option<Job> {
        self.0.job(Tuning::alone(plan, design), ledger, Role::of(stream), number)
    }

    fn fold(
        &mut self,
        plan: &BasePlan,
        design: &TunePlan,
        ledger: &mut Ledger,
        stream: StreamId,
        output: &Output,
    ) -> Option<Vec<u8>> {
        self.0.fold(Tuning::alone(plan, design), ledger, Role::of(stream), output)
    }

    fn progress(&self, plan: &BasePlan, design: &TunePlan, _: &Ledger) -> Progress {
        self.0.progress(Tuning::alone(plan, design))
    }

    fn findings(&self, plan: &BasePlan, design: &TunePlan, streams: &[StreamReport]) -> TuneFindings {
        TuneFindings { tune: Box::new(self.0.report(Tuning::alone(plan, design), streams)) }
    }
}
