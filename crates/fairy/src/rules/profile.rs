//! One side's man of one kind, compiled for speed.
//!
//! Plain leaps and slides are mere offsets in the grid. Every other move is a [`Gait`], which is walked.

use bismar_game::Side;

use super::betza::{Manner, Term};
use super::gait::{Gait, overlap, stuck_cells};
use super::{Geometry, Piece};
use crate::effects::Homes;
use crate::powers::Power;
use crate::spec::{Layers, Promotion, Rebirth, Spec};
use crate::{Cells, DIRECTIONS, Kind, Man, OFFSETS, Square, Vector};

pub(crate) struct Leap {
    pub stride: u16,
    /// The bits of what it may land on.
    pub onto: u32,
}

pub(crate) struct Slide {
    pub direction: usize,
    pub quiet_range: u32,
    pub capture_range: u32,
}

/// Whether a man attacks the square at some offset, other than along a queen's line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Aim {
    Never,
    /// Only by a power, or from a home cell, which may take him anywhere.
    Roundabout,
    /// It depends on the men between, or on where he stands.
    Perhaps,
    Always,
}

pub struct Profile {
    pub side: Side,
    /// The man without flags, but for royalty.
    pub man: Man,
    /// Those that can capture come first.
    pub(crate) leaps: Vec<Leap>,
    pub(crate) capturing_leaps: usize,
    pub(crate) slides: Vec<Slide>,
    pub(crate) gaits: Vec<Gait>,
    /// By direction, how far he captures along an open line.
    pub(crate) reach: [u8; 8],
    pub(crate) aims: Option<Box<[Aim; OFFSETS]>>,
    pub(crate) may_be_blocked: bool,
    pub(crate) hops: bool,
    /// Those by which he hooks, roams or jumps a whole range.
    pub(crate) far_powers: Vec<Power>,
    /// Whether what blocks him may lie outside the rectangle between him and his target.
    pub(crate) wanders: bool,
    /// Whether two routes may end on one cell.
    pub(crate) overlaps: bool,
    /// A bit for each rank from which he may promote, or get stuck.
    pub(crate) promotion_ranks: u32,
    /// Where he could never move again.
    pub(crate) stuck: Cells,
    pub(crate) homes: Homes,
}

impl Profile {
    pub(super) fn new(side: Side, kind: Kind, piece: &Piece, spec: &Spec, geometry: &Geometry) -> Profile {
        let flags = [(piece.spec.neutral, Man::OWNERS), (piece.spec.royal, Man::ROYAL)];
        let man = flags.iter().filter(|flag| flag.0).fold(Man::new(side, kind), |man, flag| man.with(flag.1));
        let wanders = !geometry.is_flat()
            || spec.rebirth == Rebirth::BeforeCapture
            || piece.powers.iter().any(Power::wanders);
        let gaits: Vec<Gait> = piece
            .terms
            .iter()
            .map(|(term, from)| Gait::new(side, *term, from.map(|from| from[side]), geometry))
            .collect();
        let mut profile = Profile {
            side,
            man,
            leaps: Vec::new(),
            capturing_leaps: 0,
            slides: Vec::new(),
            gaits: Vec::new(),
            reach: [0; 8],
            aims: None,
            may_be_blocked: false,
            hops: gaits.iter().any(|gait| matches!(gait.term.manner, Manner::Cannon | Manner::Grasshopper)),
            far_powers: piece
                .powers
                .iter()
                .copied()
                .filter(|power| power.has_routes() && *power != Power::Bounce)
                .collect(),
            wanders,
            overlaps: wanders || !piece.powers.is_empty() || overlap(&gaits),
            promotion_ranks: 0,
            stuck: stuck_cells(&gaits, piece, side, spec, geometry),
            homes: Homes::new(side, piece, geometry),
        };
        if !piece.promotes_to.is_empty() {
            profile.promotion_ranks = profile.ranks_that_reach(&piece.promotion_zone[side], &gaits, piece);
        }
        profile.add_moves(gaits, piece, spec, geometry);
        if piece.powers.iter().any(Power::has_routes) || spec.rebirth == Rebirth::BeforeCapture {
            profile.may_be_blocked = true;
            profile.aims_mut().iter_mut().for_each(|aim| *aim = (*aim).max(Aim::Roundabout));
        }
        if piece.has(Power::Tetrarch) {
            DIRECTIONS.into_iter().for_each(|step| profile.aim(step, Aim::Always));
        }
        profile
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        self.man.kind()
    }

