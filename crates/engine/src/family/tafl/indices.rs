//! The names of a board's weights, and where each lies in the list of values.

use bismar_tafl::{Kind, Point};

use super::features::{Circumstances, FEATURES, Feature};
use super::inputs::{self, KINDS};
use super::policy_features::POLICY_FEATURES;
use crate::model::{Params, Prior, Schema, Tunable};
use crate::score::EVAL_UNITS;

/// Distances from the king count up to this along each axis.
pub(super) const FAR: usize = 5;
const OFFSETS: usize = classes(FAR + 1);

/// Small enough that the sum of a feature's four tables fits 16 bits.
const MAX_WEIGHT: i32 = 8000;
const MAX_BIAS: i32 = 1_000_000;
/// Small enough that a move's terms cannot overflow 16 bits.
const MAX_POLICY: i32 = 1000;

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

fn pairs(span: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..span).flat_map(|far| (0..=far).map(move |near| (near, far)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Indices {
    pub size: usize,
}

impl Indices {
    fn squares(self) -> usize {
        classes(self.size / 2 + 1)
    }

    fn square_class(self, point: Point) -> usize {
        let representative = self.representative(point);
        class(representative.file(), representative.rank())
    }

    /// The point whose name stands for all that are symmetric to `point`.
    pub fn representative(self, point: Point) -> Point {
        let from_edge = |coordinate: usize| coordinate.min(self.size - 1 - coordinate);
        let (x, y) = (from_edge(point.file()), from_edge(point.rank()));
        Point::new(x.max(y), x.min(y))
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

    /// The tables of the evaluation that have an entry for each point.
    pub fn square_tables() -> [String; 3] {
        KINDS.map(|kind| format!("{kind}_square"))
    }

    /// The lead, in points, at which a side expects a score of 73% (one logit). A man means less on a
    /// larger board, and this keeps him near 100 points after tuning.
    pub fn points_per_logit(self) -> f64 {
        40.0 * self.size as f64 - 130.0
    }

    pub fn name(self) -> String {
        format!("tafl-{0}x{0}", self.size)
    }

    /// The weights that belong to no point.
    pub fn of_any_board(self) -> Vec<usize> {
        let is_point =
            |name: &str| name.split_once('.').is_some_and(|(_, key)| key[1..].parse::<u8>().is_ok());
        (0..)
            .zip(self.weights().0)
            .filter(|(_, weight)| !is_point(&weight.name))
            .map(|(index, _)| index)
            .collect()
    }

    pub fn schema(self) -> Schema {
        let mut params = Params::declared();
        // The rest are margins for facts that tafl does not give.
        params.retain(|param| param.name.starts_with("search."));
        let network = (inputs::layout(self.size), inputs::row_names(self.size));
        Schema::new(self.name(), params, self.weights(), (self.points_per_logit(), EVAL_UNITS), network)
    }

    /// In the order of the methods above.
    fn weights(self) -> (Vec<Tunable>, Prior) {
        let (mut all, mut prior) = (Vec::new(), Prior::default());
        let mut add = |name: String, untuned: i32, max: i32, firmness: f64| {
            all.push(Tunable { name, untuned, min: -max, max });
            prior.firmness.push(firmness);
        };
        let squares = || pairs(self.size / 2 + 1).map(|(near, far)| Point::new(far, near));
        for (number, (table, bias)) in Circumstances::TABLES.into_iter().enumerate() {
            add(format!("{table}.bias"), bias, MAX_BIAS, 1e-3);
            for &Feature { name, untuned, .. } in FEATURES {
                let (untuned, firmness) = if number == 0 { (untuned, 0.3) } else { (0, 1.0) };
                add(format!("{table}.{name}"), untuned, MAX_WEIGHT, firmness);
            }
        }
        for table in Indices::square_tables() {
            squares().for_each(|point| add(format!("{table}.{point}"), 0, MAX_WEIGHT, 6.0));
        }
        for kind in Kind::ALL {
            for (end, word) in End::BOTH.into_iter().zip(["from", "to"]) {
                let table = format!("rank_{}_{word}", KINDS[kind as usize]);
                for (name, untuned) in POLICY_FEATURES {
                    add(format!("{table}.{name}"), untuned[kind as usize][end as usize], MAX_POLICY, 1.0);
                }
                for (near, far) in pairs(FAR + 1) {
                    add(
                        format!("{table}.king_{near}_{far}"),
                        untuned_offset(kind, end, near + far),
                        MAX_POLICY,
                        1.0,
                    );
                }
                squares().for_each(|point| add(format!("{table}.{point}"), 0, MAX_POLICY, 1.0));
            }
        }
        (all, prior)
    }
}

/// Men are drawn towards the king, and the king likes to move.
fn untuned_offset(kind: Kind, end: End, distance: usize) -> i32 {
    match (kind, end) {
        (Kind::King, End::From) if distance == 0 => 60,
        (Kind::Attacker | Kind::Defender, End::To) => 12 * 6usize.saturating_sub(distance) as i32,
        _ => 0,
    }
}
