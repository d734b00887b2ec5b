use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// A key that takes a single value, or else a list or a table. Unlike an untagged enum, it keeps the
/// place and the cause of an error inside either.
#[derive(Clone, JsonSchema)]
#[schemars(untagged, inline, description = "")]
pub(super) enum Either<One, Many> {
    One(One),
    Many(Many),
}

struct ByShape<One, Many>(PhantomData<(One, Many)>);

impl<'de, One: Deserialize<'de>, Many: Deserialize<'de>> Deserialize<'de> for Either<One, Many> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ByShape(PhantomData))
    }
}

impl<'de, One: Deserialize<'de>, Many: Deserialize<'de>> Visitor<'de> for ByShape<One, Many> {
    type Value = Either<One, Many>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a smaller value")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Self::Value, E> {
        One::deserialize(value.into_deserializer()).map(Either::One)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Self::Value, E> {
        One::deserialize(value.into_deserializer()).map(Either::One)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Self::Value, E> {
        One::deserialize(value.into_deserializer()).map(Either::One)
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Self::Value, E> {
        One::deserialize(value.into_deserializer()).map(Either::One)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Many::deserialize(SeqAccessDeserializer::new(list)).map(Either::Many)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        Many::deserialize(MapAccessDeserializer::new(table)).map(Either::Many)
    }
}
