use bismar_game::Kernels;

use crate::passage::Passage;
use crate::rules::{Berserk, Encirclement, Goal, Jump, KingStrength, Shieldwall};
use crate::{Kind, Kinds, Packed, Piece, Pieces, Point, Points, Position, Rules, Size};

const PIECES: usize = Piece::ALL.len();

/// What the rules say about each point of one board, as masks. With these, most switches cost nothing
/// during play.
#[derive(Debug)]
pub struct Layout {
    pub rules: Rules,
    pub size: Size,
    /// The plain pieces, and the special men that the start has or can come to have.
    pub pieces: Pieces,
    pub board: Points,
    pub edge: Points,
    pub throne: Points,
    pub corners: Points,
    pub goals: Points,
    /// The goals, transposed.
    pub goals_by_column: Points,
    pub camps: Points,
    pub(crate) camps_by_column: Points,
    /// Where the king must be closed in on every side.
    pub king_strong: Points,
    /// Each set of points that the rules give as a region.
    pub regions: Vec<Points>,
    pub planes: Planes,
    /// Whether there are special men, jumps or berserk moves.
    pub has_specials: bool,
    /// Whether there are those, or regions whose effect the `planes` do not show in full.
    pub is_irregular: bool,
    hostile: [Points; 3],
    hostile_when_occupied: [Points; 3],
    /// For a piece that stands outside its `homes`.
    pub(crate) passages: [Passage; PIECES],
    /// For each piece, the points that it may not enter, and its passage while it is in them. It is
    /// empty if no piece has any.
    homes: Vec<(Points, Passage)>,
    pub(crate) ranges: [u8; PIECES],
    /// What the encircled must be cut off from.
    pub(crate) exits: Points,
    /// Every point that could ever stand in for a captor.
    pub(crate) possible_anvils: Points,
    /// Where a landing could close a shieldwall.
    pub(crate) shieldwall_landings: Points,
    /// The points that have rules of their own, from and to which a restricted jump goes.
    pub(crate) restricted: Points,
    /// Whether some piece's moves need more than its masks: a range, a camp to start from, or a jump.
    pub(crate) has_special_slides: bool,
    /// Whether every piece slides as far as the next piece.
    pub(crate) has_open_slides: bool,
    /// Whether a ring can close other than by a capture, or by a man who joins two others.
    pub(crate) has_loose_rings: bool,
    pub(crate) kernels: Kernels,
}

/// Some of the masks again, ready to be loaded as planes.
#[derive(Debug)]
pub struct Planes {
    pub board: Packed,
    pub edge: Packed,
    pub goals: Packed,
    /// See [`Layout::passable`].
    pub passable: [Packed; 3],
    pub stops: [Packed; 3],
    pub hostile: [Packed; 3],
}

