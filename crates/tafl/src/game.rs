use std::sync::Arc;

use bismar_game::{Game, KeyHistory, MoveCode, Outcome, Side, mix, with_kernels};

use crate::berserk::Berserker;
use crate::board::piece_key;
use crate::rules::{NoMove, Repetition};
use crate::specials::special_key;
use crate::{Board, DEFENDERS, Kind, Layout, Move, Piece, Point, Position, Rules, Size};

const TURN_KEY: u64 = mix(1, 0);

/// A game of tafl in progress.
#[derive(Clone, Debug)]
pub struct Tafl {
    layout: Arc<Layout>,
    pub(crate) board: Board,
    turn: Side,
    pub(crate) now: Ply,
    /// From the start on.
    earlier: Vec<Ply>,
    /// Every man taken so far, in order.
    pub(crate) taken: Vec<Point>,
    /// The present key is entered once a move has been tried from it, so that the next need not do that again.
    seen: KeyHistory,
    /// That of the layout, which every move asks. The fields below are kept only if it is true.
    pub(crate) has_specials: bool,
    pub(crate) berserker: Option<Berserker>,
    /// One for each of the `earlier` plies.
    pub(crate) earlier_berserkers: Vec<Option<Berserker>>,
    /// What each of the `taken` men was.
    pub(crate) taken_pieces: Vec<Piece>,
}

/// A position's own facts, and how it was reached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ply {
    pub key: u64,
    pub last_move: Move,
    /// Plies since the start or the last capture. It stops counting at its maximum.
    pub quiet_plies: u16,
    pub men_taken: u8,
    pub king_taken: bool,
}

impl Tafl {
    /// `position` must have exactly one king, and sides from 5 to 19. A berserker who could not go on is ignored.
    pub fn new(rules: &Rules, position: &Position) -> Tafl {
        let turn_key = if position.turn == DEFENDERS { TURN_KEY } else { 0 };
        let keys =
            position.pieces.iter().map(|(&at, &piece)| piece_key(piece.kind, at) ^ special_key(piece, at));
        let (key, layout) = (keys.fold(turn_key, |key, part| key ^ part), Layout::new(rules, position));
        let mut game = Tafl {
            has_specials: layout.has_specials,
            layout: Arc::new(layout),
            board: Board::new(position),
            turn: position.turn,
            now: Ply { key, last_move: Move::PASS, quiet_plies: 0, men_taken: 0, king_taken: false },
            earlier: Vec::new(),
            taken: Vec::new(),
            seen: KeyHistory::default(),
            berserker: None,
            earlier_berserkers: Vec::new(),
            taken_pieces: Vec::new(),
        };
        if let Some(at) = position.berserker
            && let Some(piece) = game.piece_at(at).filter(|piece| piece.side() == position.turn)
        {
            game.go_berserk(piece, at);
        }
        game
    }

