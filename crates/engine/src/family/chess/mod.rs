//! The chess and shogi family's moves, tactical facts and features.

mod activity;
mod attacks;
mod bare_king;
mod cache;
mod family;
mod features;
mod guess;
mod indices;
mod inputs;
mod kinship;
mod linear;
mod mechanisms;
mod moves;
mod params;
mod pawns;
mod placement;
mod policy;
mod policy_features;
mod schema;
mod series;
mod siege;
mod tactics;
#[cfg(test)]
mod tests;
mod trace;

use bismar_fairy::Fairy;
use bismar_game::Kernels;

use super::{Counterpart, Playable, SquareTable};
use crate::model::{Schema, Weights};
use family::ChessFamily;
use indices::Indices;

pub(crate) fn schema(name: &str) -> Option<Schema> {
    Indices::named(name).map(|indices| indices.schema())
}

impl Playable for Fairy {
    type Family = ChessFamily;

    fn family(&self, weights: &Weights, kernels: Kernels) -> ChessFamily {
        ChessFamily::new(&self.position(), weights, kernels)
    }

    fn feature_set(&self) -> String {
        Indices::of(self.position().rules()).to_string()
    }

    fn guess(&self, values: &mut [i32]) {
        guess::guess(self.position().shared_rules(), values);
    }

    fn is_akin(&self, other: &Fairy) -> bool {
        kinship::style(self.position().rules()) == kinship::style(other.position().rules())
    }

    fn counterparts(&self, relative: &Fairy) -> Vec<Counterpart> {
        kinship::counterparts(self.position().shared_rules(), relative.position().shared_rules())
    }

    fn idle_params(&self) -> Vec<&'static str> {
        let position = self.position();
        let (rules, traits) = (position.rules(), position.rules().traits);
        let has_royals = rules.piece_types.iter().any(|it| it.spec.royal);
        let finds_checks = has_royals && traits.steps_are_free && Indices::of(rules).is_small();
        let has_noisy_choice =
            traits.may_decline_captures || rules.piece_types.iter().any(|it| !it.promotes_to.is_empty());
        let uses = [
            ("search.capture_margin", has_noisy_choice),
            ("search.capture_plies", has_noisy_choice),
            ("search.capture_width", has_noisy_choice),
            (
                "search.threat_plies",
                traits.has_long_turns || !tactics::deadly_kinds(rules).is_empty() || finds_checks,
            ),
            ("search.null_depth", traits.allows_null_move),
            ("search.null_reduction", traits.allows_null_move),
            ("order.drop_penalty", traits.places_pieces || traits.extends_moves),
            ("order.pawn_danger", rules.piece_types.iter().any(|it| it.spec.pawn)),
            ("order.preparation", traits.has_long_turns),
            ("order.exchange_margin", traits.allows_exchange_pruning),
            ("order.capture_surplus", !traits.has_long_turns && traits.may_decline_captures),
            ("order.check_flights", finds_checks && tactics::deadly_kinds(rules).is_empty()),
            ("search.null_margin", traits.allows_null_move),
            ("order.check", has_royals),
        ];
        uses.into_iter().filter(|(_, is_used)| !is_used).map(|(name, _)| name).collect()
    }

    fn square_tables(&self, weights: &Weights) -> Vec<SquareTable> {
        linear::square_tables(self.position().rules(), weights)
    }
}
