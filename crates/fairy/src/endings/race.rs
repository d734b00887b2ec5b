//! Winning by reaching a goal.

use bismar_game::{Outcome, Side};

use crate::rules::Assumption::*;
use crate::rules::Mechanism;
use crate::spec::Spec;
use crate::{Kind, Position, Rules, SquareSet};

pub(crate) fn goal(spec: &Spec) -> Option<Mechanism> {
    spec.goal.is_some().then(|| Mechanism::ruling_out(&[OnlyMateWins, RareZugzwang]))
}

pub(crate) fn goal_count(spec: &Spec) -> Option<Mechanism> {
    Some(Mechanism::ruling_out(&[]).refused_if(
        spec.goal_count == 0,
        &[],
        "at least one piece must reach the goal",
    ))
}

impl Rules {
    /// The squares on which a side's piece of this kind helps to win.
    pub fn goal(&self, side: Side, kind: Kind) -> Option<&SquareSet> {
        let kinds = &self.endings.goal_pieces;
        self.endings
            .goal
            .as_ref()
            .filter(|_| kinds.is_empty() || kinds.contains(&kind))
            .map(|goal| &goal[side])
    }
}

impl Position {
    fn has_arrived(&self, side: Side) -> bool {
        let arrivals = |kind: Kind| {
            let pieces = self.board.squares_of(self.rules.piece(side, kind)).iter();
            self.rules
                .goal(side, kind)
                .map_or(0, |goal| pieces.filter(|&&square| goal.contains(square)).count())
        };
        self.rules.kinds().map(arrivals).sum::<usize>() >= self.rules.spec.goal_count.into()
    }

    pub(super) fn goal_reached(&mut self) -> Option<Outcome> {
        let arrived = (self.has_arrived(Side::A), self.has_arrived(Side::B));
        let kinds = &self.rules.endings.goal_pieces;
        let is_royal = !kinds.is_empty() && kinds.iter().all(|&kind| self.rules.piece_type(kind).spec.royal);
        let ending = if is_royal { "king-home" } else { "goal" };
        match arrived {
            (false, false) => None,
            (true, true) => Some(self.drawn(ending)),
            (false, true) => Some(Outcome::win(Side::B, ending)),
            (true, false) => (!self.may_draw_level()).then(|| Outcome::win(Side::A, ending)),
        }
    }

    fn may_draw_level(&mut self) -> bool {
        self.rules.spec.goal_reply
            && self.now.mover == Side::B
            && self.with_list(|position, moves| {
                position.filtered_moves(moves);
                moves.iter().any(|&legal| position.after(legal, |after| after.has_arrived(Side::B)))
            })
    }
}
