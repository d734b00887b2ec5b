//! Turns of several moves.

use bismar_game::{Side, mix};

use crate::rules::Assumption::*;
use crate::rules::{ListFilter, Mechanism};
use crate::spec::{AllMoved, Equidistant, Royalty, Sides, Spec, StuckInTurn, TurnCheck};
use crate::{Action, Move, Piece, Position, Square, SquareSet};

pub(crate) fn turn_lengths(spec: &Spec) -> Option<Mechanism> {
    let lengths = &spec.turn_lengths;
    (*lengths != [1]).then(|| {
        Mechanism::ruling_out(&[SingleMoveTurns])
            .rules_out_if(lengths.iter().any(|&length| length >= 3), &[ShortTurns])
            .refused_if(lengths.is_empty() || lengths.contains(&0), &[], "every turn needs a move")
    })
}

pub(crate) fn progressive(spec: &Spec) -> Option<Mechanism> {
    spec.progressive.then(|| Mechanism::ruling_out(&[SingleMoveTurns, ShortTurns, BoundedTurns]))
}

pub(crate) fn sputniks(spec: &Spec) -> Option<Mechanism> {
    (!spec.sputniks.is_empty()).then(|| {
        Mechanism::ruling_out(&[SingleMoveTurns, PlainRoutes])
            .needs(&[SingleMoveTurns, OwnPieces], "sputniks set the length of a turn themselves")
    })
}

pub(crate) fn first_chooser(spec: &Spec) -> Option<Mechanism> {
    (spec.first_chooser != Sides::None).then(|| {
        Mechanism::ruling_out(&[OwnPieces, IndependentMoves])
            .needs(&[BoundedTurns], "it is unknown how growing turns combine with alternating colours")
            .refused_if(spec.first_chooser == Sides::Both, &[], "only one side can choose first")
    })
}

pub(crate) fn equidistant(spec: &Spec) -> Option<Mechanism> {
    match spec.equidistant {
        Equidistant::None => None,
        Equidistant::KingSteps | Equidistant::Euclidean => Some(
            Mechanism::filtering_list(&[ListFilter::Equidistant])
                .rules_out(&[IndependentTurns])
                .needs(&[OwnPieces], "these both decide who picks a move"),
        ),
    }
}

pub(crate) fn equidistant_forfeit(spec: &Spec) -> Option<Mechanism> {
    let ends_in_single_moves = spec.turn_lengths.last() == Some(&1) && !spec.progressive;
    spec.equidistant_forfeit.then(|| {
        Mechanism::ruling_out(&[]).refused_if(
            ends_in_single_moves,
            &[],
            "a turn of one move has none to spare",
        )
    })
}

pub(crate) fn moves_per_piece(spec: &Spec) -> Option<Mechanism> {
    let mut filters = Vec::from_iter((spec.first_chooser != Sides::None).then_some(ListFilter::Fresh));
    match spec.all_moved {
        AllMoved::EndsTurn | AllMoved::NewRound => {}
        AllMoved::CatchUp => filters.push(ListFilter::LeastMoved),
    }
    (spec.moves_per_man > 0).then(|| {
        Mechanism::filtering_list(&filters).rules_out(&[PlainRoutes]).refused_if(
            !has_several_moves(spec),
            &[],
            "it needs turns of several moves",
        )
    })
}

pub(crate) fn turn_check(spec: &Spec) -> Option<Mechanism> {
    let reason = "it needs turns of several moves by one colour";
    match spec.turn_check {
        TurnCheck::EndsTurn => None,
        TurnCheck::LastMoveOnly => {
            Some(Mechanism::ruling_out(&[UnlimitedChecks]).needs(&[OwnPieces], reason).refused_if(
                !has_several_moves(spec),
                &[],
                reason,
            ))
        }
    }
}

fn has_several_moves(spec: &Spec) -> bool {
    spec.progressive || spec.turn_lengths != [1]
}

impl Position {
    fn turn_length(&self) -> u32 {
        let (spec, turn) = (&self.rules.spec, self.now.turn as usize);
        let listed = turn.min(spec.turn_lengths.len() - 1);
        u32::from(spec.turn_lengths[listed]) + if spec.progressive { (turn - listed) as u32 } else { 0 }
    }

    /// The most moves that the chooser still has in this turn, the next one included.
    pub fn moves_left_in_turn(&self) -> u32 {
        self.turn_length().saturating_sub(self.now.made.into()).max(1)
    }

    /// Whether the piece that moves next may move once more before the enemy does.
    #[inline]
    pub fn may_move_twice(&self) -> bool {
        let spec = &self.rules.spec;
        self.rules.traits.has_long_turns
            && spec.first_chooser == Sides::None
            && spec.moves_per_man != 1
            && self.moves_left_in_turn() > 1
    }

    pub(crate) fn turn_key(&self) -> u64 {
        let stage =
            u64::from(self.turn_length()) << 32 | u64::from(self.now.made) << 1 | self.now.chooser as u64;
        mix(stage, self.now.pending.key())
    }

    /// Who chooses this turn's moves.
    pub fn turn_holder(&self) -> Side {
        let is_first_holder = self.now.turn.is_multiple_of(2);
        match self.rules.spec.first_chooser {
            Sides::None => self.now.mover,
            first if is_first_holder == (first == Sides::A) => Side::A,
            _ => Side::B,
        }
    }

