//! Fits weights to played games.
//!
//! The evaluation learns to predict how a game went from its quiet positions, either by a logistic regression
//! of its linear weights or by training its network. The policy, by the same regression, learns to prefer the
//! move that was played to others drawn at random.
//! Inputs are the same under the board's symmetries, so each position teaches all eight of its images.
//!
//! Samples wait in temporary files, so memory does not grow with the number of games. All sums run over
//! fixed chunks in order, so the weights do not depend on the number of threads.

mod cholesky;
mod extractor;
mod float_network;
mod job;
mod regression;
mod samples;
mod spool;
mod training;
mod values;

use std::sync::Arc;
use std::time::{Duration, Instant};

use bismar_game::{Kernels, mix};
use bismar_ticket::{Fitted, GameRecord, Model};
use bismar_variants::{AnyGame, Variant, with_game};
use rayon::prelude::*;

use crate::evaluator::Evaluator;
use crate::family::Playable;
use crate::model::Weights;
use extractor::{Chunks, Extractor};
pub use job::{FitError, Progress, Settings};
use job::{check, start_of};
use regression::{Regression, Solution};
use spool::{BATCH, Spool};
use training::Training;
pub use values::Census;

/// Tickets to a chunk of samples. The order of summation depends on it.
const CHUNK: usize = 16;
/// One ticket in so many is held out, with all its games, since they share an opening.
const HOLD_OUT: u64 = 8;
/// A given pull is this much weaker on the policy, whose samples are far less alike than a game's positions.
const POLICY_PULL: f64 = 0.1;
/// A move that scores this much higher is e times as likely to be played.
const POLICY_UNITS: f64 = 64.0;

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
        let chunks: Result<Vec<Chunks>, _> =
            self.waiting.par_chunks(CHUNK).map(|tickets| self.extract(tickets)).collect();
        for Chunks { positions, choices } in chunks? {
            self.positions.append(&positions)?;
            self.choices.append(&choices)?;
        }
        self.waiting.clear();
        Ok(())
    }

    fn extract(&self, tickets: &[(u64, Vec<GameRecord>)]) -> Result<Chunks, FitError> {
        check(self.progress)?;
        with_game!(self.variant.start(), start => self.extract_from(&start, tickets))
    }

    fn extract_from<G: Playable + TryFrom<AnyGame>>(
        &self,
        start: &G,
        tickets: &[(u64, Vec<GameRecord>)],
    ) -> Result<Chunks, FitError> {
        let evaluator =
            Evaluator::new(start.family(self.start, Kernels::best()), self.start, Kernels::best());
        let mut extractor = Extractor::new(evaluator, self.settings, &self.start.schema);
        for (seed, games) in tickets {
            // By its moves, so that no later fit learns from a ticket that an earlier one held out, nor the reverse.
            let moves = games.iter().take(1).flat_map(|game| &game.moves);
            let held_out =
                moves.fold(0, |hash, code| mix(hash, code.0)) % HOLD_OUT == 0 && self.settings.pull.is_none();
            for (number, record) in games.iter().enumerate() {
                let game = start_of(self.variant, record)?.try_into().ok().expect("the variant set it up");
                extractor.add_game(game, record, mix(*seed, number as u64), held_out)?;
            }
        }
        Ok(extractor.chunks)
    }

    /// The result is blended with `others`, each by its share.
    pub fn finish(mut self, others: &[(Weights, f64)]) -> Result<Finished, FitError> {
        self.spool_waiting()?;
        let (schema, progress) = (&self.start.schema, self.progress);
        let eval_units = schema.points_per_logit * f64::from(schema.units_per_point);
        let intercepts = &Vec::from_iter(schema.weights.iter().map(|weight| weight.name.ends_with(".bias")));
        let regress = |spool: &mut Spool, weights: &Weights, units_per_logit, class_weights, pull| {
            let start = &Vec::from_iter(weights.values.iter().map(|&value| f64::from(value)));
            let regression =
                Regression { spool, start, intercepts, units_per_logit, class_weights, pull, progress };
            regression.solve().map(|solution| solution.map(|values| weights.rounded(&values)))
        };
        let (started, pull) = (Instant::now(), self.settings.pull);
        let evaluation = match self.settings.model {
            Model::Linear => {
                regress(&mut self.positions, self.start, eval_units, class_weights(self.wins), pull)?
            }
            Model::Network => {
                let training = Training {
                    spool: &mut self.positions,
                    layout: schema.layout.ok_or(FitError::NoNetwork)?,
                    start: self.start.network.as_deref(),
                    units_per_logit: eval_units,
                    seed: self.settings.seed,
                    progress,
                };
                let kept = self.start.network.clone();
                training.run()?.map(|network| self.start.clone().with_network(network.map(Arc::new).or(kept)))
            }
        };
        let solving = started.elapsed();
        let policy_pull = pull.map(|pull| pull * POLICY_PULL);
        let policy = regress(&mut self.choices, &evaluation.weights, POLICY_UNITS, [1.0; 3], policy_pull)?;
        others.iter().try_for_each(|(other, _)| other.check_fit(self.variant))?;
        let mut weights = policy.weights.blended(others);
        let draw = self.settings.draw_for_side_a().clamp(0.05, 0.95);
        let draw_score = libm::round(schema.points_per_logit * libm::log(draw / (1.0 - draw)));
        weights.set("search.draw_score", draw_score as i32)?;
        let Solution { samples: positions, loss_before, loss_after, passes, .. } = evaluation;
        let fitted = Fitted {
            weights: weights.to_blob(),
            positions,
            loss_before,
            loss_after,
            piece_values: Vec::new(),
        };
        Ok(Finished { fitted, solving, passes })
    }
}

/// How much a position counts, by side A's half points in its game. Where one side wins nearly always,
/// its few losses hold most of what there is to learn.
fn class_weights([wins, losses]: [u64; 2]) -> [f64; 3] {
    let boost = libm::sqrt((wins as f64 + 1.0) / (losses as f64 + 1.0)).clamp(0.25, 4.0);
    [boost.max(1.0), 1.0, boost.recip().max(1.0)]
}
