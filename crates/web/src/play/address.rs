//! A game in play, as the page's address has it.

use bismar_experiment::Report;
use bismar_game::{MoveCode, Side};
use bismar_input::{InputError, Source};
use bismar_variants::{Referee, Variant};
use serde::Deserialize;

use crate::{Failure, Site};

/// Far more than a person plays.
const MAX_PLIES: usize = 20_000;

/// The rules are those of an experiment's proposal, of a variant file's text, or of a built-in variant.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Address {
    pub experiment: String,
    pub proposal: usize,
    file: String,
    variant: String,
    /// The start, if not the variant's.
    position: String,
    moves: String,
    /// The side that the person has.
    pub side: Option<Side>,
    /// Which of the experiment's players thinks, from 1. Without one it is the engine as it is shipped.
    pub player: usize,
    /// Draws the start, where the rules ask for that, and the engine's choices.
    pub seed: u64,
}

pub struct Game {
    pub variant: Variant,
    pub position: Option<String>,
    pub moves: Vec<MoveCode>,
    /// After the moves.
    pub referee: Box<dyn Referee>,
}

impl Address {
    pub async fn report(&self, site: &Site) -> Result<Option<Report>, Failure> {
        if self.experiment.is_empty() {
            return Ok(None);
        }
        Ok(Some(site.coordinator.service().report(&self.experiment).await?))
    }

    pub fn variant(&self, report: Option<&Report>) -> Result<Variant, InputError> {
        match report {
            Some(report) => report.roster().variant(self.proposal),
            None if self.file.is_empty() => Variant::builtin(&self.variant),
            None => Variant::from_source(&Source::new("game.toml", &self.file)?, None),
        }
    }

    pub fn replay(&self, report: Option<&Report>) -> Result<Game, Failure> {
        let variant = self.variant(report)?;
        let given = Some(self.position.clone()).filter(|text| !text.is_empty());
        let position = given.or_else(|| variant.drawn_position(self.seed));
        let mut game = Game { referee: variant.referee(), variant, position, moves: Vec::new() };
        game.referee = game.start()?;
        if self.moves.split_whitespace().nth(MAX_PLIES).is_some() {
            return Err(InputError::new(format!("a game here may have {MAX_PLIES} plies")).into());
        }
        for text in self.moves.split_whitespace() {
            game.moves.push(game.referee.play_text(text)?);
        }
        Ok(game)
    }
}

impl Game {
    pub fn start(&self) -> Result<Box<dyn Referee>, InputError> {
        self.position
            .as_ref()
            .map_or_else(|| Ok(self.variant.referee()), |text| self.variant.playable_at(text))
    }
}
