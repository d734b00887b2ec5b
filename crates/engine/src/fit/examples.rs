//! Turns played games into samples.

use bismar_game::{Game, Random, Side};
use bismar_ticket::{GameRecord, Model};

use super::lessons::Lesson;
use super::samples::{Label, Sample};
use super::{FitError, Settings, sigmoid};
use crate::is_proved;
use crate::judge::{EVAL_UNITS, Explain, MoveOf, Shares, Term};

/// About the most positions that one game gives. They are much alike, and long games must not drown the rest.
const POSITIONS_PER_GAME: usize = 64;
/// A network has far more to learn, so it takes more. Its ranking, which does not, takes fewer.
const LESSONS_PER_GAME: usize = 200;
const CHOICES_BESIDE_LESSONS: usize = 8;
/// The played move is set against this many others.
const RIVALS: usize = 6;
/// A position's target is a mean of the search scores that follow it, whose weights fall by this each
/// ply, and at last of the result. Scores are far less noisy than a result 200 plies away.
const DECAY: f64 = 0.95;
/// The result has this share of the target as well, so that scores cannot merely confirm themselves.
const RESULT_SHARE: f64 = 0.15;

#[derive(Default)]
pub(super) struct Examples {
    pub positions: Vec<u8>,
    pub choices: Vec<u8>,
}

pub(super) struct Teacher<J> {
    judge: J,
    settings: Settings,
    points_per_logit: f64,
    pub examples: Examples,
}

impl<J: Explain> Teacher<J> {
    pub fn new(judge: J, settings: Settings, points_per_logit: f64) -> Self {
        Teacher { judge, settings, points_per_logit, examples: Examples::default() }
    }

    pub fn study(
        &mut self,
        mut game: J::Game,
        record: &GameRecord,
        seed: u64,
        held_out: bool,
    ) -> Result<(), FitError> {
        let mut random = Random::new(seed);
        let (moves, choosers) = replay(game.clone(), record)?;
        let class = record.result.half_points(Side::A) as u8;
        let (positions, choices) = match self.settings.model {
            Model::Linear => (POSITIONS_PER_GAME, POSITIONS_PER_GAME),
            Model::Network => (LESSONS_PER_GAME, CHOICES_BESIDE_LESSONS),
        };
        for (ply, (played, target)) in moves.into_iter().zip(self.targets(record, &choosers)).enumerate() {
            let is_open =
                record.scores.get(ply).and_then(|score| score.get()).is_some_and(|score| !is_proved(score));
            let lot = if is_open { random.below(record.moves.len()) } else { usize::MAX };
            if lot < positions && self.is_quiet(&game, played) {
                let label = Label { target: 1.0, offset: 0.0, class, held_out };
                self.keep_position(&game, Label { target: target as f32, ..label });
                if J::FITS_RANKS && lot < choices && ply >= record.opening_plies as usize {
                    self.compare_with_rivals(&game, played, &mut random, label);
                }
            }
            game.play(played);
        }
        Ok(())
    }

    /// Each model learns what the other, as it stands, leaves unexplained.
    fn keep_position(&mut self, game: &J::Game, label: Label) {
        let Shares { linear, network } = self.judge.shares(game);
        let after = |share: i32| Label {
            offset: (f64::from(share) / f64::from(EVAL_UNITS) / self.points_per_logit) as f32,
            ..label
        };
        match self.settings.model {
            Model::Linear => {
                let mut terms = Vec::new();
                self.judge.explain_score(game, &mut terms);
                Sample::write(after(network), terms, &mut self.examples.positions);
            }
            Model::Network => {
                if let Some(inputs) = self.judge.network_inputs(game) {
                    Lesson::write(after(linear), inputs, &mut self.examples.positions);
                }
            }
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
                ahead = DECAY * ahead + (1.0 - DECAY) * sigmoid(f64::from(score) / self.points_per_logit);
            }
            *target = RESULT_SHARE * result + (1.0 - RESULT_SHARE) * ahead;
        }
        targets
    }

    /// Assesses the position, and tells whether the search would have trusted its evaluation.
    fn is_quiet(&mut self, game: &J::Game, played: MoveOf<J>) -> bool {
        let assessment = self.judge.assess(game, 0);
        let mut captures = Vec::new();
        self.judge.captures(game, 0, &mut captures);
        !assessment.threatened
            && assessment.winning_move.is_none()
            && !captures.contains(&played)
            && self.judge.is_linear(game)
    }

    /// Against rivals drawn uniformly, pairwise logistic loss estimates the same weights as a softmax over
    /// all moves (McFadden, 1978), at a hundredth of the cost.
    fn compare_with_rivals(&mut self, game: &J::Game, played: MoveOf<J>, random: &mut Random, label: Label) {
        let mut rivals = Vec::new();
        game.legal_moves(&mut rivals);
        rivals.retain(|&rival| rival != played);
        if rivals.is_empty() {
            return;
        }
        let moves: Vec<_> = (0..RIVALS).map(|_| *random.pick(&rivals)).chain([played]).collect();
        let ranks = self.judge.explain_ranks(game, &moves);
        for rival in &ranks[..RIVALS] {
            let against = rival.iter().map(|term| Term { count: -term.count, ..*term });
            let terms = ranks[RIVALS].iter().copied().chain(against).collect();
            Sample::write(label, terms, &mut self.examples.choices);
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
