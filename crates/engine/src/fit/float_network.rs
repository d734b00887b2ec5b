//! The network in floats, as it is trained. The arithmetic goes lane by lane and without fused multiply-add,
//! so all kernels agree.

use bismar_game::{Random, Side};

use super::samples::{Perspective, Sample};
use crate::model::network::{
    BIAS_INPUT, Block, DENSE_SHIFT, LANES, Layout, MAX_BLOCKS, NEURON_SCALE, Network,
};

/// With these limits, every weight fits 16 bits once it is rounded, and no sum overflows.
const MAX_WEIGHT: f32 = 1.9;
const MIN_SPREAD: f32 = 4.0;
const MAX_OUTPUT: f32 = 32_000.0;
const MAX_DENSE: usize = 64;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct FloatBlock(pub [f32; LANES]);

pub(super) const ZERO: FloatBlock = FloatBlock([0.0; LANES]);

/// A full neuron is 1, the score is in logits, and each dense input is counted in spreads from its mean.
pub(super) struct FloatNetwork {
    pub layout: Layout,
    /// In blocks.
    pub width: usize,
    /// The rows, end to end.
    pub blocks: Vec<FloatBlock>,
    means: Vec<f32>,
    spreads: Vec<f32>,
    units_per_logit: f32,
}

/// What one perspective of a sample makes of the network.
#[derive(Clone, Copy)]
struct Activation {
    dense: [f32; MAX_DENSE],
    neurons: [FloatBlock; MAX_BLOCKS],
}

/// Room for a sample's activations, which is slow to clear for each.
pub(super) struct Activations([Activation; 2]);

impl Default for Activations {
    fn default() -> Self {
        Activations([Activation { dense: [0.0; MAX_DENSE], neurons: [ZERO; MAX_BLOCKS] }; 2])
    }
}

impl FloatNetwork {
    /// All zero, and scaled to suit inputs with these means and variances.
    pub fn new(layout: Layout, width: usize, moments: &[[f64; 2]], units_per_logit: f32) -> Self {
        let scaling =
            |&[mean, variance]: &[f64; 2]| (mean as f32, (libm::sqrt(variance) as f32).max(MIN_SPREAD));
        let (mut means, mut spreads): (Vec<f32>, Vec<f32>) = moments.iter().map(scaling).unzip();
        (means[layout.dense - 1], spreads[layout.dense - 1]) = (0.0, BIAS_INPUT.into());
        FloatNetwork {
            layout,
            width,
            blocks: vec![ZERO; layout.rows() * width],
            means,
            spreads,
            units_per_logit,
        }
    }

    /// How far from zero the weights of a row may go.
    pub fn limit(&self, row: usize) -> f32 {
        let is_output = Side::BOTH.iter().any(|&head| row == self.layout.output_row(head));
        if is_output { MAX_OUTPUT / self.width as f32 / self.units_per_logit } else { MAX_WEIGHT }
    }

    /// What a weight of 1 in each row becomes in the integer network.
    fn scales(&self) -> Vec<f32> {
        let dense = self.spreads.iter().map(|spread| (NEURON_SCALE << DENSE_SHIFT) as f32 / spread);
        let head = dense.chain([self.units_per_logit]);
        std::iter::repeat_n(NEURON_SCALE as f32, self.layout.sparse).chain(head.clone()).chain(head).collect()
    }

    /// Adds to each head's bias what its dense rows give at the inputs' means, times `sign`, in the first `parts`.
    fn shift_biases(&self, blocks: &mut [FloatBlock], parts: usize, sign: f32) {
        for (head, part) in Side::BOTH.into_iter().flat_map(|head| (0..parts).map(move |part| (head, part))) {
            let rows = self.layout.dense_rows(head);
            for ((row, mean), spread) in (rows.start..rows.end - 1).zip(&self.means).zip(&self.spreads) {
                let weights = blocks[row * self.width + part];
                blocks[(rows.end - 1) * self.width + part].add(&weights, sign * mean / spread);
            }
        }
    }