    #[inline(always)]
    pub fn may_promote_from(&self, from: Square) -> bool {
        self.promotion_ranks >> from.rank() & 1 != 0
    }

    /// Gives each gait the quickest form that it can have.
    fn add_moves(&mut self, gaits: Vec<Gait>, piece: &Piece, spec: &Spec, geometry: &Geometry) {
        let must_walk = !geometry.is_flat()
            || spec.layers == Layers::SharedCells
            || spec.rebirth == Rebirth::BeforeCapture
            || piece.has(Power::Bounce);
        for mut gait in gaits {
            if !must_walk {
                if piece.spec.region.is_none() && gait.is_plain() && self.add_plain(&gait) {
                    continue;
                }
                gait.find_shortcut(piece, self.side);
            }
            self.add_gait(gait, spec, geometry);
        }
        self.leaps.sort_by_key(|leap| leap.onto == Man::VACANT);
        self.capturing_leaps = self.leaps.partition_point(|leap| leap.onto != Man::VACANT);
    }

    /// False for a ride off the queen's lines, which has to be walked.
    fn add_plain(&mut self, gait: &Gait) -> bool {
        let Term { vector, range, is_quiet, captures, .. } = gait.term;
        match (vector.direction(), range) {
            (Some(direction), _) if captures => {
                self.reach[direction] = self.reach[direction].max(range as u8)
            }
            (None, 1) if captures => self.aim(vector, Aim::Always),
            _ => {}
        }
        match (vector.direction(), range) {
            (_, 1) => self.leaps.push(Leap { stride: vector.stride(), onto: gait.onto }),
            (Some(direction), _) => self.slides.push(Slide {
                direction,
                quiet_range: range * u32::from(is_quiet),
                capture_range: range * u32::from(captures),
            }),
            (None, _) => return false,
        }
        true
    }

    fn add_gait(&mut self, gait: Gait, spec: &Spec, geometry: &Geometry) {
        if gait.term.captures {
            self.may_be_blocked = true;
            let steps = gait.most_steps();
            let centre = [Square::new(0, 0)];
            let starts: Vec<Square> =
                if geometry.is_flat() { centre.into() } else { geometry.cells.iter().collect() };
            for start in starts {
                let mut at = (start, gait.term.vector);
                for step in 1..=steps as i32 {
                    at = geometry.step(at.0, at.1);
                    let vector =
                        if geometry.is_flat() { gait.term.vector * step } else { start.vector_to(at.0) };
                    if vector.length() >= spec.files.max(spec.ranks).into() {
                        break;
                    }
                    self.aim(vector, Aim::Perhaps);
                }
            }
        }
        self.gaits.push(gait);
    }

    fn aims_mut(&mut self) -> &mut [Aim; OFFSETS] {
        self.aims.get_or_insert_with(|| Box::new([Aim::Never; OFFSETS]))
    }

    fn aim(&mut self, vector: Vector, aim: Aim) {
        let entry = &mut self.aims_mut()[vector.offset()];
        *entry = aim.max(*entry);
    }

    fn ranks_that_reach(&self, zone: &Cells, gaits: &[Gait], piece: &Piece) -> u32 {
        if piece.promotion == Promotion::OnCapture {
            return 0;
        }
        if self.wanders || !piece.powers.is_empty() || piece.promotion == Promotion::OptionalOnCapture {
            return u32::MAX;
        }
        let span =
            gaits.iter().map(|gait| gait.term.vector.y.unsigned_abs() * gait.most_steps()).max().unwrap_or(0);
        let ranks = zone.iter().chain(self.stuck.iter()).fold(0, |ranks, cell| ranks | 1u32 << cell.rank());
        (0..=span.min(31)).fold(0, |near, shift| near | ranks << shift | ranks >> shift)
    }
}
