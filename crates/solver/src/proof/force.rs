//! The aim of a proof: to force a goal under the game's own rules, repetition and move limits included.

use bismar_game::Side;
use bismar_tafl::ending::REPETITION;
use bismar_ticket::Question;

use super::provable::Provable;
use crate::history::History;
use crate::search::{Aim, Search, Verdict};

pub(super) struct Force {
    question: Question,
    history: History,
    only_mate_wins: bool,
    is_timeless: bool,
}

impl Force {
    pub fn search<G: Provable>(game: &G, question: Question) -> Search<G, Force> {
        let history = game.history();
        let only_mate_wins = game.only_mate_wins() && !history.may_win_by_waiting[question.side];
        let mut force = Force { question, history, only_mate_wins, is_timeless: false };
        force.reach(question.within);
        Search::new(game.clone(), force)
    }

    /// Prepares for a search of so many turns. The table serves only while the history cannot tell.
    pub fn reach(&mut self, turns: u32) {
        self.is_timeless = self.history.is_idle(self.question.side, 2 * turns + 1);
    }
}

impl<G: Provable> Aim<G> for Force {
    fn side(&self) -> Side {
        self.question.side
    }

    /// Only the prover's own moves can bring about a goal other than a win.
    #[inline]
    fn judge(&mut self, game: &mut G, turns: u32, has_moved: bool) -> Option<Verdict> {
        match game.outcome() {
            Some(outcome) if outcome.result.winner() == Some(self.question.side) => Some(Verdict::Reached),
            Some(outcome) if outcome.ending == REPETITION => Some(Verdict::Repeated),
            Some(_) => Some(Verdict::Missed),
            None if has_moved && game.has_reached(&self.question) => Some(Verdict::Reached),
            None => (turns == 0 && (self.only_mate_wins || game.turn_holder() == self.question.side))
                .then_some(Verdict::Missed),
        }
    }

    fn ends_in_check(&self) -> bool {
        self.only_mate_wins
    }

    fn is_timeless(&self) -> bool {
        self.is_timeless
    }
}
