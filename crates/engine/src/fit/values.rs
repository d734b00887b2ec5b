//! What each piece is worth: a logistic regression of games' results on the pieces that each side began without.
//!
//! Those pieces were drawn by lot, and no score of the engine's is used, so the values are measured and not
//! inherited from a first guess. Intervals come from resampling the games.

use bismar_fairy::{Piece, Rules};
use bismar_game::{Random, Side};
use bismar_ticket::{Estimate, GameRecord, PieceValue};
use bismar_variants::{AnyGame, Variant};

use super::cholesky::{Cholesky, Triangle, sum};
use super::job::{FitError, start_of};
use super::samples::sigmoid;
use crate::model::Weights;

const MAX_GAMES: usize = 100_000;
const NEWTON_STEPS: usize = 8;
const RESAMPLES: usize = 400;
/// A kind gets a value only if the sides' losses of it differed in this many games.
const MIN_GAMES: usize = 10;
/// Keeps the value of a kind that only ever wins finite.
const RIDGE: f64 = 0.05;

pub struct Census<'a> {
    variant: &'a Variant,
    usual_surplus: Vec<f64>,
    games: Vec<Trial>,
}

struct Trial {
    /// By kind, how many more side A had than usual, against side B. Last comes a 1, for side A's own edge.
    terms: Vec<(usize, f64)>,
    score: f64,
}

impl<'a> Census<'a> {
    pub fn new(variant: &'a Variant) -> Self {
        Census { variant, usual_surplus: surplus(&variant.start()), games: Vec::new() }
    }

    pub fn add(&mut self, game: &GameRecord) -> Result<(), FitError> {
        if self.games.len() < MAX_GAMES {
            let change = sum(&surplus(&start_of(self.variant, game)?), &self.usual_surplus, -1.0);
            let terms = change.into_iter().chain([1.0]).enumerate().filter(|(_, count)| *count != 0.0);
            self.games
                .push(Trial { terms: terms.collect(), score: game.result.half_points(Side::A) as f64 / 2.0 });
        }
        Ok(())
    }

    /// The most valuable first.
    pub fn piece_values(&self, seed: u64) -> Vec<PieceValue> {
        let Some(rules) = self.variant.fairy_rules() else { return Vec::new() };
        let points_per_logit = Weights::untuned(self.variant).schema.points_per_logit;
        let (best, resampled) = self.estimates(seed);
        let estimate = |of: &dyn Fn(&[f64]) -> f64| {
            let mut values: Vec<f64> = resampled.iter().map(|logits| of(logits)).collect();
            values.sort_by(f64::total_cmp);
            Estimate {
                value: of(&best),
                lower: values[RESAMPLES / 40],
                upper: values[RESAMPLES - 1 - RESAMPLES / 40],
            }
        };
        let seen: Vec<usize> = (0..rules.piece_types.len()).filter(|&kind| self.has_seen(kind)).collect();
        let pawn = pawn_among(&seen, rules).filter(|&pawn| estimate(&|logits| logits[pawn]).lower > 0.0);
        let value = |&kind: &usize| PieceValue {
            id: rules.piece_types[kind].id.clone(),
            name: rules.piece_types[kind].name().to_owned(),
            points: estimate(&|logits| logits[kind] * points_per_logit),
            pawns: pawn.map(|pawn| estimate(&|logits| logits[kind] / logits[pawn].max(1e-9))),
        };
        let mut values: Vec<PieceValue> = seen.iter().map(value).collect();
        values.sort_by(|one, other| other.points.value.total_cmp(&one.points.value));
        values
    }

    fn has_seen(&self, kind: usize) -> bool {
        let with_kind = self.games.iter().filter(|game| game.terms.iter().any(|term| term.0 == kind));
        with_kind.take(MIN_GAMES).count() == MIN_GAMES
    }

