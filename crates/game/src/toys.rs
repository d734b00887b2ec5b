//! A solved game that breaks the habits of tafl and chess, to keep generic code honest.

use crate::{Game, MoveCode, Outcome, Side, mix};

/// One heap, no board. A turn is up to three moves by the same side, each taking one stone; after
/// the first the side may instead end its turn. Whoever takes the last stone wins, so at the start
/// of a turn the chooser loses exactly when the heap is a multiple of four.
#[derive(Clone, Debug)]
pub struct Heap {
    states: Vec<State>,
}

#[derive(Clone, Copy, Debug)]
struct State {
    stones: u32,
    taken_this_turn: u32,
    chooser: Side,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapMove {
    Take,
    EndTurn,
}

impl Heap {
    pub fn new(stones: u32) -> Self {
        Heap { states: vec![State { stones, taken_this_turn: 0, chooser: Side::A }] }
    }

    fn now(&self) -> State {
        self.states[self.states.len() - 1]
    }
}

impl Game for Heap {
    type Move = HeapMove;

    fn chooser(&self) -> Side {
        self.now().chooser
    }

    fn outcome(&self) -> Option<Outcome> {
        let taker = self.states.iter().rev().nth(1)?.chooser;
        (self.now().stones == 0).then_some(Outcome::win(taker, "last-stone"))
    }

    fn legal_moves(&self, moves: &mut Vec<HeapMove>) {
        moves.push(HeapMove::Take);
        if self.now().taken_this_turn > 0 {
            moves.push(HeapMove::EndTurn);
        }
    }

    fn play(&mut self, legal: HeapMove) {
        let mut next = self.now();
        if legal == HeapMove::Take {
            next.stones -= 1;
            next.taken_this_turn += 1;
        }
        if legal == HeapMove::EndTurn || next.taken_this_turn == 3 {
            next = State { taken_this_turn: 0, chooser: !next.chooser, ..next };
        }
        self.states.push(next);
    }

    fn undo(&mut self) {
        self.states.pop();
    }

    fn key(&self) -> u64 {
        let State { stones, taken_this_turn, chooser } = self.now();
        mix(stones.into(), u64::from(taken_this_turn) * 2 + chooser as u64)
    }

    fn encode(&self, legal: HeapMove) -> MoveCode {
        MoveCode(legal as u64)
    }

    fn decode(&self, code: MoveCode) -> Option<HeapMove> {
        [HeapMove::Take, HeapMove::EndTurn].into_iter().find(|&known| self.encode(known) == code)
    }

    fn move_text(&self, legal: HeapMove) -> String {
        format!("{legal:?}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Leaves, conformance, divide, perft};

    #[test]
    fn heap_keeps_the_contract() {
        conformance::check(&Heap::new(13), 1, 20, 100);
    }

    #[test]
    fn perft_stops_at_the_end_of_the_game() {
        // Take, take (the end); take, end the turn, take (the end).
        for leaves in [Leaves::Counted, Leaves::Played] {
            let counts = [0, 1, 2, 3, 4].map(|depth| perft(&mut Heap::new(2), depth, leaves));
            assert_eq!(counts, [1, 1, 2, 1, 0]);
            assert_eq!(divide(&mut Heap::new(2), 2, leaves), [("Take".to_owned(), 2)]);
        }
    }
}
