/// Declares each search parameter once, with its untuned value and its range.
macro_rules! params {
    ($table:ident: $($(#[$doc:meta])* $name:ident = $untuned:literal in $min:literal..=$max:literal,)+) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $table {
            $($(#[$doc])* pub $name: i32,)+
        }

        impl $table {
            /// Name, untuned value, minimum and maximum.
            pub const DECLARED: &[(&str, i32, i32, i32)] = &[$((stringify!($name), $untuned, $min, $max),)+];

            /// `values` begins with the parameters, in the order of `DECLARED`.
            pub fn new(values: &[i32]) -> $table {
                let mut values = values.iter().copied();
                $table { $($name: values.next().unwrap_or($untuned),)+ }
            }
        }
    };
}

pub(crate) use params;

params! {
    Params:
    /// What a draw is worth to side A.
    draw_score = 0 in -3000..=3000,
    /// The most quiet moves that the first iteration tries.
    root_width = 40 in 4..=1000,
    /// More of them each time that the budget doubles from 500 nodes.
    root_width_per_doubling = 0 in 0..=100,
    /// The root moves that later iterations keep, before they add `root_keep_per_depth` for each ply.
    root_keep = 12 in 2..=100,
    root_keep_per_depth = 2 in 0..=20,
    /// The best move is first searched within this much of its last score; 0 is without bounds.
    aspiration = 0 in 0..=500,
    /// From this depth a node with no remembered move is searched a ply less.
    unfamiliar_depth = 64 in 2..=64,
    /// The quiet moves tried at a node one ply above the horizon.
    width = 5 in 1..=60,
    width_per_depth = 3 in 0..=30,
    /// More quiet moves for a node on the principal variation.
    width_on_pv = 6 in 0..=60,
    /// A node whose score is this far above beta, for each ply left, is not searched.
    surplus_margin = 50 in 10..=600,
    /// A node whose score is this far below alpha, for each ply left, tries only `futile_width` quiet moves.
    futility_margin = 120 in 10..=600,
    futile_width = 2 in 0..=30,
    /// Quiescence tries no capture in a position this far below alpha.
    capture_margin = 300 in 50..=6000,
    /// Plies of quiescence that try captures.
    capture_plies = 6 in 1..=16,
    /// The captures tried at a node of quiescence.
    capture_width = 4 in 1..=16,
    /// Plies of quiescence that try every quiet threat to win.
    threat_plies = 2 in 0..=8,
    /// Up to this ply, answering a threat costs no depth.
    extension_plies = 32 in 0..=32,
    /// Late moves lose this many hundredths of a ply, times the binary logarithms of depth and rank.
    reduction = 25 in 0..=150,
    /// The least depth at which a null move is tried.
    null_depth = 3 in 2..=64,
    null_reduction = 2 in 1..=5,
    /// How far history can move a move's rank.
    history_limit = 96 in 1..=400,
    history_bonus = 60 in 0..=400,
}
