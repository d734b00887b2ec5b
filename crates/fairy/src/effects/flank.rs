//! Capture by standing on both sides of enemies, or between two.

use crate::rules::Assumption::*;
use crate::rules::Mechanism;
use crate::spec::Capture;
use crate::{Position, Square, SquareSet};

pub(super) fn flanking() -> Mechanism {
    Mechanism::ruling_out(&[PlainCaptures, CapturesByMoving]).needs(
        &[OneLayer, FlatBoard, SquareTiling],
        "capture by flanking needs a single flat board of squares",
    )
}

impl Position {
    pub(super) fn take_by_flanking(&mut self, at: Square) {
        let (side, board) = (self.now.mover, &self.board);
        let has_gaps = self.rules.spec.capture == Capture::FlankWithGaps;
        let next = move |from: Square, way: usize| {
            if has_gaps { board.blocker(from, way) } else { from.along(way, 1) }
        };
        let line = |way: usize| {
            std::iter::successors(Some(next(at, way)), move |&square| {
                board[square].is_piece().then(|| next(square, way))
            })
        };
        let is_enemy = |square: &Square| self.board[*square].belongs_to(!side);
        let is_friend = |square: &Square| self.board[*square].is_piece() && !is_enemy(square);
        let mut taken = SquareSet::default();
        for way in 0..8 {
            if line(way).find(|square| !is_enemy(square)).is_some_and(|end| is_friend(&end)) {
                taken = taken.iter().chain(line(way).take_while(is_enemy)).collect();
            }
            let end_of_friends = |way: usize| line(way).find(|square| !is_friend(square)).filter(is_enemy);
            if let (Some(end), Some(_)) = (end_of_friends(way), end_of_friends(way ^ 4)) {
                taken.insert(end);
            }
        }
        for square in taken.iter() {
            self.take_off(square);
        }
    }

    pub(super) fn take_off(&mut self, square: Square) {
        let victim = self.board.lift(square);
        self.keep_captured(victim);
        self.note_capture();
    }
}
