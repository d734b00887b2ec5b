//! JSON Schemas of the files that people write, in draft 7, which TOML editors understand best.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bismar_variants::{Choice, Switch, Variant};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::keys::FileKeys;

pub(super) type Params = BTreeMap<String, Value>;

/// The keys of a variant file.
pub(super) struct Rules;

pub fn experiment() -> Value {
    document::<FileKeys>("Bismar experiment")
}

pub fn variant() -> Value {
    document::<Rules>("Bismar variant")
}

fn document<T: JsonSchema>(title: &str) -> Value {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<T>();
    schema.insert("title".to_owned(), title.into());
    schema.to_value()
}

pub(super) fn builtin_variants() -> Vec<&'static str> {
    Variant::builtins().iter().map(Variant::id).collect()
}

/// The words of a table that the loader reads a key by.
pub(super) fn words<T, const N: usize>(known: [(&'static str, T); N]) -> Vec<&'static str> {
    known.into_iter().map(|(word, _)| word).collect()
}

impl JsonSchema for Rules {
    fn schema_name() -> Cow<'static, str> {
        "Rules".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let text = |description: &str| json!({ "type": "string", "description": description });
        let mut keys = json!({
            "family": { "enum": ["tafl"], "description": "Needed unless there is `extends` or `otn`" },
            "extends": text("A built-in name, or a path. Every rule left out is that variant's"),
            "otn": text("An OpenTafl rules string that replaces all rules and the start"),
            "position": text("The start, as a position's text"),
            "diagram": text("The start, drawn with its top rank first"),
            "title": text("The game's name for people"),
            "description": text("The game in a sentence or two"),
            "source": text("Where the rules are published"),
            "added": {
                "type": "array",
                "items": { "type": "string" },
                "description": "The keys of rules that the published game lacks",
            },
            "reading": {
                "type": "object",
                "additionalProperties": { "type": "string" },
                "description": "For a rule's key, how its source was read",
            },
        });
        keys["extends"]["examples"] = builtin_variants().into();
        for switch in Variant::builtins().iter().flat_map(Variant::switches) {
            keys[switch.key] = of_switch(&switch);
        }
        json_schema!({ "type": "object", "properties": keys, "additionalProperties": false })
    }
}

fn of_switch(switch: &Switch) -> Value {
    let mut schema = match &switch.choice {
        Choice::OneOf(words) => json!({ "enum": words }),
        Choice::SetOf(words) => json!({ "type": "array", "items": { "enum": words } }),
        Choice::Bool => json!({ "type": "boolean" }),
        Choice::Integer { min, max } => json!({ "type": "integer", "minimum": min, "maximum": max }),
        Choice::Other => json!({}),
        Choice::Points => json!({ "type": "array", "items": { "type": "string" } }),
    };
    schema["description"] = switch.help.into();
    schema
}