    /// Puts these pieces in place of all that stand, in a game of which no move stands played. One is the king, and
    /// the others are among the layout's.
    pub fn set_up(&mut self, pieces: impl Iterator<Item = (Point, Piece)>, turn: Side) {
        self.seen.pop();
        self.board.clear(self.size());
        (self.turn, self.berserker, self.now.key) =
            (turn, None, if turn == DEFENDERS { TURN_KEY } else { 0 });
        for (at, piece) in pieces {
            self.board.put(at, piece);
            self.now.key ^= piece_key(piece.kind, at) ^ special_key(piece, at);
        }
    }

    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.layout.rules
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.layout.size
    }

    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    #[inline]
    pub fn turn(&self) -> Side {
        self.turn
    }

    /// A king who has been taken stays on his point.
    #[inline]
    pub fn king(&self) -> Point {
        self.board.king()
    }

    #[inline]
    pub fn kind_at(&self, point: Point) -> Option<Kind> {
        self.board.kind_at(point)
    }

    #[inline]
    pub fn piece_at(&self, point: Point) -> Option<Piece> {
        self.board.piece_at(point)
    }

    pub fn position(&self) -> Position {
        let pieces = Point::all(self.size()).filter_map(|point| Some((point, self.piece_at(point)?)));
        Position { size: self.size(), pieces: pieces.collect(), turn: self.turn, berserker: self.berserker() }
    }

    /// The number of moves played.
    #[inline]
    pub fn plies(&self) -> usize {
        self.earlier.len()
    }

    /// Plies since the start or the last capture.
    #[inline]
    pub fn quiet_plies(&self) -> u32 {
        self.now.quiet_plies.into()
    }

    #[inline]
    pub fn last_move(&self) -> Option<Move> {
        (self.plies() > 0).then_some(self.now.last_move)
    }

    /// The last move of the side to move, or else a pass.
    #[inline]
    pub(crate) fn previous_move(&self) -> Move {
        self.earlier.last().map_or(Move::PASS, |ply| ply.last_move)
    }

    /// The points of the men that the last move took. A mercenary is still there.
    #[inline]
    pub fn last_captures(&self) -> &[Point] {
        &self.taken[self.taken.len() - usize::from(self.now.men_taken)..]
    }

    /// How often this position has stood before, with the same side to move.
    #[inline]
    pub fn repeats(&self) -> usize {
        if self.seen.may_contain(self.now.key) { self.count_earlier(self.now.key) } else { 0 }
    }

    /// Whether this position also stood at most `plies` ago.
    #[inline]
    pub fn recurs_within(&self, plies: usize) -> bool {
        self.occurrences(self.now.key, plies).next().is_some()
    }

    fn count_earlier(&self, key: u64) -> usize {
        self.occurrences(key, self.now.quiet_plies.into()).count()
    }

    /// The plies at which `key` stood, among the last so many.
    #[inline]
    fn occurrences(&self, key: u64, plies: usize) -> impl Iterator<Item = usize> {
        self.seen.occurrences(key, self.plies().saturating_sub(plies)..self.plies())
    }

    #[inline]
    pub(crate) fn may_not_repeat(&self, side: Side) -> bool {
        match self.rules().repetition {
            Repetition::Illegal => true,
            Repetition::IllegalForDefenders => side == DEFENDERS,
            _ => false,
        }
    }

    /// The slide that takes back the mover's previous one, if it makes the repetition rule apply.
    #[inline]
    pub fn repeating_slide(&self) -> Option<Move> {
        let back = self.previous_move().reversed();
        (self.would_repeat(back) && self.can_slide(back) && !self.may_not_repeat(self.turn)).then_some(back)
    }

    /// Whether the repetition rule would apply after `slide`, supposing that it takes nothing.
    #[inline]
    pub(crate) fn would_repeat(&self, slide: Move) -> bool {
        let kind = self.board.kind_of(self.turn, slide.from());
        let mut key = self.now.key ^ TURN_KEY ^ piece_key(kind, slide.from()) ^ piece_key(kind, slide.to());
        if self.has_specials {
            key ^= self.special_change(self.turn, slide);
        }
        self.seen.may_contain(key) && self.count_earlier(key) + 1 >= self.rules().repetition_count.into()
    }

    fn repeats_too_often(&self, slide: Move) -> bool {
        self.would_repeat(slide) && {
            let mut after = self.clone();
            after.play(slide);
            after.now.men_taken == 0 && !after.now.king_taken
        }
    }

    /// The legal moves but for a pass.
    #[inline]
    pub(crate) fn legal_slides(&self, moves: &mut Vec<Move>) {
        if self.may_not_repeat(self.turn) {
            self.for_each_piece(self.turn, |from, targets| {
                targets.for_each(from, |to| {
                    moves.extend(Some(Move::new(from, to)).filter(|&slide| !self.repeats_too_often(slide)));
                });
            });
        } else {
            // For the instructions that count and find bits.
            with_kernels!(self.layout.kernels, _simd => {
                self.for_each_piece(self.turn, #[inline(always)] |from, targets| targets.list(from, moves));
            });
        }
    }

    #[inline]
    pub(crate) fn has_legal_slide(&self) -> bool {
        if self.may_not_repeat(self.turn) { self.has_fresh_slide() } else { self.has_slide(self.turn) }
    }

    #[cold]
    fn has_fresh_slide(&self) -> bool {
        let mut found = false;
        self.for_each_piece(self.turn, |from, targets| {
            targets.for_each(from, |to| found = found || !self.repeats_too_often(Move::new(from, to)));
        });
        found
    }

    /// Shifts a piece of `kind` and gives the move to the other side.
    #[inline(always)]
    pub(crate) fn advance(&mut self, kind: Kind, legal: Move) {
        let (mover, Ply { key, quiet_plies, .. }) = (self.turn, self.now);
        if self.seen.count() == self.plies() {
            self.seen.push(key, self.plies());
        }
        self.turn = !mover;
        self.earlier.push(self.now);
        // A pass goes from a point of the border to itself, so it changes neither the board nor its key.
        self.now = Ply {
            key: key ^ TURN_KEY ^ piece_key(kind, legal.from()) ^ piece_key(kind, legal.to()),
            last_move: legal,
            quiet_plies: quiet_plies.saturating_add(1),
            men_taken: 0,
            king_taken: false,
        };
        self.board.slide(mover, legal);
    }

    /// Undoes [`Tafl::advance`].
    #[inline(always)]
    pub(crate) fn retreat(&mut self, mover: Side, undone: Move) {
        if self.seen.count() > self.plies() {
            self.seen.pop();
        }
        self.now = self.earlier.pop().expect("a move to take back");
        self.turn = mover;
        self.board.slide(mover, undone.reversed());
    }

    pub(crate) fn give_turn(&mut self, side: Side) {
        if std::mem::replace(&mut self.turn, side) != side {
            self.now.key ^= TURN_KEY;
        }
    }
}

