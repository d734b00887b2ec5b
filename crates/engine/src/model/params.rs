//! The search's parameters. A fit leaves them alone.

use super::schema::Tunable;

/// Declares each parameter once: its name here, its key in users' files, its default and its range.
macro_rules! params {
    ($($(#[$doc:meta])* $name:ident: $key:literal = $default:literal in $min:literal..=$max:literal,)+) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Params {
            $($(#[$doc])* pub $name: i32,)+
        }

        impl Params {
            pub fn new(given: impl Fn(&str) -> Option<i32>) -> Params {
                Params { $($name: given($key).unwrap_or($default),)+ }
            }

            pub fn declared() -> Vec<Tunable> {
                vec![$(Tunable { name: $key.to_owned(), untuned: $default, min: $min, max: $max },)+]
            }
        }
    };
}

params! {
    /// What a draw is worth to side A.
    draw_score: "search.draw_score" = 0 in -3000..=3000,
    /// The most quiet moves that the first iteration tries, and more each time that the budget doubles from 500 nodes.
    root_width: "search.root_width" = 40 in 4..=1000,
    root_width_per_doubling: "search.root_width_per_doubling" = 0 in 0..=100,
    /// The root moves that later iterations keep, and more for each ply.
    root_keep: "search.root_keep" = 12 in 2..=100,
    root_keep_per_depth: "search.root_keep_per_depth" = 2 in 0..=20,
    /// Half the width of the aspiration window; 0 is none.
    aspiration: "search.aspiration" = 0 in 0..=500,
    /// Internal iterative reduction: from this depth a node with no table move is searched a ply less.
    iir_depth: "search.unfamiliar_depth" = 64 in 2..=64,
    /// Late move pruning: the quiet moves tried at depth 1, more for each ply, and more on the principal variation.
    lmp_base: "search.width" = 5 in 1..=60,
    lmp_per_depth: "search.width_per_depth" = 3 in 0..=30,
    lmp_on_pv: "search.width_on_pv" = 6 in 0..=60,
    /// A node this far above beta, for each ply left, is not searched.
    reverse_futility_margin: "search.surplus_margin" = 50 in 10..=600,
    /// A node this far below alpha, for each ply left, tries only `futile_moves` quiet moves.
    futility_margin: "search.futility_margin" = 120 in 10..=600,
    futile_moves: "search.futile_width" = 2 in 0..=30,
    /// Quiescence tries captures unless it is this far below alpha, for so many plies, and so many at a node.
    capture_margin: "search.capture_margin" = 300 in 50..=6000,
    capture_plies: "search.capture_plies" = 6 in 1..=16,
    capture_moves: "search.capture_width" = 4 in 1..=16,
    /// Plies of quiescence that try every quiet threat to win.
    threat_plies: "search.threat_plies" = 2 in 0..=8,
    /// Up to this ply, answering a threat costs no depth.
    extension_plies: "search.extension_plies" = 32 in 0..=32,
    /// Late move reduction: hundredths of a ply, times the binary logarithms of the depth and the move's number.
    lmr_scale: "search.reduction" = 25 in 0..=150,
    /// The least depth at which a null move is tried, and the plies that it loses.
    null_depth: "search.null_depth" = 3 in 2..=64,
    null_reduction: "search.null_reduction" = 2 in 1..=5,
    /// How far and how fast the histories move a move's score.
    history_limit: "search.history_limit" = 96 in 1..=400,
    history_bonus: "search.history_bonus" = 60 in 0..=400,
    /// Exchange pruning: what a late move may lose, one ply above the horizon.
    exchange_margin: "order.exchange_margin" = 60 in 0..=1000,
    /// Delta pruning: what a capture may bring beyond its victim's value.
    delta_margin: "order.capture_surplus" = 150 in 0..=2000,
    /// A position whose lazy evaluation lies this far outside the window gets no full one.
    lazy_margin: "order.rough_margin" = 50 in 0..=2000,
}
