//! From candidates to legal moves: listed, counted, or asked after one at a time.

use crate::frame::Pending;
use crate::{Action, Move, Position, Square, Visitor, Wanted, retain_from};

struct Counter(u64);

impl Visitor for Counter {
    #[inline(always)]
    fn square(&mut self, _: Square, is_open: bool) {
        self.0 += u64::from(is_open);
    }

    #[inline(always)]
    fn run(&mut self, _: Square, _: usize, length: u32) {
        self.0 += u64::from(length);
    }
}

impl Position {
    /// The choices open to the chooser. It does not ask whether the game is over.
    pub fn legal_moves(&mut self, moves: &mut Vec<Move>) {
        if self.rules.traits.is_listed { self.choices(moves) } else { self.safe_moves(moves) }
    }

    fn safe_moves(&mut self, moves: &mut Vec<Move>) {
        let (first, guard) = (moves.len(), self.guard());
        self.candidates(Wanted::All, moves);
        retain_from(moves, first, |candidate| self.is_safe(&guard, candidate));
    }

    /// The moves that the mover's pieces may make, whoever chooses among them.
    pub(crate) fn filtered_moves(&mut self, moves: &mut Vec<Move>) {
        let first = moves.len();
        self.candidates(Wanted::All, moves);
        if self.rules.spec.unambiguous {
            self.keep_unambiguous(first, moves);
        }
        let guard = self.guard();
        retain_from(moves, first, |candidate| self.is_safe(&guard, candidate));
        for index in 0..self.rules.list_filters.len() {
            self.filter_list(self.rules.list_filters[index], first, moves);
        }
        if moves.len() == first && !self.is_checked() {
            moves.extend(self.forced_pass());
        }
    }

    pub fn count_moves(&mut self) -> u64 {
        let guard = self.guard();
        let is_uniform = guard.is_calm()
            && !self.rules.traits.is_listed
            && !self.rules.traits.has_guarded_captures
            && self.en_passants().is_empty()
            && !self.must_drop();
        self.with_list(|position, doubtful| {
            if !is_uniform {
                position.legal_moves(doubtful);
                return doubtful.len() as u64;
            }
            let mut sure = Counter(0);
            for profile in &position.rules.profiles[position.now.mover] {
                for &from in position.board.squares_of(profile.piece) {
                    if position.is_simple(from, profile) && !position.is_tied(&guard, from) {
                        position.routes(from, profile, Wanted::All, &mut sure);
                    } else {
                        position.moves_of(from, profile, Wanted::All, doubtful);
                    }
                }
            }
            position.special_moves(doubtful);
            sure.0 + doubtful.iter().filter(|&&candidate| position.is_safe(&guard, candidate)).count() as u64
        })
    }

    pub fn has_legal_move(&mut self) -> bool {
        if !self.rules.traits.is_listed {
            return self.has_safe_move();
        }
        // No filter on the list leaves it empty.
        if self.now.pending == Pending::Nothing && !self.rules.spec.unambiguous && self.has_safe_move() {
            return true;
        }
        self.with_list(|position, moves| {
            position.choices(moves);
            !moves.is_empty()
        })
    }

    /// Stops at the first piece that has one.
    pub(crate) fn has_safe_move(&mut self) -> bool {
        let (guard, side) = (self.guard(), self.now.mover);
        self.with_list(|position, moves| {
            for kind in position.rules.kinds().take(if position.must_drop() { 0 } else { usize::MAX }) {
                let profile = position.rules.profile(side, kind);
                if let Some(&from) = position.board.squares_of(profile.piece).first() {
                    position.moves_of(from, profile, Wanted::All, moves);
                    if moves.drain(..).any(|candidate| position.is_safe(&guard, candidate)) {
                        return true;
                    }
                }
            }
            position.candidates(Wanted::All, moves);
            moves.iter().any(|&candidate| position.is_safe(&guard, candidate))
        })
    }

    /// Whether [`Position::candidates`] would give a move that may come from anywhere.
    pub fn is_candidate(&mut self, stray: Move) -> bool {
        self.with_list(|position, moves| {
            let (side, piece) = (position.now.mover, position.board[stray.from()]);
            match stray.action() {
                Action::Drop if stray.other().is_none() => return position.is_drop_candidate(stray),
                Action::Step | Action::Sweep | Action::Swap
                    if !piece.belongs_to(side) || position.must_drop() =>
                {
                    return false;
                }
                Action::Step | Action::Sweep | Action::Swap if position.en_passants().is_empty() => {
                    position.moves_of(
                        stray.from(),
                        position.rules.profile(side, piece.kind()),
                        Wanted::All,
                        moves,
                    );
                }
                Action::EnPassant if position.en_passants().is_empty() => return false,
                Action::Castle | Action::Pass => position.special_moves(moves),
                _ => position.candidates(Wanted::All, moves),
            }
            moves.contains(&stray)
        })
    }

    /// A move that takes the enemy's last royal piece, where the rules let it stand in check.
    #[inline(always)]
    pub fn royal_capture(&mut self) -> Option<Move> {
        let (side, from) = (self.now.mover, self.checker(!self.now.mover)?);
        self.with_list(|position, moves| {
            let wanted = if position.has_fire() { Wanted::All } else { Wanted::Captures };
            position.moves_of(from, position.rules.profile(side, position.board[from].kind()), wanted, moves);
            moves.iter().copied().find(|&capture| {
                position.after(capture, |after| after.board.royals(!side).is_empty())
                    && position.is_legal(capture)
            })
        })
    }

    pub fn is_legal(&mut self, stray: Move) -> bool {
        if !self.rules.traits.is_listed {
            return self.is_candidate(stray) && self.is_safe(&self.guard(), stray);
        }
        self.with_list(|position, moves| {
            position.choices(moves);
            moves.contains(&stray)
        })
    }
}
