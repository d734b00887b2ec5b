//! The family's search parameters.

use crate::model::{Params, Tunable};

/// Those whose default is not tafl's.
const DEFAULTS: &[(&str, i32)] = &[
    ("search.root_width", 34),
    ("search.root_width_per_doubling", 12),
    ("search.root_keep", 14),
    ("search.root_keep_per_depth", 5),
    ("search.unfamiliar_depth", 4),
    ("search.width", 5),
    ("search.width_on_pv", 9),
    ("search.surplus_margin", 75),
    ("search.futility_margin", 105),
    ("search.late_futility_margin", 160),
    ("search.capture_margin", 3000),
    ("search.capture_plies", 10),
    ("search.capture_width", 6),
    ("search.reduction", 30),
    ("search.reduction_base", 55),
    ("search.reduction_cut", 20),
    ("search.full_evasions", 2),
    ("search.null_reduction", 3),
    ("search.history_limit", 60),
    ("search.history_bonus", 165),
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
