use crate::rules::{Goal, KingStrength, Shieldwall};
use crate::{Direction, Kind, Kinds, Packed, Point, Points, Rules};
use bismar_game::Kernels;

/// What the rules say about each point of one board, as masks. With these, most switches cost nothing
/// during play.
#[derive(Debug)]
pub struct Layout {
    pub rules: Rules,
    pub size: usize,
    pub throne: Point,
    pub board: Points,
    pub edge: Points,
    pub corners: Points,
    pub goals: Points,
    pub camps: Points,
    /// Where the king must be closed in on every side.
    pub king_strong: Points,
    pub planes: Planes,
    hostile: [Points; 3],
    pub(crate) rows: [Passage; 3],
    pub(crate) columns: [Passage; 3],
    /// Every point that could ever stand in for a captor.
    pub(crate) possible_anvils: Points,
    /// Where a landing could close a shieldwall.
    pub(crate) shieldwall_landings: Points,
    /// Whether some piece's slide needs more than its masks: a range, or a camp to start from.
    pub(crate) has_special_slides: bool,
    pub(crate) kernels: Kernels,
}

/// Some of the masks again, ready to be loaded as planes.
#[derive(Debug)]
pub struct Planes {
    pub board: Packed,
    pub edge: Packed,
    pub goals: Packed,
    /// What the king may cross.
    pub passable: Packed,
    pub stops: [Packed; 3],
    pub hostile: [Packed; 3],
}

/// Where one kind of piece may go, along rows or along columns.
#[derive(Debug)]
pub(crate) struct Passage {
    /// Points that it cannot cross, the border among them.
    pub walls: Points,
    pub stops: Points,
}

impl Layout {
    pub fn new(rules: &Rules, size: usize) -> Layout {
        let square = |first: usize, last: usize| {
            Points::from_rows(
                |row| if (first..=last).contains(&row) { (2 << last) - (1 << first) } else { 0 },
            )
        };
        let outside = |inner: Points| without(&square(1, size), &inner);
        let board = square(1, size);
        let border = without(&square(0, size + 1), &board);
        let edge = outside(square(2, size - 1));
        let throne = Point::new(size / 2, size / 2);
        let thrones = Points::from_iter([throne]);
        let corners = corners(size, if rules.goal == Goal::CornerBlock { 2 } else { 1 });
        let camps: Points = rules.camps.iter().copied().collect();

        let hostile = Kind::ALL.map(|kind| {
            union([
                (&thrones, rules.empty_throne_hostile_to.contains(kind)),
                (&corners, rules.corners_hostile_to.contains(kind)),
                (&camps, rules.camps_hostile_to.contains(kind)),
                (&border, rules.edge_hostile_to.contains(kind)),
            ])
        });
        // All but the camps is the same along rows as along columns.
        let passages = |camps: &Points| {
            Kind::ALL.map(|kind| Passage {
                walls: union([
                    (&border, true),
                    (camps, true),
                    (&thrones, !rules.throne_cross.contains(kind)),
                ]),
                stops: outside(union([
                    (camps, true),
                    (&thrones, !rules.throne_stop.contains(kind)),
                    (&corners, !rules.corner_stop.contains(kind)),
                ])),
            })
        };
        let edge_closes =
            rules.edge_hostile_to != Kinds::NONE || rules.king_strength == KingStrength::Middleweight;
        let possible_anvils =
            union([(&thrones, true), (&corners, true), (&camps, true), (&border, edge_closes)]);
        let shieldwall_landings = match (rules.shieldwall, rules.shieldwall_flank) {
            (Shieldwall::Off, _) => Points::default(),
            (_, true) => edge,
            (_, false) => outside(square(3, size - 2)),
        };
        let king_strong = match rules.king_strength {
            KingStrength::Strong | KingStrength::Middleweight => board,
            KingStrength::StrongNearThrone => {
                Direction::ALL.into_iter().map(|direction| throne.step(direction)).chain([throne]).collect()
            }
            KingStrength::StrongOnThrone => thrones,
            KingStrength::Weak => Points::default(),
        };
        let (goals, rows) = (if rules.goal == Goal::Edge { edge } else { corners }, passages(&camps));
        let pack = |points: &Points| Packed::of(points, size);
        let planes = Planes {
            board: pack(&board),
            edge: pack(&edge),
            goals: pack(&goals),
            passable: pack(&outside(rows[Kind::King as usize].walls)),
            stops: rows.each_ref().map(|passage| pack(&passage.stops)),
            hostile: hostile.each_ref().map(pack),
        };
        Layout {
            rules: rules.clone(),
            size,
            throne,
            board,
            edge,
            corners,
            goals,
            camps,
            king_strong,
            planes,
            hostile,
            rows,
            columns: passages(&camps.transposed()),
            possible_anvils,
            shieldwall_landings,
            kernels: Kernels::best(),
            has_special_slides: !rules.camps.is_empty()
                || Kind::ALL.iter().any(|&kind| rules.range(kind) > 0),
        }
    }

    #[inline]
    pub fn is_corner(&self, point: Point) -> bool {
        self.corners.contains(point)
    }

    #[inline]
    pub fn is_goal(&self, point: Point) -> bool {
        self.goals.contains(point)
    }

    /// Where `kind` may end a move that began outside the camps.
    #[inline]
    pub fn stops(&self, kind: Kind) -> &Points {
        &self.rows[kind as usize].stops
    }

    /// The points that `kind` cannot cross, with the border.
    #[inline]
    pub fn walls(&self, kind: Kind) -> &Points {
        &self.rows[kind as usize].walls
    }

    /// The points, of the border too, that stand in for a captor of `kind` while they are empty.
    #[inline]
    pub fn hostile(&self, kind: Kind) -> &Points {
        &self.hostile[kind as usize]
    }

    pub fn may_stop(&self, kind: Kind, point: Point) -> bool {
        self.stops(kind).contains(point)
    }

    pub fn is_hostile_when_empty(&self, point: Point, kind: Kind) -> bool {
        self.hostile(kind).contains(point)
    }
}

/// The four corner blocks, each `width` points square.
fn corners(size: usize, width: usize) -> Points {
    let block = (1u32 << width) - 1;
    let ends = block << 1 | block << (size + 1 - width);
    Points::from_rows(|row| if ends >> row & 1 != 0 { ends } else { 0 })
}

fn without(all: &Points, left_out: &Points) -> Points {
    Points::from_rows(|row| all.row(row) & !left_out.row(row))
}

/// The union of the sets that are paired with `true`.
fn union<const N: usize>(sets: [(&Points, bool); N]) -> Points {
    Points::from_rows(|row| {
        sets.iter().filter(|(_, used)| *used).fold(0, |mask, (set, _)| mask | set.row(row))
    })
}
