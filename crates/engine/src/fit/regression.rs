//! Logistic regression by L-BFGS, pulled towards the starting weights as hard as it is told or as held-out games like best.
//!
//! Features such as the king's reach in two moves and in three are nearly the same thing, so the steps are
//! preconditioned by the features' covariance. A few passes then do what would take hundreds.

use rayon::prelude::*;

use super::cholesky::{Cholesky, Triangle, add, dot, sum};
use super::job::{FitError, Progress};
use super::penalty::Penalty;
use super::samples::{Label, Sample};
use super::spool::Spool;
use crate::model::Prior;

/// Strengths of the pull, tried in order until the held-out loss has passed its least. At strength `s`, a change
/// that shifts typical predictions by a logit must save `s / 2` of loss.
const PULLS: [f64; 7] = [10_000.0, 3000.0, 1000.0, 300.0, 100.0, 30.0, 10.0];
const MAX_STEPS: usize = 8;
/// A step that saves less than this share of the loss is the last for its pull.
const TOLERANCE: f64 = 2e-5;
/// The covariance is estimated from about this many samples.
const COVARIANCE_SAMPLES: u64 = 16_000;
/// A typical second derivative of the loss by the logit.
const CURVATURE: f64 = 0.2;

pub(super) struct Regression<'a> {
    pub spool: &'a Spool,
    pub start: &'a [f64],
    pub prior: &'a Prior,
    pub units_per_logit: f64,
    /// The least that a count is taken to vary by. Otherwise a weight whose counts are all small could grow huge.
    pub least_count: f64,
    pub class_weights: [f64; 3],
    /// The one strength to use, where no games are held out.
    pub pull: Option<f64>,
    pub progress: Progress<'a>,
}

pub(super) struct Solution<W> {
    pub weights: W,
    pub samples: u64,
    /// Mean loss on held-out samples.
    pub loss_before: f64,
    pub loss_after: f64,
    pub passes: u32,
}

impl<W> Solution<W> {
    pub fn map<V>(self, convert: impl FnOnce(W) -> V) -> Solution<V> {
        let Solution { weights, samples, loss_before, loss_after, passes } = self;
        Solution { weights: convert(weights), samples, loss_before, loss_after, passes }
    }
}

/// What the training samples show about the weights that they use.
struct Shape {
    samples: u64,
    /// The indices of those weights. All vectors below, and all steps, are over these alone.
    used: Vec<usize>,
    penalty: Penalty,
    curvature: Triangle,
}

/// The loss at some change from the starting weights, in logits. The pull is not included.
#[derive(Clone)]
struct Point {
    change: Vec<f64>,
    loss: f64,
    gradient: Vec<f64>,
    held_out_loss: f64,
}

/// For each class of sample, its total loss and its total weight.
#[derive(Default)]
struct Losses {
    training: [[f64; 2]; 3],
    held_out: [[f64; 2]; 3],
}

impl Losses {
    /// Each class counts as much as it does in training. Otherwise, where one side seldom wins, the chance
    /// of how many of its wins were held out would swamp what the weights have learnt.
    fn mean_held_out(&self) -> f64 {
        let mut total = [0.0; 2];
        for (&[loss, weight], &[_, share]) in self.held_out.iter().zip(&self.training) {
            if weight > 0.0 {
                add(&mut total, &[loss / weight, 1.0], share);
            }
        }
        total[0] / total[1].max(1.0)
    }
}