    /// Takes over the neurons of a network that is no wider.
    pub fn copy(&mut self, network: &Network) {
        let mut blocks = std::mem::take(&mut self.blocks);
        for ((own, row), scale) in blocks.chunks_mut(self.width).zip(network.rows()).zip(self.scales()) {
            own.iter_mut()
                .zip(row)
                .for_each(|(own, block)| own.0 = block.0.map(|weight| f32::from(weight) / scale));
        }
        self.shift_biases(&mut blocks, network.width(), 1.0);
        self.blocks = blocks;
    }

    pub fn rounded(&self) -> Network {
        let (mut blocks, scales) = (self.blocks.clone(), self.scales());
        let scales = || scales.iter().flat_map(|&scale| std::iter::repeat_n(scale, self.width));
        let round = |(block, scale): (&FloatBlock, f32)| {
            Block(block.0.map(|weight| libm::roundf(weight * scale) as i16))
        };
        // The bias must cancel the dense weights as they are once rounded, since the means are large.
        for (block, scale) in blocks.iter_mut().zip(scales()) {
            block.0 = round((block, scale)).0.map(|weight| f32::from(weight) / scale);
        }
        self.shift_biases(&mut blocks, self.width, -1.0);
        Network::new(self.layout, blocks.iter().zip(scales()).map(round).collect())
    }

    /// Gives the neurons different weights and leaves the output at zero, so that they start without effect. The
    /// sparse rows that were not `seen` stay zero.
    pub fn scatter(&mut self, seen: &[bool], random: &mut Random) {
        let mut scattered =
            |size: f32| FloatBlock([size; LANES].map(|size| size * (2.0 * random.unit() as f32 - 1.0)));
        for (row, _) in self.blocks.chunks_mut(self.width).zip(seen).filter(|(_, seen)| **seen) {
            row.fill_with(|| scattered(0.01));
        }
        let mut head: Vec<FloatBlock> =
            (self.width..self.layout.dense * self.width).map(|_| scattered(0.08)).collect();
        head.resize(self.layout.dense * self.width, FloatBlock([0.3; LANES]));
        for side in Side::BOTH {
            self.blocks[self.layout.dense_rows(side).start * self.width..][..head.len()]
                .copy_from_slice(&head);
        }
    }

    /// Goes this share of the way back to earlier weights.
    pub fn average_with(&mut self, earlier: &[FloatBlock], share: f32) {
        for (own, earlier) in self.blocks.iter_mut().zip(earlier) {
            own.0 = std::array::from_fn(|lane| own.0[lane] + share * (earlier.0[lane] - own.0[lane]));
        }
    }

    #[inline(always)]
    fn block(&self, row: usize, part: usize) -> &FloatBlock {
        &self.blocks[row * self.width + part]
    }

    /// Returns the perspective's share of the logit.
    #[inline(always)]
    fn activate(&self, seen: Perspective, Activation { dense, neurons }: &mut Activation) -> f32 {
        for (((dense, input), mean), spread) in
            dense.iter_mut().zip(seen.dense()).zip(&self.means).zip(&self.spreads)
        {
            *dense = (f32::from(input) - mean) / spread;
        }
        let mut lanes = [0.0; LANES];
        for (part, neurons) in neurons.iter_mut().enumerate().take(self.width) {
            let [mut sum, mut of_dense] = [ZERO; 2];
            for row in seen.sparse() {
                sum.add(self.block(row, part), 1.0);
            }
            for (row, &input) in self.layout.dense_rows(seen.head).zip(&*dense) {
                of_dense.add(self.block(row, part), input);
            }
            let output = self.block(self.layout.output_row(seen.head), part);
            for (lane, total) in lanes.iter_mut().enumerate() {
                let level = (sum.0[lane] + of_dense.0[lane]).clamp(0.0, 1.0);
                neurons.0[lane] = level;
                *total += level * level * output.0[lane];
            }
        }
        (0..8).map(|lane| (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 16] + lanes[lane + 24])).sum()
    }

    #[inline(always)]
    pub fn predict(&self, sample: &Sample, activations: &mut Activations) -> f32 {
        let mut logit = sample.label.offset;
        for ((seen, activation), sign) in
            sample.perspectives(self.layout).zip(&mut activations.0).zip([1.0, -1.0])
        {
            logit += sign * self.activate(seen, activation);
        }
        logit
    }

    #[inline(always)]
    pub fn add_gradient(&self, sample: &Sample, activations: &mut Activations, gradient: &mut [FloatBlock]) {
        let error = 1.0 / (1.0 + libm::expf(-self.predict(sample, activations))) - sample.label.target;
        for ((seen, activation), slope) in
            sample.perspectives(self.layout).zip(&activations.0).zip([error, -error])
        {
            for (part, neurons) in activation.neurons.iter().enumerate().take(self.width) {
                let (output, mut slopes) = (self.layout.output_row(seen.head) * self.width + part, ZERO);
                let (weights, of_output) = (&self.blocks[output].0, &mut gradient[output].0);
                for (lane, &level) in neurons.0.iter().enumerate() {
                    of_output[lane] += slope * level * level;
                    slopes.0[lane] = 2.0 * slope * if level < 1.0 { level } else { 0.0 } * weights[lane];
                }
                for row in seen.sparse() {
                    gradient[row * self.width + part].add(&slopes, 1.0);
                }
                for (row, &input) in self.layout.dense_rows(seen.head).zip(&activation.dense) {
                    gradient[row * self.width + part].add(&slopes, input);
                }
            }
        }
    }
}

