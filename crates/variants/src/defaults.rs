use std::sync::LazyLock;

use serde::Deserialize;

/// The ids of `configs/defaults.toml`, which says what each is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Defaults {
    pub starter: String,
    pub fairy_starter: String,
    pub engine: String,
    pub bench: Vec<String>,
    pub zevratafl: String,
}

pub static DEFAULTS: LazyLock<Defaults> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../configs/defaults.toml")).expect("every command's help reads it")
});
