//! A variant as a file of changes to its nearest built-in ancestor.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::{DEFAULTS, Family, Variant, fairy};

impl Variant {
    /// As [`Variant::to_toml`], but it `extends` what this does, and so its players start from what that hands down.
    pub fn to_heir_toml(&self) -> String {
        let Some(parent) = self.parent() else { return self.to_toml() };
        let (mut keys, text) = (self.changes_from(&parent), |text: &str| toml::Value::from(text));
        let head = format!(
            "extends = {}\ntitle = {}\ndescription = {}\n\n",
            text(parent.id()),
            text(self.title()),
            text(self.description())
        );
        match keys.remove("diagram") {
            Some(Value::String(diagram)) => {
                let rules = toml::to_string(&keys).expect("the changes have no nulls");
                format!("{head}diagram = {}\n\n{rules}", text(&diagram))
            }
            _ => head + &fairy::to_toml(keys),
        }
    }

    /// A built-in variant, and the keys that turn it into this game, the start among them.
    pub fn as_changes(&self) -> (Variant, BTreeMap<String, Value>) {
        if let Some(parent) = self.parent() {
            let keys = self.changes_from(&parent);
            return (parent, keys);
        }
        let id = if self.family() == Family::Tafl { &DEFAULTS.starter } else { &DEFAULTS.fairy_starter };
        let stranger = Variant::builtin(id).expect("the defaults are built in");
        let mut keys = self.changes_from(&stranger);
        keys.insert("added".to_owned(), Value::from_iter(self.about().added.clone()));
        (stranger, keys)
    }

    fn parent(&self) -> Option<Variant> {
        Variant::builtin(self.ancestors().first()?).ok().filter(|parent| parent.family() == self.family())
    }

    /// The keys that turn another variant of its family into this game, the start among them.
    pub fn changes_from(&self, parent: &Variant) -> BTreeMap<String, Value> {
        let rules = |variant: &Variant| {
            Map::from_iter(variant.switches().into_iter().map(|it| (it.key.to_owned(), it.value)))
        };
        let mut keys = BTreeMap::from_iter(changes(&rules(self), &rules(parent)));
        let (about, inherited) = (self.about(), parent.about());
        let max_plies = about.max_plies.filter(|_| about.max_plies != inherited.max_plies);
        keys.extend(max_plies.map(|plies| ("max_plies".to_owned(), plies.into())));
        let colours = about.colours.filter(|_| about.colours != inherited.colours);
        keys.extend(colours.map(|colours| ("colours".to_owned(), serde_json::json!(colours))));
        if self.family() == Family::Tafl {
            keys.insert("diagram".to_owned(), self.referee().diagram().into());
            return keys;
        }
        let pieces =
            |variant: &Variant| variant.definition().0["pieces"].as_object().cloned().unwrap_or_default();
        let (inherited, mut changed) = (pieces(parent), changes(&pieces(self), &pieces(parent)));
        for (id, piece) in &mut changed {
            if let Some((own, old)) = piece.as_object().zip(inherited.get(id).and_then(Value::as_object)) {
                *piece = changes(own, old).into();
            }
        }
        keys.insert("pieces".to_owned(), changed.into());
        keys.insert("position".to_owned(), self.definition().0["position"].clone());
        keys
    }
}

/// `false` takes away what is inherited.
fn changes(own: &Map<String, Value>, inherited: &Map<String, Value>) -> Map<String, Value> {
    let differs = |key: &&String| own.get(*key) != inherited.get(*key);
    let value =
        |key: &String| own.get(key).filter(|value| !value.is_null()).cloned().unwrap_or(Value::Bool(false));
    own.keys().chain(inherited.keys()).filter(differs).map(|key| (key.clone(), value(key))).collect()
}
