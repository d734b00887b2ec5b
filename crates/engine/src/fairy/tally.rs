//! Each part of the evaluation is written once, as counts of features. A tally turns them into a score, or
//! into the terms of a fit.

use std::ops::{Add, AddAssign, Mul, Sub};

use super::evaluation::PHASES;
use crate::judge::EVAL_UNITS;

/// Tenths of a point on a full board, and on an empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pair {
    pub mid: i32,
    pub end: i32,
}

impl Pair {
    /// The blend of a small sum.
    #[inline(always)]
    pub fn points(self, phase: i32) -> i32 {
        (self.mid * phase + self.end * (PHASES - phase)) / (EVAL_UNITS * PHASES)
    }
}

impl Add for Pair {
    type Output = Pair;

    #[inline(always)]
    fn add(self, other: Pair) -> Pair {
        Pair { mid: self.mid.wrapping_add(other.mid), end: self.end.wrapping_add(other.end) }
    }
}

impl AddAssign for Pair {
    #[inline(always)]
    fn add_assign(&mut self, other: Pair) {
        *self = *self + other;
    }
}

impl Sub for Pair {
    type Output = Pair;

    #[inline(always)]
    fn sub(self, other: Pair) -> Pair {
        self + other * -1
    }
}

impl Mul<i32> for Pair {
    type Output = Pair;

    #[inline(always)]
    fn mul(self, count: i32) -> Pair {
        Pair { mid: self.mid.wrapping_mul(count), end: self.end.wrapping_mul(count) }
    }
}

pub(super) trait Tally {
    /// `count` is side A's.
    fn add(&mut self, feature: usize, count: i32);
}

pub(super) struct Score<'a> {
    pub weights: &'a [Pair],
    pub sum: Pair,
}

impl<'a> Score<'a> {
    #[inline(always)]
    pub fn of(weights: &'a [Pair], count: impl FnOnce(&mut Score<'a>)) -> Pair {
        let mut score = Score { weights, sum: Pair::default() };
        count(&mut score);
        score.sum
    }
}

impl Tally for Score<'_> {
    #[inline(always)]
    fn add(&mut self, feature: usize, count: i32) {
        self.sum += self.weights[feature] * count;
    }
}

/// The count of each feature.
impl Tally for Vec<i32> {
    fn add(&mut self, feature: usize, count: i32) {
        self[feature] += count;
    }
}
