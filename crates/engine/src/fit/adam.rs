//! Adam with decoupled weight decay (Loshchilov and Hutter, 2019), on any number of threads.
//!
//! A step's samples are dealt into shards, whose number does not depend on the threads. Each shard sums a gradient of
//! its own, and those are added in order.

use bismar_game::{Kernels, with_kernels};
use rayon::prelude::*;

use super::float_network::{Activations, FloatBlock, FloatNetwork, ZERO};
use super::samples::Sample;
use crate::model::network::LANES;

const SAMPLES_PER_SHARD: usize = 512;
/// What the two moving means keep of themselves at each step.
const MEMORY: [f32; 2] = [0.9, 0.995];
/// The rows that a thread takes at a time.
const ROWS_PER_TASK: usize = 128;

pub(super) struct Adam {
    kernels: Kernels,
    /// By shard.
    gradients: Vec<Vec<FloatBlock>>,
    /// Moving means of the gradient, and of its square.
    moments: Vec<[FloatBlock; 2]>,
    rows: Vec<Option<RowRule>>,
    pub steps: u32,
}

/// How one row learns. A row that no sample has stays as it is.
#[derive(Clone, Copy)]
pub(super) struct RowRule {
    /// Both are times the step's rate.
    pub speed: f32,
    pub decay: f32,
    pub limit: f32,
}

impl Adam {
    pub fn new(network: &FloatNetwork, rows: Vec<Option<RowRule>>, shards: usize) -> Adam {
        let blocks = network.blocks.len();
        let (gradients, moments) = (vec![vec![ZERO; blocks]; shards], vec![[ZERO; 2]; blocks]);
        Adam { kernels: Kernels::best(), gradients, moments, rows, steps: 0 }
    }

    pub fn samples_per_step(&self) -> usize {
        SAMPLES_PER_SHARD * self.gradients.len()
    }

    pub fn step(&mut self, network: &mut FloatNetwork, samples: &[Sample], rate: f32) {
        let (kernels, width, rows) = (self.kernels, network.width, &self.rows);
        self.gradients.par_iter_mut().enumerate().for_each(|(shard, gradient)| {
            let (samples, room) = (samples.chunks(SAMPLES_PER_SHARD).nth(shard), &mut Activations::default());
            with_kernels!(kernels, _simd => {
                for (row, _) in gradient.chunks_mut(width).zip(rows).filter(|(_, rule)| rule.is_some()) {
                    row.fill(ZERO);
                }
                let samples = samples.unwrap_or_default();
                for (number, sample) in samples.iter().enumerate() {
                    samples.get(number + 2).inspect(|next| next.prefetch());
                    network.add_gradient(sample, room, gradient);
                }
            })
        });
        self.steps += 1;
        let (gradients, unbiased) =
            (&self.gradients, libm::sqrtf(1.0 - libm::powf(MEMORY[1], self.steps as f32)));
        let size = ROWS_PER_TASK * width;
        let tasks = network.blocks.par_chunks_mut(size).zip(self.moments.par_chunks_mut(size));
        tasks.enumerate().for_each(|(task, (blocks, moments))| {
            with_kernels!(kernels, _simd => {
                for ((block, moments), at) in blocks.iter_mut().zip(moments).zip(task * size..) {
                    let Some(rule) = rows[at / width] else { continue };
                    // The tiny term keeps the moments of an idle row from becoming subnormal, which is slow.
                    let mut slopes = FloatBlock([1e-15; LANES]);
                    for gradient in gradients {
                        slopes.add(&gradient[at], 1.0);
                    }
                    rule.apply(block, moments, &slopes, rate, unbiased);
                }
            })
        });
    }
}

impl RowRule {
    #[inline(always)]
    fn apply(
        self,
        weights: &mut FloatBlock,
        [first, second]: &mut [FloatBlock; 2],
        slopes: &FloatBlock,
        rate: f32,
        unbiased: f32,
    ) {
        let (speed, kept) = (rate * self.speed * unbiased, 1.0 - rate * self.decay);
        for (lane, &slope) in slopes.0.iter().enumerate() {
            first.0[lane] = MEMORY[0] * first.0[lane] + (1.0 - MEMORY[0]) * slope;
            second.0[lane] = MEMORY[1] * second.0[lane] + (1.0 - MEMORY[1]) * slope * slope;
            let weight = kept * weights.0[lane] - speed * first.0[lane] / (second.0[lane].sqrt() + 0.01);
            weights.0[lane] = weight.max(-self.limit).min(self.limit);
        }
    }
}
