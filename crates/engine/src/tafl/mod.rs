//! The judge of tafl positions.

mod cues;
mod evaluation;
mod features;
mod fortress;
mod inputs;
mod ranking;
mod schema;
mod survey;
mod tactics;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::Arc;

use bismar_game::Outcome;
use bismar_tafl::rules::MoveLimitResult;
use bismar_tafl::{ATTACKERS, Kernels, Move, Tafl, study, with_kernels, with_planes};
use fearless_simd::Simd;

pub(crate) use schema::Schema;

use crate::Weights;
use crate::judge::{Assessment, EVAL_UNITS, Explain, Judge, Shares, Term};
use crate::network::{Inputs, Network, Row, Sum};
use crate::search::{MAX_EVAL, Params};
use cues::{Cues, find_cues};
use evaluation::Evaluation;
use features::Count;
use inputs::{DENSE_WORDS, View};
use ranking::{Ranker, Ranking, Scores};
use survey::Survey;

/// With less reach than this a side may be hurt by having to move, so it may not try a null move.
const ZUGZWANG_REACH: u32 = 12;

pub(crate) struct TaflJudge {
    schema: Schema,
    kernels: Kernels,
    draw_score: i32,
    evaluation: Box<Evaluation>,
    network: Option<Arc<Network>>,
    ranker: Box<Ranker>,
    cues: Box<Cues>,
    scores: Box<Scores>,
    /// One for each position of the current line.
    frames: Vec<Frame>,
}

#[derive(Default)]
struct Frame {
    survey: Survey,
    /// The square tables' share of the score, carried from move to move.
    squares: i32,
    /// The sum of the network's sparse rows, carried likewise.
    sparse: Row,
    /// The move by which the other side would win.
    threat: Option<Move>,
    ranking: Ranking,
}

impl TaflJudge {
    pub fn new(weights: &Weights, kernels: Kernels) -> TaflJudge {
        let &crate::weights::FeatureSet::Tafl(schema) = weights.feature_set() else {
            panic!("the weights were checked to fit")
        };
        let (values, params) = (weights.values(), Params::new(weights.values()));
        TaflJudge {
            schema,
            kernels,
            draw_score: params.draw_score,
            evaluation: Box::new(Evaluation::new(schema, values)),
            network: weights.network().cloned(),
            ranker: Box::new(Ranker::new(schema, values, params.history_limit)),
            cues: Box::default(),
            scores: Box::default(),
            frames: Vec::new(),
        }
    }

    #[inline(always)]
    fn assess_on<S: Simd, const WIDE: bool>(
        &mut self,
        simd: S,
        game: &Tafl,
        ply: usize,
        squares: i32,
    ) -> Assessment<Move> {
        let (frame, earlier) = self.frames[..=ply].split_last_mut().expect("a frame for this ply");
        frame.survey.update::<S, WIDE>(simd, game);
        frame.squares = squares;
        let mut units = self.evaluation.of_features(simd, &frame.survey) + squares;
        if let Some(network) = &self.network {
            let sum = View::new(game).sum(simd, network, game, earlier.last().map(|parent| &parent.sparse));
            sum.store(&mut frame.sparse);
            units +=
                network.score(sum, game.turn(), &inputs::dense(simd, game, &frame.survey)[..DENSE_WORDS]);
        }
        let escape = tactics::escape(game).map(|goal| Move::new(game.king(), goal));
        let capture = if frame.survey.king_is_in_danger(game) { tactics::king_capture(game) } else { None };
        let winning_move;
        (winning_move, frame.threat) =
            if game.turn() == ATTACKERS { (capture, escape) } else { (escape, capture) };
        let mut score = (units / EVAL_UNITS).clamp(-MAX_EVAL, MAX_EVAL);
        if score > self.draw_score && fortress::draws::<S, WIDE>(simd, game, &frame.survey) {
            score = self.draw_score;
        }
        let threatened = frame.threat.is_some();
        Assessment { score: self.near_move_limit(game, score) * game.turn().sign(), threatened, winning_move }
    }

    /// Draws the attackers' score halfway to the move limit's result as that nears, so that the side which
    /// it would hurt looks for a capture in time.
    #[inline(always)]
    fn near_move_limit(&self, game: &Tafl, score: i32) -> i32 {
        let (limit, quiet) = (game.rules().move_limit, game.quiet_plies());
        if limit == 0 || quiet < limit / 4 {
            return score;
        }
        let at_limit = match game.rules().move_limit_result {
            MoveLimitResult::Draw => self.draw_score,
            MoveLimitResult::DefendersLose => score.max(2 * self.schema.points_per_logit() as i32),
        };
        score + (i64::from(at_limit - score) * i64::from(quiet - limit / 4) / (2 * i64::from(limit))) as i32
    }
}

