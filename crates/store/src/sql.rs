//! A thin layer over sqlx that hides the two dialects and binds many rows to one statement.

use std::collections::BTreeSet;
use std::time::Duration;

use bismar_ticket::Hash;
use sqlx::any::{AnyArguments, AnyRow};
use sqlx::{Any, Arguments, AssertSqlSafe, Decode, FromRow, SqlSafeStr, SqlStr, Type};

use crate::pool::{Connection, Reply};
use crate::{Result, Store, StoreError};

/// Rows are bound in chunks whose sizes are powers of two up to this, so few statements are prepared.
const LARGEST_CHUNK: usize = 64;
/// After this long a connection is taken for dead: a cut network gives no other sign.
const PATIENCE: Duration = Duration::from_secs(90);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Sqlite,
    Postgres,
}

impl Dialect {
    fn words(self) -> [(&'static str, &'static str); 5] {
        let pick = |sqlite, postgres| if self == Dialect::Sqlite { sqlite } else { postgres };
        let now = pick(
            "CAST(unixepoch('subsec') * 1000 AS BIGINT)",
            "CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)",
        );
        [
            ("{now}", now),
            ("{lock}", pick("", "FOR UPDATE")),
            ("{serial}", pick("INTEGER PRIMARY KEY AUTOINCREMENT", "BIGSERIAL PRIMARY KEY")),
            ("{bytes}", pick("BLOB", "BYTEA")),
            ("{clustered}", pick("WITHOUT ROWID", "")),
        ]
    }

    fn translate(self, sql: &str) -> SqlStr {
        let replace =
            |sql: String, (word, meaning)| if sql.contains(word) { sql.replace(word, meaning) } else { sql };
        AssertSqlSafe(self.words().into_iter().fold(sql.to_owned(), replace)).into_sql_str()
    }
}

/// What a transaction needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A power cut may undo it, but only together with all that came after it.
    Quick,
    Durable,
    /// Durable, and alone: for work that takes results away from under the others.
    Alone,
}

impl Mode {
    fn begin(self, dialect: Dialect) -> &'static str {
        match (dialect, self) {
            (Dialect::Sqlite, Mode::Quick) => "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
            (Dialect::Sqlite, _) => "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
            (Dialect::Postgres, Mode::Quick) => {
                "BEGIN; SET LOCAL synchronous_commit = off; DO 'BEGIN PERFORM pg_advisory_xact_lock_shared(7420); END'"
            }
            (Dialect::Postgres, Mode::Durable) => {
                "BEGIN; DO 'BEGIN PERFORM pg_advisory_xact_lock_shared(7420); END'"
            }
            (Dialect::Postgres, Mode::Alone) => "BEGIN; DO 'BEGIN PERFORM pg_advisory_xact_lock(7420); END'",
        }
    }
}

/// A parameter, kept apart from its statement until the size of its chunk is known.
#[derive(Clone)]
pub enum Value {
    Integer(i64),
    Text(String),
    Bytes(Vec<u8>),
}

macro_rules! values {
    ($($value:expr),* $(,)?) => { vec![$($crate::sql::Value::from($value)),*] };
}
pub(crate) use values;

macro_rules! into_value {
    ($($type:ty => |$it:ident| $value:expr;)*) => {$(
        impl From<$type> for Value {
            fn from($it: $type) -> Self {
                $value
            }
        }
    )*};
}

into_value! {
    i64 => |it| Value::Integer(it);
    u64 => |it| Value::Integer(it.try_into().unwrap_or(i64::MAX));
    usize => |it| (it as u64).into();
    u32 => |it| Value::Integer(it.into());
    i32 => |it| Value::Integer(it.into());
    bool => |it| Value::Integer(it.into());
    Duration => |it| (it.as_millis() as u64).into();
    // PostgreSQL's text cannot hold a NUL.
    &str => |it| Value::Text(it.replace('\0', "\u{fffd}"));
    &String => |it| it.as_str().into();
    &BTreeSet<String> => |it| Vec::from_iter(it.iter().map(String::as_str)).join("\n").as_str().into();
    Vec<u8> => |it| Value::Bytes(it);
    Hash => |it| Value::Bytes(it.0.to_vec());
}

/// A connection, perhaps inside a transaction.
pub struct Session {
    connection: Connection,
    dialect: Dialect,
    patience: Duration,
    /// Dropped in this state, it closes its connection. That rolls back whatever went wrong: after a
    /// full disk, or a caller that left in mid-statement, nobody knows if a transaction is open.
    unsettled: bool,
}

impl Store {
    pub(crate) async fn read(&self) -> Result<Session> {
        let connection = self.readers.acquire().await?;
        Ok(Session { connection, dialect: self.dialect, patience: PATIENCE, unsettled: false })
    }

