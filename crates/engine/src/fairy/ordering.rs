//! Which moves to try first.

use bismar_fairy::spec::{Drops, Rebirth};
use bismar_fairy::{Action, GRID, Man, Move, Position, Square, Wanted};

use super::evaluation::{Evaluation, PHASES};
use super::placement::Carried;
use super::schema::ORDER;
use super::tally::Pair;
use crate::judge::EVAL_UNITS;
use crate::search::Params;

const REPLY_SLOTS: usize = 1 << 15;
const SORTED: usize = 16;
const HISTORY_LIMIT: i32 = 8000;
/// An exchange that loses less than this is between equals.
const EVEN_TRADE: i32 = 50;

pub(super) struct Ordering {
    check: i32,
    square: i32,
    drop_penalty: i32,
    pawn_danger: i32,
    pub exchange_margin: i32,
    pub capture_surplus: i32,
    /// A position whose rough score lies this far outside the window is not surveyed.
    pub rough_margin: i32,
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
fn arriving(position: &Position, chosen: Move) -> Man {
    chosen.becomes().map_or(position.board()[chosen.from()], |kind| Man::new(position.mover(), kind))
}

impl Ordering {
    pub fn new(values: &[i32], kinds: usize) -> Ordering {
        let [check, square, drop_penalty, pawn_danger, exchange_margin, capture_surplus, rough_margin]: [i32;
            ORDER.len()] = std::array::from_fn(|index| values[Params::DECLARED.len() + index]);
        let (history, replies) = (vec![0; 4 * kinds * GRID], vec![0; REPLY_SLOTS]);
        Ordering {
            check,
            square,
            drop_penalty,
            pawn_danger,
            exchange_margin,
            capture_surplus,
            rough_margin,
            history,
            replies,
        }
    }

    #[inline(always)]
    fn slot(&self, man: Man, to: Square) -> usize {
        to.index() * (self.history.len() / GRID) + man.piece()
    }

    /// Where the replies to the last move begin. They lie together, and so share cache lines.
    #[inline(always)]
    fn replies_to(&self, position: &Position) -> usize {
        let last = position
            .last_move()
            .map_or(0, |last| position.board()[last.to()].piece() * GRID + last.to().index());
        last.wrapping_mul(0x9e37_79b1) >> 8 & (REPLY_SLOTS - 1)
    }

    #[inline(always)]
    fn history_at(&self, slot: usize, replies: usize) -> i32 {
        i32::from(self.history[slot]) + i32::from(self.replies[(replies + slot) % REPLY_SLOTS])
    }

