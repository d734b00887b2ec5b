//! What a fit is asked, and how it can fail.

use std::io;
use std::ops::ControlFlow;

use bismar_game::Side;
use bismar_ticket::{GameRecord, Model};
use bismar_variants::{AnyGame, Variant};

use crate::model::WeightsError;

#[derive(Debug, thiserror::Error)]
pub enum FitError {
    #[error(transparent)]
    Weights(#[from] WeightsError),
    #[error("a game to learn from does not fit the rules: {0}")]
    BadGame(String),
    #[error("the fit's temporary file failed: {0}")]
    Spool(#[from] io::Error),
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
    pub(super) fn draw_for_side_a(&self) -> f64 {
        if self.side == Some(Side::B) { 1.0 - self.draw_value } else { self.draw_value }
    }
}

pub type Progress<'a> = &'a (dyn Fn() -> ControlFlow<()> + Sync);

pub(super) fn check(progress: Progress) -> Result<(), FitError> {
    if progress().is_break() { Err(FitError::Abandoned) } else { Ok(()) }
}

pub(super) fn start_of(variant: &Variant, record: &GameRecord) -> Result<AnyGame, FitError> {
    let Some(position) = &record.position else { return Ok(variant.start()) };
    let referee = variant.referee_at(position).map_err(|error| FitError::BadGame(error.to_string()))?;
    Ok(referee.game().clone())
}
