//! What a regression is charged for changing the weights: a quadratic form in the changes.

use super::cholesky::Triangle;
use crate::model::Prior;

/// Its places are those of the weights that the samples use.
pub(super) struct Penalty {
    /// For each one's own change.
    own: Vec<f64>,
    /// For the differences between each group's changes and their mean.
    groups: Vec<(Vec<usize>, f64)>,
}

impl Penalty {
    /// `used` has the weights' indices in order. `spreads` has the variance of each one's count where that is not
    /// zero, so that a change is charged by its effect.
    pub fn new(prior: &Prior, used: &[usize], spreads: &[f64]) -> Penalty {
        let own = used.iter().zip(spreads).map(|(&index, spread)| prior.firmness[index] * spread).collect();
        let group = |(members, tie): &(Vec<usize>, f64)| {
            let places: Vec<usize> =
                members.iter().filter_map(|index| used.binary_search(index).ok()).collect();
            let firmness =
                places.iter().map(|&place| prior.firmness[used[place]] * spreads[place]).sum::<f64>();
            let strength = tie * firmness / places.len() as f64;
            (places.len() > 1).then_some((places, strength))
        };
        Penalty { own, groups: prior.groups.iter().filter_map(group).collect() }
    }

    pub fn gradient(&self, changes: &[f64], pull: f64) -> Vec<f64> {
        let mut gradient: Vec<f64> =
            changes.iter().zip(&self.own).map(|(change, own)| pull * own * change).collect();
        for (places, strength) in &self.groups {
            let mean = places.iter().map(|&place| changes[place]).sum::<f64>() / places.len() as f64;
            places.iter().for_each(|&place| gradient[place] += pull * strength * (changes[place] - mean));
        }
        gradient
    }

    pub fn add_curvature(&self, curvature: &mut Triangle, pull: f64) {
        curvature
            .iter_mut()
            .zip(&self.own)
            .enumerate()
            .for_each(|(place, (row, own))| row[place] += pull * own);
        for (places, strength) in &self.groups {
            for &place in places {
                curvature[place][place] += pull * strength;
                for &other in places.iter().filter(|&&other| other <= place) {
                    curvature[place][other] -= pull * strength / places.len() as f64;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::cholesky::dot;

    fn example() -> Penalty {
        let prior = Prior { firmness: vec![1.0, 9.0, 2.0, 2.0], groups: vec![(vec![1, 2, 3], 3.0)] };
        Penalty::new(&prior, &[0, 2, 3], &[1.0, 1.0, 1.0])
    }

    #[test]
    fn a_group_is_cheaper_to_move_together() {
        let cost = |changes: [f64; 3]| libm::round(100.0 * dot(&example().gradient(&changes, 1.0), &changes));
        assert_eq!([[1.0, 0.0, 0.0], [0.0, 1.0, 1.0], [0.0, 1.0, -1.0]].map(cost), [100.0, 400.0, 1600.0]);
    }

    #[test]
    fn the_curvature_is_the_slope_of_the_gradient() {
        let mut curvature: Triangle = (1..=3).map(|length| vec![0.0; length]).collect();
        example().add_curvature(&mut curvature, 2.0);
        for (place, row) in curvature.iter().enumerate() {
            let slopes = example().gradient(&[0, 1, 2].map(|at| f64::from(at == place)), 2.0);
            assert!(row.iter().zip(slopes).all(|(entry, slope)| (entry - slope).abs() < 1e-12));
        }
    }
}
