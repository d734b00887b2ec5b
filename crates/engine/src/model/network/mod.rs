//! A small integer network (NNUE), whose score is added to the linear evaluation's.
//!
//! It has one layer of neurons. A *sparse* input, such as a piece on a point, adds its row of weights to them,
//! so a move changes only a few rows. A *dense* input is a number that multiplies its row, and is taken afresh
//! for each position. Each neuron is then clipped and squared, and an output row weighs them.
//!
//! Each side to move has a *head*: dense rows and an output row of its own. The network knows no game. A
//! family says what the inputs are.

#[cfg(test)]
mod tests;

use bismar_game::{BySide, Side};
use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16, u16x32};

pub(crate) const NEURONS: usize = 64;
const VECTORS: usize = NEURONS / 32;
/// A neuron is clipped just below this.
pub(crate) const NEURON_SCALE: i32 = 256;
/// Dense weights have this many more bits than the neurons, since their inputs are large.
pub(crate) const DENSE_SHIFT: u32 = 8;
const SQUARE_SHIFT: u32 = 5;
/// Together with [`SQUARE_SHIFT`], this makes a full neuron score its output weight.
const OUTPUT_SHIFT: u32 = 16 - SQUARE_SHIFT;

/// A number for each neuron.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Row(pub [i16; NEURONS]);

impl Default for Row {
    fn default() -> Self {
        Row([0; NEURONS])
    }
}

/// Where each row lies: the sparse ones, then for each side to move the dense ones and the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub sparse: usize,
    /// An even number. The last is [`BIAS_INPUT`] in every position.
    pub dense: usize,
}

pub(crate) const BIAS_INPUT: i16 = 1024;

impl Layout {
    pub fn dense_rows(self, head: Side) -> std::ops::Range<usize> {
        let first = self.sparse + head as usize * (self.dense + 1);
        first..first + self.dense
    }

    pub fn output_row(self, head: Side) -> usize {
        self.dense_rows(head).end
    }

    pub fn rows(self) -> usize {
        self.output_row(Side::B) + 1
    }
}

/// One position, as the network sees it.
#[derive(Clone, Debug)]
pub(crate) struct NetworkInputs {
    pub head: Side,
    pub sparse: Vec<u16>,
    pub dense: Vec<i16>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Network {
    layout: Layout,
    rows: Vec<Row>,
    /// Each head's dense rows again, in pairs and interleaved, as a pairwise dot product needs them.
    pairs: BySide<Vec<[Row; 2]>>,
}

impl Network {
    pub fn new(layout: Layout, rows: Vec<Row>) -> Network {
        let interleaved = |pair: &[Row]| {
            let weight = |place: usize| pair[place % 2].0[place / 2];
            [0, NEURONS].map(|first| Row(std::array::from_fn(|place| weight(first + place))))
        };
        let pairs =
            BySide::from_fn(|head| rows[layout.dense_rows(head)].chunks(2).map(interleaved).collect());
        Network { layout, rows, pairs }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Side A's score in tenths of a point. `dense` has two inputs to a word, the first in the low half.
    #[inline(always)]
    pub fn score<S: Simd>(&self, sum: Accumulator<S>, head: Side, dense: &[u32]) -> i32 {
        let simd = sum.0[0].simd;
        let mut products = [i32x16::splat(simd, 0); 2 * VECTORS];
        for (&inputs, weights) in dense.iter().zip(&self.pairs[head]) {
            let inputs: i16x32<S> = i32x16::splat(simd, inputs.cast_signed()).bitcast();
            for (part, product) in products.iter_mut().enumerate() {
                let weights = weights[part / VECTORS].part(simd, part % VECTORS);
                *product += simd.pairwise_dot_product_i16x32(inputs, weights);
            }
        }
        let (output, mut score) = (&self.rows[self.layout.output_row(head)], i32x16::splat(simd, 0));
        for part in 0..VECTORS {
            let (low, high) = (products[2 * part] >> DENSE_SHIFT, products[2 * part + 1] >> DENSE_SHIFT);
            let neurons = simd.saturating_add_i16x32(simd.saturating_narrow_i32x16(low, high), sum.0[part]);
            let neurons: u16x32<S> = neurons.clamp(0, NEURON_SCALE as i16 - 1).bitcast();
            let squares = (neurons * neurons) >> SQUARE_SHIFT;
            score += simd.pairwise_dot_product_i16x32(squares.bitcast(), output.part(simd, part));
        }
        score.reduce_sum() >> OUTPUT_SHIFT
    }
}

impl Row {
    #[inline(always)]
    fn part<S: Simd>(&self, simd: S, part: usize) -> i16x32<S> {
        i16x32::from_slice(simd, &self.0[32 * part..][..32])
    }
}

/// A sum of sparse rows, in registers. It wraps, so that taking a row away always undoes adding it.
#[derive(Clone, Copy)]
pub(crate) struct Accumulator<S: Simd>([i16x32<S>; VECTORS]);

impl<S: Simd> Accumulator<S> {
    #[inline(always)]
    pub fn load(simd: S, row: &Row) -> Self {
        let mut parts = [i16x32::splat(simd, 0); VECTORS];
        for (part, vector) in parts.iter_mut().enumerate() {
            *vector = row.part(simd, part);
        }
        Accumulator(parts)
    }

    #[inline(always)]
    pub fn store(self, row: &mut Row) {
        for (part, vector) in self.0.into_iter().enumerate() {
            vector.store_slice(&mut row.0[32 * part..][..32]);
        }
    }

    #[inline(always)]
    pub fn add(&mut self, row: &Row) {
        for (part, vector) in self.0.iter_mut().enumerate() {
            *vector += row.part(vector.simd, part);
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, row: &Row) {
        for (part, vector) in self.0.iter_mut().enumerate() {
            *vector -= row.part(vector.simd, part);
        }
    }
}
