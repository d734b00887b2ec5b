//! Long routes that bend or pass through pieces: hooks, range jumps, area moves, tetrarchs and bouncers.

use crate::rules::{Power, Ways};
use crate::spec::JumpTakes;
use crate::{DIRECTIONS, Position, Profile, Square, SquareSet, Wanted};

type Visit<'a> = &'a mut dyn FnMut(Square);

impl Position {
    /// Shows `visit` where the routes end, whatever stands there. With `Captures` it may skip empty squares.
    pub(super) fn far_squares(
        &self,
        power: &Power,
        from: Square,
        profile: &Profile,
        wanted: Wanted,
        visit: Visit,
    ) {
        match *power {
            Power::Hook(ways) => ways.of(profile.side).for_each(|way| self.hook(from, way, wanted, visit)),
            Power::RangeJump(ways) => {
                ways.of(profile.side).for_each(|way| self.range_jump(from, profile, way, visit))
            }
            Power::Area(steps) => self.area(from, steps, visit),
            Power::Tetrarch => {
                Ways::ALL.of(profile.side).for_each(|way| self.tetrarch(from, way, wanted, visit))
            }
            Power::Bouncer(ways) => ways.of(profile.side).for_each(|way| self.rebound(from, way, visit)),
            _ => {}
        }
    }

    #[inline]
    fn slide(&self, from: Square, way: usize, wanted: Wanted, visit: Visit) {
        let gap = self.board.gap(from, way);
        let nearest = if wanted == Wanted::All { 1 } else { gap + 1 };
        (nearest..gap + 2).for_each(|distance| visit(from.along(way, distance)));
    }

    fn hook(&self, from: Square, way: usize, wanted: Wanted, visit: Visit) {
        self.slide(from, way, wanted, visit);
        for corner in (1..=self.board.gap(from, way)).map(|distance| from.along(way, distance)) {
            // Flipping a direction's lowest bit turns it by a right angle.
            self.slide(corner, way ^ 1, wanted, visit);
            self.slide(corner, way ^ 5, wanted, visit);
        }
    }

    /// A hook that sets out one way has only one corner to turn on.
    pub(super) fn hook_reaches(&self, from: Square, way: usize, target: Square) -> bool {
        let (step, journey) = (DIRECTIONS[way], from.vector_to(target));
        let (along, norm) = (step.x * journey.x + step.y * journey.y, step.x * step.x + step.y * step.y);
        if along <= 0 || along % norm != 0 {
            return false;
        }
        let (steps, gap) = ((along / norm) as u32, self.board.gap(from, way));
        let corner = from.along(way, steps);
        let is_open = |turn: usize| self.board.gap(corner, turn) + 1 >= corner.distance(target);
        steps <= gap + 1 && corner == target || steps <= gap && corner.bearing(target).is_some_and(is_open)
    }

    pub(super) fn range_jump(&self, from: Square, profile: &Profile, way: usize, visit: Visit) {
        let rank_on = |square: Square| self.rules.piece_type(self.board[square].kind()).spec.jump_rank;
        let (rank, mut at) =
            (self.rules.piece_type(profile.kind()).spec.jump_rank, self.board.blocker(from, way));
        while self.board[at].is_piece() && rank_on(at) < rank {
            at = self.board.blocker(at, way);
            let may_take = self.board[at].is_piece()
                && match self.rules.spec.jump_takes {
                    JumpTakes::Anything => true,
                    JumpTakes::LowerRanks => rank_on(at) < rank,
                    JumpTakes::AllButRoyals => !self.board[at].is_royal(),
                };
            if may_take {
                visit(at);
            }
        }
    }

    fn area(&self, from: Square, steps: u8, visit: Visit) {
        // The squares within two steps, from which a third may start.
        let (mut queue, mut count, mut seen) = ([(from, 1); 25], 1, SquareSet::default());
        seen.insert(from);
        for index in 0..queue.len() {
            let Some(&(at, step)) = queue[..count].get(index) else { break };
            for next in at.neighbours().filter(|&next| seen.insert(next)) {
                visit(next);
                if step < steps && self.board[next].is_empty() {
                    queue[count] = (next, step + 1);
                    count += 1;
                }
            }
        }
    }

    fn tetrarch(&self, from: Square, way: usize, wanted: Wanted, visit: Visit) {
        let [first, second, third] = [1, 2, 3].map(|distance| from.along(way, distance));
        if way.is_multiple_of(4) {
            visit(second);
            if self.board[second].is_empty() {
                visit(third);
            }
        } else if self.rules.geometry.places.contains(first) {
            self.slide(first, way, wanted, visit);
        }
    }

    /// The bouncer ends twice as far from the nearest piece, or the edge, as it began.
    fn rebound(&self, from: Square, way: usize, visit: Visit) {
        let distance = self.board.gap(from, way) + 1;
        if self.board.gap(from, way ^ 4) + 1 >= distance {
            visit(from.along(way ^ 4, distance));
        }
    }
}