impl Game for Tafl {
    type Move = Move;

    #[inline]
    fn chooser(&self) -> Side {
        self.turn
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        self.find_outcome()
    }

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        let before = moves.len();
        self.legal_slides(moves);
        if moves.len() == before && self.rules().no_move == NoMove::Pass {
            moves.push(Move::PASS);
        }
    }

    #[inline]
    fn count_moves(&self) -> u64 {
        if self.may_not_repeat(self.turn) {
            let mut moves = Vec::new();
            self.legal_moves(&mut moves);
            return moves.len() as u64;
        }
        self.count_slides(self.turn).max((self.rules().no_move == NoMove::Pass).into()).into()
    }

    fn count_replies(&mut self, moves: &[Move]) -> u64 {
        let (quiet, others) = self.count_quiet_replies(moves);
        quiet + others.into_iter().map(|other| self.count_replies_to(other)).sum::<u64>()
    }

    #[inline]
    fn is_legal(&self, candidate: Move) -> bool {
        if candidate == Move::PASS {
            return self.rules().no_move == NoMove::Pass && !self.has_legal_slide();
        }
        self.can_slide(candidate) && !(self.may_not_repeat(self.turn) && self.repeats_too_often(candidate))
    }

    /// A search may also play a pass that is not legal, to see what the other side threatens.
    #[inline(always)]
    fn play(&mut self, legal: Move) {
        if self.has_specials {
            std::hint::cold_path();
            return self.play_special(legal);
        }
        let (mover, kind) = (self.turn, self.board.kind_of(self.turn, legal.from()));
        let might_capture = self.touches_enemy(mover, legal.to()) && self.might_capture(mover, legal.to());
        self.advance(kind, legal);
        if might_capture {
            self.capture(kind, legal.to());
        }
    }

    #[inline(always)]
    fn undo(&mut self) {
        if self.has_specials {
            std::hint::cold_path();
            return self.undo_special();
        }
        let undone = self.now;
        for _ in 0..undone.men_taken {
            self.board.toggle(self.turn, self.taken.pop().expect("a man that the move took"));
        }
        self.retreat(!self.turn, undone.last_move);
    }

    #[inline]
    fn key(&self) -> u64 {
        self.now.key
    }

    fn encode(&self, legal: Move) -> MoveCode {
        legal.code(self.size())
    }

    fn decode(&self, code: MoveCode) -> Option<Move> {
        Move::from_code(code, self.size()).filter(|&decoded| decoded.code(self.size()) == code)
    }

    fn move_text(&self, legal: Move) -> String {
        legal.to_string()
    }
}
