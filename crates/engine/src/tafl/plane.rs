//! A set of points in vector registers, one row to a lane. Every function is inlined, so that it is
//! compiled for the instructions of its caller's kernels.

use std::ops::{BitAnd, BitOr, Not};

use bismar_tafl::{Point, Points};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, u32x16};

/// `V` vectors of 16 rows: one for boards up to 13x13 with their border, two for larger ones.
#[derive(Clone, Copy)]
pub(super) struct Plane<S: Simd, const V: usize>([u32x16<S>; V]);

/// The largest board for which one vector will do.
pub(super) const ONE_VECTOR: usize = 13;

macro_rules! each_vector {
    ($plane:expr, $index:ident => $vector:expr) => {{
        let mut result = $plane;
        #[allow(clippy::needless_range_loop)]
        for $index in 0..V {
            result.0[$index] = $vector;
        }
        result
    }};
}

impl<S: Simd, const V: usize> Plane<S, V> {
    #[inline(always)]
    pub fn load(simd: S, points: &Points) -> Self {
        each_vector!(Plane([u32x16::splat(simd, 0); V]), i => u32x16::from_slice(simd, &points.0[16 * i..][..16]))
    }

    /// The points within `radius` of `centre` on both axes, of the border too.
    #[inline(always)]
    pub fn around(simd: S, centre: Point, radius: u32) -> Self {
        const ROWS: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        let columns = u32x16::splat(simd, (((2u64 << (2 * radius)) - 1) << centre.column() >> radius) as u32);
        let none = u32x16::splat(simd, 0);
        each_vector!(Plane([none; V]), i => {
            let from_first = u32x16::from_slice(simd, &ROWS) + (16 * i as u32 + radius).wrapping_sub(centre.row() as u32);
            from_first.simd_le(2 * radius).select(columns, none)
        })
    }

    /// Leaves the rows past this plane's as they were.
    #[inline(always)]
    pub fn store(self, points: &mut Points) {
        for (vector, rows) in self.0.iter().zip(points.0.chunks_exact_mut(16)) {
            vector.store_slice(rows);
        }
    }

    #[inline(always)]
    fn zero(self) -> u32x16<S> {
        u32x16::splat(self.0[0].simd, 0)
    }

    /// This plane, or an empty one.
    #[inline(always)]
    pub fn only_if(self, condition: bool) -> Self {
        each_vector!(self, i => self.0[i] & 0u32.wrapping_sub(condition.into()))
    }

    #[inline(always)]
    pub fn east(self, steps: u32) -> Self {
        each_vector!(self, i => self.0[i] << steps)
    }

    #[inline(always)]
    pub fn west(self, steps: u32) -> Self {
        each_vector!(self, i => self.0[i] >> steps)
    }

    /// `steps` is 1, 2, 4 or 8.
    #[inline(always)]
    pub fn north(self, steps: u32) -> Self {
        each_vector!(self, i => {
            let below = if i > 0 { self.0[i - 1] } else { self.zero() };
            match steps {
                1 => below.slide::<15>(self.0[i]),
                2 => below.slide::<14>(self.0[i]),
                4 => below.slide::<12>(self.0[i]),
                _ => below.slide::<8>(self.0[i]),
            }
        })
    }

    /// `steps` is 1, 2, 4 or 8.
    #[inline(always)]
    pub fn south(self, steps: u32) -> Self {
        each_vector!(self, i => {
            let above = if i + 1 < V { self.0[i + 1] } else { self.zero() };
            match steps {
                1 => self.0[i].slide::<1>(above),
                2 => self.0[i].slide::<2>(above),
                4 => self.0[i].slide::<4>(above),
                _ => self.0[i].slide::<8>(above),
            }
        })
    }

    #[inline(always)]
    pub fn neighbours(self) -> Self {
        self.east(1) | self.west(1) | self.north(1) | self.south(1)
    }

    #[inline(always)]
    pub fn diagonal_neighbours(self) -> Self {
        let beside = self.east(1) | self.west(1);
        beside.north(1) | beside.south(1)
    }

    /// The points from which one of these is closed in against one of `anvils`.
    #[inline(always)]
    pub fn closed_against(self, anvils: Self) -> Self {
        (self & anvils.east(1)).east(1)
            | (self & anvils.west(1)).west(1)
            | (self & anvils.north(1)).north(1)
            | (self & anvils.south(1)).south(1)
    }

    /// Where slides from these points through `open` can end, by direction. Slides of over 16 points,
    /// which cross a whole empty 19x19 board, may be missed: they would cost a fifth doubling.
    #[inline(always)]
    pub fn rays(self, open: Self) -> [Self; 4] {
        macro_rules! ray {
            ($shift:ident) => {{
                let (mut reached, mut open) = (self.$shift(1) & open, open);
                for steps in [1, 2, 4, 8] {
                    reached = reached | reached.$shift(steps) & open;
                    open = open & open.$shift(steps);
                }
                reached
            }};
        }
        // Eastwards, the carry of an addition runs along the open points.
        let first = self.east(1) & open;
        let east = each_vector!(self, i => first.0[i] | open.0[i] & !(open.0[i] + first.0[i]));
        [east, ray!(west), ray!(north), ray!(south)]
    }

    #[inline(always)]
    pub fn slides(self, open: Self) -> Self {
        let [east, west, north, south] = self.rays(open);
        east | west | north | south
    }

    #[inline(always)]
    fn counts_by_lane(self) -> u32x16<S> {
        let mut counts = self.0[0].count_ones();
        for vector in &self.0[1..] {
            counts += vector.count_ones();
        }
        counts
    }

    /// The sizes of three planes. They share one sum across the lanes, which is the slow part.
    #[inline(always)]
    pub fn count([first, second, third]: [Self; 3]) -> [i16; 3] {
        let sum = (first.counts_by_lane() | second.counts_by_lane() << 10 | third.counts_by_lane() << 20)
            .reduce_sum();
        [(sum & 1023) as i16, (sum >> 10 & 1023) as i16, (sum >> 20) as i16]
    }
}

impl<S: Simd, const V: usize> BitAnd for Plane<S, V> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        each_vector!(self, i => self.0[i] & other.0[i])
    }
}

impl<S: Simd, const V: usize> BitOr for Plane<S, V> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        each_vector!(self, i => self.0[i] | other.0[i])
    }
}

impl<S: Simd, const V: usize> Not for Plane<S, V> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        each_vector!(self, i => !self.0[i])
    }
}
