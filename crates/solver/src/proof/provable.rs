use bismar_fairy::Fairy;
use bismar_game::proof::{Budget, Found, Stop};
use bismar_tafl::{DEFENDERS, Move, Tafl, study};
use bismar_ticket::{Goal, Question};

use super::MAX_WITHIN;
use crate::history::History;
use crate::solvable::Solvable;

/// What a family knows about its endings, and about the goals other than a win.
pub(crate) trait Provable: Solvable {
    fn history(&self) -> History;

    /// Whether a side wins only by its own move that mates, repetition and the move limit aside.
    fn only_mate_wins(&self) -> bool {
        false
    }

    /// False if it cannot tell when the question's goal has been reached.
    fn can_judge(&self, _question: &Question) -> bool {
        true
    }

    fn has_reached(&self, _question: &Question) -> bool {
        false
    }

    /// A method that is far quicker than trying every move, but can only say yes: in so many turns,
    /// by this line.
    fn shortcut(
        &self,
        _question: &Question,
        _budget: &mut Budget,
    ) -> Result<Option<Found<Self::Move>>, Stop> {
        Ok(None)
    }
}

impl Provable for Fairy {
    fn history(&self) -> History {
        History::of_fairy(self)
    }

    fn only_mate_wins(&self) -> bool {
        self.sides_alternate() && self.position().rules().only_mate_wins()
    }
}

impl Provable for Tafl {
    fn history(&self) -> History {
        History::of_tafl(self)
    }

    fn can_judge(&self, question: &Question) -> bool {
        question.goal == Goal::Win || study::knows_strongholds(self.layout())
    }

    fn has_reached(&self, question: &Question) -> bool {
        match (question.goal, question.side) {
            (Goal::Fortress, DEFENDERS) => study::fortress(self).is_some(),
            (Goal::Anchor, DEFENDERS) => study::anchor(self).is_some(),
            _ => false,
        }
    }

    fn shortcut(&self, question: &Question, budget: &mut Budget) -> Result<Option<Found<Move>>, Stop> {
        match (question.goal, question.side) {
            (Goal::Fortress, DEFENDERS) => {
                study::forced_fortress(self, question.within.min(MAX_WITHIN), budget)
            }
            _ => Ok(None),
        }
    }
}
