//! Pieces in hand: reserves, captured pieces that change sides, and hostages.

use bismar_game::Side;

use crate::rules::Assumption::*;
use crate::rules::{Mechanism, PieceFilter};
use crate::spec::{Drops, Spec};
use crate::{Kind, Move, Piece, Position, Square, Stock};

pub(crate) fn drops(spec: &Spec) -> Option<Mechanism> {
    let mechanism = match spec.drops {
        Drops::None => return None,
        Drops::Reserves => Mechanism::ruling_out(&[]),
        Drops::Captures => Mechanism::ruling_out(&[NoCapturesToHand, UnmarkedPromotions]),
        Drops::Hostages => {
            Mechanism::filtering_piece(PieceFilter::Ransom).rules_out(&[NoCapturesToHand, PlainMoves])
        }
    };
    Some(mechanism.rules_out(&[NoDrops]))
}

pub(crate) fn must_drop(spec: &Spec) -> Option<Mechanism> {
    spec.must_drop.then(|| {
        Mechanism::ruling_out(&[NoCompulsoryDrops]).refused_if(
            spec.drops == Drops::None,
            &["drops"],
            "there are no drops",
        )
    })
}

impl Position {
    #[inline(always)]
    pub(crate) fn must_drop(&self) -> bool {
        self.rules.spec.must_drop && self.board.pieces_in_hand(self.now.mover) > 0
    }

    pub(crate) fn drop_moves(&self, moves: &mut Vec<Move>) {
        let side = self.now.mover;
        let has = |stock: Stock, side: Side, kind: Kind| self.board.stock(stock, Piece::new(side, kind)) > 0;
        if self.board.pieces_in_hand(side) > 0 {
            for kind in self.rules.kinds().filter(|&kind| has(Stock::Hand, side, kind)) {
                self.drop_squares(kind).for_each(|square| moves.push(Move::drop(kind, square)));
            }
        }
        if self.rules.spec.drops == Drops::Hostages {
            let points = |kind: Kind| self.rules.piece_type(kind).spec.points;
            for freed in self.rules.kinds().filter(|&kind| has(Stock::Prison, side, kind)) {
                for price in self
                    .rules
                    .kinds()
                    .filter(|&kind| has(Stock::Prison, !side, kind) && points(kind) >= points(freed))
                {
                    moves.extend(
                        self.drop_squares(freed).map(|square| Move::drop(freed, square).with_other(price)),
                    );
                }
            }
        }
    }

    fn drop_squares(&self, kind: Kind) -> impl Iterator<Item = Square> + '_ {
        let region = &self.rules.piece_type(kind).drop_region[self.now.mover];
        let full_files = self.full_files(kind);
        region.iter().filter(move |&square| self.may_drop(kind, square, full_files))
    }

    /// A bit for each file that has as many such pieces as a drop may give it.
    fn full_files(&self, kind: Kind) -> u32 {
        let Some(most) = self.rules.piece_type(kind).spec.per_file else { return 0 };
        let mut counts = [0; 32];
        for piece in self.board.squares_of(self.rules.piece(self.now.mover, kind)) {
            counts[piece.file()] += 1;
        }
        (0..32).fold(0, |full, file| full | u32::from(counts[file] >= most) << file)
    }

    #[inline(always)]
    fn may_drop(&self, kind: Kind, square: Square, full_files: u32) -> bool {
        let rules = &*self.rules;
        self.is_vacant(square)
            && full_files >> square.file() & 1 == 0
            && !rules.profile(self.now.mover, kind).stuck.contains(square)
            && rules.geometry.ground(square) == square
            && (!rules.spec.must_drop || self.leaves_both_colours(kind, square))
    }

    pub(crate) fn is_drop_candidate(&self, stray: Move) -> bool {
        let (side, square) = (self.now.mover, stray.to());
        stray.becomes().is_some_and(|kind| {
            stray == Move::drop(kind, square)
                && self.rules.spec.drops != Drops::None
                && self.board.stock(Stock::Hand, Piece::new(side, kind)) > 0
                && self.rules.piece_type(kind).drop_region[side].contains(square)
                && self.may_drop(kind, square, self.full_files(kind))
        })
    }

    /// Whether each pair that must stand on opposite colours still can, after this drop.
    fn leaves_both_colours(&self, dropped: Kind, square: Square) -> bool {
        let side = self.now.mover;
        self.rules.kinds().filter(|&kind| self.rules.piece_type(kind).spec.opposite_colours).all(|kind| {
            let standing = self.board.squares_of(self.rules.piece(side, kind));
            let in_hand = self.board.stock(Stock::Hand, Piece::new(side, kind)) as usize;
            let most = (standing.len() + in_hand).div_ceil(2);
            let on_colour = |other: &Square| other.is_light() == square.is_light();
            let placed = standing.iter().copied().filter(on_colour).count();
            if kind == dropped {
                return placed < most;
            }
            let region = self.rules.piece_type(kind).drop_region[side].iter();
            let room = region
                .filter(|other| on_colour(other) && *other != square && self.board[*other].is_empty())
                .count();
            in_hand == 0 || placed + room >= (standing.len() + in_hand) / 2
        })
    }

    /// Whether a drop needs a trial even where the mover's king is out of danger.
    #[inline(always)]
    pub(crate) fn is_drop_in_doubt(&self, drop: Move) -> bool {
        let (side, Some(kind)) = (self.now.mover, drop.becomes()) else { return true };
        let piece_type = &self.rules.piece_type(kind).spec;
        let checks = |&royal: &Square| self.might_attack(self.rules.profile(side, kind), drop.to(), royal);
        piece_type.royal
            || !self.rules.spec.drop_checks
            || piece_type.no_drop_mate && self.board.royals(!side).iter().any(checks)
    }

    pub(crate) fn drop_piece(&mut self, drop: Move) {
        let (side, Some(kind)) = (self.now.mover, drop.becomes()) else { return };
        match drop.other() {
            None => self.board.store(Stock::Hand, Piece::new(side, kind), -1),
            Some(price) => {
                self.board.store(Stock::Prison, Piece::new(side, kind), -1);
                self.board.store(Stock::Prison, Piece::new(!side, price), -1);
                self.board.store(Stock::Hand, Piece::new(!side, price), 1);
            }
        }
        self.enter(drop.to(), side, kind, true);
        self.now.clock = 0;
    }

    /// Sends a captured piece to the mover's hand or prison.
    #[inline]
    pub(crate) fn keep_captured(&mut self, victim: Piece) {
        let (side, piece_type) = (self.now.mover, self.rules.piece_type(victim.kind()));
        let was_promoted = piece_type.is_promoted_form() || victim.has(Piece::PROMOTED);
        let kind = piece_type.promoted_from.filter(|_| was_promoted).unwrap_or(victim.kind());
        match self.rules.spec.drops {
            _ if victim.is_royal() => {}
            Drops::Captures => self.board.store(Stock::Hand, Piece::new(side, kind), 1),
            Drops::Hostages => self.board.store(Stock::Prison, Piece::new(!side, victim.kind()), 1),
            Drops::None | Drops::Reserves => {}
        }
    }
}
