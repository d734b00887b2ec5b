//! Capture by standing on both sides of enemies, or between two.

use crate::spec::Capture;
use crate::{Cells, Position, Square};

impl Position {
    pub(super) fn take_by_flanking(&mut self, at: Square) {
        let (side, board) = (self.now.mover, &self.board);
        let has_gaps = self.rules.spec.capture == Capture::FlankWithGaps;
        let next = move |from: Square, way: usize| {
            if has_gaps { board.blocker(from, way) } else { from.along(way, 1) }
        };
        let line = |way: usize| {
            std::iter::successors(Some(next(at, way)), move |&cell| {
                board[cell].is_man().then(|| next(cell, way))
            })
        };
        let is_enemy = |cell: &Square| self.board[*cell].belongs_to(!side);
        let is_friend = |cell: &Square| self.board[*cell].is_man() && !is_enemy(cell);
        let mut taken = Cells::default();
        for way in 0..8 {
            if line(way).find(|cell| !is_enemy(cell)).is_some_and(|end| is_friend(&end)) {
                taken = taken.iter().chain(line(way).take_while(is_enemy)).collect();
            }
            let end_of_friends = |way: usize| line(way).find(|cell| !is_friend(cell)).filter(is_enemy);
            if let (Some(end), Some(_)) = (end_of_friends(way), end_of_friends(way ^ 4)) {
                taken.insert(end);
            }
        }
        for cell in taken.iter() {
            self.take_off(cell);
        }
    }

    pub(super) fn take_off(&mut self, cell: Square) {
        let victim = self.board.lift(cell);
        self.keep_captured(victim);
        self.note_capture();
    }
}
