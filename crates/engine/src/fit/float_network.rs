//! The network in floats, as it is trained. The arithmetic goes lane by lane and without fused multiply-add,
//! so all kernels agree.

use bismar_game::{Random, Side};

use super::samples::Sample;
use crate::model::network::{BIAS_INPUT, DENSE_SHIFT, Layout, NEURON_SCALE, NEURONS, Network, Row};

/// With these limits, every weight fits 16 bits once it is rounded, and no sum overflows.
const MAX_WEIGHT: f32 = 1.9;
const MIN_SPREAD: f32 = 4.0;
const MAX_OUTPUT: f32 = 16_000.0;

type Floats = [f32; NEURONS];

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct FloatRow(pub Floats);

pub(super) const ZERO: FloatRow = FloatRow([0.0; NEURONS]);

/// A full neuron is 1, the score is in logits, and each dense input is counted in spreads from its mean.
pub(super) struct FloatNetwork {
    pub layout: Layout,
    pub rows: Vec<FloatRow>,
    means: Vec<f32>,
    spreads: Vec<f32>,
    units_per_logit: f32,
}

impl FloatNetwork {
    /// All zero, and scaled to suit inputs with these means and variances.
    pub fn new(layout: Layout, moments: &[[f64; 2]], units_per_logit: f32) -> Self {
        let scaling =
            |&[mean, variance]: &[f64; 2]| (mean as f32, (libm::sqrt(variance) as f32).max(MIN_SPREAD));
        let (mut means, mut spreads): (Vec<f32>, Vec<f32>) = moments.iter().map(scaling).unzip();
        (means[layout.dense - 1], spreads[layout.dense - 1]) = (0.0, BIAS_INPUT.into());
        FloatNetwork { layout, rows: vec![ZERO; layout.rows()], means, spreads, units_per_logit }
    }

    /// How far from zero the weights of a row may go.
    #[inline(always)]
    pub fn limit(&self, row: usize) -> f32 {
        let is_output = Side::BOTH.iter().any(|&head| row == self.layout.output_row(head));
        if is_output { MAX_OUTPUT / self.units_per_logit } else { MAX_WEIGHT }
    }

    /// What a weight of 1 in each row becomes in the integer network.
    fn scales(&self) -> Vec<f32> {
        let dense = self.spreads.iter().map(|spread| (NEURON_SCALE << DENSE_SHIFT) as f32 / spread);
        let head = dense.chain([self.units_per_logit]);
        std::iter::repeat_n(NEURON_SCALE as f32, self.layout.sparse).chain(head.clone()).chain(head).collect()
    }

    /// Adds to each head's bias what its dense rows give at the inputs' means, times `sign`.
    fn shift_biases(&self, rows: &mut [FloatRow], sign: f32) {
        for head in Side::BOTH {
            let (bias, others) = rows[self.layout.dense_rows(head)].split_last_mut().expect("a bias");
            for ((row, mean), spread) in others.iter().zip(&self.means).zip(&self.spreads) {
                add(&mut bias.0, &row.0, sign * mean / spread);
            }
        }
    }

    pub fn copy(&mut self, network: &Network) {
        let float = |(row, scale): (&Row, f32)| FloatRow(row.0.map(|weight| f32::from(weight) / scale));
        let mut rows: Vec<FloatRow> = network.rows().iter().zip(self.scales()).map(float).collect();
        self.shift_biases(&mut rows, 1.0);
        self.rows = rows;
    }

    pub fn rounded(&self) -> Network {
        let (mut rows, scales) = (self.rows.clone(), self.scales());
        let round =
            |(row, &scale): (&FloatRow, &f32)| Row(row.0.map(|weight| libm::roundf(weight * scale) as i16));
        // The bias must cancel the dense weights as they are once rounded, since the means are large.
        for (row, scale) in rows.iter_mut().zip(&scales) {
            row.0 = round((row, scale)).0.map(|weight| f32::from(weight) / scale);
        }
        self.shift_biases(&mut rows, -1.0);
        Network::new(self.layout, rows.iter().zip(&scales).map(round).collect())
    }

    /// Gives the neurons different weights and leaves the output at zero, so that the score starts unchanged.
    pub fn scatter(&mut self, random: &mut Random) {
        let mut weight = |size: f32| size * (2.0 * random.unit() as f32 - 1.0);
        for row in &mut self.rows[..self.layout.sparse] {
            row.0.fill_with(|| weight(0.01));
        }
        let dense: Vec<FloatRow> =
            (1..self.layout.dense).map(|_| FloatRow([0.08; NEURONS].map(&mut weight))).collect();
        for head in Side::BOTH {
            let (bias, others) = self.rows[self.layout.dense_rows(head)].split_last_mut().expect("a bias");
            others.copy_from_slice(&dense);
            bias.0.fill(0.3);
        }
    }

