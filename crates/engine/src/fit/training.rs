//! Trains the network on spooled samples.

use bismar_game::{Kernels, Random, with_kernels};
use rayon::prelude::*;

use super::adam::{Adam, RowRule};
use super::float_network::{Activations, FloatBlock, FloatNetwork};
use super::job::{FitError, Progress, check};
use super::regression::Solution;
use super::samples::Sample;
use super::spool::Spool;
use crate::model::network::{Layout, Network};

/// A trained network has met most of the games before, so it needs fewer passes.
const FIRST_PASSES: u32 = 5;
const LATER_PASSES: u32 = 3;
const PEAK_RATE: f32 = 0.003;
/// The rate rises for this many steps, while the moments settle, and then falls to nothing.
const WARM_STEPS: f32 = 50.0;
/// Sparse rows are many and each is seldom seen, so they learn more slowly, and decay: the faster, the fewer samples there are.
const SPARSE_RATE: f32 = 0.3;
const SAMPLES_FOR_UNIT_DECAY: f32 = 3e6;
const AVERAGING_STEPS: usize = 4;
const AVERAGING_SHARE: f32 = 0.2;
/// Chunks that are in memory, and shuffled, together.
const SHUFFLED_CHUNKS: usize = 48;
/// From so many samples a network has two blocks of neurons, and from so many four.
const SAMPLES_FOR_WIDTHS: [u64; 2] = [1_000_000, 8_000_000];
/// More samples bear larger steps, which more threads can share.
const SAMPLES_FOR_A_SHARD: u64 = 500_000;
const SHARDS: std::ops::RangeInclusive<u64> = 2..=16;

pub(super) struct Training<'a> {
    pub spool: &'a Spool,
    pub layout: Layout,
    pub start: Option<&'a Network>,
    pub units_per_logit: f64,
    pub seed: u64,
    pub progress: Progress<'a>,
}

/// What the samples hold.
struct Survey {
    /// To learn from, and held out.
    samples: [u64; 2],
    /// For each dense input, the sum of its values and of their squares.
    sums: Vec<[i64; 2]>,
    /// For each sparse input, whether a sample to learn from has it.
    seen: Vec<bool>,
}

