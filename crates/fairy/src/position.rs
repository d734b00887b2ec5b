//! A position with its history, and the making and unmaking of moves.

use std::sync::Arc;

use bismar_game::{KeyHistory, Side, mix};

use crate::board::Moment;
use crate::frame::{EnPassant, Extras, Frame};
use crate::spec::{Layers, Unit};
use crate::{Action, Board, Edit, Move, Piece, Rules, Square};

#[derive(Clone)]
pub struct Position {
    pub(crate) rules: Arc<Rules>,
    pub(crate) board: Board,
    pub(crate) now: Frame,
    pub(crate) past: Vec<Frame>,
    /// Each frame has a range of these.
    pub(crate) en_passants: Vec<EnPassant>,
    /// The keys of the frames that were played, and not merely tried.
    seen: KeyHistory,
    /// Lists to generate into, kept so that no node allocates.
    spare_lists: Vec<Vec<Move>>,
}

impl Position {
    /// An empty board. Call [`Position::begin`] once it is set up.
    pub(crate) fn empty(rules: Arc<Rules>) -> Position {
        Position {
            board: Board::new(&rules.geometry, rules.piece_types.len()),
            rules,
            now: Frame::first(Side::A),
            past: Vec::new(),
            en_passants: Vec::new(),
            seen: KeyHistory::default(),
            spare_lists: Vec::new(),
        }
    }

    /// Empties a board on which no move stands played. Call [`Position::begin`] once it is set up again.
    #[inline]
    pub(crate) fn clear(&mut self, mover: Side) {
        self.seen.pop();
        self.board.return_to(Moment::default());
        self.now = Frame::first(mover);
    }

    pub(crate) fn begin(&mut self) {
        self.now.before = self.board.moment();
        self.arrive();
    }

    #[inline(always)]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn shared_rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    #[inline(always)]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The side whose piece moves next.
    #[inline(always)]
    pub fn mover(&self) -> Side {
        self.now.mover
    }

    #[inline(always)]
    pub fn chooser(&self) -> Side {
        self.now.chooser
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.now.key
    }

    /// Equal for two positions only if the same play is open from both, repetition and move limits aside. The
    /// plain key leaves out the turn's number and a pass just made. None where the result of a mate hangs on the
    /// checks before it.
    #[inline]
    pub fn future_key(&self) -> Option<u64> {
        let (spec, endings) = (&self.rules.spec, &self.rules.endings);
        if endings.judges_mates && self.rules.piece_types.iter().any(|piece_type| piece_type.spec.shak) {
            return None;
        }
        let horizon = (spec.turn_lengths.len() as u32 - 1).max(2 * u32::from(spec.shrink_from_move));
        let parity = if self.rules.traits.has_own_choices { 0 } else { self.now.turn % 2 };
        let stage = u64::from(self.now.turn.min(horizon)) << 2 | u64::from(parity) << 1;
        Some(self.now.key ^ (stage | u64::from(self.follows_pass())).wrapping_mul(0xd6e8_feb8_6659_fd93))
    }

    #[inline(always)]
    pub fn is_in_check(&self) -> bool {
        self.now.checker.is_some()
    }

    #[inline(always)]
    pub fn last_move(&self) -> Option<Move> {
        self.now.last
    }

    /// What the last move did to the pieces.
    #[inline(always)]
    pub fn last_edits(&self) -> &[Edit] {
        self.board.edits_since(self.now.before)
    }

    /// The moves since a capture or a pawn's move, or those of a running count, and how many draw. The limit
    /// is 0 if there is none.
    #[inline]
    pub fn clock(&self) -> (u32, u32) {
        match (self.now.extras.count_limit, self.rules.spec.move_limit_in) {
            (0, Unit::Moves) => (self.now.clock.into(), self.rules.spec.move_limit.into()),
            (0, Unit::Turns) => (self.now.quiet_turns.into(), self.rules.spec.move_limit.into()),
            (limit, _) => (self.now.extras.count.into(), limit.into()),
        }
    }

    #[inline]
    pub fn checks_given(&self, side: Side) -> u32 {
        self.now.extras.checks[side].into()
    }

    pub fn move_number(&self) -> u32 {
        self.now.turn / 2 + 1
    }

    #[inline(always)]
    pub(crate) fn open_frame(&mut self, chosen: Move) {
        self.past.push(self.now);
        (self.now.last, self.now.before, self.now.has_captured) = (Some(chosen), self.board.moment(), false);
    }