impl Layout {
    /// Only the size of `start` matters, and which special men it has.
    pub fn new(rules: &Rules, start: &Position) -> Layout {
        let (size, pieces) = (start.size, start.possible_pieces());
        let board = inset(size, 1);
        let (border, edge) = (inset(size, 0) - board, board - inset(size, 2));
        let (throne, corners) = (rules.throne_points(size), rules.corner_points(size));
        let camps: Points = rules.camps.iter().copied().collect();
        let goals = match &rules.goal {
            Goal::Edge => edge,
            Goal::Corner | Goal::CornerBlock => corners,
            Goal::Region(region) => region.points(size),
        } - rules.no_stop.points(Piece::KING, size);

        let hostile = Kind::ALL.map(|kind| {
            throne.only_if(rules.empty_throne_hostile_to.contains(kind))
                | corners.only_if(rules.corners_hostile_to.contains(kind))
                | camps.only_if(rules.camps_hostile_to.contains(kind))
                | border.only_if(rules.edge_hostile_to.contains(kind))
                | rules.hostile.points(Piece::plain(kind), size)
        });
        let hostile_when_occupied =
            Kind::ALL.map(|kind| rules.hostile_when_occupied.points(Piece::plain(kind), size));
        let passage = |piece: Piece, closed: Points| {
            let walls =
                throne.only_if(!rules.throne_cross.contains(piece.kind)) | rules.no_cross.points(piece, size);
            let barred = throne.only_if(!rules.throne_stop.contains(piece.kind))
                | corners.only_if(!rules.corner_stop.contains(piece.kind))
                | rules.no_stop.points(piece, size);
            Passage::new(border | camps | closed | walls, board - camps - closed - barred)
        };
        let outside = |piece| passage(piece, rules.no_entry.points(piece, size));
        let plain = Kind::ALL.map(Piece::plain).map(outside);
        let passages = Piece::ALL.map(|piece| match piece.special {
            Some(_) if pieces.contains(piece) => outside(piece),
            _ => plain[piece.kind as usize].clone(),
        });
        let home = |piece| (rules.no_entry.points(piece, size), passage(piece, Points::default()));
        let homes = if rules.no_entry.is_empty() { Vec::new() } else { Piece::ALL.map(home).into() };

        let edge_closes =
            rules.edge_hostile_to != Kinds::NONE || rules.king_strength == KingStrength::Middleweight;
        let all_hostile = hostile.into_iter().chain(hostile_when_occupied);
        let possible_anvils =
            all_hostile.fold(throne | corners | camps | border.only_if(edge_closes), |all, some| all | some);
        let has_specials = pieces.iter().any(|piece| piece.special.is_some())
            || rules.king_jump != Jump::Off
            || rules.berserk != Berserk::Off;
        let has_special_slides = has_specials
            || !rules.camps.is_empty()
            || !homes.is_empty()
            || pieces.iter().any(|piece| rules.range(piece) > 0);
        let has_gates = rules.goal.region().is_some();
        let pack = |points: &Points| Packed::of(points, size);
        let mut layout = Layout {
            rules: rules.clone(),
            size,
            pieces,
            board,
            edge,
            throne,
            corners,
            goals,
            goals_by_column: goals.transposed(),
            camps,
            camps_by_column: camps.transposed(),
            king_strong: match rules.king_strength {
                KingStrength::Strong | KingStrength::Middleweight => board,
                KingStrength::StrongNearThrone => (throne | throne.halo()) & board,
                KingStrength::StrongOnThrone => throne,
                KingStrength::Weak => Points::default(),
            },
            regions: rules.regions().map(|(_, region)| region.points(size)).collect(),
            planes: Planes {
                board: pack(&board),
                edge: pack(&edge),
                goals: pack(&goals),
                passable: Default::default(),
                stops: Kind::ALL.map(|kind| pack(&passages[kind as usize].rows.stops)),
                hostile: hostile.each_ref().map(pack),
            },
            has_specials,
            is_irregular: has_specials
                || [&rules.no_cross, &rules.no_entry, &rules.hostile_when_occupied]
                    .iter()
                    .any(|it| !it.is_empty()),
            hostile,
            hostile_when_occupied,
            passages,
            homes,
            ranges: Piece::ALL.map(|piece| rules.range(piece)),
            exits: match rules.encirclement {
                Encirclement::UsingEdge => goals,
                _ => edge | goals.only_if(has_gates),
            },
            possible_anvils,
            shieldwall_landings: match (rules.shieldwall, rules.shieldwall_flank) {
                (Shieldwall::Off, _) => Points::default(),
                (_, true) => edge,
                (_, false) => board - inset(size, 3),
            },
            restricted: throne.only_if(rules.has_throne_rules())
                | corners.only_if(rules.has_corner_rules())
                | goals.only_if(has_gates)
                | camps
                | rules.ruled_points(size),
            has_special_slides,
            has_open_slides: !has_special_slides
                && rules.throne_cross == Kinds::ALL
                && rules.no_cross.is_empty(),
            has_loose_rings: has_specials || has_gates || rules.encirclement == Encirclement::UsingEdge,
            kernels: Kernels::best(),
        };
        layout.planes.passable = Kind::ALL.map(|kind| pack(&layout.passable(kind)));
        layout
    }

