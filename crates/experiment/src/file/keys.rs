//! The keys that experiments of every kind have, as written. Defaults are applied where each is used.
//!
//! Editors show the doc comments of all keys, through the schema. A key that takes several shapes is only noted
//! here, and read by `Document::either`.

use std::collections::BTreeMap;

use bismar_variants::RuleTable;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::document::Either;
use super::schema::{Params, Rules, builtin_variants};

type Nodes = Either<u64, Vec<u64>>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileKeys {
    /// What the experiment asks.
    pub kind: String,
    /// A built-in name, or the path of a variant file.
    #[schemars(extend("examples" = builtin_variants()))]
    pub variant: String,
    /// Names the report and the output folder.
    pub name: Option<String>,
    /// Shown in the report.
    pub description: Option<String>,
    /// Another start, as a position's text.
    #[schemars(with = "Option<String>")]
    pub position: Option<Spanned<String>>,
    /// Another start, drawn with its top rank first.
    #[schemars(with = "Option<String>")]
    pub diagram: Option<Spanned<String>>,
    /// Keys of a variant file to change.
    #[schemars(with = "Option<Rules>")]
    pub rules: Option<RuleTable>,
    /// Fixes every opening and every random choice.
    pub seed: Option<u64>,
    /// For each proposal and rung of a balance experiment; otherwise the whole budget.
    pub max_games: Option<u64>,
    /// Multiplies the work: the training of players, and every budget of games.
    pub effort: Option<f64>,
    /// A game that reaches it is unresolved in a balance experiment, and otherwise a draw.
    pub max_plies: Option<u32>,
    /// What makes the games differ.
    #[serde(default)]
    pub openings: OpeningKeys,

    /// Search nodes for each move. In a balance experiment, a rising list is a ladder.
    #[schemars(with = "Option<Nodes>")]
    pub nodes: Option<IgnoredAny>,
    /// Instead of `nodes`: "50ms" for each move, or "10s+0.1s" for the game.
    pub clock: Option<String>,
    /// "shipped", "untuned", or the path of a weights file. Without it, a balance experiment trains a panel.
    pub weights: Option<String>,
    /// Weights and search parameters to replace, or an outside engine's options.
    #[schemars(with = "Option<Params>")]
    pub params: Option<toml::Table>,
    /// "builtin", "random", or the name of an outside engine.
    pub engine: Option<String>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct PlayerKeys {
    /// Search nodes for each move. In a balance experiment, a rising list is a ladder.
    #[schemars(with = "Option<Nodes>")]
    pub nodes: Option<IgnoredAny>,
    /// Instead of `nodes`: "50ms" for each move, or "10s+0.1s" for the game.
    pub clock: Option<String>,
    /// "shipped", "untuned", or the path of a weights file.
    pub weights: Option<String>,
    /// Weights and search parameters to replace, or an outside engine's options.
    #[schemars(with = "Option<Params>")]
    pub params: Option<toml::Table>,
    /// "builtin", "random", or the name of an outside engine.
    pub engine: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct OpeningKeys {
    /// Plies picked by seed among the moves that score within `window` of the best, in place of varying the whole game.
    pub plies: Option<u32>,
    /// A man in tafl, or a pawn, is worth about 100.
    pub window: Option<i32>,
    /// Uniformly random plies.
    pub random_plies: Option<u32>,
    /// The path of a file with one opening on each line.
    pub book: Option<String>,
}

impl FileKeys {
    pub const NAMES: &[&str] = &[
        "kind",
        "variant",
        "name",
        "description",
        "position",
        "diagram",
        "rules",
        "seed",
        "max_games",
        "effort",
        "max_plies",
        "openings",
        "nodes",
        "clock",
        "weights",
        "params",
        "engine",
    ];

    pub fn player(&self) -> PlayerKeys {
        PlayerKeys {
            nodes: self.nodes,
            clock: self.clock.clone(),
            weights: self.weights.clone(),
            params: self.params.clone(),
            engine: self.engine.clone(),
        }
    }
}

/// TOML reads `search.depth = 3` as a table within a table, and we want the dotted name.
pub(crate) fn dotted(table: &toml::Table) -> BTreeMap<String, &toml::Value> {
    let entries = table.iter().flat_map(|(key, value)| match value {
        toml::Value::Table(inner) => {
            dotted(inner).into_iter().map(|(rest, leaf)| (format!("{key}.{rest}"), leaf)).collect()
        }
        leaf => vec![(key.clone(), leaf)],
    });
    entries.collect()
}