    pub fn remember(&mut self, position: &Position, quiet: Move, bonus: i32) {
        let own = self.slot(arriving(position, quiet), quiet.to());
        let reply = (self.replies_to(position) + own) % REPLY_SLOTS;
        let bonus = bonus.clamp(-HISTORY_LIMIT / 4, HISTORY_LIMIT / 4);
        for entry in [&mut self.history[own], &mut self.replies[reply]] {
            *entry += (bonus - i32::from(*entry) * bonus.abs() / HISTORY_LIMIT) as i16;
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
        let target = board.royals(!side).first().copied();
        // Whoever chooses the enemy's move wants the worst.
        let (gain_sign, own_sign) = (position.chooser().sign(), position.chooser().sign() * side.sign());
        let (replies, mut origin) = (self.replies_to(position), (None, Pair::default(), 0));
        let mut rank = |chosen: Move| {
            let (from, to, man) = (chosen.from(), chosen.to(), arriving(position, chosen));
            let mut rank = self.history_at(self.slot(man, to), replies);
            if !man.is_man() || chosen.action() == Action::Pass {
                return rank - self.check;
            }
            let is_drop = chosen.action() == Action::Drop;
            // One man's moves come together, so what he leaves is worked out once.
            if !is_drop && origin.0 != Some(from) {
                let worth = placement.on(board[from], from) + placement.related(position, board[from], from);
                origin = (Some(from), worth, i32::from(pawn_attacks.contains(from)));
            }
            let (before, escape) = if is_drop { (placement.in_hand(man), 0) } else { (origin.1, origin.2) };
            let gain = placement.on(man, to) + placement.related(position, man, to) - before;
            rank += gain_sign
                * self.square
                * ((gain.mid * phase + gain.end * (PHASES - phase)) / (EVAL_UNITS * PHASES)).clamp(-400, 400);
            rank -= self.drop_penalty * i32::from(is_drop);
            if target.is_some_and(|target| position.might_attack(rules.profile(side, man.kind()), to, target))
            {
                rank += own_sign * self.check;
            }
            if carried.pawns[!side] > 0 && !rules.piece(man.kind()).spec.pawn {
                rank += own_sign * self.pawn_danger * (escape - i32::from(pawn_attacks.contains(to)));
            }
            rank
        };
        ranking.ranks.clear();
        ranking.ranks.extend(ranking.moves.iter().map(|&chosen| rank(chosen).clamp(-32_000, 32_000) as i16));
    }
}

/// What a move wins at once, in points.
#[inline(always)]
pub(super) fn gain(position: &Position, worths: &[i32], chosen: Move) -> i32 {
    let (rules, board) = (position.rules(), position.board());
    let worth = |man: Man| worths[man.kind().index()];
    let loss_of = |victim: Man| match rules.spec.rebirth {
        Rebirth::Anywhere => {
            worth(victim) - rules.piece(victim.kind()).reborn_as.map_or(0, |kind| worths[kind.index()])
        }
        _ if rules.spec.drops == Drops::Captures => 2 * worth(victim),
        _ => worth(victim) + 1000 * i32::from(victim.is_royal()),
    };
    let mut gain = position.victim_at_end(chosen).map_or(0, loss_of);
    if !chosen.is_direct() {
        gain += chosen.taken_on_the_way().map(|victim| loss_of(board[victim])).sum::<i32>();
    }
    if let Some(kind) = chosen.becomes().filter(|_| chosen.is_step()) {
        gain += worths[kind.index()] - worth(board[chosen.from()]);
    }
    if position.has_fire() && chosen.is_step() {
        gain += position.fuel(chosen.from(), chosen.to()).map(|cell| loss_of(board[cell])).sum::<i32>();
        gain -= worth(board[chosen.from()]) * i32::from(position.is_scorching(chosen.to(), position.mover()));
    }
    gain
}

/// Appends the candidates that may win something: captures, pawns' promotions, and a demon's every move.
#[inline(always)]
pub(super) fn noisy_candidates(position: &Position, moves: &mut Vec<Move>) {
    position.candidates(Wanted::Captures, moves);
    let (rules, board) = (position.rules(), position.board());
    for (piece, profile) in rules
        .pieces
        .iter()
        .zip(&rules.profiles[position.mover()])
        .filter(|_| !rules.spec.must_drop || board.men_in_hand(position.mover()) == 0)
    {
        let burns = position.has_fire() && rules.burners.contains(&profile.kind());
        if !(piece.spec.pawn || burns) {
            continue;
        }
        for &from in
            board.squares_of(profile.man).iter().filter(|&&from| burns || profile.may_promote_from(from))
        {
            let first = moves.len();
            position.moves_of(from, profile, Wanted::All, moves);
            let mut place = first;
            while place < moves.len() {
                if position.is_capture(moves[place]) || !burns && moves[place].becomes().is_none() {
                    moves.remove(place);
                } else {
                    place += 1;
                }
            }
        }
    }
}

/// Keeps, best first, those of the moves from `first` on that win something at once.
#[inline(always)]
pub(super) fn keep_gainful(position: &Position, worths: &[i32], first: usize, moves: &mut Vec<Move>) {
    let mut last = None;
    sort_best_first(first, moves, |chosen| {
        // Of a step's forms the first is the best promotion. A man who takes on the way can as well stay put.
        let route = Some((chosen.from(), chosen.to(), chosen.via()));
        let is_detour = !chosen.is_direct()
            && chosen.action() == Action::Step
            && chosen.via().is_some()
            && position.board()[chosen.to()].is_empty()
            && !position.rules().spec.bounce_after_capture;
        if std::mem::replace(&mut last, route) == route || is_detour || !chosen.is_step() {
            return None;
        }
        let stake = worths[position.board()[chosen.from()].kind().index()];
        Some(gain(position, worths, chosen)).filter(|&gain| gain > 0).map(|gain| gain - stake / 16)
    });
}

#[inline(always)]
pub(super) fn is_losing(position: &Position, worths: &[i32], capture: Move) -> bool {
    let worth = |place| worths[position.board()[place].kind().index()];
    let is_sure = position.victim_at_end(capture).is_some() && worth(capture.to()) >= worth(capture.from());
    !is_sure
        && (position.is_capture(capture) || !position.has_fire())
        && position.exchange(capture, worths) <= -EVEN_TRADE
}

/// Keeps the moves from `first` on that have a merit, with the best at their head in order.
#[inline(always)]
pub(super) fn sort_best_first(
    first: usize,
    moves: &mut Vec<Move>,
    mut merit: impl FnMut(Move) -> Option<i32>,
) {
    let (mut merits, mut kept) = ([0; SORTED], 0);
    for place in first..moves.len() {
        let chosen = moves[place];
        let Some(merit) = merit(chosen) else { continue };
        let mut at = kept.min(SORTED - 1);
        moves[first + kept] = chosen;
        if kept < SORTED || merits[at] < merit {
            moves.swap(first + at, first + kept);
            while at > 0 && merits[at - 1] < merit {
                (merits[at], moves[first + at]) = (merits[at - 1], moves[first + at - 1]);
                at -= 1;
            }
            (merits[at], moves[first + at]) = (merit, chosen);
        }
        kept += 1;
    }
    moves.truncate(first + kept);
}
