//! Finds a mate within one turn of many moves. No reply comes between them, so it is a search for a path,
//! which a beam follows much further than the alternating search could.

use std::collections::HashSet;

use bismar_fairy::{Move, Position};
use bismar_game::Side;

use super::evaluation::Evaluation;

/// Shorter series are within the ordinary search's reach.
pub(super) const MIN_SERIES: u32 = 3;
const MAX_NODES: u64 = 4_000_000;
const FIRST_WIDTH: usize = 4;

pub(super) struct Beam<'a> {
    pub position: &'a mut Position,
    pub evaluation: &'a Evaluation,
    pub nodes: &'a mut u64,
    pub stop: &'a dyn Fn() -> bool,
}

enum End {
    Mate(Vec<Move>),
    OutOfNodes,
}

impl Beam<'_> {
    /// Widens the beam until it finds a mate, has tried every series, or runs out of nodes.
    pub fn find_mate(&mut self) -> Option<Vec<Move>> {
        let reserve = self.nodes.saturating_sub(MAX_NODES);
        let mut width = FIRST_WIDTH;
        loop {
            match self.sweep(width, reserve) {
                Err(End::Mate(line)) => return Some(line),
                Ok(true) | Err(End::OutOfNodes) => return None,
                Ok(false) => width *= 4,
            }
        }
    }

    /// True if the beam was wide enough to hold every series.
    fn sweep(&mut self, width: usize, reserve: u64) -> Result<bool, End> {
        let (mut lines, mut is_complete) = (vec![Vec::new()], true);
        while !lines.is_empty() {
            let (mut longer, mut seen) = (Vec::new(), HashSet::new());
            for (index, line) in lines.iter().enumerate() {
                line.iter().for_each(|&made| self.position.play(made));
                let extended = self.extend(line, reserve, &mut |key, promise, last| {
                    longer.extend(seen.insert(key).then_some((-promise, index, last)))
                });
                line.iter().for_each(|_| self.position.undo());
                extended?;
            }
            is_complete &= longer.len() <= width;
            longer.sort_unstable();
            lines = longer
                .iter()
                .take(width)
                .map(|&(_, index, last)| [&lines[index][..], &[last]].concat())
                .collect();
        }
        Ok(is_complete)
    }

    /// Tries each next move, and offers those after which the turn goes on.
    fn extend(
        &mut self,
        line: &[Move],
        reserve: u64,
        offer: &mut dyn FnMut(u64, i32, Move),
    ) -> Result<(), End> {
        let (side, mut moves) = (self.position.chooser(), Vec::new());
        self.position.legal_moves(&mut moves);
        if *self.nodes < reserve + moves.len() as u64 || (self.stop)() {
            return Err(End::OutOfNodes);
        }
        for legal in moves {
            *self.nodes -= 1;
            self.position.play(legal);
            let goes_on = self.position.chooser() == side;
            let outcome = if self.position.is_in_check() {
                self.position.outcome()
            } else {
                self.position.plain_outcome()
            };
            if goes_on && outcome.is_none() {
                offer(self.position.key(), self.promise(side), legal);
            }
            self.position.undo();
            if outcome.is_some_and(|outcome| outcome.result.winner() == Some(side)) {
                return Err(End::Mate([line, &[legal]].concat()));
            }
        }
        Ok(())
    }

    /// How near a mate looks: the king's flights are few, the cells around him are covered, strong men are
    /// close or free to come, and a pawn can promote in time.
    fn promise(&self, side: Side) -> i32 {
        let (position, worths) = (&*self.position, &self.evaluation.worths);
        let (rules, board) = (position.rules(), position.board());
        let Some(&king) = board.royals(!side).first() else { return 0 };
        let mut promise = 0;
        for cell in (0..8)
            .map(|direction| king.along(direction, 1))
            .filter(|&cell| board[cell].is_empty() || board[cell].is_man())
        {
            let mut attackers = 0;
            position.find_attacker(cell, side, |_| {
                attackers += 1;
                attackers == 2
            });
            promise += 60 * attackers - 120 * i32::from(attackers == 0 && !board[cell].belongs_to(!side));
        }
        let (moves_left, mut soonest) = (position.moves_left_in_turn() as i32, i32::MAX);
        for place in board.occupied().filter(|&place| board[place].is_man()) {
            let (man, worth) = (board[place], worths[board[place].kind().index()]);
            if !man.belongs_to(side) {
                promise -= worth / 16;
            } else if rules.piece(man.kind()).spec.pawn {
                soonest = soonest
                    .min((rules.geometry.ranks - 1 - rules.geometry.seen_by(side, place).rank()) as i32);
            } else {
                let mut routes = 0;
                position.routes(
                    place,
                    rules.profile(side, man.kind()),
                    bismar_fairy::Wanted::All,
                    &mut |_| routes += 1,
                );
                promise += worth / 3 + 4 * routes.min(8) + 100 / place.distance(king).max(2) as i32;
            }
        }
        promise + if soonest <= moves_left { 300 - 45 * soonest.min(6) } else { 0 }
    }
}
