//! Filters on one man's moves. What he may not capture, he does not check.

use bismar_game::Side;

use crate::spec::{Bichrome, Drops, Grid, Madrasi, Rebirth, Spec};
use crate::{Man, Piece, Position, Square, Stock};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ManFilter {
    Grid {
        shift: usize,
    },
    Bichrome {
        binds_checks: bool,
    },
    NoRetreat,
    Spared,
    Patrol,
    Madrasi,
    /// The capturer must be able to go home.
    Homecoming,
    /// A pawn reaches the last rank only if there is a hostage to promote to.
    Ransom,
}

impl ManFilter {
    pub fn all(spec: &Spec, pieces: &[Piece]) -> Vec<ManFilter> {
        let filters = [
            (spec.grid != Grid::None, ManFilter::Grid { shift: usize::from(spec.grid == Grid::Displaced) }),
            (
                spec.bichrome != Bichrome::None,
                ManFilter::Bichrome { binds_checks: spec.bichrome == Bichrome::MovesAndChecks },
            ),
            (spec.no_retreat, ManFilter::NoRetreat),
            (pieces.iter().any(|piece| piece.spec.immune || !piece.spares.is_empty()), ManFilter::Spared),
            (spec.patrol, ManFilter::Patrol),
            (spec.madrasi != Madrasi::None, ManFilter::Madrasi),
            (spec.rebirth == Rebirth::Capturer, ManFilter::Homecoming),
            (spec.drops == Drops::Hostages, ManFilter::Ransom),
        ];
        filters.into_iter().filter_map(|(is_used, filter)| is_used.then_some(filter)).collect()
    }
}

impl Position {
    /// Whether the filters that look only at a route's two ends let it pass.
    #[inline]
    pub(crate) fn may_travel(&self, from: Square, to: Square, side: Side) -> bool {
        self.rules.man_filters.iter().all(|&filter| self.lets_travel(filter, from, to, side))
    }

    #[inline(never)]
    pub(crate) fn may_capture(&self, from: Square, target: Square, side: Side, victim: Man) -> bool {
        self.rules.man_filters.iter().all(|&filter| self.lets_capture(filter, from, target, side, victim))
    }

    #[inline]
    pub(crate) fn may_check(&self, from: Square, target: Square, side: Side, royal: Man) -> bool {
        let mut filters = self
            .rules
            .man_filters
            .iter()
            .filter(|&&filter| filter != ManFilter::Bichrome { binds_checks: false });
        filters.all(|&filter| self.lets_capture(filter, from, target, side, royal))
    }

    fn lets_travel(&self, filter: ManFilter, from: Square, to: Square, side: Side) -> bool {
        let geometry = &self.rules.geometry;
        match filter {
            ManFilter::Grid { shift } => {
                let block =
                    |cell: Square| ((geometry.ground(cell).file() + shift) / 2, (cell.rank() + shift) / 2);
                block(from) != block(to)
            }
            ManFilter::Bichrome { .. } => from.is_light() != to.is_light(),
            ManFilter::NoRetreat => {
                let has_just_promoted = self.board[from].has(Man::PROMOTED)
                    && geometry.seen_by(side, from).rank() == geometry.ranks - 1;
                from.vector_to(to).y * side.sign() >= 0 || has_just_promoted
            }
            _ => true,
        }
    }

    fn lets_capture(&self, filter: ManFilter, from: Square, target: Square, side: Side, victim: Man) -> bool {
        let kind = self.board[from].kind();
        let piece = self.rules.piece(kind);
        let promotions = || {
            Some(&piece.promotes_to)
                .filter(|kinds| !kinds.is_empty() && piece.promotion_zone[side].contains(target))
        };
        match filter {
            ManFilter::Spared => {
                !victim.is_man()
                    || !(self.rules.piece(victim.kind()).spec.immune || piece.spares.contains(&victim.kind()))
            }
            ManFilter::Patrol => self.find_observer(from, side, |_| true).is_some(),
            ManFilter::Madrasi => !self.is_paralysed(from),
            ManFilter::Homecoming => match promotions() {
                Some(kinds) => kinds.iter().any(|&kind| self.can_go_home(side, kind, from, target)),
                None => self.can_go_home(side, kind, from, target),
            },
            ManFilter::Ransom => promotions().is_none_or(|kinds| {
                kinds.iter().any(|&kind| self.board.stock(Stock::Prison, Man::new(side, kind)) > 0)
            }),
            _ => self.lets_travel(filter, from, target, side),
        }
    }

    /// A man who bears on `place`, whether or not he is free to capture.
    fn find_observer(&self, place: Square, by: Side, accept: impl Fn(Man) -> bool) -> Option<Square> {
        let cell = self.rules.geometry.origin(place);
        self.find_attacker(cell, by, |from| accept(self.board[from]) && self.may_travel(from, cell, by))
    }

    pub(crate) fn is_paralysed(&self, place: Square) -> bool {
        let man = self.board[place];
        let is_watched = |cell: Square| {
            self.find_observer(cell, !man.side(), |other| other.kind() == man.kind()).is_some()
        };
        match self.rules.spec.madrasi {
            Madrasi::None => false,
            Madrasi::Men if man.is_royal() => false,
            _ => {
                is_watched(place)
                    || self
                        .passants()
                        .iter()
                        .any(|passant| passant.pawn == place && is_watched(passant.crossed))
            }
        }
    }
}
