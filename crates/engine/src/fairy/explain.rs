//! What the judge tells a fit.

use bismar_fairy::{Fairy, Kind, Man, Stock};
use bismar_game::Side;

use super::{FairyJudge, PHASES};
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

    fn material(&self, game: &Fairy) -> Option<Vec<Term>> {
        // On an empty board a pawn is half a queen, which is not what "a pawn" means as a unit.
        if 3 * self.evaluation.phase(&self.frames[0].carried) < PHASES {
            return None;
        }
        let position = game.position();
        let count = |man: Man| {
            position.board().squares_of(man).len() as i16 + position.board().stock(Stock::Hand, man) as i16
        };
        let surplus = |kind: Kind| Term {
            index: kind.0.into(),
            count: count(Man::new(Side::A, kind)) - count(Man::new(Side::B, kind)),
        };
        Some(position.rules().kinds().map(surplus).filter(|term| term.count != 0).collect())
    }
}
