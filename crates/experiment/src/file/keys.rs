//! The keys of an experiment file, as written. Defaults are applied where each is used.
//! Editors show these doc comments, through the schema.

use std::collections::BTreeMap;

use bismar_variants::RuleTable;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::balance::{GOALS, SYMMETRIES};
use super::duel::{ELO_MODELS, METHODS, MODELS};
use super::either::Either;
use super::schema::{self, Params};

pub(super) type Nodes = Either<u64, Vec<u64>>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct FileKeys {
    /// What the experiment asks.
    #[schemars(extend("enum" = schema::words(KEYS_OF_KIND)))]
    pub kind: String,
    /// A built-in name, or the path of a variant file.
    #[schemars(extend("examples" = schema::builtin_variants()))]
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
    #[schemars(with = "Option<schema::Rules>")]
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
    pub nodes: Option<Nodes>,
    /// Instead of `nodes`: "50ms" for each move, or "10s+0.1s" for the game.
    pub clock: Option<String>,
    /// "shipped", "untuned", or the path of a weights file. Without it, a balance experiment trains a panel.
    pub weights: Option<String>,
    /// Weights and search parameters to replace, or an outside engine's options.
    #[schemars(with = "Option<Params>")]
    pub params: Option<toml::Table>,
    /// "builtin", "random", or the name of an outside engine.
    pub engine: Option<String>,

    /// Give each proposal its verdict, or race them for the fairest.
    #[schemars(extend("enum" = schema::words(GOALS)))]
    pub goal: Option<String>,
    /// For the whole balance experiment.
    pub max_total_games: Option<u64>,
    /// Balanced means an expected score within this much of 0.5.
    pub margin: Option<f64>,
    /// The chance that any score interval is wrong.
    pub alpha: Option<f64>,
    /// A race ends when no rival can be fairer than the leader by more than this.
    pub epsilon: Option<f64>,
    /// A proposal shown to draw more often is drawish.
    pub max_draws: Option<f64>,
    /// `false` plays all `max_games`, for narrower intervals.
    pub stop_early: Option<bool>,
    /// Search each proposal for a quick forced win, and in tafl for a fortress or an anchor.
    pub proofs: Option<Either<bool, ProofKeys>>,
    /// An array or rule set to judge.
    #[serde(default)]
    pub proposal: Vec<ProposalKeys>,
    /// For tafl: adds a proposal for every colouring of a set of points.
    pub generate: Option<GenerateKeys>,
    /// Cuts a large field by successive halving.
    pub screening: Option<ScreeningKeys>,
    /// Tunes weights for each proposal first.
    pub tune: Option<PretuneKeys>,
    /// The player of side A, the attackers in tafl and the upper-case side elsewhere.
    #[serde(default)]
    pub side_a: PlayerKeys,
    /// The player of side B, the defenders in tafl and the lower-case side elsewhere.
    #[serde(default)]
    pub side_b: PlayerKeys,

    /// The player that a match tests.
    #[serde(default)]
    pub candidate: PlayerKeys,
    /// The player that it is tested against.
    #[serde(default)]
    pub baseline: PlayerKeys,
    /// Stops a match when one of two bounds is clearly the likelier.
    pub sprt: Option<SprtKeys>,

    /// How a tune learns.
    #[schemars(extend("enum" = schema::words(METHODS)))]
    pub method: Option<String>,
    /// The one side that a tune trains.
    #[schemars(extend("enum" = schema::sides()))]
    pub side: Option<String>,
    /// What a draw is worth to that side, from 0 to 1.
    pub draw_value: Option<f64>,
    /// The fixed player that it is trained against.
    pub opponent: Option<PlayerKeys>,
    /// Settings of the method `fit`.
    pub fit: Option<FitKeys>,
    /// Settings of the method `spsa`.
    pub spsa: Option<SpsaKeys>,
}

