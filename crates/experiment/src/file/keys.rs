//! The keys of an experiment file, as written. Defaults are applied where each is used.

use std::collections::BTreeMap;

use bismar_variants::RuleTable;
use serde::Deserialize;
use toml::Spanned;

use super::either::Either;

pub(super) type Nodes = Either<u64, Vec<u64>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FileKeys {
    pub kind: String,
    pub variant: String,
    pub name: Option<String>,
    pub description: Option<String>,
    pub position: Option<Spanned<String>>,
    pub diagram: Option<Spanned<String>>,
    pub rules: Option<RuleTable>,
    pub seed: Option<u64>,
    pub max_games: Option<u64>,
    pub max_plies: Option<u32>,
    #[serde(default)]
    pub openings: OpeningKeys,

    pub nodes: Option<Nodes>,
    pub clock: Option<String>,
    pub weights: Option<String>,
    pub params: Option<toml::Table>,
    pub engine: Option<String>,

    pub goal: Option<String>,
    pub max_total_games: Option<u64>,
    pub margin: Option<f64>,
    pub alpha: Option<f64>,
    pub epsilon: Option<f64>,
    pub max_draws: Option<f64>,
    pub stop_early: Option<bool>,
    pub proofs: Option<Either<bool, ProofKeys>>,
    #[serde(default)]
    pub proposal: Vec<ProposalKeys>,
    pub generate: Option<GenerateKeys>,
    pub screening: Option<ScreeningKeys>,
    pub tune: Option<PretuneKeys>,
    #[serde(default)]
    pub side_a: PlayerKeys,
    #[serde(default)]
    pub side_b: PlayerKeys,

    #[serde(default)]
    pub candidate: PlayerKeys,
    #[serde(default)]
    pub baseline: PlayerKeys,
    pub sprt: Option<SprtKeys>,

    pub method: Option<String>,
    pub side: Option<String>,
    pub draw_value: Option<f64>,
    pub opponent: Option<PlayerKeys>,
    pub fit: Option<FitKeys>,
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

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct PlayerKeys {
    pub nodes: Option<Nodes>,
    pub clock: Option<String>,
    pub weights: Option<String>,
    pub params: Option<toml::Table>,
    pub engine: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct OpeningKeys {
    pub plies: Option<u32>,
    pub window: Option<i32>,
    pub random_plies: Option<u32>,
    pub book: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table that begins with [[proposal]]")]
pub(super) struct ProposalKeys {
    pub name: Option<String>,
    pub description: Option<String>,
    pub variant: Option<String>,
    pub position: Option<Spanned<String>>,
    pub diagram: Option<Spanned<String>>,
    pub rules: Option<RuleTable>,
    pub weights: Option<String>,
    pub params: Option<toml::Table>,
    #[serde(default)]
    pub side_a: PlayerKeys,
    #[serde(default)]
    pub side_b: PlayerKeys,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct GenerateKeys {
    pub symmetry: Option<String>,
    pub defenders: Option<usize>,
    pub points: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct ScreeningKeys {
    pub games: Option<u64>,
    pub finalists: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "true, false or a table")]
pub(super) struct ProofKeys {
    pub nodes: Option<u64>,
    pub within: Option<u32>,
}

/// The `[tune]` of a balance experiment.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct PretuneKeys {
    pub max_games: Option<u64>,
    pub nodes: Option<u64>,
    pub fit: Option<FitKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { elo0 = 0, elo1 = 20 }")]
pub(super) struct SprtKeys {
    pub elo0: Option<f64>,
    pub elo1: Option<f64>,
    pub model: Option<String>,
    pub alpha: Option<f64>,
    pub beta: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct FitKeys {
    pub model: Option<String>,
    pub generation_games: Option<u64>,
    pub gate_games: Option<u64>,
    pub gate: Option<SprtKeys>,
    pub history: Option<usize>,
    pub sparring: Option<f64>,
    pub patience: Option<usize>,
    pub random_plies: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct SpsaKeys {
    pub params: Option<Vec<Either<String, SpsaParamKeys>>>,
    pub r_end: Option<f64>,
    pub lag: Option<u64>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a name, or a table with one")]
pub(super) struct SpsaParamKeys {
    pub name: String,
    pub min: Option<i32>,
    pub max: Option<i32>,
    pub c_end: Option<f64>,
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