    /// Visits the sample's rows, each with its input.
    #[inline(always)]
    fn for_each_input(&self, sample: &Sample, mut visit: impl FnMut(usize, f32)) {
        for row in sample.sparse(self.layout) {
            visit(row, 1.0);
        }
        let inputs = sample.dense(self.layout).zip(&self.means).zip(&self.spreads);
        for (row, ((input, mean), spread)) in self.layout.dense_rows(sample.head()).zip(inputs) {
            visit(row, (f32::from(input) - mean) / spread);
        }
    }

    #[inline(always)]
    fn neurons(&self, sample: &Sample) -> Floats {
        let mut neurons = [0.0; NEURONS];
        self.for_each_input(
            sample,
            #[inline(always)]
            |row, input| add(&mut neurons, &self.rows[row].0, input),
        );
        for neuron in &mut neurons {
            *neuron = neuron.clamp(0.0, 1.0);
        }
        neurons
    }

    #[inline(always)]
    fn logit(&self, sample: &Sample, neurons: &Floats) -> f32 {
        let (output, mut lanes) = (&self.rows[self.layout.output_row(sample.head())].0, [0.0; 16]);
        for neuron in 0..NEURONS {
            lanes[neuron % 16] += neurons[neuron] * neurons[neuron] * output[neuron];
        }
        sample.label.offset + lanes.iter().sum::<f32>()
    }

    #[inline(always)]
    pub fn predict(&self, sample: &Sample) -> f32 {
        self.logit(sample, &self.neurons(sample))
    }

    #[inline(always)]
    pub fn add_gradient(&self, sample: &Sample, gradient: &mut [FloatRow]) {
        let (neurons, output) = (self.neurons(sample), self.layout.output_row(sample.head()));
        let slope = 1.0 / (1.0 + libm::expf(-self.logit(sample, &neurons))) - sample.label.target;
        let mut slopes = [0.0; NEURONS];
        for (neuron, &level) in neurons.iter().enumerate() {
            gradient[output].0[neuron] += slope * level * level;
            slopes[neuron] =
                if level < 1.0 { 2.0 * slope * level * self.rows[output].0[neuron] } else { 0.0 };
        }
        self.for_each_input(
            sample,
            #[inline(always)]
            |row, input| add(&mut gradient[row].0, &slopes, input),
        );
    }
}

#[inline(always)]
fn add(total: &mut Floats, row: &Floats, factor: f32) {
    for (total, weight) in total.iter_mut().zip(row) {
        *total += factor * weight;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::samples::Label;
    use crate::model::network::NetworkInputs;

    const LAYOUT: Layout = Layout { sparse: 30, dense: 4 };

    fn example(random: &mut Random) -> (FloatNetwork, NetworkInputs, Vec<u8>) {
        let mut network =
            FloatNetwork::new(LAYOUT, &[[200.0, 25.0], [50.0, 900.0], [0.0; 2], [0.0; 2]], 3000.0);
        network.rows.iter_mut().for_each(|row| row.0.fill_with(|| 0.4 * random.unit() as f32 - 0.15));
        let sparse = (0..8).map(|_| random.below(LAYOUT.sparse) as u16).collect();
        let inputs =
            NetworkInputs { head: *random.pick(&Side::BOTH), sparse, dense: vec![207, 20, 0, BIAS_INPUT] };
        let mut chunk = Vec::new();
        Label { target: 0.3, offset: 0.0, class: 0, held_out: false }
            .write_inputs(inputs.clone(), &mut chunk);
        (network, inputs, chunk)
    }

    #[test]
    fn rounding_and_copying_back_keep_the_score() {
        let mut random = Random::new(1);
        for _ in 0..50 {
            let (mut network, inputs, chunk) = example(&mut random);
            let (sample, rounded) = (Sample::all(&chunk).next().unwrap(), network.rounded());
            let (score, before) = (rounded.plain_score(&inputs) as f32 / 3000.0, network.predict(&sample));
            network.rows.fill(ZERO);
            network.copy(&rounded);
            let after = network.predict(&sample);
            assert!(
                (score - before).abs() < 0.04 && (score - after).abs() < 0.02,
                "{before} {score} {after}"
            );
        }
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let (mut network, _, chunk) = example(&mut Random::new(2));
        let sample = Sample::all(&chunk).next().unwrap();
        let mut gradient = vec![ZERO; LAYOUT.rows()];
        network.add_gradient(&sample, &mut gradient);
        assert!(gradient.iter().filter(|row| row.0.iter().any(|slope| slope.abs() > 0.01)).count() > 8);
        for (row, neuron) in (0..LAYOUT.rows()).flat_map(|row| [(row, 3), (row, 40)]) {
            let mut loss_after = |step: f32| {
                network.rows[row].0[neuron] += step;
                sample.label.cross_entropy(network.predict(&sample).into()).0 as f32
            };
            let [above, below, _] = [0.005, -0.01, 0.005].map(&mut loss_after);
            assert!(((above - below) / 0.01 - gradient[row].0[neuron]).abs() < 0.001, "row {row}");
        }
    }
}