/// The top-level keys that only one kind of experiment has.
pub(super) const KEYS_OF_KIND: [(&str, &[&str]); 3] = [
    (
        "balance",
        &[
            "goal",
            "max_total_games",
            "margin",
            "alpha",
            "epsilon",
            "max_draws",
            "stop_early",
            "proofs",
            "proposal",
            "generate",
            "screening",
            "tune",
            "side_a",
            "side_b",
        ],
    ),
    ("match", &["candidate", "baseline", "sprt"]),
    ("tune", &["method", "side", "draw_value", "opponent", "fit", "spsa"]),
];

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct PlayerKeys {
    /// Search nodes for each move. In a balance experiment, a rising list is a ladder.
    pub nodes: Option<Nodes>,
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
pub(super) struct OpeningKeys {
    /// Plies picked by seed among the moves that score within `window` of the best, in place of varying the whole game.
    pub plies: Option<u32>,
    /// A man in tafl, or a pawn, is worth about 100.
    pub window: Option<i32>,
    /// Uniformly random plies.
    pub random_plies: Option<u32>,
    /// The path of a file with one opening on each line.
    pub book: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table that begins with [[proposal]]")]
pub(super) struct ProposalKeys {
    /// No two may be alike.
    pub name: Option<String>,
    /// Shown in the report.
    pub description: Option<String>,
    /// A built-in name, or the path of a variant file.
    #[schemars(extend("examples" = schema::builtin_variants()))]
    pub variant: Option<String>,
    /// Another start, as a position's text.
    #[schemars(with = "Option<String>")]
    pub position: Option<Spanned<String>>,
    /// Another start, drawn with its top rank first.
    #[schemars(with = "Option<String>")]
    pub diagram: Option<Spanned<String>>,
    /// Keys of a variant file to change.
    #[schemars(with = "Option<schema::Rules>")]
    pub rules: Option<RuleTable>,
    /// "shipped", "untuned", or the path of a weights file.
    pub weights: Option<String>,
    /// Weights and search parameters to replace, or an outside engine's options.
    #[schemars(with = "Option<Params>")]
    pub params: Option<toml::Table>,
    /// The player of side A, the attackers in tafl and the upper-case side elsewhere.
    #[serde(default)]
    pub side_a: PlayerKeys,
    /// The player of side B, the defenders in tafl and the lower-case side elsewhere.
    #[serde(default)]
    pub side_b: PlayerKeys,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct GenerateKeys {
    /// What every array must have.
    #[schemars(extend("enum" = schema::words(SYMMETRIES)))]
    pub symmetry: Option<String>,
    /// Not counting the king.
    pub defenders: Option<usize>,
    /// By default, those of the men at the start.
    pub points: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct ScreeningKeys {
    /// For each proposal in the first round.
    pub games: Option<u64>,
    /// How many go on.
    pub finalists: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "true, false or a table")]
pub(super) struct ProofKeys {
    /// The budget for each proposal.
    pub nodes: Option<u64>,
    /// The most turns that a proof may take.
    pub within: Option<u32>,
}

/// The `[tune]` of a balance experiment.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct PretuneKeys {
    /// For each proposal, with its confirmation.
    pub max_games: Option<u64>,
    /// By default, the lowest rung's.
    pub nodes: Option<u64>,
    /// Settings of the fit.
    pub fit: Option<FitKeys>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { elo0 = 0, elo1 = 20 }")]
pub(super) struct SprtKeys {
    /// The test fails on this gain.
    pub elo0: Option<f64>,
    /// The test passes on this gain.
    pub elo1: Option<f64>,
    /// The kind of Elo that the bounds are in.
    #[schemars(extend("enum" = schema::words(ELO_MODELS)))]
    pub model: Option<String>,
    /// The chance of a wrong pass.
    pub alpha: Option<f64>,
    /// The chance of a wrong failure.
    pub beta: Option<f64>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct FitKeys {
    /// The part of the evaluation to fit.
    #[schemars(extend("enum" = schema::words(MODELS)))]
    pub model: Option<String>,
    /// Training games in each generation.
    pub generation_games: Option<u64>,
    /// The most that a gate plays.
    pub gate_games: Option<u64>,
    /// The test that new weights must pass.
    pub gate: Option<SprtKeys>,
    /// A fit reads the games of this many generations.
    pub history: Option<usize>,
    /// The share of training games against earlier weights.
    pub sparring: Option<f64>,
    /// Training ends after this many rejections in a row.
    pub patience: Option<usize>,
    /// Random plies that open the training and gate games.
    pub random_plies: Option<u32>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct SpsaKeys {
    /// The values to move. A final `*` takes every name with that beginning.
    pub params: Option<Vec<Either<String, SpsaParamKeys>>>,
    /// The final learning rate.
    pub r_end: Option<f64>,
    /// A pair uses the values as they stood this many pairs before.
    pub lag: Option<u64>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a name, or a table with one")]
pub(super) struct SpsaParamKeys {
    pub name: String,
    pub min: Option<i32>,
    pub max: Option<i32>,
    /// The final size of a push.
    pub c_end: Option<f64>,
    /// The final learning rate.
    pub r_end: Option<f64>,
}

impl FileKeys {
    pub fn player(&self) -> PlayerKeys {
        PlayerKeys {
            nodes: self.nodes.clone(),
            clock: self.clock.clone(),
            weights: self.weights.clone(),
            params: self.params.clone(),
            engine: self.engine.clone(),
        }
    }
}

impl ProposalKeys {
    pub fn player(&self) -> PlayerKeys {
        PlayerKeys { weights: self.weights.clone(), params: self.params.clone(), ..PlayerKeys::default() }
    }
}

/// TOML reads `search.depth = 3` as a table within a table, and we want the dotted name.
pub(super) fn dotted(table: &toml::Table) -> BTreeMap<String, &toml::Value> {
    let entries = table.iter().flat_map(|(key, value)| match value {
        toml::Value::Table(inner) => {
            dotted(inner).into_iter().map(|(rest, leaf)| (format!("{key}.{rest}"), leaf)).collect()
        }
        leaf => vec![(key.clone(), leaf)],
    });
    entries.collect()
}
