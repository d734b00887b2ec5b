//! A variant's keys, checked and compiled into tables.

pub(crate) mod betza;
mod conflicts;
pub(crate) mod gait;
mod geometry;
mod piece;
pub(crate) mod profile;

use std::sync::OnceLock;

use bismar_game::{BySide, Side};

pub use geometry::Geometry;
pub use piece::Piece;
pub(crate) use piece::{kind_named, kinds_named};
pub use profile::Profile;

use crate::endings::Endings;
use crate::filters::{ListFilter, ManFilter};
use crate::man::MAX_KINDS;
use crate::powers::Power;
use crate::spec::*;
use crate::specials::Castling;
use crate::{Fault, Kind, Man, PIECES};

pub struct Rules {
    pub spec: Spec,
    pub geometry: Geometry,
    pub pieces: Vec<Piece>,
    /// By kind.
    pub profiles: BySide<Vec<Profile>>,
    /// By the attacker's side and piece, and the direction in which his target sees him: his range.
    pub(crate) reach: BySide<Box<[[u8; 8]; PIECES]>>,
    /// The kinds that also attack off the open queen's lines, and those of them that can be blocked.
    pub(crate) aimers: Vec<Kind>,
    pub(crate) blockable: Vec<Kind>,
    pub(crate) emperors: Vec<Kind>,
    pub burners: Vec<Kind>,
    /// The kinds that capture over a whole range of men.
    pub jumpers: Vec<Kind>,
    pub(crate) castlings: BySide<Vec<Castling>>,
    pub(crate) swap_order: Vec<Kind>,
    pub(crate) man_filters: Vec<ManFilter>,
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
    /// A move does more than shift a man and remove his victims.
    pub has_effects: bool,
    /// A royal man is in check just when a route reaches him.
    pub(crate) has_plain_checks: bool,
    /// Any move at all may be unsafe, so each has to be tried.
    pub(crate) tries_all: bool,
    /// Whether a move is legal depends on the check that it gives.
    pub(crate) limits_checks: bool,
    pub(crate) has_passant: bool,
    pub(crate) has_pass: bool,
    /// It matters whether a man was once a pawn.
    pub(crate) marks_promoted: bool,
    /// Men come back, so a position can recur after a capture.
    pub(crate) recycles: bool,
    /// A move's legality depends on the other moves.
    pub is_listed: bool,
    pub has_long_turns: bool,
    /// The capturer takes his victim's cell, and both stay what they are.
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
        let piece = |id: &String| {
            Piece::new(id, &spec, &geometry)
                .map_err(|fault| fault.about(format_args!("piece {id}")).of("pieces"))
        };
        let pieces = spec.pieces.keys().map(piece).collect::<Result<Vec<_>, _>>()?;
        conflicts::check(&spec, &pieces)?;

        let kinds = || (0..pieces.len() as u8).map(Kind).zip(&pieces);
        let profiles: BySide<Vec<Profile>> = BySide::from_fn(|side| {
            kinds().map(|(kind, piece)| Profile::new(side, kind, piece, &spec, &geometry)).collect()
        });
        let those = |test: &dyn Fn(&Piece, &Profile) -> bool| -> Vec<Kind> {
            kinds()
                .filter(|(kind, piece)| test(piece, &profiles.a[kind.index()]))
                .map(|(kind, _)| kind)
                .collect()
        };
        let mut rules = Rules {
            reach: BySide::from_fn(|side| reach_table(&profiles[side])),
            aimers: those(&|_, profile| profile.aims.is_some()),
            blockable: those(&|_, profile| profile.may_be_blocked),
            emperors: those(&|piece, _| piece.has(Power::Emperor)),
            burners: those(&|piece, _| piece.has(Power::Burn)),
            jumpers: those(&|piece, _| piece.powers.iter().any(|power| matches!(power, Power::RangeJump(_)))),
            castlings: Castling::all(&spec, &pieces, &geometry).map_err(|fault| fault.of("castling"))?,
            swap_order: kinds_named(&spec, &spec.swap_order).map_err(|fault| fault.of("swap_order"))?,
            man_filters: ManFilter::all(&spec, &pieces),
            list_filters: ListFilter::all(&spec),
            endings: Endings::new(&spec, &pieces, &geometry)?,
            traits: Traits::default(),
            mobility: OnceLock::new(),
            profiles,
            pieces,
            geometry,
            spec,
        };
        rules.traits = Traits::of(&rules);
        Ok(rules)
    }

    #[inline(always)]
    pub fn piece(&self, kind: Kind) -> &Piece {
        &self.pieces[kind.index()]
    }

    #[inline(always)]
    pub fn profile(&self, side: Side, kind: Kind) -> &Profile {
        &self.profiles[side][kind.index()]
    }

    /// A new man of this kind for this side: neutral or royal if the kind is.
    #[inline]
    pub fn man(&self, side: Side, kind: Kind) -> Man {
        self.profile(side, kind).man
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        (0..self.pieces.len() as u8).map(Kind)
    }

    /// A man of each kind for side A, and then for side B, without flags: as they are held in a hand.
    pub fn plain_men(&self) -> impl Iterator<Item = Man> + '_ {
        Side::BOTH.into_iter().flat_map(|side| self.kinds().map(move |kind| Man::new(side, kind)))
    }

    /// Whether the side must have a royal man.
    pub fn has_royals(&self, side: Side) -> bool {
        self.endings.has_royals[side]
    }
}

fn reach_table(profiles: &[Profile]) -> Box<[[u8; 8]; PIECES]> {
    let mut table = Box::new([[0; 8]; PIECES]);
    for profile in profiles {
        table[profile.man.piece()] = std::array::from_fn(|direction| profile.reach[direction ^ 4]);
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
        let Rules { spec, pieces, .. } = rules;
        let any = |test: fn(&Piece) -> bool| pieces.iter().any(test);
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
        let has_plain_checks = rules.man_filters.is_empty()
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
            || any(|piece| piece.spec.neutral || piece.spec.royal && piece.spec.pawn);
        Traits {
            vets_routes: !rules.man_filters.is_empty()
                || spec.layers != Layers::One
                || matches!(spec.rebirth, Rebirth::Anywhere | Rebirth::BeforeCapture)
                || !spec.capture.is_by_moving()
                || spec.self_check == SelfCheck::ChecksAndTakes
                || spec.moves_per_man > 0
                || !spec.sputniks.is_empty()
                || any(|piece| piece.spec.neutral),
            tries_all: spec.royalty == Royalty::Check && is_intricate
                || limits_checks
                || spec.capture.is_by_mating()
                || spec.repetition == Repetition::Illegal,
            has_passant: any(|piece| piece.takes_passant),
            has_pass: spec.pass || any(|piece| piece.powers.iter().any(Power::may_pass)),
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
