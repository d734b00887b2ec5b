//! Fits weights to played games.
//!
//! The evaluation learns to predict how a game went from its quiet positions, either by a logistic regression
//! of its linear weights or by training its network. The ranking, by the same regression, learns to prefer the
//! move that was played to others drawn at random.
//! Inputs are the same under the board's symmetries, so each position teaches all eight of its images.
//!
//! Samples wait in temporary files, so memory does not grow with the number of games. All sums run over
//! fixed chunks in order, so the weights do not depend on the number of threads.

mod cholesky;
mod examples;
mod float_network;
mod lessons;
mod samples;
mod solver;
mod spool;
mod training;
mod values;

use std::io;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use bismar_game::{Side, mix};
use bismar_ticket::{Fitted, GameRecord, Model};
use bismar_variants::{AnyGame, Variant};
use rayon::prelude::*;

use crate::fairy::FairyJudge;
use crate::judge::{Explain, RANK_UNITS};
use crate::tafl::TaflJudge;
use crate::{Kernels, Weights, WeightsError};
use examples::{Examples, Teacher};
use samples::Label;
use solver::{Problem, Solution};
use spool::Spool;
use training::Training;
pub use values::Census;

/// Tickets to a chunk of samples. The order of summation depends on it.
const CHUNK: usize = 16;
/// Chunks in memory at once.
const BATCH: usize = 16;
/// One ticket in so many is held out, with all its games, since they share an opening.
const HOLD_OUT: u64 = 8;
/// A given pull is this much weaker on the ranking, whose samples are far less alike than a game's positions.
const RANK_PULL: f64 = 0.1;

#[derive(Debug, thiserror::Error)]
pub enum FitError {
    #[error(transparent)]
    Weights(#[from] WeightsError),
    #[error("a game to learn from does not fit the rules: {0}")]
    BadGame(String),
    #[error("the fit's temporary file failed: {0}")]
    Spool(#[from] io::Error),
    #[error("only tafl has a network to train: use the linear model")]
    NoNetwork,
    #[error("the fit was abandoned")]
    Abandoned,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub seed: u64,
    pub model: Model,
    /// How hard a linear fit holds the evaluation to its start. Without it, held-out games choose.
    pub pull: Option<f64>,
    /// The side that the weights are for, if they are an exploiter's.
    pub side: Option<Side>,
    /// What a draw is worth to that side, or else to side A, from 0 to 1.
    pub draw_value: f64,
}

impl Settings {
    fn draw_for_side_a(&self) -> f64 {
        if self.side == Some(Side::B) { 1.0 - self.draw_value } else { self.draw_value }
    }
}

pub type Progress<'a> = &'a (dyn Fn() -> ControlFlow<()> + Sync);

/// A fit that is still taking games.
pub struct Fit<'a> {
    variant: &'a Variant,
    start: &'a Weights,
    settings: Settings,
    progress: Progress<'a>,
    /// Each ticket's seed and games.
    waiting: Vec<(u64, Vec<GameRecord>)>,
    tickets: u64,
    /// Games won by side A, and by side B.
    wins: [u64; 2],
    positions: Spool,
    choices: Spool,
}

/// What a fit found, and what it cost.
pub struct Finished {
    pub fitted: Fitted,
    /// Passes over the positions, and the time that they and the solver took.
    pub passes: u32,
    pub solving: Duration,
}

impl<'a> Fit<'a> {
    pub fn new(
        variant: &'a Variant,
        start: &'a Weights,
        settings: Settings,
        progress: Progress<'a>,
    ) -> Result<Self, FitError> {
        start.check_fit(variant)?;
        let (positions, choices) = (Spool::new()?, Spool::new()?);
        Ok(Fit {
            variant,
            start,
            settings,
            progress,
            waiting: Vec::new(),
            tickets: 0,
            wins: [0; 2],
            positions,
            choices,
        })
    }

    /// Takes the games of one ticket.
    pub fn add(&mut self, mut games: Vec<GameRecord>) -> Result<(), FitError> {
        games.retain(|game| game.fault.is_none());
        games
            .iter()
            .filter_map(|game| game.result.winner())
            .for_each(|winner| self.wins[winner as usize] += 1);
        self.waiting.push((mix(self.settings.seed, self.tickets), games));
        self.tickets += 1;
        if self.waiting.len() == CHUNK * BATCH { self.spool_waiting() } else { Ok(()) }
    }

    fn spool_waiting(&mut self) -> Result<(), FitError> {
        let chunks: Result<Vec<Examples>, _> =
            self.waiting.par_chunks(CHUNK).map(|tickets| self.examples(tickets)).collect();
        for Examples { positions, choices } in chunks? {
            self.positions.append(&positions)?;
            self.choices.append(&choices)?;
        }
        self.waiting.clear();
        Ok(())
    }

    fn examples(&self, tickets: &[(u64, Vec<GameRecord>)]) -> Result<Examples, FitError> {
        check(self.progress)?;
        match self.variant.start() {
            AnyGame::Tafl(_) => {
                self.teach(TaflJudge::new(self.start, Kernels::best()), tickets, |game| match game {
                    AnyGame::Tafl(game) => Some(game),
                    AnyGame::Fairy(_) => None,
                })
            }
            AnyGame::Fairy(start) => {
                self.teach(FairyJudge::new(&start, self.start), tickets, |game| match game {
                    AnyGame::Fairy(game) => Some(game),
                    AnyGame::Tafl(_) => None,
                })
            }
        }
    }

