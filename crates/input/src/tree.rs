//! Hands parsed TOML or JSON to serde with [`InputError`] as its error. Their own deserializers would turn
//! a fault into a sentence, and lose what was found and what would have done.

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Error, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use toml::Spanned;
use toml::de::{DeString, DeValue};

use crate::error::InputError;
use crate::source::{Source, Span};

/// Reads keys that have no place in a file.
pub fn from_json<T: DeserializeOwned>(value: &Value) -> Result<T, InputError> {
    T::deserialize(Node::Json(value))
}

impl Source {
    /// Reads the text as TOML. Wrap a field in [`toml::Spanned`] to point at it later.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        let table = self.parse_toml()?;
        self.deserialize(&Spanned::new(table.span(), DeValue::Table(table.into_inner())))
    }

    /// Reads a value that was parsed from this text.
    pub fn deserialize<T: DeserializeOwned>(&self, value: &Spanned<DeValue>) -> Result<T, InputError> {
        T::deserialize(Node::Toml(self, value))
    }
}

#[derive(Clone, Copy)]
enum Node<'a> {
    Toml(&'a Source, &'a Spanned<DeValue<'a>>),
    Key(&'a Source, &'a Spanned<DeString<'a>>),
    Json(&'a Value),
}

impl<'a> Node<'a> {
    fn place(self) -> Option<(&'a Source, Span)> {
        match self {
            Node::Toml(source, value) => Some((source, value.span())),
            Node::Key(source, key) => Some((source, key.span())),
            Node::Json(_) => None,
        }
    }

    /// Errors pass outwards, so the innermost node that has a place gives it.
    fn locate<T>(self, read: Result<T, InputError>) -> Result<T, InputError> {
        read.map_err(|error| match self.place() {
            Some((source, span)) => source.locate(span, error),
            None => error,
        })
    }
}

fn visit_toml<'a, V: Visitor<'a>>(
    source: &'a Source,
    value: &'a DeValue<'a>,
    visitor: V,
) -> Result<V::Value, InputError> {
    let too_large = || InputError::with_remedy("this number is too large", "give a smaller one, nearer to 0");
    match value {
        DeValue::Boolean(flag) => visitor.visit_bool(*flag),
        DeValue::Integer(number) => match i64::from_str_radix(number.as_str(), number.radix()) {
            Ok(number) => visitor.visit_i64(number),
            Err(_) => visitor
                .visit_u64(u64::from_str_radix(number.as_str(), number.radix()).map_err(|_| too_large())?),
        },
        DeValue::Float(number) => {
            let is_as_written = |float: &f64| !float.is_infinite() || number.as_str().contains("inf");
            visitor.visit_f64(number.as_str().parse().ok().filter(is_as_written).ok_or_else(too_large)?)
        }
        DeValue::String(text) => visitor.visit_str(text),
        DeValue::Datetime(time) => visitor.visit_string(time.to_string()),
        DeValue::Array(list) => {
            SeqDeserializer::new(list.iter().map(|item| Node::Toml(source, item))).deserialize_any(visitor)
        }
        DeValue::Table(table) => {
            let entries =
                table.iter().map(|(key, value)| (Node::Key(source, key), Node::Toml(source, value)));
            MapDeserializer::new(entries).deserialize_any(visitor)
        }
    }
}

fn visit_json<'a, V: Visitor<'a>>(value: &'a Value, visitor: V) -> Result<V::Value, InputError> {
    match value {
        Value::Null => visitor.visit_unit(),
        Value::Bool(flag) => visitor.visit_bool(*flag),
        Value::Number(number) => match (number.as_u64(), number.as_i64()) {
            (Some(number), _) => visitor.visit_u64(number),
            (_, Some(number)) => visitor.visit_i64(number),
            _ => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
        },
        Value::String(text) => visitor.visit_str(text),
        Value::Array(list) => SeqDeserializer::new(list.iter().map(Node::Json)).deserialize_any(visitor),
        Value::Object(table) => {
            MapDeserializer::new(table.iter().map(|(key, value)| (key.as_str(), Node::Json(value))))
                .deserialize_any(visitor)
        }
    }
}

impl<'a> Deserializer<'a> for Node<'a> {
    type Error = InputError;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, InputError> {
        self.locate(match self {
            Node::Toml(source, value) => visit_toml(source, value.get_ref(), visitor),
            Node::Key(_, key) => visitor.visit_str(key.get_ref()),
            Node::Json(value) => visit_json(value, visitor),
        })
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, InputError> {
        match self {
            Node::Json(Value::Null) => visitor.visit_none(),
            _ => self.locate(visitor.visit_some(self)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value, InputError> {
        self.locate(visitor.visit_newtype_struct(self))
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, InputError> {
        match (self.place(), self) {
            (Some((_, span)), _) if is_spanned(name) => {
                self.locate(visitor.visit_map(SpannedDeserializer::new(self, span)))
            }
            // Serde would fill the fields in an order that no manual gives.
            (_, Node::Toml(_, value)) if value.get_ref().is_array() => {
                self.locate(Err(InputError::invalid_type(Unexpected::Seq, &visitor)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    /// In our files an enum is a word from a list.
    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, InputError> {
        self.locate(visitor.visit_enum(String::deserialize(self)?.into_deserializer()))
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq
        tuple tuple_struct map identifier ignored_any
    }
}

impl<'a> IntoDeserializer<'a, InputError> for Node<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
