//! What a move takes. A quick test by masks rules out most moves; the rest go point by point.

use bismar_game::Side;

use crate::board::piece_key;
use crate::points::bit;
use crate::rules::{KingArms, KingStrength, Shieldwall};
use crate::{ATTACKERS, Direction, Kind, Point, Tafl};

impl Tafl {
    /// Whether an enemy of `mover` stands beside `to`.
    #[inline(always)]
    pub(crate) fn touches_enemy(&self, mover: Side, to: Point) -> bool {
        let (enemies, row) = (self.board.pieces(!mover), to.row());
        let in_row = enemies.row(row);
        (in_row << 1 | in_row >> 1 | enemies.row(row + 1) | enemies.row(row.wrapping_sub(1)))
            & bit(to.column())
            != 0
    }

    /// False only if a piece of `mover` that lands on `to` takes nothing. It may be asked before the
    /// move is made: the point that the piece leaves is never a captor's.
    #[inline(always)]
    pub(crate) fn might_capture(&self, mover: Side, to: Point) -> bool {
        let (own, enemies) = (self.board.pieces(mover), self.board.pieces(!mover));
        let anvils = |row: usize| own.row(row) | self.layout().possible_anvils.row(row);
        let row = to.row();
        let (in_row, above, below) =
            (enemies.row(row), enemies.row(row + 1), enemies.row(row.wrapping_sub(1)));
        let closing = (in_row & anvils(row) << 1) << 1
            | (in_row & anvils(row) >> 1) >> 1
            | above & anvils(row + 2)
            | below & anvils(row.wrapping_sub(2))
            | (in_row << 1 | in_row >> 1 | above | below) & self.layout().shieldwall_landings.row(row);
        closing >> to.column() & 1 != 0
    }

    /// Takes whatever the piece that has just landed on `to` closes in.
    #[inline(never)]
    pub(crate) fn capture(&mut self, captor: Kind, to: Point) {
        if captor == Kind::King && !matches!(self.rules().king_arms, KingArms::Armed | KingArms::Hammer) {
            return;
        }
        let victims = Kind::man_of(!captor.side());
        let first = self.taken.len();
        for direction in Direction::ALL {
            let victim = to.step(direction);
            if self.piece_at(victim) == Some(victims)
                && self.is_against(victim.step(direction), victims, victim)
            {
                self.taken.push(victim);
            }
        }
        if self.layout().shieldwall_landings.contains(to) {
            self.take_shieldwalls(captor.side(), to, first);
        }
        // Removed only now, because the men fall together.
        for index in first..self.taken.len() {
            let victim = self.taken[index];
            self.board.toggle(victims.side(), victim);
            self.now.key ^= piece_key(victims, victim);
            self.now.men_taken += 1;
            self.now.quiet_plies = 0;
        }
        self.now.king_taken = captor == Kind::Attacker && self.takes_king(to);
    }

    /// Whether `point` holds a stationary captor of the `kind` on `victim`, or stands in for one.
    fn is_against(&self, point: Point, kind: Kind, victim: Point) -> bool {
        let (layout, rules) = (self.layout(), self.rules());
        let piece = self.piece_at(point);
        if piece.is_some_and(|piece| piece.side() != kind.side() && self.is_anvil(piece)) {
            return true;
        }
        if layout.camps.contains(point) {
            return rules.camps_hostile_to.contains(kind) && !layout.camps.contains(victim);
        }
        match piece {
            None => layout.hostile(kind).contains(point),
            Some(Kind::King) if point == layout.throne => {
                rules.occupied_throne_hostile_to.contains(kind)
                    || (rules.linnaean_capture && kind == Kind::Defender && self.attackers_beside(point) == 3)
            }
            Some(_) => false,
        }
    }

    fn is_anvil(&self, kind: Kind) -> bool {
        kind != Kind::King || matches!(self.rules().king_arms, KingArms::Armed | KingArms::Anvil)
    }

    fn attackers_beside(&self, point: Point) -> usize {
        Direction::ALL.iter().filter(|&&side| self.board.pieces(ATTACKERS).contains(point.step(side))).count()
    }

    /// Whether an attacker who stood on `to`, having just moved there, would take the king.
    pub fn takes_king(&self, to: Point) -> bool {
        let king = self.king();
        let Some(&onward) = Direction::ALL.iter().find(|&&direction| to.step(direction) == king) else {
            return false;
        };
        let is_closed = |direction: Direction| {
            let side = king.step(direction);
            self.is_against(side, Kind::King, king)
                || (self.rules().king_strength == KingStrength::Middleweight
                    && !side.is_on_board(self.size()))
        };
        is_closed(onward)
            && (!self.layout().king_strong.contains(king) || onward.across().into_iter().all(is_closed))
    }

    fn take_shieldwalls(&mut self, mover: Side, to: Point, first: usize) {
        let size = self.size();
        for outward in Direction::ALL {
            let [left, right] = outward.across();
            let beside = to.step(outward);
            if !beside.is_on_board(size) {
                self.take_shieldwall(mover, to.step(left), outward, to, first);
                self.take_shieldwall(mover, to.step(right), outward, to, first);
            } else if !self.rules().shieldwall_flank && !beside.step(outward).is_on_board(size) {
                self.take_shieldwall(mover, beside, outward, to, first);
            }
        }
    }

    /// Takes the men of the enemy row that runs through `member` along the `outward` edge, if it is closed.
    fn take_shieldwall(
        &mut self,
        mover: Side,
        member: Point,
        outward: Direction,
        landed: Point,
        first: usize,
    ) {
        let enemies = self.board.pieces(!mover);
        if !enemies.contains(member) {
            return;
        }
        let [along, back] = outward.across();
        let past_the_row = |direction: Direction| {
            let line = std::iter::successors(Some(member), |point| Some(point.step(direction)));
            line.take_while(|&point| enemies.contains(point)).last().unwrap_or(member).step(direction)
        };
        let ends = [past_the_row(back), past_the_row(along)];
        let row = std::iter::successors(Some(ends[0].step(along)), |point| Some(point.step(along)))
            .take_while(|&point| point != ends[1]);
        let is_captor = |point: Point| {
            point == landed
                || self.piece_at(point).is_some_and(|kind| kind.side() == mover && self.is_anvil(kind))
        };
        let closes = |end: Point| {
            is_captor(end) || (self.rules().shieldwall == Shieldwall::Corners && self.layout().is_corner(end))
        };
        if row.clone().nth(1).is_some()
            && ends.into_iter().all(closes)
            && row.clone().all(|point| is_captor(point.step(outward.reversed())))
        {
            for point in row {
                if point != self.king() && !self.taken[first..].contains(&point) {
                    self.taken.push(point);
                }
            }
        }
    }
}