    #[inline]
    pub fn is_corner(&self, point: Point) -> bool {
        self.corners.contains(point)
    }

    #[inline]
    pub fn is_goal(&self, point: Point) -> bool {
        self.goals.contains(point)
    }

    /// Where a plain piece of `kind` may end a move that began outside all that it may not enter.
    #[inline]
    pub fn stops(&self, kind: Kind) -> &Points {
        &self.passages[kind as usize].rows.stops
    }

    /// The points that such a move cannot cross, with the border.
    #[inline]
    pub fn walls(&self, kind: Kind) -> &Points {
        &self.passages[kind as usize].rows.walls
    }

    /// Roughly where `kind` can get to, for an evaluation: all cross the throne as the king does, and
    /// a goal is passable to him even if he may only stop on it.
    pub fn passable(&self, kind: Kind) -> Points {
        let (rules, piece) = (&self.rules, Piece::plain(kind));
        let closed = self.throne.only_if(!rules.throne_cross.contains(Kind::King))
            | self.camps
            | rules.no_cross.points(piece, self.size)
            | rules.no_entry.points(piece, self.size);
        (self.board - closed) | (self.goals & *self.stops(kind)).only_if(kind == Kind::King)
    }

    /// The masks of `piece` while it stands on `from`, camps aside.
    #[inline]
    pub(crate) fn passage(&self, piece: Piece, from: Point) -> &Passage {
        match self.homes.get(piece.index()) {
            Some((home, passage)) if home.contains(from) => passage,
            _ => &self.passages[piece.index()],
        }
    }

    /// The points, of the border too, that stand in for a captor of `kind` while they are empty.
    #[inline]
    pub fn hostile(&self, kind: Kind) -> &Points {
        &self.hostile[kind as usize]
    }

    #[inline]
    pub(crate) fn hostile_when_occupied(&self, kind: Kind) -> &Points {
        &self.hostile_when_occupied[kind as usize]
    }

    pub fn may_stop(&self, kind: Kind, point: Point) -> bool {
        self.stops(kind).contains(point)
    }

    pub fn is_hostile_when_empty(&self, point: Point, kind: Kind) -> bool {
        self.hostile(kind).contains(point)
    }

    pub(crate) fn is_restricted(&self, point: Point) -> bool {
        self.restricted.contains(point)
    }

    /// Whether one of the board's symmetries carries each region into itself.
    pub fn keeps_regions(&self, symmetry: usize) -> bool {
        self.regions.iter().all(|region| region.is_kept_by(self.size, symmetry))
    }

    /// Whether each point works as it does in `other`, by whatever keys. The other rules are the same.
    pub fn has_points_of(&self, other: &Layout) -> bool {
        let rules = &self.rules;
        let corners_count = rules.shieldwall == Shieldwall::Corners
            || self.pieces.iter().any(|piece| piece.is_officer() && piece.kind == Kind::Attacker);
        let restrictions_count = self.pieces.iter().any(|piece| rules.jump(piece) == Jump::Restricted);
        let masks = |layout: &Layout| {
            [
                layout.goals,
                layout.camps,
                layout.king_strong,
                layout.throne.only_if(rules.has_throne_rules()),
                layout.exits.only_if(rules.encirclement != Encirclement::Off),
                layout.corners.only_if(corners_count),
                layout.restricted.only_if(restrictions_count),
            ]
        };
        let moves_alike = |piece: Piece| {
            Point::all(self.size).all(|from| self.passage(piece, from) == other.passage(piece, from))
        };
        masks(self) == masks(other)
            && (self.hostile, self.hostile_when_occupied) == (other.hostile, other.hostile_when_occupied)
            && self.pieces.iter().all(moves_alike)
    }
}

/// The board and its border, less so many outer rings.
fn inset(size: Size, rings: usize) -> Points {
    let columns = (2u32 << (size.files + 1 - rings)) - (1 << rings);
    Points::from_rows(|row| if (rings..=size.ranks + 1 - rings).contains(&row) { columns } else { 0 })
}
