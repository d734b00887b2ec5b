//! The names, ranges and first guesses of a board's weights, and what a fit expects of them.

use bismar_tafl::Kind;

use super::features::{Circumstances, FEATURES, Feature};
use super::indices::{End, FAR, Indices, KINDS, pairs};
use super::policy_features::POLICY_FEATURES;
use super::{inputs, specials};
use crate::model::{Params, Prior, Schema, Tunable};
use crate::score::EVAL_UNITS;

/// Small enough that the sum of a feature's four tables fits 16 bits.
const MAX_WEIGHT: i32 = 8000;
const MAX_BIAS: i32 = 1_000_000;
/// Small enough that a move's terms cannot overflow 16 bits.
const MAX_POLICY: i32 = 1000;

impl Indices {
    pub fn schema(self) -> Schema {
        let mut params = Params::declared();
        // The rest are margins for facts that tafl does not give.
        params.retain(|param| param.name.starts_with("search."));
        let network = (inputs::layout(self), inputs::row_names(self));
        Schema::new(self.name(), params, self.weights(), (self.points_per_logit(), EVAL_UNITS), network)
    }

    /// In the order of their indices.
    fn weights(self) -> (Vec<Tunable>, Prior) {
        let (mut all, mut prior) = (Vec::new(), Prior::default());
        let mut add = |name: String, untuned: i32, max: i32, firmness: f64| {
            all.push(Tunable { name, untuned, min: -max, max });
            prior.firmness.push(firmness);
        };
        let squares = || self.representatives().into_iter();
        for (number, (table, bias)) in Circumstances::TABLES.into_iter().enumerate() {
            add(format!("{table}.bias"), bias, MAX_BIAS, 1e-3);
            for &Feature { name, untuned, .. } in FEATURES {
                let (untuned, firmness) = if number == 0 { (untuned, 0.3) } else { (0, 1.0) };
                add(format!("{table}.{name}"), untuned, MAX_WEIGHT, firmness);
            }
        }
        for table in Indices::square_tables() {
            squares().for_each(|point| add(format!("{table}.{point}"), 0, MAX_WEIGHT, 6.0));
        }
        for kind in Kind::ALL {
            for (end, word) in End::BOTH.into_iter().zip(["from", "to"]) {
                let table = format!("rank_{}_{word}", KINDS[kind as usize]);
                for (name, untuned) in POLICY_FEATURES {
                    add(format!("{table}.{name}"), untuned[kind as usize][end as usize], MAX_POLICY, 1.0);
                }
                for (near, far) in pairs(FAR + 1) {
                    add(
                        format!("{table}.king_{near}_{far}"),
                        untuned_offset(kind, end, near + far),
                        MAX_POLICY,
                        1.0,
                    );
                }
                squares().for_each(|point| add(format!("{table}.{point}"), 0, MAX_POLICY, 1.0));
            }
        }
        for (name, untuned) in specials::features().filter(|_| self.has_specials) {
            add(format!("eval_special.{name}"), untuned, MAX_WEIGHT, 0.5);
        }
        (all, prior)
    }
}

/// Men are drawn towards the king, and the king likes to move.
fn untuned_offset(kind: Kind, end: End, distance: usize) -> i32 {
    match (kind, end) {
        (Kind::King, End::From) if distance == 0 => 60,
        (Kind::Attacker | Kind::Defender, End::To) => 12 * 6usize.saturating_sub(distance) as i32,
        _ => 0,
    }
}
