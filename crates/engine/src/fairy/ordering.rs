//! Which moves to try first.

use bismar_fairy::{Action, GRID, Move, Piece, Position, Square};

use super::evaluation::Evaluation;
use super::params::OrderParams;
use super::placement::Carried;
use super::tactics::prize_from;
use super::tally::Pair;

const REPLY_SLOTS: usize = 1 << 15;
/// What a history entry can reach, for each three of `search.history_limit`.
const HISTORY_SCALE: i32 = 250;

pub(super) struct Ordering {
    pub params: OrderParams,
    history_limit: i32,
    /// By piece and end square, how well such a move has done.
    history: Vec<i16>,
    /// The same in answer to the last move, hashed.
    replies: Vec<i16>,
}

/// The moves of one position, to be taken best first.
#[derive(Default)]
pub(super) struct Ranking {
    pub moves: Vec<Move>,
    /// Of 16 bits, since every processor can compare those eight at a time.
    ranks: Vec<i16>,
}

impl Ranking {
    /// Most nodes want only a few, so they are picked and not sorted.
    pub fn next(&mut self) -> Option<Move> {
        let best = self.ranks.iter().fold(i16::MIN, |best, &rank| best.max(rank));
        let place = self.ranks.iter().position(|&rank| rank == best).filter(|_| best > i16::MIN)?;
        self.ranks[place] = i16::MIN;
        Some(self.moves[place])
    }
}

/// The man who stands on a move's end cell after it.
#[inline(always)]
fn arriving(position: &Position, chosen: Move) -> Piece {
    chosen.becomes().map_or(position.board()[chosen.from()], |kind| Piece::new(position.mover(), kind))
}

impl Ordering {
    pub fn new(params: OrderParams, history_limit: i32, kinds: usize) -> Ordering {
        let history_limit = (history_limit * HISTORY_SCALE / 3).min(i16::MAX.into());
        Ordering { params, history_limit, history: vec![0; 4 * kinds * GRID], replies: vec![0; REPLY_SLOTS] }
    }

    #[inline(always)]
    fn slot(&self, man: Piece, to: Square) -> usize {
        to.index() * (self.history.len() / GRID) + man.index()
    }

    /// Where the replies to the last move begin. They lie together, and so share cache lines.
    #[inline(always)]
    fn replies_to(&self, position: &Position) -> usize {
        let last = position
            .last_move()
            .map_or(0, |last| position.board()[last.to()].index() * GRID + last.to().index());
        last.wrapping_mul(0x9e37_79b1) >> 8 & (REPLY_SLOTS - 1)
    }

    #[inline(always)]
    fn history_at(&self, slot: usize, replies: usize) -> i32 {
        i32::from(self.history[slot]) + i32::from(self.replies[(replies + slot) % REPLY_SLOTS])
    }

    pub fn remember(&mut self, position: &Position, quiet: Move, bonus: i32) {
        let own = self.slot(arriving(position, quiet), quiet.to());
        let reply = (self.replies_to(position) + own) % REPLY_SLOTS;
        let bonus = bonus.clamp(-self.history_limit / 4, self.history_limit / 4);
        for entry in [&mut self.history[own], &mut self.replies[reply]] {
            *entry += (bonus - i32::from(*entry) * bonus.abs() / self.history_limit) as i16;
        }
    }

    #[inline(always)]
    pub fn history_of(&self, position: &Position, chosen: Move) -> i32 {
        self.history_at(self.slot(arriving(position, chosen), chosen.to()), self.replies_to(position))
    }

    pub fn rank(
        &self,
        position: &Position,
        evaluation: &Evaluation,
        carried: &Carried,
        ranking: &mut Ranking,
    ) {
        let (rules, board, side) = (position.rules(), position.board(), position.mover());
        let (placement, phase) = (&evaluation.placement, evaluation.phase(carried));
        let pawn_attacks = &evaluation.pawns(carried).attacks[!side];
        let target = board.chief_royal(!side);
        // Whoever chooses the enemy's move wants the worst.
        let (gain_sign, own_sign) = (position.chooser().sign(), position.chooser().sign() * side.sign());
        let (replies, mut origin) = (self.replies_to(position), (None, Pair::default(), 0));
        let (moves_twice, mut last_capture, mut put_backs) = (position.may_move_twice(), None, 0);
        let mut rank = |chosen: Move| {
            let (from, to, man) = (chosen.from(), chosen.to(), arriving(position, chosen));
            let mut rank = self.history_at(self.slot(man, to), replies);
            if !man.is_piece() || chosen.action() == Action::Pass {
                return rank - self.params.check;
            }
            let is_drop = chosen.action() == Action::Drop;
            // One man's moves come together, so what he leaves is worked out once.
            if !is_drop && origin.0 != Some(from) {
                let worth = placement.worth(position, board[from], from);
                origin = (Some(from), worth, i32::from(pawn_attacks.contains(from)));
            }
            let (before, escape) = if is_drop { (placement.in_hand(man), 0) } else { (origin.1, origin.2) };
            let mut gain = placement.worth(position, man, to) - before;
            if !chosen.is_direct()
                && let Some((cell, reborn, place)) = position.put_back(chosen)
            {
                gain +=
                    placement.worth(position, reborn, place) - placement.worth(position, board[cell], cell);
                // Otherwise the many forms of one capture would crowd out all other moves.
                put_backs =
                    if last_capture.replace((from, to)) == Some((from, to)) { put_backs + 1 } else { 0 };
                rank -= self.params.drop_penalty * put_backs;
            }
            rank += gain_sign * self.params.square * gain.points(phase).clamp(-400, 400);
            rank -= self.params.drop_penalty * i32::from(is_drop);
            let to = if is_drop { to } else { position.landing(to) };
            if target
                .is_some_and(|target| position.seems_to_attack(rules.profile(side, man.kind()), to, target))
            {
                rank += own_sign * self.params.check;
            }
            if moves_twice {
                rank += self.params.preparation * prize_from(position, &evaluation.worths, man, to);
            } else if carried.pawns[!side] > 0 && !rules.piece_type(man.kind()).spec.pawn {
                rank += own_sign * self.params.pawn_danger * (escape - i32::from(pawn_attacks.contains(to)));
            }
            rank
        };
        ranking.ranks.clear();
        ranking.ranks.extend(ranking.moves.iter().map(|&chosen| rank(chosen).clamp(-32_000, 32_000) as i16));
    }
}

/// Puts the forms of each capture in order of where its victim is worth the least to his side.
pub(super) fn sort_put_backs(
    position: &Position,
    evaluation: &Evaluation,
    carried: &Carried,
    moves: &mut [Move],
) {
    let (phase, side) = (evaluation.phase(carried), position.mover());
    let capture = |chosen: &Move| (chosen.from(), chosen.to(), chosen.becomes());
    for forms in moves.chunk_by_mut(|one, other| capture(one) == capture(other)) {
        forms.sort_by_cached_key(|&form| {
            let (_, reborn, place) = position.put_back(form)?;
            let worth = evaluation.placement.worth(position, reborn, place).points(phase);
            // Equals go by the mover's own view of the board, or one colour would fare better.
            Some((-position.chooser().sign() * worth, position.rules().geometry.seen_by(side, place)))
        });
    }
}
