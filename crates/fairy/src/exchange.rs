//! What a move wins or loses once both sides have captured on its square for as long as it pays.

use bismar_game::{BySide, Side};

use crate::{Move, Piece, Position, Square};

/// More attackers of one side than this make no difference.
const MOST: usize = 12;
const ROYAL_WORTH: i32 = 50_000;

/// The pieces that can capture on one square, each with its worth.
#[derive(Default)]
struct Attackers {
    target: Square,
    pieces: [(i32, Square); MOST],
    count: usize,
}

impl Attackers {
    #[inline]
    fn add(&mut self, worth: i32, from: Square) {
        if self.count < MOST && self.pieces[..self.count].iter().all(|piece| piece.1 != from) {
            self.pieces[self.count] = (worth, from);
            self.count += 1;
        }
    }

    #[inline]
    fn take_cheapest(&mut self) -> Option<(i32, Square)> {
        let cheapest = (0..self.count).min_by_key(|&index| self.pieces[index].0)?;
        self.count -= 1;
        self.pieces.swap(cheapest, self.count);
        Some(self.pieces[self.count])
    }
}

#[inline(always)]
fn stake(piece: Piece, worths: &[i32]) -> i32 {
    if piece.is_royal() { ROYAL_WORTH } else { worths[piece.kind().index()] }
}

impl Position {
    /// The mover's gain, where `worths` gives each kind's value. Pins are ignored, and so are hoppers that the
    /// exchange itself would free.
    pub fn exchange(&self, chosen: Move, worths: &[i32]) -> i32 {
        let (side, from, to) = (self.now.mover, chosen.from(), chosen.to());
        let mover = match chosen.becomes() {
            Some(kind) => self.rules.piece(side, kind),
            None => self.board[from],
        };
        let mut gain = self.victim_at_end(chosen).map_or(0, |victim| worths[victim.kind().index()]);
        if !chosen.is_direct() {
            gain += chosen
                .taken_on_the_way()
                .map(|victim| worths[self.board[victim].kind().index()])
                .sum::<i32>();
        }
        if chosen.is_step() {
            gain += worths[mover.kind().index()] - worths[self.board[from].kind().index()];
        }
        if !mover.is_piece() || !self.rules.traits.has_exchanges && gain > 0 {
            return gain;
        }

        // On two boards every capturer passes over, so each side captures on a board of its own.
        let landing = if chosen.is_step() { self.landing(to) } else { to };
        let mut attackers = BySide::<Attackers>::default();
        (attackers[side].target, attackers[!side].target) = (to, landing);
        self.uncover(from, to, worths, &mut attackers);
        self.gather(!side, chosen, mover, worths, &mut attackers[!side]);
        if attackers[!side].count == 0 {
            return gain;
        }
        self.gather(side, chosen, mover, worths, &mut attackers[side]);

        let (mut gains, mut depth) = ([0; 2 * MOST + 1], 0);
        let (mut at_stake, mut by) = (stake(mover, worths), !side);
        gains[0] = gain;
        while depth < 2 * MOST
            && let Some((next, attacker)) = attackers[by].take_cheapest()
        {
            depth += 1;
            gains[depth] = at_stake - gains[depth - 1];
            self.uncover(attacker, attackers[by].target, worths, &mut attackers);
            (at_stake, by) = (next, !by);
        }
        (0..depth).rev().fold(gains[depth], |reply, index| gains[index].min(-reply))
    }

    /// Adds the pieces of `by`'s that could capture once `mover` has made the move.
    #[inline(always)]
    fn gather(&self, by: Side, chosen: Move, mover: Piece, worths: &[i32], attackers: &mut Attackers) {
        let target = attackers.target;
        self.find_attacker(target, by, |from| {
            let is_gone = from == chosen.from() || chosen.via() == Some(from);
            // On two boards a royal piece must be safe on the one where it captures, too.
            let is_barred =
                || target != chosen.to() && self.board[from].is_royal() && self.is_attacked(target, !by);
            if !is_gone
                && !is_barred()
                && (self.rules.piece_filters.is_empty() || self.may_capture(from, target, by, mover))
            {
                attackers.add(stake(self.board[from], worths), from);
            }
            false
        });
    }

    /// Adds the slider that stands behind a piece that has left for `to`.
    #[inline(always)]
    fn uncover(&self, left: Square, to: Square, worths: &[i32], attackers: &mut BySide<Attackers>) {
        let Some(direction) = to.bearing(left) else { return };
        let behind = self.board.blocker(left, direction);
        let (piece, distance) = (self.board[behind], to.distance(behind));
        for by in Side::BOTH {
            if u32::from(self.rules.reach[by][piece.index()][direction]) >= distance
                && attackers[by].target == to
            {
                attackers[by].add(stake(piece, worths), behind);
            }
        }
    }
}