impl Training<'_> {
    /// The network is `None` if it predicts the held-out games no better than the one it started from.
    pub fn run(self) -> Result<Solution<Option<Network>>, FitError> {
        let (mut random, survey) = (Random::new(self.seed), self.survey()?);
        let [training, held_out] = survey.samples;
        let width = 1 << SAMPLES_FOR_WIDTHS.iter().filter(|&&least| training >= least).count();
        let width = usize::max(width, self.start.map_or(0, Network::width));
        let mut network =
            FloatNetwork::new(self.layout, width, &survey.moments(self.layout), self.units_per_logit as f32);
        network.scatter(&survey.seen, &mut random);
        self.start.inspect(|start| network.copy(start));
        let loss_before = self.held_out_loss(&network)? / held_out.max(1) as f64;
        let (passes, before) =
            (if self.start.is_some() { LATER_PASSES } else { FIRST_PASSES }, network.blocks.clone());
        self.descend(&mut network, passes, &survey, &mut random)?;
        let loss_after = loss_before.min(self.average(&mut network, &before)? / held_out.max(1) as f64);
        let weights = (loss_after < loss_before).then(|| network.rounded());
        Ok(Solution { weights, samples: training + held_out, loss_before, loss_after, passes })
    }

    /// Averages the weights with those from `before`, for as long as that helps, since each has luck of its own.
    /// Returns the held-out loss.
    fn average(&self, network: &mut FloatNetwork, before: &[FloatBlock]) -> Result<f64, FitError> {
        let mut loss = self.held_out_loss(network)?;
        for _ in 0..AVERAGING_STEPS {
            let kept = network.blocks.clone();
            network.average_with(before, AVERAGING_SHARE);
            match self.held_out_loss(network)? {
                averaged if averaged < loss => loss = averaged,
                _ => {
                    network.blocks = kept;
                    break;
                }
            }
        }
        Ok(loss)
    }

    fn survey(&self) -> Result<Survey, FitError> {
        let layout = self.layout;
        let of_chunk = |_, chunk: &[u8]| {
            let mut part = Survey::new(layout);
            Sample::all(chunk).for_each(|sample| part.count(layout, &sample));
            part
        };
        let mut survey = Survey::new(layout);
        self.spool.pass(self.progress, of_chunk, |part| survey.merge(&part))?;
        Ok(survey)
    }

    fn descend(
        &self,
        network: &mut FloatNetwork,
        passes: u32,
        survey: &Survey,
        random: &mut Random,
    ) -> Result<(), FitError> {
        let decay = libm::sqrtf(SAMPLES_FOR_UNIT_DECAY / survey.samples[0].max(1) as f32).min(4.0);
        let rule = |row: usize| match survey.seen.get(row) {
            Some(seen) => seen.then_some(RowRule { speed: SPARSE_RATE, decay, limit: network.limit(row) }),
            None => Some(RowRule { speed: 1.0, decay: 0.0, limit: network.limit(row) }),
        };
        let shards =
            1 << (survey.samples[0] / SAMPLES_FOR_A_SHARD).clamp(*SHARDS.start(), *SHARDS.end()).ilog2();
        let mut adam = Adam::new(network, (0..self.layout.rows()).map(rule).collect(), shards);
        let (all, mut seen) = (survey.samples[0] * u64::from(passes), 0);
        let mut order: Vec<usize> = (0..self.spool.chunks.len()).collect();
        let groups = order.len().div_ceil(SHUFFLED_CHUNKS);
        let mut buffers = vec![Vec::new(); SHUFFLED_CHUNKS];
        for pass_and_group in 0..groups * passes as usize {
            let group = pass_and_group % groups;
            if group == 0 {
                random.shuffle(&mut order);
            }
            let numbers = order[group..].par_iter().step_by(groups);
            let chunks = numbers.zip(&mut buffers).map(|(&number, buffer)| self.spool.read(number, buffer));
            let chunks = chunks.collect::<Result<Vec<_>, _>>()?;
            let learnt = |sample: &Sample| !sample.label.held_out;
            let mut samples: Vec<Sample> =
                chunks.par_iter().flat_map_iter(|chunk| Sample::all(chunk).filter(learnt)).collect();
            random.shuffle(&mut samples);
            let steps = samples.len().div_ceil(adam.samples_per_step());
            for samples in samples.chunks(samples.len().div_ceil(steps.max(1)).max(1)) {
                check(self.progress)?;
                let rate =
                    PEAK_RATE * (1.0 - seen as f32 / all as f32) * (adam.steps as f32 / WARM_STEPS).min(1.0);
                adam.step(network, samples, rate);
                seen += samples.len();
            }
        }
        Ok(())
    }

    fn held_out_loss(&self, network: &FloatNetwork) -> Result<f64, FitError> {
        let kernels = Kernels::best();
        let of_chunk = |_, chunk: &[u8]| {
            let (room, mut loss) = (&mut Activations::default(), 0.0);
            with_kernels!(kernels, _simd => for sample in Sample::all(chunk).filter(|sample| sample.label.held_out) {
                loss += sample.label.cross_entropy(network.predict(&sample, room).into()).0;
            });
            loss
        };
        let mut total = 0.0;
        self.spool.pass(self.progress, of_chunk, |loss| total += loss)?;
        Ok(total)
    }
}

impl Survey {
    fn new(layout: Layout) -> Survey {
        Survey { samples: [0; 2], sums: vec![[0; 2]; layout.dense], seen: vec![false; layout.sparse] }
    }

    fn count(&mut self, layout: Layout, sample: &Sample) {
        self.samples[usize::from(sample.label.held_out)] += 1;
        for perspective in sample.perspectives(layout).filter(|_| !sample.label.held_out) {
            for ([sum, squares], input) in self.sums.iter_mut().zip(perspective.dense().map(i64::from)) {
                (*sum, *squares) = (*sum + input, *squares + input * input);
            }
            perspective.sparse().for_each(|row| self.seen[row] = true);
        }
    }

    fn merge(&mut self, other: &Survey) {
        self.samples = [0, 1].map(|at| self.samples[at] + other.samples[at]);
        self.sums
            .as_flattened_mut()
            .iter_mut()
            .zip(other.sums.as_flattened())
            .for_each(|(sum, more)| *sum += more);
        self.seen.iter_mut().zip(&other.seen).for_each(|(seen, also)| *seen |= also);
    }

    /// Each dense input's mean and variance.
    fn moments(&self, layout: Layout) -> Vec<[f64; 2]> {
        let count = (self.samples[0] as f64 * layout.perspectives.len() as f64).max(1.0);
        let moments = self.sums.iter().map(|totals| totals.map(|total| total as f64 / count));
        moments.map(|[mean, square]| [mean, (square - mean * mean).max(0.0)]).collect()
    }
}
