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
    root_width: "search.root_width" = 44 in 4..=1000,
    root_width_per_doubling: "search.root_width_per_doubling" = 0 in 0..=100,
    /// The root moves that later iterations keep, and more for each ply.
    root_keep: "search.root_keep" = 13 in 2..=100,
    root_keep_per_depth: "search.root_keep_per_depth" = 2 in 0..=20,
    /// Half the width of the aspiration window; 0 is none.
    aspiration: "search.aspiration" = 28 in 0..=500,
    /// Internal iterative reduction: from this depth a node with no table move is searched a ply less.
    iir_depth: "search.unfamiliar_depth" = 6 in 2..=64,
    /// Late move pruning: the quiet moves tried at depth 1, more for each ply, and more on the principal variation.
    lmp_base: "search.width" = 6 in 1..=60,
    lmp_per_depth: "search.width_per_depth" = 4 in 0..=30,
    lmp_on_pv: "search.width_on_pv" = 6 in 0..=60,
    /// A node this far above beta, for each ply left, is not searched.
    reverse_futility_margin: "search.surplus_margin" = 46 in 10..=600,
    /// A node this far below alpha, for each ply left, tries only `futile_moves` quiet moves.
    futility_margin: "search.futility_margin" = 115 in 10..=600,
    futile_moves: "search.futile_width" = 2 in 0..=30,
    /// The same margin for each ply that a late move's reduction leaves it.
    late_futility_margin: "search.late_futility_margin" = 205 in 10..=1000,
    /// Quiescence tries captures unless it is this far below alpha, for so many plies, and so many at a node.
    capture_margin: "search.capture_margin" = 380 in 50..=6000,
    capture_plies: "search.capture_plies" = 6 in 1..=16,
    capture_moves: "search.capture_width" = 4 in 1..=16,
    /// The answers to a threat that it tries, once one has held.
    evasion_moves: "search.evasion_width" = 4 in 1..=16,
    /// Plies of quiescence that try every quiet threat to win.
    threat_plies: "search.threat_plies" = 2 in 0..=8,
    /// Up to this ply, answering a threat costs no depth.
    extension_plies: "search.extension_plies" = 13 in 0..=32,
    /// Late move reduction: hundredths of a ply, times the binary logarithms of the depth and the move's number.
    lmr_scale: "search.reduction" = 28 in 0..=150,
    /// More hundredths of a ply: always, and where a cutoff is expected. Fewer for each history's worth of success.
    lmr_base: "search.reduction_base" = 28 in -100..=200,
    lmr_cut: "search.reduction_cut" = 42 in 0..=300,
    lmr_history: "search.reduction_history" = 70 in 0..=300,
    /// So many answers to a threat are searched in full, and the later quiet ones as late moves.
    full_evasions: "search.full_evasions" = 3 in 1..=64,
    /// The least depth at which a null move is tried, and the plies that it loses.
    null_depth: "search.null_depth" = 3 in 2..=64,
    null_reduction: "search.null_reduction" = 2 in 1..=5,
    /// It loses a ply more for each such lead, up to three.
    null_margin: "search.null_margin" = 190 in 20..=2000,
    /// How far and how fast the histories move a move's score.
    history_limit: "search.history_limit" = 92 in 1..=400,
    history_bonus: "search.history_bonus" = 85 in 0..=400,
    /// How fast the correction history takes in an error, in 1,024ths for each ply.
    correction_rate: "search.correction_rate" = 45 in 0..=200,
    /// From this depth a table move is extended if no other comes within the margin, for each ply.
    singular_depth: "search.singular_depth" = 6 in 3..=64,
    singular_margin: "search.singular_margin" = 3 in 0..=40,
    /// Exchange pruning: what a late move may lose, one ply above the horizon.
    exchange_margin: "order.exchange_margin" = 75 in 0..=1000,
    /// Delta pruning: what a capture may bring beyond its victim's value.
    delta_margin: "order.capture_surplus" = 160 in 0..=2000,
    /// A position whose lazy evaluation lies this far outside the window gets no full one.
    lazy_margin: "order.rough_margin" = 200 in 0..=2000,
    /// Quiescence tries the safe checks on a royal piece that has fewer flights than this.
    check_flights: "order.check_flights" = 2 in 0..=9,
}
