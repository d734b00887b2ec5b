//! Turns played games into samples.

use bismar_game::{Game, Random, Side};
use bismar_ticket::{GameRecord, Model};

use super::job::{FitError, Settings};
use super::samples::{Label, sigmoid};
use crate::evaluator::{Evaluator, Frame};
use crate::family::{Move, Searchable};
use crate::model::{Schema, Term};
use crate::score::{EVAL_UNITS, Window, is_proved};

/// About the most positions that one game gives. They are much alike, and long games must not drown the rest.
const POSITIONS_PER_GAME: usize = 64;
/// A network has far more to learn, so it takes more. Its policy, which does not, takes fewer.
const NETWORK_POSITIONS_PER_GAME: usize = 200;
const NETWORK_CHOICES_PER_GAME: usize = 8;
/// The played move is set against this many others.
const RIVALS: usize = 6;
/// A position's target is a mean of the search scores that follow it, whose weights fall by this each
/// ply, and at last of the result. Scores are far less noisy than a result 200 plies away.
const DECAY: f64 = 0.95;
/// The result has this share of the target as well, so that scores cannot merely confirm themselves.
const RESULT_SHARE: f64 = 0.15;

/// Samples for the evaluation, and for the policy.
#[derive(Default)]
pub(super) struct Chunks {
    pub positions: Vec<u8>,
    pub choices: Vec<u8>,
}

pub(super) struct Extractor<'a, F: Searchable> {
    evaluator: Evaluator<F>,
    /// Of the position at hand.
    frame: Frame<F>,
    settings: Settings,
    schema: &'a Schema,
    pub chunks: Chunks,
}

impl<'a, F: Searchable> Extractor<'a, F> {
    pub fn new(evaluator: Evaluator<F>, settings: Settings, schema: &'a Schema) -> Self {
        Extractor { evaluator, frame: Frame::default(), settings, schema, chunks: Chunks::default() }
    }

    pub fn add_game(
        &mut self,
        mut game: F::Game,
        record: &GameRecord,
        seed: u64,
        held_out: bool,
    ) -> Result<(), FitError> {
        let mut random = Random::new(seed);
        let (moves, choosers) = replay(game.clone(), record)?;
        let class = record.result.half_points(Side::A) as u8;
        let (positions, choices) = match self.settings.model {
            Model::Linear => (POSITIONS_PER_GAME, POSITIONS_PER_GAME),
            Model::Network => (NETWORK_POSITIONS_PER_GAME, NETWORK_CHOICES_PER_GAME),
        };
        for (ply, (played, target)) in moves.into_iter().zip(self.targets(record, &choosers)).enumerate() {
            let is_open =
                record.scores.get(ply).and_then(|score| score.get()).is_some_and(|score| !is_proved(score));
            let lot = if is_open { random.below(record.moves.len()) } else { usize::MAX };
            if lot < positions && self.is_quiet(&game, played) {
                let label = Label { target: 1.0, offset: 0.0, class, held_out };
                self.keep_position(&game, Label { target: target as f32, ..label });
                if F::IS_LEARNT && lot < choices && ply >= record.opening_plies as usize {
                    self.compare_with_rivals(&game, played, &mut random, label);
                }
            }
            game.play(played);
        }
        Ok(())
    }

    /// Each model learns what the other, as it stands, leaves unexplained.
    fn keep_position(&mut self, game: &F::Game, label: Label) {
        let Extractor { evaluator, frame, schema, chunks, .. } = self;
        let after = |share: i32| Label {
            offset: (f64::from(share) / f64::from(EVAL_UNITS) / schema.points_per_logit) as f32,
            ..label
        };
        if let (Model::Network, Some(layout)) = (self.settings.model, schema.layout) {
            let linear = evaluator.family.linear(game, &frame.facts);
            after(linear).write_inputs(evaluator.inputs(game, frame, layout), &mut chunks.positions);
        } else if let Some(terms) = evaluator.family.terms(game, &frame.facts) {
            after(frame.network).write_terms(terms, &mut chunks.positions);
        }
    }

    /// Side A's expected score before each move.
    fn targets(&self, record: &GameRecord, choosers: &[Side]) -> Vec<f64> {
        let result = [0.0, self.settings.draw_for_side_a(), 1.0][record.result.half_points(Side::A)];
        let mut ahead = result;
        let mut targets = vec![result; choosers.len()];
        for ((target, &chooser), score) in targets.iter_mut().zip(choosers).zip(&record.scores).rev() {
            // An exploiter's opponent scores by other lights.
            if let Some(score) = score.get().filter(|_| self.settings.side.is_none_or(|side| side == chooser))
            {
                ahead =
                    DECAY * ahead + (1.0 - DECAY) * sigmoid(f64::from(score) / self.schema.points_per_logit);
            }
            *target = RESULT_SHARE * result + (1.0 - RESULT_SHARE) * ahead;
        }
        targets
    }

    /// Evaluates the position, and tells whether the search would have trusted that.
    fn is_quiet(&mut self, game: &F::Game, played: Move<F>) -> bool {
        let (_, status) = self.evaluator.evaluate(game, None, &mut self.frame, Window::FULL);
        let is_noisy = self.evaluator.family.is_noisy(game, &self.frame.facts, played);
        !status.threatened && status.winning_move.is_none() && !is_noisy
    }

    /// Against rivals drawn uniformly, pairwise logistic loss estimates the same weights as a softmax over
    /// all moves (McFadden, 1978), at a hundredth of the cost.
    fn compare_with_rivals(&mut self, game: &F::Game, played: Move<F>, random: &mut Random, label: Label) {
        let mut rivals = Vec::new();
        game.legal_moves(&mut rivals);
        rivals.retain(|&rival| rival != played);
        if rivals.is_empty() {
            return;
        }
        let moves: Vec<_> = (0..RIVALS).map(|_| *random.pick(&rivals)).chain([played]).collect();
        let features = self.evaluator.family.policy_terms(game, &self.frame.facts, &moves);
        for rival in &features[..RIVALS] {
            let against = rival.iter().map(|term| Term { count: -term.count, ..*term });
            let terms = features[RIVALS].iter().copied().chain(against).collect();
            label.write_terms(terms, &mut self.chunks.choices);
        }
    }
}

fn replay<G: Game>(mut game: G, record: &GameRecord) -> Result<(Vec<G::Move>, Vec<Side>), FitError> {
    let step = |(ply, &code)| {
        let played = game.decode(code).filter(|&played| game.is_legal(played));
        let played = played.ok_or_else(|| FitError::BadGame(format!("ply {} is illegal", ply + 1)))?;
        let chooser = game.chooser();
        game.play(played);
        Ok((played, chooser))
    };
    record.moves.iter().enumerate().map(step).collect()
}
