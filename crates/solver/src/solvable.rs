//! What the solvers ask of a game besides its moves. The defaults suit one that knows no check.

use bismar_fairy::Fairy;
use bismar_game::{Game, Outcome, Side};
use bismar_tafl::Tafl;
use bismar_tafl::rules::Berserk;

pub(crate) trait Solvable: Game {
    /// The side whose turn it is, though the other may have a say in it.
    fn turn_holder(&self) -> Side {
        self.chooser()
    }

    /// Whether each side makes one choice and then the other.
    fn sides_alternate(&self) -> bool;

    /// Equal for two positions only if the same play is open from both, repetition and move limits aside.
    fn future_key(&self) -> Option<u64> {
        Some(self.key())
    }

    /// The outcome, but perhaps not if it comes from having no move.
    fn sudden_outcome(&self) -> Option<Outcome> {
        self.outcome()
    }

    fn has_move(&self) -> bool {
        self.count_moves() > 0
    }

    fn is_in_check(&self) -> bool {
        false
    }

    /// Appends the legal moves that give check, and perhaps other legal moves.
    fn checking_moves(&self, moves: &mut Vec<Self::Move>) {
        self.legal_moves(moves);
    }

    /// Whether it costs as much to test one move as to list them all.
    fn lists_to_test(&self) -> bool {
        false
    }

    /// Gives up one move, which no rule need allow. [`Game::undo`] takes that back.
    fn skip(&mut self);

    /// A move as people print it.
    fn notation(&self, legal: Self::Move) -> String {
        self.move_text(legal)
    }

    /// Gives up the rest of a turn.
    fn skip_turn(&mut self) {
        let holder = self.turn_holder();
        while self.turn_holder() == holder {
            self.skip();
        }
    }
}

impl Solvable for Fairy {
    #[inline]
    fn turn_holder(&self) -> Side {
        let position = self.position();
        if position.rules().traits.sides_alternate { position.mover() } else { position.turn_holder() }
    }

    fn sides_alternate(&self) -> bool {
        self.position().rules().traits.sides_alternate
    }

    #[inline]
    fn future_key(&self) -> Option<u64> {
        self.position().future_key()
    }

    #[inline]
    fn sudden_outcome(&self) -> Option<Outcome> {
        self.position().plain_outcome()
    }

    #[inline]
    fn has_move(&self) -> bool {
        self.position().has_legal_move()
    }

    #[inline]
    fn is_in_check(&self) -> bool {
        self.position().is_checked()
    }

    #[inline]
    fn checking_moves(&self, moves: &mut Vec<Self::Move>) {
        self.position().checking_moves(moves);
    }

    fn lists_to_test(&self) -> bool {
        self.position().rules().traits.is_listed
    }

    #[inline]
    fn skip(&mut self) {
        self.play(bismar_fairy::Move::NULL);
    }

    fn notation(&self, legal: Self::Move) -> String {
        bismar_fairy::text::san(&mut self.position(), legal)
    }
}

impl Solvable for Tafl {
    fn sides_alternate(&self) -> bool {
        self.rules().berserk == Berserk::Off
    }

    fn skip(&mut self) {
        self.play(bismar_tafl::Move::PASS);
    }
}

/// The game without repetition and move limits.
pub(crate) trait Timeless {
    fn timeless(&self) -> Self;
}

impl Timeless for Fairy {
    fn timeless(&self) -> Fairy {
        Fairy::new(bismar_fairy::study::timeless(&self.position()))
    }
}

impl Timeless for Tafl {
    fn timeless(&self) -> Tafl {
        Tafl::new(&self.rules().without_history(), &self.position())
    }
}
