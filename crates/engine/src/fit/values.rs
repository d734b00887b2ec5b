//! What each piece is worth: a logistic regression of the games' course on the men that one side has more.
//!
//! It is apart from the evaluation's fit, whose value for a piece leaves out all that its squares and
//! mobility add. Intervals come from resampling whole tickets, since one game's positions are much alike.

use std::sync::Arc;

use bismar_fairy::Rules;
use bismar_game::Random;
use bismar_ticket::{Estimate, PieceValue};

use super::cholesky::{Cholesky, Triangle};
use super::sigmoid;
use super::solver::{add, sum};
use crate::judge::Term;

const MAX_POSITIONS: usize = 500_000;
const NEWTON_STEPS: usize = 8;
const RESAMPLES: usize = 400;
/// A kind gets a value only if the sides' numbers of it differed in this many tickets.
const MIN_TICKETS: usize = 10;
/// Keeps the value of a kind that only ever wins finite.
const RIDGE: f64 = 0.05;

/// By ticket, each position's surplus of men and side A's expected score.
#[derive(Default)]
pub(super) struct Census {
    tickets: Vec<Vec<(Vec<Term>, f64)>>,
    positions: usize,
}

impl Census {
    pub fn open_ticket(&mut self) {
        self.tickets.push(Vec::new());
    }

    pub fn add(&mut self, surplus: Vec<Term>, target: f64) {
        if let Some(ticket) = self.tickets.last_mut() {
            ticket.push((surplus, target));
        }
    }

    pub fn extend(&mut self, more: Census) {
        for ticket in more.tickets.into_iter().filter(|ticket| !ticket.is_empty()) {
            if self.positions < MAX_POSITIONS {
                self.positions += ticket.len();
                self.tickets.push(ticket);
            }
        }
    }

    /// The most valuable first.
    pub fn piece_values(&self, rules: &Arc<Rules>, points_per_logit: f64, seed: u64) -> Vec<PieceValue> {
        let (best, resampled) = self.estimates(rules.pieces.len(), seed);
        let is_seen = |kind: usize| {
            let has_kind = |ticket: &&Vec<(Vec<Term>, f64)>| {
                ticket.iter().flat_map(|position| &position.0).any(|term| usize::from(term.index) == kind)
            };
            self.tickets.iter().filter(has_kind).take(MIN_TICKETS).count() == MIN_TICKETS
        };
        let estimate = |of: &dyn Fn(&[f64]) -> f64| {
            let mut values: Vec<f64> = resampled.iter().map(|logits| of(logits)).collect();
            values.sort_by(f64::total_cmp);
            Estimate {
                value: of(&best),
                lower: values[RESAMPLES / 40],
                upper: values[RESAMPLES - 1 - RESAMPLES / 40],
            }
        };
        let seen: Vec<usize> = (0..rules.pieces.len()).filter(|&kind| is_seen(kind)).collect();
        let pawn = seen
            .iter()
            .copied()
            .find(|&kind| rules.pieces[kind].id == "P")
            .or_else(|| seen.iter().copied().find(|&kind| rules.pieces[kind].spec.pawn));
        let pawn = pawn.filter(|&pawn| estimate(&|logits| logits[pawn]).lower > 0.0);
        let value = |&kind: &usize| PieceValue {
            id: rules.pieces[kind].id.clone(),
            name: rules.pieces[kind].name().to_owned(),
            points: estimate(&|logits| logits[kind] * points_per_logit),
            pawns: pawn.map(|pawn| estimate(&|logits| logits[kind] / logits[pawn].max(1e-9))),
        };
        let mut values: Vec<PieceValue> = seen.iter().map(value).collect();
        values.sort_by(|one, other| other.points.value.total_cmp(&one.points.value));
        values
    }

    /// Each kind's logit and then side A's own, for the games as played and for each resampling of them.
    fn estimates(&self, kinds: usize, seed: u64) -> (Vec<f64>, Vec<Vec<f64>>) {
        let mut logits = vec![0.0; kinds + 1];
        for _ in 0..NEWTON_STEPS {
            let (slopes, curvature) = self.derivatives(&logits);
            let mut slope: Vec<f64> = logits.iter().map(|logit| RIDGE * logit).collect();
            slopes.iter().for_each(|part| add(&mut slope, part, 1.0));
            logits = sum(&logits, &curvature.solve(slope), -1.0);
        }
        // One Newton step from the best fit is as good as fitting each resampling afresh.
        let ((slopes, curvature), mut random) = (self.derivatives(&logits), Random::new(seed));
        let resample = |_| {
            let mut slope: Vec<f64> = logits.iter().map(|logit| RIDGE * logit).collect();
            (0..slopes.len()).for_each(|_| add(&mut slope, random.pick::<Vec<f64>>(&slopes), 1.0));
            sum(&logits, &curvature.solve(slope), -1.0)
        };
        let resampled = (0..RESAMPLES).map(resample).collect();
        (logits, resampled)
    }

    /// The loss's slope for each ticket, and its curvature for all.
    fn derivatives(&self, logits: &[f64]) -> (Vec<Vec<f64>>, Cholesky) {
        let mut curvature: Triangle =
            (0..logits.len()).map(|row| [vec![0.0; row], vec![RIDGE]].concat()).collect();
        let mut slopes = vec![vec![0.0; logits.len()]; self.tickets.len()];
        for (ticket, slope) in self.tickets.iter().zip(&mut slopes) {
            for (surplus, target) in ticket {
                let terms = surplus
                    .iter()
                    .map(|term| (usize::from(term.index), f64::from(term.count)))
                    .chain([(logits.len() - 1, 1.0)]);
                let predicted = sigmoid(terms.clone().map(|(index, count)| logits[index] * count).sum());
                for (row, count) in terms.clone() {
                    slope[row] += (predicted - target) * count;
                    for (column, other) in terms.clone().filter(|&(column, _)| column <= row) {
                        curvature[row][column] += predicted * (1.0 - predicted) * count * other;
                    }
                }
            }
        }
        (slopes, Cholesky::new(curvature))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_values_that_made_the_results_and_covers_them() {
        let chess = bismar_variants::Variant::builtin("chess").unwrap();
        let rules = chess.fairy_rules().unwrap();
        let index = |id: &str| rules.pieces.iter().position(|piece| piece.id == id).unwrap() as u16;
        let (mut census, mut random) = (Census::default(), Random::new(3));
        for _ in 0..4000 {
            let (knights, pawns) = (random.below(3) as i16 - 1, random.below(7) as i16 - 3);
            let is_won = random.unit() < sigmoid(1.5 * f64::from(knights) + 0.5 * f64::from(pawns));
            census.open_ticket();
            // Ten positions of one game are no more evidence than one.
            for _ in 0..10 {
                census.add(
                    vec![
                        Term { index: index("N"), count: knights },
                        Term { index: index("P"), count: pawns },
                    ],
                    is_won.into(),
                );
            }
        }
        let values = census.piece_values(rules, 200.0, 1);
        assert_eq!(values.iter().map(|value| value.id.as_str()).collect::<Vec<_>>(), ["N", "P"]);
        let Estimate { lower, upper, .. } = values[0].pawns.unwrap();
        assert!(lower < 3.0 && 3.0 < upper && (0.3..0.9).contains(&(upper - lower)), "{lower} to {upper}");
    }
}
