//! One direction of one of a man's moves, turned to face his way and confined to its cells.

use bismar_game::Side;

use super::betza::{Manner, Term, UNLIMITED};
use super::{Geometry, Piece};
use crate::spec::{Hurdles, Spec, Stuck};
use crate::{Cells, Man, Square, Vector};

pub(crate) struct Gait {
    pub term: Term,
    /// The bits of what it may land on.
    pub onto: u32,
    pub from: Cells,
    /// The cells to which each of its steps is confined.
    pub along: Cells,
    pub shortcut: Shortcut,
}

/// How the commonest gaits are followed on a flat board without walking them.
#[derive(Clone, Copy)]
pub(crate) enum Shortcut {
    None,
    /// One leap, open from the gait's `from` cells if the cell at `leg` is empty. A free leap has a leg of 0.
    Leap {
        stride: u16,
        leg: u16,
    },
    /// A hop of any length over any man.
    Hop {
        direction: usize,
    },
}

impl Gait {
    pub fn new(side: Side, mut term: Term, from: Option<Cells>, geometry: &Geometry) -> Gait {
        term.vector = term.vector * side.sign();
        if let Manner::Lame(legs) = &mut term.manner {
            legs.iter_mut().for_each(|leg| leg.0 = leg.0 * side.sign());
        }
        let is_diagonal_step = term.vector.x.abs() == 1 && term.vector.y.abs() == 1;
        let along = geometry.diagonals.filter(|_| is_diagonal_step).unwrap_or(Cells::ALL);
        let from = match from {
            Some(region) => region.iter().filter(|&cell| along.contains(cell)).collect(),
            None => along,
        };
        let onto =
            (Man::VACANT * u32::from(term.is_quiet)) | (Man::owner_bit(!side) * u32::from(term.captures));
        Gait { term, onto, from, along, shortcut: Shortcut::None }
    }

    pub fn find_shortcut(&mut self, piece: &Piece, side: Side) {
        let Term { vector, range, manner, is_first_move, .. } = self.term;
        let leg = match manner {
            Manner::Free => Some(0),
            Manner::Lame([(first, 2), (_, 0)] | [(_, 0), (first, 2)] | [(first, 1), (_, 1)]) => {
                Some(first.stride())
            }
            _ => None,
        };
        let is_unconfined =
            self.along == Cells::ALL && piece.spec.region.is_none() && piece.spec.hurdles == Hurdles::Any;
        match (leg, vector.direction()) {
            _ if is_first_move => {}
            (Some(leg), _) if range == 1 => {
                let may_land = |&from: &Square| {
                    piece.region[side].contains(from + vector) && self.along.contains(from + vector)
                };
                self.from = self.from.iter().filter(may_land).collect();
                self.shortcut = Shortcut::Leap { stride: vector.stride(), leg };
            }
            (None, Some(direction)) if range == UNLIMITED && is_unconfined => {
                self.shortcut = Shortcut::Hop { direction }
            }
            _ => {}
        }
    }

    pub fn is_plain(&self) -> bool {
        self.term.manner == Manner::Free && !self.term.is_first_move && self.from == Cells::ALL
    }

    pub fn most_steps(&self) -> u32 {
        match self.term.manner {
            Manner::Cannon | Manner::Grasshopper => (2 * self.term.range).min(UNLIMITED),
            _ => self.term.range,
        }
    }
}

/// Whether two of them may end on one cell.
pub(super) fn overlap(gaits: &[Gait]) -> bool {
    let ends = |gait: &Gait| {
        let vector = gait.term.vector;
        (1..=gait.most_steps().min(24) as i32).map(move |steps| vector * steps)
    };
    let meet = |one: &Gait, other: &Gait| {
        let (Vector { x, y }, way) = (one.term.vector, other.term.vector);
        one.onto & other.onto != 0
            && x * way.y == y * way.x
            && ends(one).any(|end| ends(other).any(|also| also == end))
    };
    gaits.iter().enumerate().any(|(index, one)| gaits[..index].iter().any(|other| meet(one, other)))
}

/// The cells from which none of them leads anywhere.
pub(super) fn stuck_cells(
    gaits: &[Gait],
    piece: &Piece,
    side: Side,
    spec: &Spec,
    geometry: &Geometry,
) -> Cells {
    if spec.stuck == Stuck::Stays || gaits.is_empty() || !piece.powers.is_empty() {
        return Cells::default();
    }
    let can_leave = |cell: Square| {
        gaits.iter().any(|gait| {
            gait.from.contains(cell) && piece.region[side].contains(geometry.step(cell, gait.term.vector).0)
        })
    };
    // A man confined to a region may still slide into it from further off.
    let may_ride_in = piece.spec.region.is_some() && gaits.iter().any(|gait| gait.most_steps() > 1);
    geometry.places.iter().filter(|&cell| !may_ride_in && !can_leave(cell)).collect()
}