impl Judge for TaflJudge {
    type Game = Tafl;

    #[inline]
    fn assess(&mut self, game: &Tafl, ply: usize) -> Assessment<Move> {
        if ply == self.frames.len() {
            self.frames.push(Frame::default());
        }
        let squares = match ply.checked_sub(1) {
            None => self.evaluation.of_squares(game),
            Some(parent) => self.frames[parent].squares + self.evaluation.change_of_squares(game),
        };
        with_planes!(self.kernels, self.schema.size, simd, WIDE => self.assess_on::<_, WIDE>(simd, game, ply, squares))
    }

    fn prove_draw(&self, game: &Tafl, nodes: &mut u64, stop: &dyn Fn() -> ControlFlow<()>) -> Option<Move> {
        crate::proof::way_to_fortress(game, nodes, stop)
    }

    #[inline]
    fn mirror_images(&self, game: &Tafl, chosen: Move) -> Vec<Move> {
        study::mirror_images(game, chosen)
    }

    fn evasions(&self, game: &Tafl, ply: usize, moves: &mut Vec<Move>) {
        let Frame { survey, threat, .. } = &self.frames[ply];
        if let Some(threat) = *threat {
            tactics::evasions(game, survey, threat, moves);
        }
    }

    fn captures(&self, game: &Tafl, ply: usize, moves: &mut Vec<Move>) {
        tactics::captures(game, &self.frames[ply].survey, moves);
    }

    #[inline]
    fn threats(&self, game: &Tafl, ply: usize, all: bool, moves: &mut Vec<Move>) {
        // Ranking would miss it, and then a side could stumble into a repetition that it never saw.
        moves.extend(game.repeating_slide());
        tactics::threats(game, &self.frames[ply].survey, all, moves);
    }

    fn rank_moves(&mut self, game: &Tafl, ply: usize) {
        let Frame { survey, ranking, .. } = &mut self.frames[ply];
        with_planes!(self.kernels, self.schema.size, simd, WIDE => {
            find_cues::<_, WIDE>(simd, game, survey, &mut self.cues);
            self.ranker.rank::<_, WIDE>(simd, game, &self.cues, &mut self.scores, ranking);
        })
    }

    fn next_ranked(&mut self, ply: usize) -> Option<Move> {
        with_kernels!(self.kernels, simd => self.frames[ply].ranking.next(simd))
    }

    fn remember(&mut self, game: &Tafl, quiet: Move, bonus: i32) {
        if quiet.from() != game.king() {
            self.ranker.remember(game.turn(), quiet, bonus);
        }
    }

    fn null_move(&self, game: &Tafl, ply: usize) -> Option<Move> {
        let reach = if game.turn() == ATTACKERS { Count::AttackerReach } else { Count::DefenderReach };
        let reach = self.frames[ply].survey.counts.get(reach);
        (reach >= ZUGZWANG_REACH && game.last_move() != Some(Move::PASS)).then_some(Move::PASS)
    }

    #[inline]
    fn cycle(&self, game: &Tafl, plies: usize) -> Option<Outcome> {
        if game.recurs_within(plies) { game.repetition_outcome() } else { None }
    }
}

impl Explain for TaflJudge {
    const FITS_RANKS: bool = true;

    fn explain_score(&self, game: &Tafl, terms: &mut Vec<Term>) {
        evaluation::explain(self.schema, game, &self.frames[0].survey, terms);
    }

    fn shares(&self, game: &Tafl) -> Shares {
        let Frame { survey, squares, sparse, .. } = &self.frames[0];
        with_kernels!(self.kernels, simd => {
            let dense = &inputs::dense(simd, game, survey)[..DENSE_WORDS];
            let network = self.network.as_ref().map_or(0, |network| network.score(Sum::load(simd, sparse), game.turn(), dense));
            Shares { linear: self.evaluation.of_features(simd, survey) + squares, network }
        })
    }

    fn network_inputs(&self, game: &Tafl) -> Option<Inputs> {
        let words = with_kernels!(self.kernels, simd => inputs::dense(simd, game, &self.frames[0].survey));
        let dense =
            words[..DENSE_WORDS].iter().flat_map(|&word| [word as i16, (word >> 16) as i16]).collect();
        let mut sparse = Vec::with_capacity(256);
        View::new(game).for_each_row(game, |row| sparse.push(row as u16));
        Some(Inputs { head: game.turn(), sparse, dense })
    }

    fn explain_ranks(&self, game: &Tafl, moves: &[Move]) -> Vec<Vec<Term>> {
        let mut cues = Cues::default();
        with_planes!(self.kernels, self.schema.size, simd, WIDE => find_cues::<_, WIDE>(simd, game, &self.frames[0].survey, &mut cues));
        moves.iter().map(|&slide| ranking::explain(self.schema, game, &cues, slide)).collect()
    }
}
