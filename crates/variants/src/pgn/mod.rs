//! Games of the chess family in Portable Game Notation.

mod read;
mod scan;
mod write;

pub use read::{PgnGame, Replay};

/// What a game without a `Variant` tag is called.
const USUAL_VARIANT: &str = "Standard";
/// Holds the definition of rules that are no built-in variant's. Other programs pass over it.
const RULES_TAG: &str = "BismarRules";
