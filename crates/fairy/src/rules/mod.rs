//! A variant's keys, checked and compiled into tables.

pub(crate) mod betza;
mod conflicts;
mod geometry;
mod piece_type;
pub(crate) mod profile;
pub(crate) mod ray;

use std::sync::OnceLock;

use bismar_game::{BySide, Side};

pub use geometry::Geometry;
pub use piece_type::PieceType;
pub(crate) use piece_type::{kind_named, kinds_named};
pub use profile::Profile;

use crate::endings::Endings;
use crate::filters::{ListFilter, PieceFilter};
use crate::piece::MAX_KINDS;
use crate::powers::Power;
use crate::spec::*;
use crate::specials::Castling;
use crate::{Fault, Kind, PIECES, Piece};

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
    pub(crate) piece_filters: Vec<PieceFilter>,
    pub(crate) list_filters: Vec<ListFilter>,
    pub(crate) endings: Endings,
    pub traits: Traits,
    pub(crate) mobility: OnceLock<Vec<f64>>,
}

/// What the mechanisms in use add up to, so that a plain game skips each stage with one test.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    /// A route's end does not settle the move: filters or further choices apply.
    pub(crate) vets_routes: bool,
    /// A move does more than shift a piece and remove its victims.
    pub has_effects: bool,
    /// A royal piece is in check just when a route reaches it.
    pub(crate) has_plain_checks: bool,
    /// Any move at all may be unsafe, so each has to be tried.
    pub(crate) tries_all: bool,
    /// Whether a move is legal depends on the check that it gives.
    pub(crate) limits_checks: bool,
    pub(crate) has_en_passant: bool,
    pub(crate) has_pass: bool,
    /// It matters whether a piece was once a pawn.
    pub(crate) marks_promoted: bool,
    /// Pieces come back, so a position can recur after a capture.
    pub(crate) recycles: bool,
    /// A move's legality depends on the other moves.
    pub is_listed: bool,
    pub has_long_turns: bool,
    /// The capturer takes its victim's square, and both stay what they are.
    pub has_exchanges: bool,
}

impl Rules {
    pub fn new(spec: Spec) -> Result<Rules, Fault> {
        let geometry = Geometry::new(&spec)?;
        if !(1..=MAX_KINDS).contains(&spec.pieces.len()) {
            let message = format_args!("the variant has {} pieces", spec.pieces.len());
            return Err(
                Fault::new(message, format_args!("give 1 to {MAX_KINDS} in a table [pieces]")).of("pieces")
            );
        }
        geometry.region(&spec.promotion_zone).map_err(|fault| fault.of("promotion_zone").of("ranks"))?;
        spec.drop_region
            .iter()
            .try_for_each(|region| geometry.region(region).map(drop))
            .map_err(|fault| fault.of("drop_region"))?;
        kinds_named(&spec, &spec.sputniks).map_err(|fault| fault.of("sputniks"))?;
        let piece_type = |id: &String| {
            PieceType::new(id, &spec, &geometry)
                .map_err(|fault| fault.about(format_args!("piece {id}")).of("pieces"))
        };
        let piece_types = spec.pieces.keys().map(piece_type).collect::<Result<Vec<_>, _>>()?;
        conflicts::check(&spec, &piece_types)?;

        let kinds = || (0..piece_types.len() as u8).map(Kind).zip(&piece_types);
        let profiles: BySide<Vec<Profile>> = BySide::from_fn(|side| {
            kinds().map(|(kind, piece_type)| Profile::new(side, kind, piece_type, &spec, &geometry)).collect()
        });
        let those = |test: &dyn Fn(&PieceType, &Profile) -> bool| -> Vec<Kind> {
            kinds()
                .filter(|(kind, piece_type)| test(piece_type, &profiles.a[kind.index()]))
                .map(|(kind, _)| kind)
                .collect()
        };
        let mut rules = Rules {
            reach: BySide::from_fn(|side| reach_table(&profiles[side])),
            aimers: those(&|_, profile| profile.aims.is_some()),
            blockable: those(&|_, profile| profile.may_be_blocked),
            emperors: those(&|piece_type, _| piece_type.has(Power::Emperor)),
            burners: those(&|piece_type, _| piece_type.has(Power::Burn)),
            jumpers: those(&|piece_type, _| {
                piece_type.powers.iter().any(|power| matches!(power, Power::RangeJump(_)))
            }),
            castlings: Castling::all(&spec, &piece_types, &geometry).map_err(|fault| fault.of("castling"))?,
            swap_order: kinds_named(&spec, &spec.swap_order).map_err(|fault| fault.of("swap_order"))?,
            piece_filters: PieceFilter::all(&spec, &piece_types),
            list_filters: ListFilter::all(&spec),
            endings: Endings::new(&spec, &piece_types, &geometry)?,
            traits: Traits::default(),
            mobility: OnceLock::new(),
            profiles,
            piece_types,
            geometry,
            spec,
        };
        rules.traits = Traits::of(&rules);
        Ok(rules)
    }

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

