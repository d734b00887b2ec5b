//! The variant and the weights that the options choose.

use std::collections::BTreeMap;

use bismar_arena::outside::DEFINITION_OPTION;
use bismar_engine::{Engine, Weights, WeightsFile, default_weights, tunables};
use bismar_game::Definition;
use bismar_input::InputError;
use bismar_variants::Variant;

pub enum WeightsChoice {
    Shipped,
    Untuned,
    File(Weights),
}

pub struct Player {
    pub variant: Variant,
    weights: WeightsChoice,
    changes: BTreeMap<String, i32>,
}

impl WeightsChoice {
    pub fn open(text: &str) -> Result<Self, InputError> {
        match text.eq_ignore_ascii_case("untuned") {
            true => Ok(WeightsChoice::Untuned),
            false => Ok(WeightsChoice::File(WeightsFile::read(text)?.weights)),
        }
    }
}

impl Player {
    pub fn new(variant: Variant, weights: WeightsChoice) -> Self {
        Player { variant, weights, changes: BTreeMap::new() }
    }

    /// Of the weights, only the search parameters are declared: the others are many, and depend on the variant.
    pub fn declarations(&self) -> Vec<String> {
        let ids: String =
            Variant::builtins().iter().map(|variant| format!(" var {}", variant.id())).collect();
        let choice = if matches!(self.weights, WeightsChoice::Untuned) { "untuned" } else { "shipped" };
        let mut options = vec![
            format!("UCI_Variant type combo default {}{ids}", self.variant.id()),
            format!("{DEFINITION_OPTION} type string default <empty>"),
            format!("Weights type combo default {choice} var shipped var untuned"),
            "WeightsFile type string default <empty>".to_owned(),
        ];
        let weights = self.weights().ok();
        for tunable in tunables(&self.variant).iter().filter(|tunable| tunable.name.starts_with("search.")) {
            let value =
                weights.as_ref().and_then(|weights| weights.get(&tunable.name)).unwrap_or(tunable.untuned);
            options.push(format!(
                "{} type spin default {value} min {} max {}",
                tunable.name, tunable.min, tunable.max
            ));
        }
        options.into_iter().map(|option| format!("option name {option}")).collect()
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), InputError> {
        match (name.to_lowercase().as_str(), value.to_lowercase().as_str()) {
            ("variantdefinition" | "weightsfile", "" | "<empty>") => {}
            ("uci_variant", _) => self.variant = Variant::builtin(value)?,
            ("variantdefinition", _) => self.variant = defined_by(value)?,
            ("weights", "shipped") => self.weights = WeightsChoice::Shipped,
            ("weights", "untuned") => self.weights = WeightsChoice::Untuned,
            ("weights", _) => {
                return Err(InputError::new("Weights is `shipped` or `untuned`; WeightsFile takes a file"));
            }
            ("weightsfile", _) => self.weights = WeightsChoice::File(WeightsFile::read(value)?.weights),
            (weight, _) => {
                let number = value
                    .parse()
                    .map_err(|_| InputError::new(format!("no option `{name}` takes `{value}`")))?;
                self.weights()?.set(weight, number).map_err(InputError::new)?;
                self.changes.insert(weight.trim_start_matches("search.").to_owned(), number);
            }
        }
        Ok(())
    }

    pub fn engine(&self) -> Result<Engine, InputError> {
        Engine::new(&self.variant, &self.weights()?).map_err(InputError::new)
    }

    fn weights(&self) -> Result<Weights, InputError> {
        let chosen = match &self.weights {
            WeightsChoice::Shipped => &default_weights(&self.variant).weights,
            WeightsChoice::Untuned => &Weights::untuned(&self.variant),
            WeightsChoice::File(weights) => weights,
        };
        chosen.with(&self.changes).map_err(InputError::new)
    }
}

/// A definition names no ancestors, so it inherits the weights of the built-in variant that is most like it.
fn defined_by(json: &str) -> Result<Variant, InputError> {
    let definition: Definition = serde_json::from_str(json)
        .map_err(|error| InputError::new(format!("{DEFINITION_OPTION} is not JSON: {error}")))?;
    let variant = Variant::from_definition(&definition)?;
    let features = Weights::untuned(&variant).features();
    let fitting =
        Variant::builtins().iter().filter(|builtin| Weights::untuned(builtin).features() == features);
    Ok(match fitting.min_by_key(|builtin| definition.difference_from(builtin.definition()).0.len()) {
        Some(nearest) => variant.with_about(nearest.about().clone()),
        None => variant,
    })
}
