//! A variant with several parents has all that each of them changed in the game they share.

use bismar_input::InputError;
use serde_json::{Map, Value};

use crate::Variant;

impl Variant {
    pub(crate) fn combined_with(&self, other: &Variant) -> Result<Variant, InputError> {
        let pair = format!("`{}` and `{}`", self.id(), other.id());
        let Some(shared) = other.ancestors().iter().find(|id| self.ancestors().contains(id)) else {
            return Err(InputError::with_remedy(
                format!("{pair} extend no common built-in variant"),
                "extend one, and set the other's keys",
            ));
        };
        let as_value =
            |variant: &Variant| Value::Object(variant.definition().0.clone().into_iter().collect());
        let merged = merge(
            Some(&as_value(&Variant::builtin(shared)?)),
            Some(&as_value(self)),
            Some(&as_value(other)),
            "",
        )
        .map_err(|key| {
            InputError::with_remedy(
                format!("{pair} each change `{key}` in their own way"),
                "extend one, and set the other's keys",
            )
        })?;
        let definition = serde_json::from_value(merged.unwrap_or_default()).map_err(InputError::new)?;

        let (mut about, more) = (self.about().clone(), other.about());
        let at = about.ancestors.iter().position(|id| id == shared).unwrap_or_default();
        about
            .ancestors
            .splice(at..at, more.ancestors.iter().filter(|id| !self.ancestors().contains(id)).cloned());
        about.added.extend(more.added.clone());
        about.reading.extend(more.reading.clone());
        about.provisional = [about.provisional.as_str(), &more.provisional].join(" ").trim().to_owned();
        about.max_plies = about.max_plies.max(more.max_plies);
        Ok(Variant::from_definition(&definition)?.with_about(about))
    }
}

/// A three-way merge, table by table. The error is the key on which the two sides disagree.
fn merge(
    shared: Option<&Value>,
    one: Option<&Value>,
    other: Option<&Value>,
    path: &str,
) -> Result<Option<Value>, String> {
    match (one, other) {
        _ if one == other || other == shared => Ok(one.cloned()),
        _ if one == shared => Ok(other.cloned()),
        (Some(Value::Object(one)), Some(Value::Object(other))) => {
            let mut merged = Map::new();
            for key in one.keys().chain(other.keys()) {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                let value =
                    merge(shared.and_then(|shared| shared.get(key)), one.get(key), other.get(key), &path)?;
                merged.extend(value.map(|value| (key.clone(), value)));
            }
            Ok(Some(Value::Object(merged)))
        }
        _ => Err(path.to_owned()),
    }
}
