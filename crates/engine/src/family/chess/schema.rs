//! The names and ranges of a variant's weights, and what a fit expects of them.

use bismar_fairy::Square;

use super::features::{OfKind, OfSide, POLICY_FEATURES, policy_names};
use super::indices::Indices;
use super::inputs::Grid;
use super::params;
use super::trace::PHASES;
use crate::model::{Prior, Schema, Tunable};
use crate::score::EVAL_UNITS;

const MAX_WEIGHT: i32 = 200_000;
const MAX_POLICY_WEIGHT: i32 = 1000;

impl Indices {
    pub fn schema(&self) -> Schema {
        // It takes more of a lead to win in a larger army.
        let points_per_logit = f64::max(200.0, 28.0 * self.ids.len().min(50) as f64);
        let (scale, grid) = ((points_per_logit, EVAL_UNITS * PHASES), Grid::new(self));
        let network = (grid.layout(), grid.row_names(&self.names()));
        Schema::new(self.to_string(), params::declared(), (self.weights(), self.prior()), scale, network)
    }

    /// Each kind's id, as the names of weights have it.
    fn names(&self) -> Vec<String> {
        self.ids.iter().map(|id| id.to_lowercase().replace('+', "promoted_")).collect()
    }

    /// A piece's value may be far from its first guess, and one square's seldom is. What a feature means for one kind
    /// says much of what it means for the others.
    fn prior(&self) -> Prior {
        let (kinds, (ranks, squares)) = (self.ids.len(), self.table_sizes());
        let of_kinds = |feature| if feature <= OfKind::Hand as usize { 0.03 } else { 1.0 };
        let phase = [
            vec![1.0; OfSide::NAMES.len()],
            (0..self.kind_features()).flat_map(|feature| vec![of_kinds(feature); kinds]).collect(),
            [vec![3.0; ranks], vec![10.0; squares]].concat().repeat(kinds),
        ];
        let policy = [vec![0.2; POLICY_FEATURES], vec![1.0; kinds * self.own_policy_features()]];
        // The schema knows only the ids, and these are nearly always the king's and the pawn's.
        let is_common = |kind: &usize| !["K", "P"].contains(&self.ids[*kind].as_str());
        let group = |feature: usize, phase: usize| {
            let place = |kind| self.phases(self.nth_of_kind(feature, kind))[phase];
            ((0..kinds).filter(is_common).map(place).collect(), 3.0)
        };
        let shared = OfKind::Advance as usize..self.kind_features();
        Prior {
            firmness: [phase.concat().repeat(2), policy.concat()].concat(),
            groups: shared.flat_map(|feature| [0, 1].map(|phase| group(feature, phase))).collect(),
        }
    }

    /// Their first guesses depend on the rules, and are left 0.
    fn weights(&self) -> Vec<Tunable> {
        let ids = self.names();
        let (ranks, squares) = self.table_sizes();
        let mut names: Vec<String> = OfSide::NAMES.iter().map(|name| format!("side.{name}")).collect();
        for name in &OfKind::NAMES[..self.kind_features()] {
            names.extend(ids.iter().map(|id| format!("{name}.{id}")));
        }
        for id in &ids {
            let width = self.files.div_ceil(2);
            names.extend((1..=ranks).map(|rank| format!("square_{id}.rank_{rank}")));
            names.extend(
                (0..squares)
                    .map(|square| format!("square_{id}.{}", Square::new(square % width, square / width))),
            );
        }
        let weight = |name: String, max: i32| Tunable { name, untuned: 0, min: -max, max };
        let of_phase = |phase| names.iter().map(move |name| weight(format!("{phase}_{name}"), MAX_WEIGHT));
        let mut weights: Vec<Tunable> = ["mid", "end"].into_iter().flat_map(of_phase).collect();
        let features = policy_names();
        weights.extend(features.iter().map(|name| weight(format!("policy.{name}"), MAX_POLICY_WEIGHT)));
        for id in &ids {
            let own = &features[..self.own_policy_features()];
            weights.extend(own.iter().map(|name| weight(format!("policy_{id}.{name}"), MAX_POLICY_WEIGHT)));
        }
        weights
    }
}
