//! sqlx's `Decode` and `FromRow` for our types. Its own derives would build sqlx and SQLite a second time,
//! for the compiler.

use std::collections::BTreeSet;

use bismar_ticket::Hash;

/// Decodes a type from the one that its column has.
macro_rules! decode {
    ($type:ty, |$it:ident: $stored:ty| $value:expr) => {
        impl sqlx::Type<sqlx::Any> for $type {
            fn type_info() -> sqlx::any::AnyTypeInfo {
                <$stored as sqlx::Type<sqlx::Any>>::type_info()
            }

            fn compatible(found: &sqlx::any::AnyTypeInfo) -> bool {
                <$stored as sqlx::Type<sqlx::Any>>::compatible(found)
            }
        }

        impl sqlx::Decode<'_, sqlx::Any> for $type {
            fn decode(value: sqlx::any::AnyValueRef) -> std::result::Result<Self, sqlx::error::BoxDynError> {
                let $it = <$stored as sqlx::Decode<sqlx::Any>>::decode(value)?;
                Ok($value)
            }
        }
    };
}
pub(crate) use decode;

/// Reads each field from the column of its name. `field: T` is sqlx's `try_from = "T"`, and the fields
/// after a `;` are its `flatten`.
macro_rules! from_row {
    ($type:ident { $($field:ident $(: $stored:ty)?),* $(; $($part:ident),*)? }) => {
        impl sqlx::FromRow<'_, sqlx::any::AnyRow> for $type {
            fn from_row(row: &sqlx::any::AnyRow) -> sqlx::Result<Self> {
                $(
                    let $field = sqlx::Row::try_get(row, stringify!($field))?;
                    $(let $field = <$stored as TryInto<_>>::try_into($field).map_err(sqlx::Error::decode)?;)?
                )*
                Ok($type { $($field,)* $($($part: sqlx::FromRow::from_row(row)?),*)? })
            }
        }
    };
}
pub(crate) use from_row;

/// Both databases hold it as 0 or 1.
pub struct Flag(bool);

/// A set of texts, one a line.
pub struct Lines(BTreeSet<String>);

pub struct Digest(pub Hash);

decode!(Flag, |it: i64| Flag(it != 0));
decode!(Lines, |it: String| Lines(it.lines().map(str::to_owned).collect()));
decode!(Digest, |it: Vec<u8>| Digest(it.as_slice().try_into()?));

impl From<Flag> for bool {
    fn from(flag: Flag) -> Self {
        flag.0
    }
}

impl From<Lines> for BTreeSet<String> {
    fn from(lines: Lines) -> Self {
        lines.0
    }
}

impl From<Digest> for Hash {
    fn from(digest: Digest) -> Self {
        digest.0
    }
}
