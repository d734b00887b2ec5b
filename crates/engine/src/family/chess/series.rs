//! Finds a mate within one turn of many moves. No reply comes between them, so it is a search for a path,
//! which a beam follows much further than the alternating search could.

use std::collections::{HashMap, HashSet};

use bismar_fairy::{Move, Position, Square, Wanted};
use bismar_game::Side;

/// Shorter series are within the ordinary search's reach.
const MIN_SERIES: u32 = 3;
const MAX_NODES: u64 = 4_000_000;
const FIRST_WIDTH: usize = 2;
const REMEMBERED_MATES: usize = 8;
/// A line loses this much promise for each better one that ends with the same step.
const SAMENESS: i32 = 130;

pub(super) struct Beam<'a> {
    pub position: &'a mut Position,
    pub worths: &'a [i32],
    pub nodes: &'a mut u64,
    pub stop: &'a dyn Fn() -> bool,
}

/// A line of the beam, with one more move.
struct Growth {
    promise: i32,
    line: usize,
    last: Move,
}

enum End {
    Mate(Vec<Move>),
    OutOfNodes,
}

impl Beam<'_> {
    /// Tries the `known` mates and their ends first: the last move may have begun one, or failed to stop it.
    pub fn find_mate(&mut self, known: &mut Vec<Vec<Move>>) -> Option<Vec<Move>> {
        let most = self.position.moves_left_in_turn() as usize;
        let mut ends = known
            .iter()
            .flat_map(|line| (1..=line.len().min(most)).map(|length| &line[line.len() - length..]));
        if let Some(line) = ends.find(|line| self.mates_by(line)) {
            return Some(line.to_vec());
        }
        let line = (most >= MIN_SERIES as usize).then(|| self.search()).flatten()?;
        known.truncate(REMEMBERED_MATES - 1);
        known.insert(0, line.clone());
        Some(line)
    }

    fn mates_by(&mut self, line: &[Move]) -> bool {
        let Some((&first, rest)) = line.split_first() else { return false };
        if !self.position.is_legal(first) {
            return false;
        }
        // These few moves are worth making even when the budget is spent.
        *self.nodes = self.nodes.saturating_sub(1);
        let side = self.position.chooser();
        self.position.play(first);
        let mates = match self.position.outcome() {
            Some(outcome) => rest.is_empty() && outcome.result.winner() == Some(side),
            None => self.position.chooser() == side && self.mates_by(rest),
        };
        self.position.undo();
        mates
    }

    /// Widens the beam until it finds a mate, has tried every series, or runs out of nodes.
    fn search(&mut self) -> Option<Vec<Move>> {
        let reserve = self.nodes.saturating_sub(MAX_NODES);
        let mut width = FIRST_WIDTH;
        loop {
            match self.sweep(width, reserve) {
                Err(End::Mate(line)) => return Some(line),
                Ok(true) | Err(End::OutOfNodes) => return None,
                Ok(false) => width *= 3,
            }
        }
    }

    /// True if the beam was wide enough to hold every series.
    fn sweep(&mut self, width: usize, reserve: u64) -> Result<bool, End> {
        let (mut lines, mut is_complete) = (vec![Vec::new()], true);
        while !lines.is_empty() {
            let (mut growths, mut seen) = (Vec::new(), HashSet::new());
            for (index, line) in lines.iter().enumerate() {
                line.iter().for_each(|&made| self.position.play(made));
                let extended = self.extend(line, reserve, &mut |key, promise, last| {
                    growths.extend(seen.insert(key).then_some(Growth { promise, line: index, last }))
                });
                line.iter().for_each(|_| self.position.undo());
                extended?;
            }
            is_complete &= growths.len() <= width;
            sort_for_variety(&mut growths);
            let grown = |growth: &Growth| [&lines[growth.line][..], &[growth.last]].concat();
            lines = growths.iter().take(width).map(grown).collect();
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

    /// How near a mate looks.
    fn promise(&self, side: Side) -> i32 {
        let king = self.position.board().chief_royal(!side);
        king.map_or(0, |king| self.net(side, king) + self.hunters(side, king))
    }

    /// The squares around the king are covered, and few are left to it.
    fn net(&self, side: Side, king: Square) -> i32 {
        let board = self.position.board();
        let cover = |square: Square| {
            let mut attackers = 0;
            self.position.find_attacker(square, side, |_| {
                attackers += 1;
                attackers == 2
            });
            match attackers {
                0 if board[square].belongs_to(!side) => 0,
                0 => -125,
                1 => 55,
                _ => 155,
            }
        };
        king.neighbours()
            .filter(|&square| board[square].is_empty() || board[square].is_piece())
            .map(cover)
            .sum()
    }

    /// Strong pieces are close or free to come, the defenders are few, and a pawn can promote in time.
    fn hunters(&self, side: Side, king: Square) -> i32 {
        let (position, worths) = (&*self.position, self.worths);
        let (rules, board) = (position.rules(), position.board());
        let (mut promise, mut steps_to_promote) = (0, u32::MAX);
        for place in board.occupied().filter(|&place| board[place].is_piece()) {
            let (piece, worth) = (board[place], worths[board[place].kind().index()]);
            if !piece.belongs_to(side) {
                promise -= worth / 6;
            } else if rules.piece_type(piece.kind()).spec.pawn {
                let ranks_ahead = rules.geometry.ranks - 1 - rules.geometry.seen_by(side, place).rank();
                steps_to_promote = steps_to_promote.min(ranks_ahead as u32);
            } else {
                let mut routes = 0;
                position.routes(place, rules.profile(side, piece.kind()), Wanted::All, &mut |_| routes += 1);
                promise += worth / 2 + 8 * routes.min(8) + 280 / place.distance(king).max(2) as i32;
            }
        }
        let is_in_time = steps_to_promote <= position.moves_left_in_turn();
        promise + if is_in_time { 20 * (7 - steps_to_promote.min(6) as i32) } else { 0 }
    }
}

/// Best first, but without letting one strong move, after many idle ones, fill the beam.
fn sort_for_variety(growths: &mut [Growth]) {
    growths.sort_by_key(|growth| -growth.promise);
    let mut alike = HashMap::new();
    for growth in growths.iter_mut() {
        let better = alike.entry((growth.last.from(), growth.last.to())).or_insert(0);
        growth.promise -= SAMENESS * *better;
        *better += 1;
    }
    growths.sort_by_key(|growth| -growth.promise);
}
