use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A variant's rules and start position as plain data: the keys of its file, with `extends` resolved
/// and names and descriptions left out. Equal games have equal definitions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Definition(pub BTreeMap<String, Value>);

impl Definition {
    /// The keys that turn `base` into `self` under [`Definition::patched`]. A null removes its key.
    pub fn difference_from(&self, base: &Definition) -> Definition {
        let changed = self.0.iter().filter(|(key, value)| base.0.get(*key) != Some(value));
        let removed = base.0.keys().filter(|key| !self.0.contains_key(*key)).map(|key| (key, &Value::Null));
        Definition(changed.chain(removed).map(|(key, value)| (key.clone(), value.clone())).collect())
    }

    pub fn patched(&self, difference: &Definition) -> Definition {
        let mut keys = self.0.clone();
        keys.extend(difference.0.clone());
        keys.retain(|_, value| !value.is_null());
        Definition(keys)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{from_value, json};

    #[test]
    fn a_difference_adds_changes_and_removes_keys() {
        let base: Definition = from_value(json!({"kept": 1, "changed": 2, "removed": 3})).unwrap();
        let other: Definition = from_value(json!({"kept": 1, "changed": 5, "added": 4})).unwrap();
        let difference = other.difference_from(&base);
        assert_eq!(difference, from_value(json!({"changed": 5, "added": 4, "removed": null})).unwrap());
        assert_eq!(base.patched(&difference), other);
    }
}
