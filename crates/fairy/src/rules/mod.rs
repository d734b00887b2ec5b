//! The tables that a variant's keys compile to. Nothing here knows a position.

mod assumption;
pub mod betza;
pub(crate) mod castling;
mod chart;
pub(crate) mod connection;
pub(crate) mod endings;
mod filters;
pub(crate) mod geometry;
mod homes;
mod mechanism;
mod piece_type;
mod power;
pub(crate) mod profile;
pub(crate) mod ray;
pub(crate) mod shape;
pub mod spelling;
mod traits;

use std::sync::OnceLock;

use bismar_game::{BySide, Side};

pub(crate) use assumption::Assumption;
pub(crate) use filters::{ListFilter, PieceFilter};
pub use geometry::Geometry;
pub(crate) use mechanism::Mechanism;
pub use piece_type::PieceType;
pub(crate) use piece_type::{kind_named, kinds_by_side, kinds_named};
pub(crate) use power::{Power, Ways};
pub use profile::Profile;
pub use traits::Traits;

use self::castling::Castling;
use self::endings::Endings;
use crate::spec::Tiling;
use crate::{Bitboards, Kind, PIECES, Piece, Spec, Square, SquareSet, Vector};

pub struct Rules {
    pub spec: Spec,
    pub geometry: Geometry,
    pub piece_types: Vec<PieceType>,
    /// By kind.
    pub profiles: BySide<Vec<Profile>>,
    /// By the attacker's side and piece, and the direction in which its target sees it: its range.
    pub(crate) reach: BySide<Box<[[u8; 8]; PIECES]>>,
    /// The kinds that also attack off the open queen's lines, and those of them that can be blocked.
    pub(crate) aimers: Vec<Kind>,
    pub(crate) blockable: Vec<Kind>,
    pub(crate) emperors: Vec<Kind>,
    pub burners: Vec<Kind>,
    /// The kinds that capture over a whole range of pieces.
    pub jumpers: Vec<Kind>,
    pub(crate) castlings: BySide<Vec<Castling>>,
    pub(crate) swap_order: Vec<Kind>,
    /// The steps to the squares or hexagons that touch one.
    pub(crate) adjacent: Vec<Vector>,
    pub(crate) wall_region: BySide<SquareSet>,
    pub(crate) en_passant_region: BySide<SquareSet>,
    pub(crate) drop_start: BySide<SquareSet>,
    pub(crate) piece_filters: Vec<PieceFilter>,
    pub(crate) list_filters: Vec<ListFilter>,
    pub(crate) endings: Endings,
    pub traits: Traits,
    pub(crate) mobility: OnceLock<Vec<f64>>,
    pub(crate) bitboards: OnceLock<Option<Box<Bitboards>>>,
}

impl Rules {
    #[inline(always)]
    pub fn piece_type(&self, kind: Kind) -> &PieceType {
        &self.piece_types[kind.index()]
    }

    #[inline(always)]
    pub fn profile(&self, side: Side, kind: Kind) -> &Profile {
        &self.profiles[side][kind.index()]
    }

    /// A new piece of this kind for this side: neutral or royal if the kind is.
    #[inline]
    pub fn piece(&self, side: Side, kind: Kind) -> Piece {
        self.profile(side, kind).piece
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        (0..self.piece_types.len() as u8).map(Kind)
    }

    /// A piece of each kind for side A, and then for side B, without flags: as they are held in a hand.
    pub fn plain_pieces(&self) -> impl Iterator<Item = Piece> + '_ {
        Side::BOTH.into_iter().flat_map(|side| self.kinds().map(move |kind| Piece::new(side, kind)))
    }

    /// The squares that share a side with one. Some may be off the board.
    pub(crate) fn sides_of(&self, square: Square) -> impl Iterator<Item = Square> + '_ {
        let is_side = |step: &&Vector| self.spec.tiling != Tiling::Squares || step.x == 0 || step.y == 0;
        self.adjacent.iter().filter(is_side).map(move |&step| self.geometry.step(square, step).0)
    }

    /// Whether the side must have a royal piece.
    pub fn has_royals(&self, side: Side) -> bool {
        self.endings.has_royals[side]
    }
}
