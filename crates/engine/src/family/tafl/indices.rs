//! Where each of a board's weights lies in the list of values.

use bismar_tafl::{Kind, MAX_SIZE, MIN_SIZE, Point, Size, Tafl};

use super::features::{Circumstances, FEATURES};
use super::policy_features::POLICY_FEATURES;
use super::specials;
use super::symmetry::Symmetry;

pub(super) const KINDS: [&str; 3] = ["attacker", "defender", "king"];
/// Distances from the king count up to this along each axis.
pub(super) const FAR: usize = 5;
const OFFSETS: usize = classes(FAR + 1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    From,
    To,
}

impl End {
    pub const BOTH: [End; 2] = [End::From, End::To];
}

/// Pairs `(near, far)` with `near <= far < span`, which the board's symmetries cannot tell from `(far, near)`.
const fn classes(span: usize) -> usize {
    span * (span + 1) / 2
}

fn class(x: usize, y: usize) -> usize {
    classes(x.max(y)) + x.min(y)
}

pub(super) fn pairs(span: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..span).flat_map(|far| (0..=far).map(move |near| (near, far)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Indices {
    pub size: Size,
    pub symmetry: Symmetry,
    /// Whether there are weights for special men, jumps and berserk moves.
    pub has_specials: bool,
}

impl Indices {
    pub fn of(start: &Tafl) -> Indices {
        let layout = start.layout();
        Indices { size: layout.size, symmetry: Symmetry::of(layout), has_specials: layout.has_specials }
    }

    /// Undoes [`Indices::name`].
    pub fn named(name: &str) -> Option<Indices> {
        let (files, ranks) = name.split('-').nth(1)?.split_once(['x', 'X'])?;
        let side = |text: &str| text.parse().ok().filter(|side| (MIN_SIZE..=MAX_SIZE).contains(side));
        let size = Size { files: side(files)?, ranks: side(ranks)? };
        let both = |symmetry| [false, true].map(|has_specials| Indices { size, symmetry, has_specials });
        Symmetry::all(size).flat_map(both).find(|indices| indices.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> String {
        let specials = if self.has_specials { "-specials" } else { "" };
        format!("tafl-{}{}{specials}", self.size, self.symmetry.suffix(self.size))
    }

    #[inline(always)]
    fn squares(self) -> usize {
        let Size { files, ranks } = self.symmetry.part(self.size);
        if self.symmetry.transposes { classes(files) } else { files * ranks }
    }

    #[inline(always)]
    fn square_class(self, point: Point) -> usize {
        let [file, rank] = self.symmetry.folded(self.size, point);
        if self.symmetry.transposes {
            class(file, rank)
        } else {
            rank * self.symmetry.part(self.size).files + file
        }
    }

    /// In the order of their classes, the points whose names stand for all that are symmetric to them.
    pub fn representatives(self) -> Vec<Point> {
        let part = self.symmetry.part(self.size);
        if self.symmetry.transposes {
            return pairs(part.files).map(|(near, far)| Point::new(far, near)).collect();
        }
        Point::all(part).collect()
    }

    pub fn bias(self, table: usize) -> usize {
        table * (1 + FEATURES.len())
    }

    pub fn feature(self, table: usize, feature: usize) -> usize {
        self.bias(table) + 1 + feature
    }

    pub fn square(self, kind: Kind, point: Point) -> usize {
        self.bias(Circumstances::TABLES.len()) + kind as usize * self.squares() + self.square_class(point)
    }

    pub fn policy_feature(self, kind: Kind, end: End, feature: usize) -> usize {
        let first = self.bias(Circumstances::TABLES.len()) + KINDS.len() * self.squares();
        first
            + (2 * kind as usize + end as usize) * (POLICY_FEATURES.len() + OFFSETS + self.squares())
            + feature
    }

    pub fn king_offset(self, kind: Kind, end: End, rows: usize, columns: usize) -> usize {
        self.policy_feature(kind, end, POLICY_FEATURES.len()) + class(rows.min(FAR), columns.min(FAR))
    }

    pub fn policy_square(self, kind: Kind, end: End, point: Point) -> usize {
        self.policy_feature(kind, end, POLICY_FEATURES.len()) + OFFSETS + self.square_class(point)
    }

    /// The features of [`specials`] follow all the rest.
    pub fn special(self, feature: usize) -> usize {
        self.policy_feature(Kind::King, End::To, POLICY_FEATURES.len()) + OFFSETS + self.squares() + feature
    }

    /// The tables of the evaluation that have an entry for each point.
    pub fn square_tables() -> [String; 3] {
        KINDS.map(|kind| format!("{kind}_square"))
    }

    /// The lead, in points, at which a side expects a score of 73% (one logit). A man means less on a
    /// larger board, and this keeps him near 100 points after tuning.
    pub fn points_per_logit(self) -> f64 {
        20.0 * (self.size.files + self.size.ranks) as f64 - 130.0
    }

    /// The weights that belong to no point, in the same order on every board.
    pub fn of_any_board(self) -> Vec<usize> {
        let of_policy = |kind| {
            End::BOTH.map(|end| {
                self.policy_feature(kind, end, 0)
                    ..self.policy_feature(kind, end, POLICY_FEATURES.len() + OFFSETS)
            })
        };
        let of_specials = self.special(0)..self.special(if self.has_specials { specials::COUNT } else { 0 });
        let of_features = 0..self.bias(Circumstances::TABLES.len());
        of_features.chain(Kind::ALL.into_iter().flat_map(of_policy).flatten()).chain(of_specials).collect()
    }
}
