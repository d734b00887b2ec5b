//! A tune trains by one of two methods, and then confirms its result against its start.

mod fit;
mod self_play;
mod spsa;

use std::collections::BTreeMap;

use bismar_game::BySide;
use bismar_stats::sprt::Decision;
use bismar_ticket::{Hash, Job, Limit, Opening, Output, PlayJob, Player, Searcher, StreamId};
use bismar_variants::Family;
use serde::{Deserialize, Serialize};

use self::fit::Generations;
use self::self_play::SelfPlay;
use self::spsa::Spsa;
use super::duel::{Duel, Pairing};
use super::ledger::Ledger;
use super::{OTHER_PLAN, Progress, ProgressLine, first_game};
use crate::plan::Role;
use crate::{Design, Method, Openings, Plan, StreamReport, TunePlan, TuneReport};

/// What the plan says about one proposal's tune.
#[derive(Clone, Copy)]
pub(super) struct Tuning<'a> {
    plan: &'a Plan,
    design: &'a TunePlan,
    proposal: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Tune {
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

impl<'a> Tuning<'a> {
    pub fn new(plan: &'a Plan, design: &'a TunePlan, proposal: usize) -> Self {
        Tuning { plan, design, proposal }
    }

    fn start(self) -> Hash {
        self.plan.setting(self.proposal).weights
    }

    fn stream(self, role: Role) -> StreamId {
        role.stream(self.proposal)
    }

    fn training_games(self) -> u64 {
        self.design.training_games()
    }

    /// A balance experiment keeps its own openings for the games that it judges by.
    fn openings(self) -> &'a Openings {
        static USUAL: Openings = Openings::USUAL;
        if let Design::Tune(_) = self.plan.design { &self.plan.openings } else { &USUAL }
    }

    /// The confirmation has the first lines of a book to itself, up to half of them.
    fn confirmation_pairs(self) -> u64 {
        TunePlan::confirmation_pairs(self.design.max_games).min(self.openings().supply() / 2)
    }

    fn training_opening(self, seed: u64) -> Opening {
        let reserved = self.confirmation_pairs();
        self.opening(reserved + seed % (self.openings().supply() - reserved))
    }

    /// The starting weights guide, so that a tune from `untuned` does not depend on the shipped ones.
    fn opening(self, line: u64) -> Opening {
        self.openings().opening(line, BySide::both(Openings::guide(self.start())))
    }

    fn has_piece_values(self) -> bool {
        let family = self.plan.definition(self.stream(Role::Values)).and_then(|mut it| it.0.remove("family"));
        family.is_some_and(|family| family == Family::Fairy.name())
    }

    fn pairing(self) -> Pairing<'a> {
        self.design.exploiter.as_ref().map_or(Pairing::Swapped, Pairing::Against)
    }

    fn player(self, weights: Hash) -> Player {
        self.player_with(weights, BTreeMap::new())
    }

    fn player_with(self, weights: Hash, params: BTreeMap<String, i32>) -> Player {
        let Some(Player::Outside(mut outside)) = self.design.outside.clone() else {
            return Player::Searcher(Searcher { limit: Limit::Nodes(self.design.nodes), weights, params });
        };
        outside.options.extend(params.into_iter().map(|(name, value)| (name, value.to_string())));
        Player::Outside(outside)
    }

    fn play(self, seed: u64, opening: Opening, games: Vec<BySide<Player>>) -> Job {
        Job::Play(Box::new(PlayJob { seed, opening, games, max_plies: self.plan.max_plies, variation: None }))
    }
}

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
    fn options(&self, tuning: Tuning) -> BTreeMap<String, i32> {
        match (&self.trainer, &tuning.design.method, &tuning.design.outside) {
            (Trainer::Spsa(spsa), Method::Spsa(method), Some(_)) => spsa.values(method),
            _ => BTreeMap::new(),
        }
    }

    pub fn job(&self, tuning: Tuning, ledger: &Ledger, role: Role, number: u64) -> Option<Job> {
        if role == Role::Confirmation {
            let tuned = tuning.player_with(self.result?, self.options(tuning));
            let games = tuning.pairing().games(tuned, tuning.player(tuning.start()));
            return Some(tuning.play(role.seed(tuning.plan.seed, number), tuning.opening(number), games));
        }
        if let Role::SelfPlay | Role::Values = role {
            return SelfPlay::job(tuning, ledger, self.result?, role, number);
        }
        match (&self.trainer, &tuning.design.method) {
            (Trainer::Fit(fit), Method::Fit(method)) => fit.job(tuning, method, ledger, role, number),
            (Trainer::Spsa(spsa), Method::Spsa(method)) => spsa.job(tuning, method, number),
            _ => panic!("{OTHER_PLAN}"),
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
        self.result = match (&mut self.trainer, &tuning.design.method) {
            (Trainer::Fit(fit), Method::Fit(method)) => fit.fold(tuning, method, ledger, role, output),
            (Trainer::Spsa(spsa), Method::Spsa(method)) => {
                derived = spsa.fold(tuning, method, ledger, output.games());
                derived.as_deref().map(Hash::of)
            }
            _ => panic!("{OTHER_PLAN}"),
        };
        if self.result.is_some() {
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
            lines.push(ProgressLine::of_pairs("tuned against start", &self.confirmation.pairs, ""));
        }
        let games = trained + self.confirmation.games() + self.self_play.games;
        Progress { games, max_games: games + self.games_left(tuning), phase, lines }
    }

    /// The most games that it may still count.
    pub fn games_left(&self, tuning: Tuning) -> u64 {
        let training_left = match &self.trainer {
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
            _ => panic!("{OTHER_PLAN}"),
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
