//! The aim of a problem in which the other side resists.

use bismar_game::Side;

use super::{Goal, Play, Stipulation};
use crate::search::{Aim, Verdict};
use crate::solvable::Solvable;

pub(super) struct Battle<G: Solvable> {
    side: Side,
    play: Play,
    goal: Goal,
    is_exact: bool,
    moves: Vec<G::Move>,
}

impl<G: Solvable> Battle<G> {
    pub fn new(side: Side, Stipulation { play, goal, is_exact, .. }: Stipulation) -> Self {
        Battle { side, play, goal, is_exact, moves: Vec::new() }
    }

    /// The side that the goal must befall.
    fn victim(&self) -> Side {
        if self.play == Play::Direct { !self.side } else { self.side }
    }

    /// In a reflexmate, a move that the side to move is bound to make.
    pub fn reflex(&mut self, game: &mut G) -> Option<G::Move> {
        if self.play != Play::Reflex || game.sudden_outcome().is_some() {
            return None;
        }
        self.moves.clear();
        self.goal.last_moves(game, &mut self.moves);
        self.moves.iter().copied().find(|&legal| {
            game.play(legal);
            let reaches = self.goal.stands(game);
            game.undo();
            reaches
        })
    }
}

impl<G: Solvable> Aim<G> for Battle<G> {
    fn side(&self) -> Side {
        self.side
    }

    #[inline]
    fn judge(&mut self, game: &mut G, turns: u32, _has_moved: bool) -> Option<Verdict> {
        let holder = game.turn_holder();
        let is_in_time = turns == 0 || !self.is_exact;
        if self.play == Play::Reflex && self.reflex(game).is_some() {
            return Some((holder != self.side && is_in_time).into());
        }
        let is_over = turns == 0 && (self.play != Play::Forced || holder == self.side);
        (is_over || game.sudden_outcome().is_some())
            .then(|| (is_in_time && holder == self.victim() && self.goal.stands(game)).into())
    }

    fn is_reached_without_moves(&self, game: &G) -> bool {
        !self.is_exact && game.turn_holder() == self.victim() && self.goal.stands(game)
    }

    fn ends_in_check(&self) -> bool {
        self.play == Play::Direct && self.goal.needs_check()
    }

    fn is_exact(&self) -> bool {
        self.is_exact
    }
}
