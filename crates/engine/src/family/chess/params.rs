//! The family's search parameters.

use crate::model::{Params, Tunable};

/// Those whose default is not tafl's.
const DEFAULTS: &[(&str, i32)] = &[
    ("search.root_width", 64),
    ("search.root_width_per_doubling", 12),
    ("search.root_keep", 16),
    ("search.root_keep_per_depth", 5),
    ("search.aspiration", 25),
    ("search.unfamiliar_depth", 4),
    ("search.width_per_depth", 5),
    ("search.width_on_pv", 10),
    ("search.surplus_margin", 80),
    ("search.futility_margin", 110),
    ("search.futile_width", 1),
    ("search.capture_margin", 3000),
    ("search.capture_plies", 10),
    ("search.capture_width", 6),
    ("search.threat_plies", 3),
    ("search.extension_plies", 14),
    ("search.reduction", 30),
    ("search.null_depth", 2),
    ("search.null_reduction", 3),
    ("search.history_bonus", 150),
];

/// What each policy feature adds to a move's score, with its default and its most.
pub(super) const POLICY: [(&str, i32, i32); 5] = [
    ("order.check", 3000, 20_000),
    ("order.square", 12, 200),
    ("order.drop_penalty", 600, 10_000),
    ("order.pawn_danger", 4000, 20_000),
    ("order.preparation", 10, 100),
];

pub(super) fn declared() -> Vec<Tunable> {
    let own_default = |param: Tunable| {
        let own = DEFAULTS.iter().find(|(name, _)| *name == param.name);
        Tunable { untuned: own.map_or(param.untuned, |own| own.1), ..param }
    };
    let policy = POLICY.map(|(name, untuned, max)| Tunable { name: name.to_owned(), untuned, min: 0, max });
    Params::declared().into_iter().map(own_default).chain(policy).collect()
}
