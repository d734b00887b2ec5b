//! The moves that may give check, for a search that wants no others.

use crate::rules::profile::Aim;
use crate::safety::Area;
use crate::{Action, Move, Position, Square, Wanted, retain_from};

/// The enemy's royal piece, which no route reaches yet.
struct Quarry {
    king: Square,
    /// A move that leaves it may open a route that can be blocked, and one that enters it may give a hopper a hurdle.
    danger: Area,
}

impl Position {
    /// Appends the legal moves that give check, and perhaps other legal moves.
    pub fn checking_moves(&mut self, moves: &mut Vec<Move>) {
        let Some(quarry) = self.quarry() else { return self.legal_moves(moves) };
        let first = moves.len();
        if self.rules.traits.is_listed {
            self.legal_moves(moves);
            return retain_from(moves, first, |legal| self.may_give_check(&quarry, legal));
        }
        self.candidates(Wanted::All, moves);
        retain_from(moves, first, |candidate| self.may_give_check(&quarry, candidate));
        if moves.len() > first {
            let guard = self.guard();
            retain_from(moves, first, |candidate| self.is_safe(&guard, candidate));
        }
    }

    /// None if any move at all might give check.
    #[inline(always)]
    fn quarry(&self) -> Option<Quarry> {
        let (rules, side) = (&*self.rules, self.now.mover);
        let &[king] = self.board.royals(!side) else { return None };
        let is_by_routes = rules.traits.has_plain_steps
            && rules.traits.sides_alternate
            && !rules.traits.has_self_checks
            && rules.emperors.is_empty();
        // A filter may hold back a route, until some far move lifts it.
        let is_reached = || self.find_attacker(king, side, |_| true).is_some();
        if !is_by_routes || !(rules.traits.has_plain_checks && rules.traits.has_check_rule) && is_reached() {
            return None;
        }
        let mut danger = Area::default();
        for &kind in &rules.blockable {
            let profile = rules.profile(side, kind);
            for &from in self.board.squares_of(profile.piece) {
                if matches!(self.aim(profile, from, king), Aim::Roundabout | Aim::Perhaps) {
                    if profile.wanders {
                        return None;
                    }
                    danger.add_between(from, king);
                }
            }
        }
        Some(Quarry { king, danger })
    }

    #[inline(always)]
    fn may_give_check(&self, quarry: &Quarry, candidate: Move) -> bool {
        let (rules, side, king) = (&*self.rules, self.now.mover, quarry.king);
        let (from, to) = (candidate.from(), candidate.to());
        if !candidate.is_direct() || quarry.danger.contains(from) || quarry.danger.contains(to) {
            return true;
        }
        if let Some(kind) = candidate.becomes() {
            return candidate.action() != Action::Drop
                || self.might_attack(rules.profile(side, kind), to, king);
        }
        let (kind, victim) = (self.board[from].kind(), self.board[to]);
        let may_change = || {
            rules.traits.has_effects
                || !rules.piece_type(kind).promotes_to.is_empty()
                || rules.piece_type(victim.kind()).gives.is_some()
        };
        let uncovers = |direction: usize| {
            let behind = self.board.blocker(from, direction);
            u32::from(rules.reach[side][self.board[behind].index()][direction]) >= king.distance(behind)
                && self.board.blocker(king, direction) == from
        };
        self.might_attack(rules.profile(side, kind), to, king)
            || king.bearing(from).is_some_and(uncovers)
            || victim.is_piece() && may_change()
    }
}
