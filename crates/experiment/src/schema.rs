//! JSON Schemas of the files that people write, in draft 7, which TOML editors understand best.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value};

use crate::file::{FileKeys, Rules};
use crate::kinds::{KINDS, kinds};

/// The keys of every kind.
struct AllKeys;

pub fn experiment() -> Value {
    document::<AllKeys>("Bismar experiment")
}

pub fn variant() -> Value {
    document::<Rules>("Bismar variant")
}

fn document<T: JsonSchema>(title: &str) -> Value {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<T>();
    schema.insert("title".to_owned(), title.into());
    schema.to_value()
}

impl JsonSchema for AllKeys {
    fn schema_name() -> Cow<'static, str> {
        "Experiment".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = FileKeys::json_schema(generator);
        let mut keys = properties(&schema);
        keys["kind"]["enum"] = kinds().map(|kind| kind.name).collect();
        keys.extend(KINDS.iter().flat_map(|kind| properties(&(kind.schema)(generator))));
        schema.insert("properties".to_owned(), keys.into());
        schema
    }
}

fn properties(schema: &Schema) -> Map<String, Value> {
    schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default()
}