    /// Each kind's logit and then side A's own, for the games as played and for each resampling of them.
    fn estimates(&self, seed: u64) -> (Vec<f64>, Vec<Vec<f64>>) {
        let step = |logits: &[f64], curvature: &Cholesky, games: &mut dyn Iterator<Item = &Trial>| {
            let mut slope: Vec<f64> = logits.iter().map(|logit| RIDGE * logit).collect();
            for game in games {
                let error = game.predicted(logits) - game.score;
                game.terms.iter().for_each(|&(index, count)| slope[index] += error * count);
            }
            sum(logits, &curvature.solve(slope), -1.0)
        };
        let mut logits = vec![0.0; self.usual_surplus.len() + 1];
        for _ in 0..NEWTON_STEPS {
            logits = step(&logits, &self.curvature(&logits), &mut self.games.iter());
        }
        // One Newton step from the best fit is as good as fitting each resampling afresh.
        let (curvature, mut random) = (self.curvature(&logits), Random::new(seed));
        let resample =
            |_| step(&logits, &curvature, &mut self.games.iter().map(|_| random.pick(&self.games)));
        let resampled = (0..RESAMPLES).map(resample).collect();
        (logits, resampled)
    }

    fn curvature(&self, logits: &[f64]) -> Cholesky {
        let mut rows: Triangle =
            (0..logits.len()).map(|row| [vec![0.0; row], vec![RIDGE]].concat()).collect();
        for game in &self.games {
            let predicted = game.predicted(logits);
            for (last, &(row, count)) in game.terms.iter().enumerate() {
                for &(column, other) in &game.terms[..=last] {
                    rows[row][column] += predicted * (1.0 - predicted) * count * other;
                }
            }
        }
        Cholesky::new(rows)
    }
}

impl Trial {
    fn predicted(&self, logits: &[f64]) -> f64 {
        sigmoid(self.terms.iter().map(|&(index, count)| logits[index] * count).sum())
    }
}

/// By kind, how many more pieces side A has on the board than side B.
fn surplus(game: &AnyGame) -> Vec<f64> {
    let AnyGame::Fairy(game) = game else { return Vec::new() };
    let position = game.position();
    let count = |side, kind| position.board().squares_of(Piece::new(side, kind)).len() as f64;
    position.rules().kinds().map(|kind| count(Side::A, kind) - count(Side::B, kind)).collect()
}

fn pawn_among(kinds: &[usize], rules: &Rules) -> Option<usize> {
    let find = |is_it: &dyn Fn(usize) -> bool| kinds.iter().copied().find(|&kind| is_it(kind));
    find(&|kind| rules.piece_types[kind].id == "P")
        .or_else(|| find(&|kind| rules.piece_types[kind].spec.pawn))
}

#[cfg(test)]
mod tests {
    use bismar_game::{BySide, GameResult};

    use super::*;

    #[test]
    fn finds_the_values_that_made_the_results_and_covers_them() {
        let chess = Variant::builtin("chess").unwrap();
        let truth = [("Q", 9.0), ("R", 5.0), ("B", 4.0), ("N", 3.0), ("P", 1.0)];
        let (mut census, mut random) = (Census::new(&chess), Random::new(3));
        for seed in 0..3000 {
            let position = chess.unequal_armies(seed).unwrap();
            let count = |id: &str| position.split(' ').next().unwrap().matches(id).count() as f64;
            let lead: f64 =
                truth.iter().map(|(id, value)| value * (count(id) - count(&id.to_lowercase()))).sum();
            let result =
                if random.unit() < sigmoid(0.5 * lead + 0.2) { GameResult::A } else { GameResult::B };
            let game = GameRecord {
                position: Some(position),
                moves: Vec::new(),
                scores: Vec::new(),
                opening_plies: 0,
                rejected_openings: BySide::default(),
                result,
                ending: String::new(),
                draw_cause: None,
                fault: None,
                telemetry: None,
                nodes: 0,
            };
            census.add(&game).unwrap();
        }
        let values = census.piece_values(1);
        assert_eq!(values.len(), truth.len());
        for (value, (id, pawns)) in values.iter().zip(truth) {
            let Estimate { lower, upper, .. } = value.pawns.unwrap();
            assert_eq!(value.id, id);
            assert!(
                lower <= pawns && pawns <= upper && upper - lower < pawns / 3.0,
                "{id}: {lower} to {upper}"
            );
        }
    }
}