    /// Takes back [`Position::apply`].
    #[inline(always)]
    pub(crate) fn close_frame(&mut self) {
        self.board.return_to(self.now.before);
        self.now = self.past.pop().expect("a move to take back");
        self.en_passants.truncate(self.now.en_passants.1 as usize);
    }

    /// Moves the pieces, and leaves the turn where it is.
    #[inline(always)]
    pub(crate) fn apply(&mut self, chosen: Move) {
        self.open_frame(chosen);
        self.move_pieces(chosen);
    }

    /// What a test says of the pieces as they would stand after a move.
    #[inline(always)]
    pub(crate) fn after<T>(&mut self, chosen: Move, test: impl FnOnce(&mut Position) -> T) -> T {
        self.apply(chosen);
        let answer = test(self);
        self.close_frame();
        answer
    }

    pub fn play(&mut self, chosen: Move) {
        self.open_frame(chosen);
        let made = if self.rules.traits.is_listed { self.negotiate(chosen) } else { Some(chosen) };
        if let Some(made) = made {
            self.now.last = Some(made);
            self.take_turn(made);
        }
        let is_final = self.now.clock == 0 && !self.rules.traits.recycles && self.now.has_captured;
        self.now.reversible =
            if is_final || chosen.action() == Action::Null { 0 } else { self.now.reversible + 1 };
        self.arrive();
    }

    #[inline]
    pub fn undo(&mut self) {
        self.seen.pop();
        self.close_frame();
    }

    #[inline(always)]
    fn arrive(&mut self) {
        self.now.checker = self.checker(self.now.mover);
        if self.rules.endings.keeps_count {
            self.update_counts();
        }
        self.now.key = self.board.key() ^ self.state_key();
        if !self.en_passants().is_empty() {
            self.now.key ^= self.en_passant_key();
        }
        let (key, ply) = (self.now.key, self.past.len());
        let latest = self.seen.occurrences(key, ply.saturating_sub(self.now.reversible as usize)..ply).next();
        (self.now.repeats, self.now.cycle) =
            latest.map_or((0, 0), |at| (self.past[at].repeats.saturating_add(1), (ply - at) as u32));
        self.seen.push(key, ply);
    }

    #[inline(always)]
    fn state_key(&self) -> u64 {
        let Frame { mover, extras: Extras { lion, swaps, checks, length, .. }, .. } = self.now;
        let mut key = 0x5bd1_e995_7f4a_7c15 * mover as u64;
        let counts = u64::from(u32::from_le_bytes([swaps.a, swaps.b, checks.a, checks.b]));
        let extras = counts | u64::from(length) << 32 | lion.map_or(0, |lion| lion.index() as u64 + 1) << 48;
        if extras != 0 {
            key ^= mix(extras, u64::MAX);
        }
        if self.rules.traits.has_long_turns || self.rules.traits.is_listed {
            key ^= self.turn_key();
        }
        key
    }

    /// Lends a list to generate into.
    #[inline(always)]
    pub(crate) fn with_list<T>(&mut self, work: impl FnOnce(&mut Position, &mut Vec<Move>) -> T) -> T {
        let mut list = self.spare_lists.pop().unwrap_or_default();
        let answer = work(self, &mut list);
        list.clear();
        self.spare_lists.push(list);
        answer
    }

    /// Whether a piece may be put on this square: on two boards, both must be free there.
    pub(crate) fn is_vacant(&self, square: Square) -> bool {
        self.board[square].is_empty()
            && (self.rules.geometry.ground(square.twin()) != square || self.board[square.twin()].is_empty())
    }

    /// The piece that a move takes on its end square, if any.
    #[inline(always)]
    pub fn victim_at_end(&self, chosen: Move) -> Option<Piece> {
        let piece = self.board[chosen.to()];
        let is_shared =
            || !piece.belongs_to(!self.now.mover) && self.rules.spec.layers == Layers::SharedCells;
        (piece.is_piece() && chosen.is_step() && chosen.to() != chosen.from() && !is_shared())
            .then_some(piece)
    }

    /// The squares on which a move captures, in order.
    #[inline]
    pub fn victims(&self, chosen: Move) -> impl Iterator<Item = Square> + use<> {
        chosen.taken_on_the_way().chain(self.victim_at_end(chosen).map(|_| chosen.to()))
    }

    #[inline]
    pub fn is_capture(&self, chosen: Move) -> bool {
        self.victim_at_end(chosen).is_some() || chosen.is_step() && chosen.via().is_some()
    }
}