    /// Whether the side must have a royal piece.
    pub fn has_royals(&self, side: Side) -> bool {
        self.endings.has_royals[side]
    }
}

fn reach_table(profiles: &[Profile]) -> Box<[[u8; 8]; PIECES]> {
    let mut table = Box::new([[0; 8]; PIECES]);
    for profile in profiles {
        table[profile.piece.index()] = std::array::from_fn(|direction| profile.reach[direction ^ 4]);
    }
    table
}

impl Rules {
    /// Whether each side makes one choice and then the other.
    pub fn sides_alternate(&self) -> bool {
        !self.traits.has_long_turns && self.spec.offers == Offers::None && !self.spec.capture.is_by_mating()
    }
}

impl Traits {
    fn of(rules: &Rules) -> Traits {
        let Rules { spec, piece_types, .. } = rules;
        let any = |test: fn(&PieceType) -> bool| piece_types.iter().any(test);
        let has_long_turns = spec.progressive
            || spec.turn_lengths != [1]
            || !spec.sputniks.is_empty()
            || spec.first_chooser != Sides::None
            || spec.equidistant != Equidistant::None;
        let has_exchanges = spec.capture == Capture::Displace && spec.rebirth == Rebirth::None;
        let has_effects = !has_exchanges
            || spec.layers != Layers::One
            || spec.shrink_from_move > 0
            || spec.trail
            || spec.hydra
            || spec.drops == Drops::Hostages
            || !rules.burners.is_empty();
        let has_plain_checks = rules.piece_filters.is_empty()
            && rules.emperors.is_empty()
            && rules.burners.is_empty()
            && spec.self_check == SelfCheck::None
            && spec.layers != Layers::SharedCells
            && !spec.royal_rebirth
            && !spec.unambiguous;
        let limits_checks = !spec.checks
            || spec.several_royals == SeveralRoyals::All
            || spec.turn_check == TurnCheck::LastMoveOnly;
        let is_intricate = has_effects
            || !has_plain_checks
            || any(|piece_type| piece_type.spec.neutral || piece_type.spec.royal && piece_type.spec.pawn);
        Traits {
            vets_routes: !rules.piece_filters.is_empty()
                || spec.layers != Layers::One
                || matches!(spec.rebirth, Rebirth::Anywhere | Rebirth::BeforeCapture)
                || !spec.capture.is_by_moving()
                || spec.self_check == SelfCheck::ChecksAndTakes
                || spec.moves_per_man > 0
                || !spec.sputniks.is_empty()
                || any(|piece_type| piece_type.spec.neutral),
            tries_all: spec.royalty == Royalty::Check && is_intricate
                || limits_checks
                || spec.capture.is_by_mating()
                || spec.repetition == Repetition::Illegal,
            has_en_passant: any(|piece_type| piece_type.takes_en_passant),
            has_pass: spec.pass || any(|piece_type| piece_type.powers.iter().any(Power::may_pass)),
            recycles: spec.drops != Drops::None
                || spec.rebirth != Rebirth::None
                || spec.capture == Capture::Mutate,
            is_listed: !rules.list_filters.is_empty()
                || spec.offers != Offers::None
                || spec.capture == Capture::MateInOrder
                || spec.unambiguous
                || spec.stalemate == Stalemate::Pass
                || spec.first_chooser != Sides::None,
            marks_promoted: spec.drops == Drops::Captures || spec.no_retreat,
            has_effects,
            has_plain_checks,
            limits_checks,
            has_long_turns,
            has_exchanges,
        }
    }
}