    fn teach<J: Explain>(
        &self,
        judge: J,
        tickets: &[(u64, Vec<GameRecord>)],
        of_family: fn(AnyGame) -> Option<J::Game>,
    ) -> Result<Examples, FitError> {
        let mut teacher = Teacher::new(judge, self.settings, self.start.feature_set().points_per_logit());
        for (seed, games) in tickets {
            // By its moves, so that no later fit learns from a ticket that an earlier one held out, nor the reverse.
            let moves = games.iter().take(1).flat_map(|game| &game.moves);
            let held_out =
                moves.fold(0, |hash, code| mix(hash, code.0)) % HOLD_OUT == 0 && self.settings.pull.is_none();
            for (number, record) in games.iter().enumerate() {
                let game = of_family(start_of(self.variant, record)?).expect("the variant set it up");
                teacher.study(game, record, mix(*seed, number as u64), held_out)?;
            }
        }
        Ok(teacher.examples)
    }

    /// The result is blended with `others`, each by its share.
    pub fn finish(mut self, others: &[(Weights, f64)]) -> Result<Finished, FitError> {
        self.spool_waiting()?;
        let points_per_logit = self.start.feature_set().points_per_logit();
        let (eval_units, progress) =
            (points_per_logit * f64::from(self.start.feature_set().eval_units()), self.progress);
        let intercepts: Vec<bool> = self.start.iter().map(|(name, _)| name.ends_with(".bias")).collect();
        let regress = |spool: &mut Spool,
                       weights: &Weights,
                       units_per_logit: f64,
                       class_weights: [f64; 3],
                       pull: Option<f64>| {
            let start: &Vec<f64> = &weights.values().iter().map(|&value| value.into()).collect();
            let problem = Problem {
                spool,
                start,
                intercepts: &intercepts,
                units_per_logit,
                class_weights,
                pull,
                progress,
            };
            problem.solve().map(|solution| solution.map(|values| weights.rounded(&values)))
        };
        let (started, pull) = (Instant::now(), self.settings.pull);
        let evaluation = match self.settings.model {
            Model::Linear => {
                regress(&mut self.positions, self.start, eval_units, class_weights(self.wins), pull)?
            }
            Model::Network => {
                let training = Training {
                    spool: &mut self.positions,
                    layout: self.start.feature_set().layout().ok_or(FitError::NoNetwork)?,
                    start: self.start.network().map(AsRef::as_ref),
                    units_per_logit: eval_units,
                    seed: self.settings.seed,
                    progress,
                };
                let start = self.start;
                training.run()?.map(|network| network.map_or(start.clone(), |it| start.with_network(it)))
            }
        };
        let solving = started.elapsed();
        let mut weights = regress(
            &mut self.choices,
            &evaluation.weights,
            RANK_UNITS.into(),
            [1.0; 3],
            pull.map(|pull| pull * RANK_PULL),
        )?
        .weights;
        others.iter().try_for_each(|(other, _)| other.check_fit(self.variant))?;
        weights = weights.blended(others);
        let draw = self.settings.draw_for_side_a().clamp(0.05, 0.95);
        weights.set(
            "search.draw_score",
            libm::round(points_per_logit * libm::log(draw / (1.0 - draw))) as i32,
        )?;
        let Solution { samples: positions, loss_before, loss_after, passes, .. } = evaluation;
        Ok(Finished {
            fitted: Fitted {
                weights: weights.to_blob(),
                positions,
                loss_before,
                loss_after,
                piece_values: Vec::new(),
            },
            solving,
            passes,
        })
    }
}

fn start_of(variant: &Variant, record: &GameRecord) -> Result<AnyGame, FitError> {
    let Some(position) = &record.position else { return Ok(variant.start()) };
    let referee = variant.referee_at(position).map_err(|error| FitError::BadGame(error.to_string()))?;
    Ok(referee.game().clone())
}

/// How much a position counts, by side A's half points in its game. Where one side wins nearly always,
/// its few losses hold most of what there is to learn.
fn class_weights([wins, losses]: [u64; 2]) -> [f64; 3] {
    let boost = libm::sqrt((wins as f64 + 1.0) / (losses as f64 + 1.0)).clamp(0.25, 4.0);
    [boost.max(1.0), 1.0, boost.recip().max(1.0)]
}

fn check(progress: Progress) -> Result<(), FitError> {
    if progress().is_break() { Err(FitError::Abandoned) } else { Ok(()) }
}

/// The loss of predicting `logit`, and its derivative.
#[inline]
fn cross_entropy(logit: f64, label: Label) -> (f64, f64) {
    let (likelier, target) = (sigmoid(logit.abs()), f64::from(label.target));
    let predicted = if logit >= 0.0 { likelier } else { 1.0 - likelier };
    (logit.max(0.0) - logit * target - libm::log(likelier), predicted - target)
}

fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logit))
}
