//! Solves with a symmetric positive definite matrix. Written out here because linear algebra libraries
//! choose their order of summation by processor, and every worker must get the same bits.

use rayon::prelude::*;

/// The rows that are factored side by side.
const BLOCK: usize = 32;

/// The lower triangle of a matrix or of its factor: row `i` has `i + 1` entries.
pub(super) type Triangle = Vec<Vec<f64>>;

pub(super) struct Cholesky(Triangle);

/// Over the shorter of the two. Separate lanes fix the order, and still let the processor overlap the additions.
pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    let length = left.len().min(right.len());
    let [(left, left_rest), (right, right_rest)] = [left, right].map(|all| all[..length].as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (left, right) in left.iter().zip(right) {
        lanes.iter_mut().zip(left).zip(right).for_each(|((lane, a), b)| *lane += a * b);
    }
    lanes.into_iter().chain(left_rest.iter().zip(right_rest).map(|(a, b)| a * b)).sum()
}

pub(super) fn add(total: &mut [f64], part: &[f64], factor: f64) {
    total.iter_mut().zip(part).for_each(|(total, part)| *total += factor * part);
}

pub(super) fn sum(left: &[f64], right: &[f64], factor: f64) -> Vec<f64> {
    left.iter().zip(right).map(|(left, right)| left + factor * right).collect()
}

impl Cholesky {
    pub fn new(mut rows: Triangle) -> Cholesky {
        let reduce = |row: &mut [f64], earlier: &[Vec<f64>]| {
            for earlier in earlier {
                let j = earlier.len() - 1;
                row[j] = (row[j] - dot(&row[..j], earlier)) / earlier[j];
            }
        };
        for first in (0..rows.len()).step_by(BLOCK) {
            let (done, rest) = rows.split_at_mut(first);
            rest.par_iter_mut().take(BLOCK).for_each(|row| reduce(row, done));
            for i in first..rows.len().min(first + BLOCK) {
                let (done, rest) = rows.split_at_mut(i);
                let row = &mut rest[0];
                reduce(row, &done[first..]);
                row[i] = libm::sqrt((row[i] - dot(&row[..i], &row[..i])).max(row[i] * 1e-12));
            }
        }
        Cholesky(rows)
    }

    pub fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (i, row) in self.0.iter().enumerate() {
            values[i] = (values[i] - dot(&values[..i], row)) / row[i];
        }
        for (i, row) in self.0.iter().enumerate().rev() {
            let solved = values[i] / row[i];
            values[i] = solved;
            values[..i].iter_mut().zip(row).for_each(|(value, entry)| *value -= entry * solved);
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solves_a_small_system() {
        let matrix = vec![vec![4.0], vec![2.0, 10.0], vec![-2.0, 2.0, 6.0]];
        assert_eq!(Cholesky::new(matrix).solve(vec![2.0, 28.0, 20.0]), [1.0, 2.0, 3.0]);
    }
}
