//! What the options choose.

use std::collections::{BTreeMap, BTreeSet};

use bismar_arena::outside::DEFINITION_OPTION;
use bismar_engine::{Engine, USUAL_TABLE_MEGABYTES, Weights, WeightsFile, default_weights, tunables};
use bismar_game::Definition;
use bismar_input::InputError;
use bismar_variants::{Changes, Variant};

const MOST_LINES: u32 = 256;
const MOST_MEGABYTES: u32 = 16_384;

pub enum WeightsChoice {
    Shipped,
    Untuned,
    File(Weights),
}

pub struct Player {
    /// The chosen variant, with the castling that `UCI_Chess960` asks for.
    pub variant: Variant,
    chosen: Variant,
    castles_from_any_file: bool,
    weights: WeightsChoice,
    changes: BTreeMap<String, i32>,
    megabytes: u32,
    /// How many of the best moves a search reports.
    pub lines: u32,
    pub ponders: bool,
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
        Player {
            chosen: variant.clone(),
            variant,
            castles_from_any_file: false,
            weights,
            changes: BTreeMap::new(),
            megabytes: USUAL_TABLE_MEGABYTES,
            lines: 1,
            ponders: false,
        }
    }

    /// Of the weights, only the search parameters are declared: the others are many, and depend on the variant.
    pub fn declarations(&self) -> Vec<String> {
        let names = Variant::builtins().iter().flat_map(|variant| {
            let about = variant.about();
            about.names.get("uci").into_iter().flatten().chain([&about.id])
        });
        let ids: String = BTreeSet::from_iter(names).iter().map(|name| format!(" var {name}")).collect();
        let choice = if matches!(self.weights, WeightsChoice::Untuned) { "untuned" } else { "shipped" };
        let mut options = vec![
            format!("Hash type spin default {USUAL_TABLE_MEGABYTES} min 1 max {MOST_MEGABYTES}"),
            "Threads type spin default 1 min 1 max 1".to_owned(),
            format!("MultiPV type spin default 1 min 1 max {MOST_LINES}"),
            "Ponder type check default false".to_owned(),
            format!("UCI_Variant type combo default {}{ids}", self.variant.id()),
            "UCI_Chess960 type check default false".to_owned(),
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
        let up_to = |most: u32| {
            let number = value.parse().ok().filter(|number| (1..=most).contains(number));
            number.ok_or_else(|| InputError::new(format!("`{name}` takes a number from 1 to {most}")))
        };
        match (name.to_lowercase().as_str(), value.to_lowercase().as_str()) {
            ("hash", _) => self.megabytes = up_to(MOST_MEGABYTES)?,
            ("threads", _) => _ = up_to(1)?,
            ("multipv", _) => self.lines = up_to(MOST_LINES)?,
            ("ponder", switch @ ("true" | "false")) => self.ponders = switch == "true",
            ("variantdefinition" | "weightsfile", "" | "<empty>") => {}
            ("uci_variant", _) => self.choose(Variant::known_as(value)?)?,
            ("uci_chess960", switch @ ("true" | "false")) => {
                self.castles_from_any_file = switch == "true";
                self.choose(self.chosen.clone())?;
            }
            ("variantdefinition", _) => self.choose(defined_by(value)?)?,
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

    fn choose(&mut self, variant: Variant) -> Result<(), InputError> {
        let has_castling = variant.fairy_rules().is_some_and(|rules| !rules.spec.castling.is_empty());
        self.variant = match self.castles_from_any_file && has_castling {
            true => variant.with(&Changes::default().set("castling_from_any_file", true))?,
            false => variant.clone(),
        };
        self.chosen = variant;
        Ok(())
    }

    pub fn engine(&self) -> Result<Engine, InputError> {
        let mut engine = Engine::new(&self.variant, &self.weights()?).map_err(InputError::new)?;
        engine.limit_table(self.megabytes);
        Ok(engine)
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
    let mut family: Vec<_> =
        Variant::builtins().iter().filter(|builtin| builtin.family() == variant.family()).collect();
    family.sort_by_cached_key(|builtin| definition.difference_from(builtin.definition()).0.len());
    Ok(match family.into_iter().find(|builtin| Weights::untuned(builtin).features() == features) {
        Some(nearest) => variant.with_about(nearest.about().clone()),
        None => variant,
    })
}