    pub(crate) async fn write(&self, mode: Mode) -> Result<Session> {
        let writers = self
            .writers
            .as_ref()
            .ok_or_else(|| StoreError::Failed("it is open only for reading".to_owned()))?;
        let connection = writers.acquire().await?;
        let patience = if mode == Mode::Alone { PATIENCE * 100 } else { PATIENCE };
        let mut session = Session { connection, dialect: self.dialect, patience, unsettled: true };
        session.script(mode.begin(self.dialect)).await?;
        Ok(session)
    }
}

impl Session {
    pub async fn commit(mut self) -> Result<()> {
        self.script("COMMIT").await?;
        self.unsettled = false;
        Ok(())
    }

    /// Runs statements that have no parameters.
    pub async fn script(&mut self, sql: &str) -> Result<()> {
        self.ask(sql, None).await.map(drop)
    }

    /// Returns the number of rows changed.
    pub async fn run(&mut self, sql: &str, values: Vec<Value>) -> Result<u64> {
        Ok(self.ask(sql, Some(bind(values)?)).await?.changed)
    }

    pub async fn all<T: for<'r> FromRow<'r, AnyRow>>(
        &mut self,
        sql: &str,
        values: Vec<Value>,
    ) -> Result<Vec<T>> {
        let rows = self.ask(sql, Some(bind(values)?)).await?.rows;
        Ok(rows.iter().map(T::from_row).collect::<sqlx::Result<_>>()?)
    }

    pub async fn first<T: for<'r> FromRow<'r, AnyRow>>(
        &mut self,
        sql: &str,
        values: Vec<Value>,
    ) -> Result<Option<T>> {
        Ok(self.all(sql, values).await?.into_iter().next())
    }

    /// The first column of each row.
    pub async fn scalars<T: Type<Any> + for<'r> Decode<'r, Any>>(
        &mut self,
        sql: &str,
        values: Vec<Value>,
    ) -> Result<Vec<T>> {
        Ok(self.all(sql, values).await?.into_iter().map(|(value,)| value).collect())
    }

    pub async fn scalar<T: Type<Any> + for<'r> Decode<'r, Any>>(
        &mut self,
        sql: &str,
        values: Vec<Value>,
    ) -> Result<Option<T>> {
        Ok(self.scalars(sql, values).await?.into_iter().next())
    }

    /// For a query that always gives a value.
    pub async fn one<T: Type<Any> + for<'r> Decode<'r, Any>>(
        &mut self,
        sql: &str,
        values: Vec<Value>,
    ) -> Result<T> {
        self.scalar(sql, values).await?.ok_or_else(|| StoreError::Failed(format!("no row came from `{sql}`")))
    }

    /// Runs `sql` for chunks of `rows`, with `{rows}` standing for a `VALUES` list of them. Both
    /// databases name its columns `column1`, `column2` and so on. `shared` fills `$1` onwards.
    pub async fn all_for<T: for<'r> FromRow<'r, AnyRow>>(
        &mut self,
        sql: &str,
        shared: Vec<Value>,
        rows: Vec<Vec<Value>>,
    ) -> Result<Vec<T>> {
        let mut found = Vec::new();
        let mut rows = rows.into_iter();
        while rows.len() > 0 {
            let chunk = LARGEST_CHUNK.min(1 << rows.len().ilog2());
            let mut values = shared.clone();
            let mut list = Vec::new();
            for row in rows.by_ref().take(chunk) {
                let places: Vec<String> =
                    (1..=row.len()).map(|column| format!("${}", values.len() + column)).collect();
                list.push(places.join(","));
                values.extend(row);
            }
            let sql = sql.replace("{rows}", &format!("VALUES ({})", list.join("),(")));
            found.extend(self.all(&sql, values).await?);
        }
        Ok(found)
    }

    /// [`Session::all_for`], for a statement that returns nothing.
    pub async fn run_for(&mut self, sql: &str, shared: Vec<Value>, rows: Vec<Vec<Value>>) -> Result<()> {
        self.all_for::<()>(sql, shared, rows).await.map(drop)
    }

    async fn ask(&mut self, sql: &str, arguments: Option<AnyArguments>) -> Result<Reply> {
        let work = self.connection.ask(self.dialect.translate(sql), arguments);
        let answer = tokio::time::timeout(self.patience, work).await;
        self.unsettled |= answer.is_err();
        Ok(answer.map_err(|_| StoreError::Unavailable("it does not answer".to_owned()))??)
    }
}

fn bind(values: Vec<Value>) -> sqlx::Result<AnyArguments> {
    let mut arguments = AnyArguments::default();
    for value in values {
        match value {
            Value::Integer(integer) => arguments.add(integer),
            Value::Text(text) => arguments.add(text),
            Value::Bytes(bytes) => arguments.add(bytes),
        }
        .map_err(sqlx::Error::Encode)?;
    }
    Ok(arguments)
}

impl Drop for Session {
    fn drop(&mut self) {
        if self.unsettled {
            self.connection.close_on_drop();
        }
    }
}
