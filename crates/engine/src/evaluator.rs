//! A position's score: the family's linear terms, corrected by the network if there is one.

use std::sync::Arc;

use bismar_game::{Game, Kernels, with_kernels};

use crate::family::{Family, Move, Searchable, Status};
use crate::model::Weights;
use crate::model::network::{Accumulator, Layout, Network, NetworkInputs, Row};
use crate::score::{EVAL_UNITS, Window};

pub(crate) struct Evaluator<F> {
    pub family: F,
    pub kernels: Kernels,
    pub network: Option<Arc<Network>>,
    pub draw_score: i32,
    pub lazy_margin: i32,
}

/// What is known about one position, and is carried to its children.
pub(crate) struct Frame<F: Family> {
    pub facts: F::Facts,
    pub accumulator: Row,
    /// The network's share of side A's score, in tenths of a point.
    pub network: i32,
}

impl<F: Family> Default for Frame<F> {
    fn default() -> Self {
        Frame { facts: F::Facts::default(), accumulator: Row::default(), network: 0 }
    }
}

impl<F: Searchable> Evaluator<F> {
    pub fn new(family: F, weights: &Weights, kernels: Kernels) -> Self {
        let (params, network) = (weights.params(), weights.network.clone());
        Evaluator { family, kernels, network, draw_score: params.draw_score, lazy_margin: params.lazy_margin }
    }

    /// The chooser's score in a game that is not over. One that lies well outside the window may be lazy.
    #[inline(always)]
    pub fn evaluate(
        &mut self,
        game: &F::Game,
        parent: Option<&Frame<F>>,
        frame: &mut Frame<F>,
        window: Window,
    ) -> (i32, Status<Move<F>>) {
        let status = self.family.update(game, parent.map(|parent| &parent.facts), &mut frame.facts);
        if let Some(network) = &self.network {
            frame.network = self.run_network(network, game, parent, frame);
        }
        let score = self.score(game, frame);
        let is_near = window.alpha - self.lazy_margin < score && score < window.beta + self.lazy_margin;
        let is_needed = parent.is_none() || !status.threatened && is_near;
        let has_changed = is_needed && self.family.complete(game, &mut frame.facts);
        (if has_changed { self.score(game, frame) } else { score }, status)
    }

    #[inline(always)]
    fn score(&self, game: &F::Game, frame: &Frame<F>) -> i32 {
        let points = (self.family.linear(game, &frame.facts) + frame.network) / EVAL_UNITS;
        self.family.scale(game, &frame.facts, points, self.draw_score) * game.chooser().sign()
    }

    fn run_network(
        &self,
        network: &Network,
        game: &F::Game,
        parent: Option<&Frame<F>>,
        frame: &mut Frame<F>,
    ) -> i32 {
        let (family, rows) = (&self.family, network.rows());
        with_kernels!(self.kernels, simd => {
            let mut sum = Accumulator::load(simd, &parent.unwrap_or(frame).accumulator);
            let is_updated = parent.is_some()
                && family.changed_inputs(game, #[inline(always)] |row, is_added| {
                    if is_added { sum.add(&rows[row]) } else { sum.remove(&rows[row]) }
                });
            if !is_updated {
                sum = Accumulator::load(simd, &Row::default());
                family.sparse_inputs(game, #[inline(always)] |row| sum.add(&rows[row]));
            }
            sum.store(&mut frame.accumulator);
            network.score(sum, game.chooser(), &family.dense_inputs(simd, game, &frame.facts))
        })
    }

    /// An evaluated position, as a network of this layout sees it.
    pub fn inputs(&self, game: &F::Game, frame: &Frame<F>, layout: Layout) -> NetworkInputs {
        let words = with_kernels!(self.kernels, simd => self.family.dense_inputs(simd, game, &frame.facts));
        let dense = words.iter().flat_map(|&word| [word as i16, (word >> 16) as i16]).take(layout.dense);
        let mut sparse = Vec::with_capacity(256);
        self.family.sparse_inputs(game, |row| sparse.push(row as u16));
        NetworkInputs { head: game.chooser(), sparse, dense: dense.collect() }
    }
}
