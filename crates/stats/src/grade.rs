//! The size of an edge, in steps that a designer can use.

use serde::{Deserialize, Serialize};

use crate::Interval;

/// An interval that holds ½ is about even if it goes no further from it than this.
const EVEN: f64 = 0.15;
/// A wider one that holds ½ says nothing.
const WIDEST: f64 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    AboutEven,
    /// It may be even, or one side may have a clear edge.
    EvenOrEdge,
    SlightEdge,
    ModerateEdge,
    LargeEdge,
    OneSided,
    Unknown,
}

impl Grade {
    pub fn of(interval: Interval) -> Grade {
        let is_lopsided = interval.least_imbalance() > 0.0;
        match (interval.middle() - 0.5).abs() {
            _ if !is_lopsided && interval.most_imbalance() <= EVEN => Grade::AboutEven,
            _ if !is_lopsided && interval.width() > WIDEST => Grade::Unknown,
            ..0.05 if !is_lopsided => Grade::AboutEven,
            _ if !is_lopsided => Grade::EvenOrEdge,
            ..0.1 => Grade::SlightEdge,
            ..0.2 => Grade::ModerateEdge,
            ..0.35 => Grade::LargeEdge,
            _ => Grade::OneSided,
        }
    }

    /// Whether it speaks of one side's edge.
    pub fn has_side(self) -> bool {
        !matches!(self, Grade::AboutEven | Grade::Unknown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_size_of_an_edge_decides_its_grade_for_either_side() {
        let cases = [
            (0.45, 0.58, Grade::AboutEven),
            (0.47, 0.70, Grade::EvenOrEdge),
            (0.51, 0.60, Grade::SlightEdge),
            (0.55, 0.66, Grade::ModerateEdge),
            (0.66, 0.86, Grade::LargeEdge),
            (0.90, 0.98, Grade::OneSided),
            (0.20, 0.75, Grade::Unknown),
        ];
        for (lower, upper, grade) in cases {
            assert_eq!(Grade::of(Interval { lower, upper }), grade);
            assert_eq!(Grade::of(Interval { lower: 1.0 - upper, upper: 1.0 - lower }), grade);
        }
    }
}
