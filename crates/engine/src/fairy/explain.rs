//! What the judge tells a fit.

use bismar_fairy::Fairy;
use bismar_game::Side;

use super::FairyJudge;
use crate::judge::{Explain, Term};

impl Explain for FairyJudge {
    fn explain_score(&self, game: &Fairy, terms: &mut Vec<Term>) {
        self.evaluation.explain(&game.position(), &self.frames[0].carried, terms);
    }

    fn is_linear(&self, _: &Fairy) -> bool {
        let carried = &self.frames[0].carried;
        let stronger = if carried.force.a > carried.force.b { Side::A } else { Side::B };
        !self.evaluation.lacks_mating_force(carried, stronger)
    }
}
