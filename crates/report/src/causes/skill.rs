//! Whether thinking longer wins games.

use bismar_experiment::{RungReport, SKILL_RATIO, stronger_side};
use bismar_game::BySide;
use serde::Serialize;

use super::score::Score;
use crate::archive::Played;
use crate::error::Result;

#[derive(Serialize)]
pub struct Skill {
    /// How many times its opponent's nodes the stronger player has.
    pub ratio: u64,
    /// The stronger player's own score with each side.
    pub stronger: BySide<Score>,
    /// What that side scores between equals.
    pub equal: BySide<Option<f64>>,
}

impl Skill {
    /// None without games.
    pub fn of<'a>(
        rung: &RungReport,
        games: impl Iterator<Item = Result<Played<'a>>>,
    ) -> Result<Option<Skill>> {
        let mut counts = BySide::both([0; 3]);
        for game in games {
            let game = game?;
            let side = stronger_side(game.ticket());
            counts[side][game.record.result.half_points(side)] += 1;
        }
        let equal = BySide { a: rung.score, b: rung.score.map(|score| 1.0 - score) };
        let stronger = BySide::from_fn(|side| Score::of(counts[side]));
        Ok((stronger.a.games() > 0).then_some(Skill { ratio: SKILL_RATIO, stronger, equal }))
    }
}
