//! Games with a clock or an outside engine cannot be audited, so we only watch for workers whose
//! outcomes differ. It is a warning and no more: dropping them would select on the outcome.

use std::collections::BTreeMap;

use bismar_experiment::Warning;
use bismar_game::Side;
use bismar_store::WorkerId;
use bismar_ticket::Output;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ChiSquared, ContinuousCDF};

const ALARMING_P: f64 = 0.001;
/// The chi-square approximation needs about this many games to be expected in each cell.
const LEAST_EXPECTED: f64 = 5.0;

/// For each worker, the losses, draws and wins of the player who has side A in a ticket's first game.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outcomes(BTreeMap<i64, [u64; 3]>);

impl Outcomes {
    pub fn add(&mut self, worker: WorkerId, output: &Output) {
        for (game, side) in output.games().iter().zip(Side::BOTH).filter(|(game, _)| game.fault.is_none()) {
            self.0.entry(worker.0).or_default()[game.result.half_points(side)] += 1;
        }
    }

    pub fn of(&self, worker: WorkerId) -> [u64; 3] {
        self.0.get(&worker.0).copied().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn warning(&self) -> Option<Warning> {
        let p = self.p_value().filter(|&p| p < ALARMING_P)?;
        let text = format!(
            "The workers' outcomes differ by more than chance (chi-square test, p = {p:.1e}). Some machine may be \
             slower than the others."
        );
        Some(Warning::new("workers-differ", text))
    }

    fn p_value(&self) -> Option<f64> {
        let sum = |rows: &[[f64; 3]], column: usize| rows.iter().map(|row| row[column]).sum::<f64>();
        let size = |row: &[f64; 3]| row.iter().sum::<f64>();
        let mut rows: Vec<[f64; 3]> = self.0.values().map(|row| row.map(|count| count as f64)).collect();
        let all: f64 = rows.iter().map(size).sum();
        let shares = [0, 1, 2].map(|column| sum(&rows, column) / all);
        // An outcome that hardly occurs would disqualify every worker.
        let columns: Vec<usize> = (0..3).filter(|&column| shares[column] >= 0.02).collect();
        rows.retain(|row| columns.iter().all(|&column| size(row) * shares[column] >= LEAST_EXPECTED));
        let kept = |row: &[f64; 3]| columns.iter().map(|&column| row[column]).sum::<f64>();
        let total: f64 = rows.iter().map(kept).sum();
        let mut statistic = 0.0;
        for &column in &columns {
            let share = sum(&rows, column) / total;
            let expected = rows
                .iter()
                .map(|row| (row[column], kept(row) * share))
                .filter(|(_, expected)| *expected > 0.0);
            statistic += expected.map(|(seen, expected)| (seen - expected).powi(2) / expected).sum::<f64>();
        }
        let freedom = rows.len().checked_sub(1)? * columns.len().checked_sub(1)?;
        Some(ChiSquared::new(freedom as f64).ok()?.sf(statistic))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(rows: &[[u64; 3]]) -> Outcomes {
        Outcomes((0..).zip(rows.iter().copied()).collect())
    }

    #[test]
    fn only_workers_that_truly_differ_are_warned_of() {
        // The statistic is 20 on two degrees of freedom, whose tail is exp(-10).
        let differing = table(&[[30, 20, 10], [10, 20, 30], [1, 0, 0]]);
        assert!((differing.p_value().unwrap() - (-10f64).exp()).abs() < 1e-12);
        assert_eq!(differing.warning().unwrap().code, "workers-differ");
        for rows in [&[[30, 20, 10], [28, 21, 11]][..], &[[30, 20, 10]], &[[0, 0, 50], [0, 0, 70]], &[]] {
            assert_eq!(table(rows).warning(), None);
        }
    }
}
