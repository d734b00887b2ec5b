//! The stipulations as their definitions read, with no table, no bound and no choice of moves.

use bismar_fairy::{Move, Position};
use bismar_solver::problem::{Goal, Play, Stipulation};

pub struct Twin {
    pub position: Position,
    pub stipulation: Stipulation,
    pub target: Option<Position>,
}

impl Twin {
    fn moves(&mut self) -> Vec<Move> {
        let mut moves = Vec::new();
        if self.position.plain_outcome().is_none() {
            self.position.legal_moves(&mut moves);
        }
        moves
    }

    fn after<T>(&mut self, legal: Move, ask: impl FnOnce(&mut Twin) -> T) -> T {
        self.position.play(legal);
        let answer = ask(self);
        self.position.undo();
        answer
    }

    fn stands(&mut self) -> bool {
        let (mut moves, is_checked) = (Vec::new(), self.position.is_checked());
        if self.stipulation.goal == if is_checked { Goal::Mate } else { Goal::Stalemate } {
            self.position.legal_moves(&mut moves);
        }
        let board = self.position.board();
        let shows = |target: &Position| {
            let look = |piece: bismar_fairy::Piece| (piece.index(), piece.is_royal());
            target.rules().geometry.places.iter().all(|at| look(board[at]) == look(target.board()[at]))
        };
        match self.stipulation.goal {
            Goal::Mate => is_checked && moves.is_empty(),
            Goal::Stalemate => !is_checked && moves.is_empty(),
            Goal::Check => is_checked,
            Goal::Diagram => self.target.as_ref().is_some_and(shows),
        }
    }

    fn finishes(&mut self) -> u64 {
        self.moves().into_iter().filter(|&legal| self.after(legal, Twin::stands)).count() as u64
    }

    /// Each first move with the number of its solutions.
    pub fn solve(&mut self) -> Vec<(Move, u64)> {
        let Stipulation { play, is_series, moves, has_half_move, .. } = self.stipulation;
        let firsts = if play == Play::Reflex && self.finishes() > 0 { Vec::new() } else { self.moves() };
        let count = |twin: &mut Twin| match play {
            _ if is_series => twin.series(moves - 1),
            Play::Help => twin.help(2 * moves + u32::from(has_half_move) - 1),
            _ => twin.defence_fails(moves - 1).into(),
        };
        firsts.into_iter().map(|first| (first, self.after(first, count))).filter(|it| it.1 > 0).collect()
    }

    fn may_end(&self, left: u32) -> bool {
        left == 0 || !self.stipulation.is_exact
    }

    fn attack_succeeds(&mut self, left: u32) -> bool {
        let play = self.stipulation.play;
        match play {
            Play::Forced if self.may_end(left) && self.stands() => true,
            Play::Reflex if self.finishes() > 0 => false,
            _ => {
                left > 0
                    && self
                        .moves()
                        .into_iter()
                        .any(|legal| self.after(legal, |it| it.defence_fails(left - 1)))
            }
        }
    }

    fn defence_fails(&mut self, left: u32) -> bool {
        let play = self.stipulation.play;
        match play {
            Play::Direct if self.stands() => self.may_end(left),
            Play::Reflex if self.finishes() > 0 => self.may_end(left),
            _ => {
                let moves = self.moves();
                !moves.is_empty()
                    && moves.into_iter().all(|legal| self.after(legal, |it| it.attack_succeeds(left)))
            }
        }
    }

    fn help(&mut self, left: u32) -> u64 {
        let ends = u64::from(left.is_multiple_of(2) && self.may_end(left) && self.stands());
        let moves = if left > 0 { self.moves() } else { Vec::new() };
        ends + moves.into_iter().map(|legal| self.after(legal, |it| it.help(left - 1))).sum::<u64>()
    }

    fn series(&mut self, left: u32) -> u64 {
        let ends = match self.stipulation.play {
            _ if !self.may_end(left) => 0,
            Play::Direct => self.stands().into(),
            Play::Help => self.finishes(),
            _ => u64::from(self.finishes() == self.moves().len().max(1) as u64),
        };
        if left == 0 || self.position.is_checked() || self.position.plain_outcome().is_some() {
            return ends;
        }
        let mut moves = Vec::new();
        ends + self.after(Move::NULL, |again| {
            again.position.legal_moves(&mut moves);
            moves.iter().map(|&legal| again.after(legal, |it| it.series(left - 1))).sum::<u64>()
        })
    }
}