    /// Whether a piece has moves left in this turn. Limits that can be lifted are list filters instead.
    #[inline]
    pub(crate) fn may_move_in_turn(&self, piece: Piece) -> bool {
        let spec = &self.rules.spec;
        let limit = if spec.sputniks.is_empty() { spec.moves_per_man } else { 1 };
        limit == 0
            || piece.marks() < limit.into()
            || spec.first_chooser != Sides::None
            || spec.all_moved == AllMoved::CatchUp
    }

    fn is_sputnik_move(&self, candidate: Move) -> bool {
        let (geometry, from) = (&self.rules.geometry, candidate.from());
        candidate.is_step()
            && self.rules.piece_type(self.board[from].kind()).is_sputnik
            && 2 * geometry.seen_by(self.now.mover, from).rank() >= geometry.ranks
    }

    pub(super) fn move_in_series(&mut self, made: Move) {
        let (side, earlier) = (self.now.mover, self.now.en_passants);
        let is_sputnik_move = self.is_sputnik_move(made);
        self.mark_movers(made);
        self.move_pieces(made);
        (self.now.made, self.now.extras.length) = (self.now.made + 1, 0);
        let has_more = is_sputnik_move || u32::from(self.now.made) < self.turn_length();
        if self.rules.spec.first_chooser != Sides::None {
            self.now.mover = !side;
            if !has_more {
                self.end_turn();
            }
        } else {
            let gives_check = self.rules.spec.royalty == Royalty::Check && self.checker(!side).is_some();
            let own = self.carry_en_passants(earlier, made);
            if !(has_more && !gives_check && self.can_go_on(is_sputnik_move)) {
                self.en_passants.truncate(own as usize);
                (self.now.en_passants.1, self.now.mover) = (own, !side);
                self.end_turn();
                self.demand_length(made);
            }
        }
        self.now.chooser = self.turn_holder();
    }

    /// Marks travel with their pieces, so they are set before the move.
    fn mark_movers(&mut self, made: Move) {
        let spec = &self.rules.spec;
        if spec.moves_per_man > 0 || !spec.sputniks.is_empty() {
            // Where a piece may move twice, castling counts for the king alone.
            let rook = made.via().filter(|_| made.action() == Action::Castle && spec.moves_per_man <= 1);
            for square in rook.into_iter().chain([made.from()]) {
                let piece = self.board[square];
                if piece.is_piece() && made.action() != Action::Pass {
                    self.board.flag(square, piece.with_marks((piece.marks() + 1).min(255)));
                }
            }
        }
    }

    /// Keeps the mover's own pawns that have stayed put open to capture, and then the enemy's if this move
    /// earns that. Returns where the enemy's begin.
    fn carry_en_passants(&mut self, earlier: (u32, u32), made: Move) -> u32 {
        let carry = |position: &mut Position, side: Side| {
            for index in earlier.0..earlier.1 {
                let en_passant = position.en_passants[index as usize];
                if position.board[en_passant.pawn].belongs_to(side)
                    && en_passant.pawn != made.to()
                    && !position.en_passants().contains(&en_passant)
                {
                    position.add_en_passant(en_passant);
                }
            }
        };
        carry(self, self.now.mover);
        let own = self.now.en_passants.1;
        if self.rules.spec.passant_chain && made.action() == Action::EnPassant {
            carry(self, !self.now.mover);
        }
        own
    }

    /// Whether a turn that has moves left goes on. If it does so without a legal move, that is stalemate.
    fn can_go_on(&mut self, is_sputnik_move: bool) -> bool {
        let spec = &self.rules.spec;
        let (has_limit, starts_round) = (spec.moves_per_man > 0, spec.all_moved == AllMoved::NewRound);
        let ends_if_stuck = spec.stuck_in_turn == StuckInTurn::EndsTurn;
        self.now.checker = self.checker(self.now.mover);
        if is_sputnik_move {
            return self.with_list(|position, moves| {
                position.legal_moves(moves);
                moves.iter().any(|&legal| !position.is_sputnik_move(legal))
            });
        }
        if !(has_limit || ends_if_stuck) || self.has_safe_move() {
            return true;
        }
        self.wipe_marks();
        if self.has_safe_move() { starts_round } else { !ends_if_stuck }
    }

    fn wipe_marks(&mut self) {
        let marked: SquareSet =
            self.board.occupied().filter(|&square| self.board[square].marks() > 0).collect();
        marked.iter().for_each(|square: Square| self.board.flag(square, self.board[square].with_marks(0)));
    }

    fn end_turn(&mut self) {
        if self.rules.spec.moves_per_man > 0 || !self.rules.spec.sputniks.is_empty() {
            self.wipe_marks();
        }
        let now = &mut self.now;
        now.quiet_turns = if now.clock < now.made { 0 } else { now.quiet_turns.saturating_add(1) };
        (now.turn, now.made) = (now.turn + 1, 0);
    }

    /// The new turn's first move must be as long as `last`, or be forfeited.
    fn demand_length(&mut self, last: Move) {
        if self.rules.spec.equidistant == Equidistant::None {
            return;
        }
        self.now.extras.length = self.length_to_match(last);
        if self.rules.spec.equidistant_forfeit && self.now.extras.length > 0 && self.turn_length() > 1 {
            self.now.checker = self.checker(self.now.mover);
            let can_match = self.with_list(|position, moves| {
                position.filtered_moves(moves);
                moves.iter().any(|&legal| position.length_to_match(legal) == position.now.extras.length)
            });
            if !can_match {
                (self.now.made, self.now.extras.length) = (1, 0);
            }
        }
    }
}