impl Regression<'_> {
    pub fn solve(self) -> Result<Solution<Vec<f64>>, FitError> {
        let shape = self.shape()?;
        let mut passes = 3;
        let mut best = self.measure(&shape, vec![0.0; shape.used.len()])?;
        let loss_before = best.held_out_loss;
        let mut latest = best.clone();
        if let Some(pull) = self.pull {
            best = self.minimise(&shape, pull, best, &mut passes)?;
        }
        for pull in if self.pull.is_some() { &[][..] } else { &PULLS }.iter().copied() {
            latest = self.minimise(&shape, pull, latest, &mut passes)?;
            if latest.held_out_loss < best.held_out_loss {
                best = latest.clone();
            } else if best.held_out_loss < loss_before {
                // Not before the first gain: with few games the strongest pulls change too little to tell.
                break;
            }
        }
        let weights =
            self.logits(&shape, &best.change).iter().map(|logit| logit * self.units_per_logit).collect();
        Ok(Solution { weights, samples: shape.samples, loss_before, loss_after: best.held_out_loss, passes })
    }

    fn shape(&self) -> Result<Shape, FitError> {
        // For each weight: how often its count is not zero, their sum, and the sum of their squares.
        let mut moments = vec![[0.0; 3]; self.start.len()];
        let (size, mut samples) = (moments.len(), 0);
        let of_chunk = |_, chunk: &[u8]| {
            let mut moments = vec![[0.0; 3]; size];
            for sample in Sample::all(chunk).filter(|sample| !sample.label.held_out) {
                sample
                    .terms()
                    .for_each(|(index, count)| add(&mut moments[index], &[1.0, count, count * count], 1.0));
            }
            (moments, Sample::all(chunk).count() as u64)
        };
        self.spool.pass(self.progress, of_chunk, |(part, count)| {
            add(moments.as_flattened_mut(), part.as_flattened(), 1.0);
            samples += count;
        })?;
        let used: Vec<usize> = (0..size).filter(|&index| moments[index][0] > 0.0).collect();
        let spread = |&index: &usize| {
            let [present, sum, squares] = moments[index];
            (squares / present - (sum / present) * (sum / present)).max(self.least_count * self.least_count)
        };
        let penalty = Penalty::new(self.prior, &used, &Vec::from_iter(used.iter().map(spread)));
        let mut curvature = self.curvature(&used, samples.div_ceil(COVARIANCE_SAMPLES).max(1) as usize)?;
        for (place, row) in curvature.iter_mut().enumerate() {
            // The estimate may have missed a rare feature altogether.
            row[place] = row[place].max(0.5 * CURVATURE * moments[used[place]][2]);
        }
        Ok(Shape { samples, used, penalty, curvature })
    }

    /// Estimates the Hessian from one sample in `stride`.
    fn curvature(&self, used: &[usize], stride: usize) -> Result<Triangle, FitError> {
        let mut places = vec![0; self.start.len()];
        used.iter().enumerate().for_each(|(place, &index)| places[index] = place);
        let thinned = |number: usize, chunk: &[u8]| -> Vec<Vec<(usize, f64)>> {
            let picked = Sample::all(chunk)
                .skip(number % stride)
                .step_by(stride)
                .filter(|sample| !sample.label.held_out);
            picked
                .map(|sample| sample.terms().map(|(index, count)| (places[index], count)).collect())
                .collect()
        };
        let mut samples = Vec::new();
        self.spool.pass(self.progress, thinned, |part| samples.extend(part))?;
        // By place, the terms of each sample that has it, up to its own.
        let mut uses = vec![Vec::new(); used.len()];
        for terms in &samples {
            terms.iter().enumerate().for_each(|(last, &(place, _))| uses[place].push(&terms[..=last]));
        }
        let row = |(place, uses): (usize, &Vec<&[(usize, f64)]>)| {
            let mut row = vec![0.0; place + 1];
            for terms in uses {
                let scaled = terms[terms.len() - 1].1 * CURVATURE * stride as f64;
                terms.iter().for_each(|&(other, count)| row[other] += scaled * count);
            }
            row
        };
        Ok(uses.par_iter().enumerate().with_max_len(8).map(row).collect())
    }

    fn logits(&self, shape: &Shape, change: &[f64]) -> Vec<f64> {
        let mut logits: Vec<f64> = self.start.iter().map(|weight| weight / self.units_per_logit).collect();
        shape.used.iter().zip(change).for_each(|(&index, change)| logits[index] += change);
        logits
    }

    fn measure(&self, shape: &Shape, change: Vec<f64>) -> Result<Point, FitError> {
        let (weights, class_weights) = (self.logits(shape, &change), self.class_weights);
        let of_chunk = |_, chunk: &[u8]| {
            let (mut gradient, mut losses) = (vec![0.0; weights.len()], Losses::default());
            for sample in Sample::all(chunk) {
                let Label { offset, class, held_out, .. } = sample.label;
                let class = usize::from(class);
                let logit: f64 = sample.terms().map(|(index, count)| weights[index] * count).sum();
                let (loss, slope) = sample.label.cross_entropy(logit + f64::from(offset));
                let sums = if held_out { &mut losses.held_out } else { &mut losses.training };
                add(&mut sums[class], &[loss, 1.0], class_weights[class]);
                if !held_out {
                    let slope = slope * class_weights[class];
                    sample.terms().for_each(|(index, count)| gradient[index] += slope * count);
                }
            }
            (gradient, losses)
        };
        let (mut gradient, mut losses) = (vec![0.0; weights.len()], Losses::default());
        self.spool.pass(self.progress, of_chunk, |(part, Losses { training, held_out })| {
            add(&mut gradient, &part, 1.0);
            add(losses.training.as_flattened_mut(), training.as_flattened(), 1.0);
            add(losses.held_out.as_flattened_mut(), held_out.as_flattened(), 1.0);
        })?;
        let gradient = shape.used.iter().map(|&index| gradient[index]).collect();
        let loss = losses.training.iter().map(|[loss, _]| loss).sum();
        Ok(Point { change, loss, gradient, held_out_loss: losses.mean_held_out() })
    }

    fn minimise(&self, shape: &Shape, pull: f64, mut at: Point, passes: &mut u32) -> Result<Point, FitError> {
        let pulls = |point: &Point| shape.penalty.gradient(&point.change, pull);
        let objective = |point: &Point| point.loss + 0.5 * dot(&pulls(point), &point.change);
        let gradient = |point: &Point| sum(&point.gradient, &pulls(point), 1.0);
        let mut curvature = shape.curvature.clone();
        shape.penalty.add_curvature(&mut curvature, pull);
        let preconditioner = Cholesky::new(curvature);

        let (mut history, mut length) = (Vec::new(), 1.0);
        for _ in 0..MAX_STEPS {
            let direction = newton_direction(gradient(&at), &history, &preconditioner);
            let next = self.measure(shape, sum(&at.change, &direction, -length))?;
            *passes += 1;
            let (step, turn) =
                (sum(&next.change, &at.change, -1.0), sum(&gradient(&next), &gradient(&at), -1.0));
            if dot(&step, &turn) > 0.0 {
                history.push((step, turn));
            }
            let saved = objective(&at) - objective(&next);
            if saved < 0.0 {
                length /= 2.0;
                continue;
            }
            (at, length) = (next, 1.0);
            if saved <= TOLERANCE * at.loss {
                break;
            }
        }
        Ok(at)
    }
}

/// L-BFGS's two loops, over earlier steps and the changes of gradient that they brought.
fn newton_direction(
    mut gradient: Vec<f64>,
    history: &[(Vec<f64>, Vec<f64>)],
    preconditioner: &Cholesky,
) -> Vec<f64> {
    let mut shares = Vec::new();
    for (step, turn) in history.iter().rev() {
        shares.push(dot(step, &gradient) / dot(step, turn));
        add(&mut gradient, turn, -shares[shares.len() - 1]);
    }
    let mut direction = preconditioner.solve(gradient);
    for ((step, turn), share) in history.iter().zip(shares.into_iter().rev()) {
        let correction = share - dot(turn, &direction) / dot(step, turn);
        add(&mut direction, step, correction);
    }
    direction
}
