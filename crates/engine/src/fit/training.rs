//! Trains the network by Adam with decoupled weight decay (Loshchilov and Hutter, 2019).

use bismar_game::{Kernels, Random, with_kernels};

use super::float_network::{FloatNetwork, FloatRow, ZERO};
use super::job::{FitError, Progress, check};
use super::regression::Solution;
use super::samples::Sample;
use super::spool::Spool;
use crate::model::network::{Layout, NEURONS, Network};

/// A trained network has met most of the games before, so it needs fewer passes.
const FIRST_PASSES: u32 = 6;
const LATER_PASSES: u32 = 3;
const SAMPLES_PER_STEP: usize = 1024;
const PEAK_RATE: f32 = 0.003;
/// The rate rises for this many steps, while the moments settle, and then falls to nothing.
const WARM_STEPS: f32 = 50.0;
/// Sparse rows are many and each is seldom seen, so they learn more slowly, and decay.
const SPARSE_RATE: f32 = 0.3;
const SPARSE_DECAY: f32 = 1.0;
/// What the two moving means keep of themselves at each step.
const MEMORY: [f32; 2] = [0.9, 0.995];
/// Chunks that are in memory, and shuffled, together.
const SHUFFLED_CHUNKS: usize = 48;

pub(super) struct Training<'a> {
    pub spool: &'a mut Spool,
    pub layout: Layout,
    pub start: Option<&'a Network>,
    pub units_per_logit: f64,
    pub seed: u64,
    pub progress: Progress<'a>,
}

struct Adam {
    gradient: Vec<FloatRow>,
    /// Moving means of the gradient, and of its square.
    moments: Vec<[FloatRow; 2]>,
    steps: u32,
}

impl Training<'_> {
    /// The network is `None` if it predicts the held-out games no better than the one it started from.
    pub fn run(mut self) -> Result<Solution<Option<Network>>, FitError> {
        let mut random = Random::new(self.seed);
        let (moments, [training, held_out]) = self.moments()?;
        let mut network = FloatNetwork::new(self.layout, &moments, self.units_per_logit as f32);
        match self.start {
            Some(start) => network.copy(start),
            None => network.scatter(&mut random),
        }
        let loss_before = self.held_out_loss(&network)? / held_out.max(1) as f64;
        let passes = if self.start.is_some() { LATER_PASSES } else { FIRST_PASSES };
        self.descend(&mut network, passes, training, &mut random)?;
        let loss_after = loss_before.min(self.held_out_loss(&network)? / held_out.max(1) as f64);
        let weights = (loss_after < loss_before).then(|| network.rounded());
        Ok(Solution { weights, samples: training + held_out, loss_before, loss_after, passes })
    }

    /// Each dense input's mean and variance; and the numbers of samples to learn from and held out.
    fn moments(&mut self) -> Result<(Vec<[f64; 2]>, [u64; 2]), FitError> {
        let (mut sums, mut counts) = (vec![[0u64; 2]; self.layout.dense], [0; 2]);
        for number in 0..self.spool.len() {
            check(self.progress)?;
            for sample in Sample::all(&self.spool.read([number])?[0]) {
                for ([sum, squares], input) in sums.iter_mut().zip(sample.dense(self.layout).map(u64::from)) {
                    (*sum, *squares) = (*sum + input, *squares + input * input);
                }
                counts[usize::from(sample.label.held_out)] += 1;
            }
        }
        let moments = sums.iter().map(|totals| {
            let [mean, square] = totals.map(|total| total as f64 / (counts[0] + counts[1]).max(1) as f64);
            [mean, (square - mean * mean).max(0.0)]
        });
        Ok((moments.collect(), counts))
    }

    fn descend(
        &mut self,
        network: &mut FloatNetwork,
        passes: u32,
        samples: u64,
        random: &mut Random,
    ) -> Result<(), FitError> {
        let rows = self.layout.rows();
        let mut adam = Adam { gradient: vec![ZERO; rows], moments: vec![[ZERO; 2]; rows], steps: 0 };
        let (kernels, all, mut seen) = (Kernels::best(), samples * u64::from(passes), 0);
        let mut order: Vec<usize> = (0..self.spool.len()).collect();
        let groups = order.len().div_ceil(SHUFFLED_CHUNKS);
        for pass_and_group in 0..groups * passes as usize {
            let group = pass_and_group % groups;
            if group == 0 {
                random.shuffle(&mut order);
            }
            let chunks = self.spool.read(order.iter().copied().skip(group).step_by(groups))?;
            let mut samples: Vec<Sample> = chunks.iter().flat_map(|chunk| Sample::all(chunk)).collect();
            samples.retain(|sample| !sample.label.held_out);
            random.shuffle(&mut samples);
            for samples in samples.chunks(SAMPLES_PER_STEP) {
                check(self.progress)?;
                let rate =
                    PEAK_RATE * (1.0 - seen as f32 / all as f32) * (adam.steps as f32 / WARM_STEPS).min(1.0);
                with_kernels!(kernels, _simd => {
                    for sample in samples {
                        network.add_gradient(sample, &mut adam.gradient);
                    }
                    adam.step(network, rate);
                });
                seen += samples.len();
            }
        }
        Ok(())
    }

    fn held_out_loss(&mut self, network: &FloatNetwork) -> Result<f64, FitError> {
        let of_chunk = |_, chunk: &[u8]| -> f64 {
            let held_out = Sample::all(chunk).filter(|sample| sample.label.held_out);
            held_out.map(|sample| sample.label.cross_entropy(network.predict(&sample).into()).0).sum()
        };
        let mut total = 0.0;
        self.spool.pass(self.progress, of_chunk, |loss| total += loss)?;
        Ok(total)
    }
}

impl Adam {
    #[inline(always)]
    fn step(&mut self, network: &mut FloatNetwork, rate: f32) {
        self.steps += 1;
        let unbiased = libm::sqrtf(1.0 - libm::powf(MEMORY[1], self.steps as f32));
        for (number, (gradient, [first, second])) in
            self.gradient.iter_mut().zip(&mut self.moments).enumerate()
        {
            let (limit, is_sparse) = (network.limit(number), number < network.layout.sparse);
            let (rate, kept) =
                if is_sparse { (rate * SPARSE_RATE, 1.0 - rate * SPARSE_DECAY) } else { (rate, 1.0) };
            let row = &mut network.rows[number].0;
            #[allow(clippy::needless_range_loop)]
            for neuron in 0..NEURONS {
                // The tiny term keeps the moments of an idle row from becoming subnormal, which is slow.
                let slope = gradient.0[neuron] + 1e-15;
                first.0[neuron] = MEMORY[0] * first.0[neuron] + (1.0 - MEMORY[0]) * slope;
                second.0[neuron] = MEMORY[1] * second.0[neuron] + (1.0 - MEMORY[1]) * slope * slope;
                let change = rate * unbiased * first.0[neuron] / (second.0[neuron].sqrt() + 0.01);
                row[neuron] = (kept * row[neuron] - change).max(-limit).min(limit);
            }
            *gradient = ZERO;
        }
    }
}