impl FloatBlock {
    #[inline(always)]
    pub fn add(&mut self, other: &FloatBlock, factor: f32) {
        self.0 = std::array::from_fn(
            #[inline(always)]
            |lane| self.0[lane] + factor * other.0[lane],
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::samples::Label;
    use crate::model::network::NetworkInputs;

    const LAYOUT: Layout = Layout { sparse: 30, dense: 4, perspectives: &Side::BOTH, cost: [0; 2] };
    const MOMENTS: [[f64; 2]; 4] = [[200.0, 25.0], [-50.0, 900.0], [0.0; 2], [0.0; 2]];

    fn example(random: &mut Random) -> (FloatNetwork, Vec<NetworkInputs>, Vec<u8>) {
        let mut network = FloatNetwork::new(LAYOUT, 2, &MOMENTS, 3000.0);
        network.blocks.iter_mut().for_each(|block| block.0.fill_with(|| 0.4 * random.unit() as f32 - 0.15));
        let inputs = Vec::from(Side::BOTH.map(|head| {
            let sparse = (0..8).map(|_| random.below(LAYOUT.sparse) as u16).collect();
            NetworkInputs { head, sparse, dense: vec![207, -20, 0, BIAS_INPUT] }
        }));
        let mut chunk = Vec::new();
        Label { target: 0.3, offset: 0.0, class: 0, held_out: false }.write_inputs(&inputs, &mut chunk);
        (network, inputs, chunk)
    }

    #[test]
    fn rounding_and_copying_into_a_wider_network_keep_the_score() {
        let (mut random, room) = (Random::new(1), &mut Activations::default());
        for _ in 0..50 {
            let (network, inputs, chunk) = example(&mut random);
            let (sample, rounded) = (Sample::all(&chunk).next().unwrap(), network.rounded());
            let (score, before) =
                (rounded.plain_score(&inputs) as f32 / 3000.0, network.predict(&sample, room));
            let mut wider = FloatNetwork::new(LAYOUT, 4, &MOMENTS, 3000.0);
            wider.scatter(&[true; 30], &mut random);
            wider.copy(&rounded);
            let after = wider.predict(&sample, room);
            assert!(
                (score - before).abs() < 0.06 && (score - after).abs() < 0.03,
                "{before} {score} {after}"
            );
        }
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let ((mut network, _, chunk), room) = (example(&mut Random::new(2)), &mut Activations::default());
        let sample = Sample::all(&chunk).next().unwrap();
        let mut gradient = vec![ZERO; network.blocks.len()];
        network.add_gradient(&sample, room, &mut gradient);
        assert!(gradient.iter().filter(|block| block.0.iter().any(|slope| slope.abs() > 0.01)).count() > 8);
        for (block, lane) in (0..gradient.len()).flat_map(|block| [(block, 3), (block, 20)]) {
            let mut loss_after = |step: f32| {
                network.blocks[block].0[lane] += step;
                sample.label.cross_entropy(network.predict(&sample, room).into()).0 as f32
            };
            let [above, below, _] = [0.001, -0.002, 0.001].map(&mut loss_after);
            assert!(((above - below) / 0.002 - gradient[block].0[lane]).abs() < 0.001, "block {block}");
        }
    }
}
