//! The keys of `kind = "tune"`, as written.

use bismar_ticket::Model;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::amount::Amount;
use crate::duel::SprtKeys;
use crate::file::{Either, PlayerKeys, sides, words};

pub(crate) const METHODS: [(&str, &str); 2] = [("fit", "fit"), ("spsa", "spsa")];
/// None goes from the one to both.
pub(crate) const MODELS: [(&str, Option<Model>); 3] =
    [("auto", None), ("linear", Some(Model::Linear)), ("network", Some(Model::Network))];

#[derive(Deserialize, JsonSchema)]
pub(crate) struct TuneKeys {
    /// How a tune learns.
    #[schemars(extend("enum" = words(METHODS)))]
    pub method: Option<String>,
    /// The one side that a tune trains.
    #[schemars(extend("enum" = sides()))]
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

impl TuneKeys {
    pub const NAMES: &[&str] = &["method", "side", "draw_value", "opponent", "fit", "spsa"];
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct FitKeys {
    /// The part of the evaluation to fit.
    #[schemars(extend("enum" = words(MODELS)))]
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
pub(crate) struct SpsaKeys {
    /// The values to move. A final `*` takes every name with that beginning.
    #[schemars(with = "Option<Vec<Either<String, SpsaParamKeys>>>")]
    pub params: Option<Vec<IgnoredAny>>,
    /// The final learning rate.
    pub r_end: Option<f64>,
    /// A pair uses the values as they stood this many pairs before.
    pub lag: Option<u64>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a name, or a table with one")]
pub(crate) struct SpsaParamKeys {
    pub name: String,
    pub min: Option<Amount>,
    pub max: Option<Amount>,
    /// The final size of a push.
    pub c_end: Option<f64>,
    /// The final learning rate.
    pub r_end: Option<f64>,
}
