//! Each part of the evaluation is written once, as counts of features. A trace turns them into a score, or
//! into the terms of a fit.

use std::ops::{Add, AddAssign, Mul, Sub};

use crate::score::EVAL_UNITS;

/// The steps from an empty board to a full one.
pub(super) const PHASES: i32 = 24;

/// Tenths of a point on a full board, and on an empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tapered {
    pub mid: i32,
    pub end: i32,
}

impl Tapered {
    /// The blend of a small sum.
    #[inline(always)]
    pub fn points(self, phase: i32) -> i32 {
        (self.mid * phase + self.end * (PHASES - phase)) / (EVAL_UNITS * PHASES)
    }
}

impl Add for Tapered {
    type Output = Tapered;

    #[inline(always)]
    fn add(self, other: Tapered) -> Tapered {
        Tapered { mid: self.mid.wrapping_add(other.mid), end: self.end.wrapping_add(other.end) }
    }
}

impl AddAssign for Tapered {
    #[inline(always)]
    fn add_assign(&mut self, other: Tapered) {
        *self = *self + other;
    }
}

impl Sub for Tapered {
    type Output = Tapered;

    #[inline(always)]
    fn sub(self, other: Tapered) -> Tapered {
        self + other * -1
    }
}

impl Mul<i32> for Tapered {
    type Output = Tapered;

    #[inline(always)]
    fn mul(self, count: i32) -> Tapered {
        Tapered { mid: self.mid.wrapping_mul(count), end: self.end.wrapping_mul(count) }
    }
}

pub(super) trait Trace {
    /// `count` is side A's.
    fn add(&mut self, feature: usize, count: i32);
}

pub(super) struct WeightedSum<'a> {
    pub weights: &'a [Tapered],
    pub sum: Tapered,
}

impl<'a> WeightedSum<'a> {
    #[inline(always)]
    pub fn of(weights: &'a [Tapered], count: impl FnOnce(&mut WeightedSum<'a>)) -> Tapered {
        let mut score = WeightedSum { weights, sum: Tapered::default() };
        count(&mut score);
        score.sum
    }
}

impl Trace for WeightedSum<'_> {
    #[inline(always)]
    fn add(&mut self, feature: usize, count: i32) {
        self.sum += self.weights[feature] * count;
    }
}

/// The count of each feature.
impl Trace for Vec<i32> {
    fn add(&mut self, feature: usize, count: i32) {
        self[feature] += count;
    }
}
