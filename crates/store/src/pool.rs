//! Connections to either database. sqlx's own `AnyPool` cannot be given PostgreSQL's options.

use std::time::Duration;

use futures_util::TryStreamExt;
use sqlx::any::{AnyArguments, AnyRow};
use sqlx::pool::{PoolConnection, PoolOptions};
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Database, Either, Executor, Postgres, SqlStr, Sqlite};
use sqlx_core::any::AnyConnectionBackend;

pub enum Options {
    Sqlite(SqliteConnectOptions),
    Postgres(PgConnectOptions),
}

#[derive(Clone)]
pub enum Pool {
    Sqlite(sqlx::Pool<Sqlite>),
    Postgres(sqlx::Pool<Postgres>),
}

pub enum Connection {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
}

/// What a statement gave.
#[derive(Default)]
pub struct Reply {
    pub rows: Vec<AnyRow>,
    pub changed: u64,
}

macro_rules! on_either {
    ($type:ident, $value:expr, |$it:ident| $work:expr) => {
        match $value {
            $type::Sqlite($it) => $work,
            $type::Postgres($it) => $work,
        }
    };
}

impl Options {
    pub fn sqlite(url: &str) -> sqlx::Result<Options> {
        Ok(Options::Sqlite(url.parse::<SqliteConnectOptions>()?.disable_statement_logging()))
    }

    /// PgBouncer refuses a client that asks for `extra_float_digits`, and we store no floats.
    pub fn postgres(url: &str) -> sqlx::Result<Options> {
        let options = url.parse::<PgConnectOptions>()?.extra_float_digits(None);
        Ok(Options::Postgres(options.disable_statement_logging()))
    }

    /// Connects once, and runs `setup`.
    pub async fn try_out(&self, setup: &'static str) -> sqlx::Result<()> {
        on_either!(Options, self, |options| {
            let mut connection = options.connect().await?;
            connection.execute(setup).await?;
            sqlx::Connection::close(connection).await
        })
    }

    /// Each connection runs `setup` as it opens.
    pub fn pool(self, connections: u32, setup: &'static str) -> Pool {
        match self {
            Options::Sqlite(options) => Pool::Sqlite(
                pool_options(connections, setup)
                    .acquire_timeout(Duration::from_secs(60))
                    .test_before_acquire(false)
                    .connect_lazy_with(options),
            ),
            Options::Postgres(options) => Pool::Postgres(
                pool_options(connections, setup)
                    .acquire_timeout(Duration::from_secs(10))
                    .connect_lazy_with(options),
            ),
        }
    }
}

fn pool_options<DB: Database>(connections: u32, setup: &'static str) -> PoolOptions<DB>
where
    for<'c> &'c mut DB::Connection: Executor<'c, Database = DB>,
{
    PoolOptions::new()
        .max_connections(connections)
        .acquire_slow_threshold(Duration::from_secs(10))
        .idle_timeout(None)
        .max_lifetime(None)
        .after_connect(move |connection: &mut DB::Connection, _| {
            Box::pin(async move { connection.execute(setup).await.map(drop) })
        })
}

impl Pool {
    pub async fn acquire(&self) -> sqlx::Result<Connection> {
        match self {
            Pool::Sqlite(pool) => pool.acquire().await.map(Connection::Sqlite),
            Pool::Postgres(pool) => pool.acquire().await.map(Connection::Postgres),
        }
    }

    pub async fn close(&self) {
        on_either!(Pool, self, |pool| pool.close().await);
    }
}

impl Connection {
    /// Without arguments, `sql` may be several statements.
    pub async fn ask(&mut self, sql: SqlStr, arguments: Option<AnyArguments>) -> sqlx::Result<Reply> {
        let mut parts = on_either!(Connection, self, |it| AnyConnectionBackend::fetch_many(
            &mut **it, sql, true, arguments
        ));
        let mut reply = Reply::default();
        while let Some(part) = parts.try_next().await? {
            match part {
                Either::Left(done) => reply.changed += done.rows_affected(),
                Either::Right(row) => reply.rows.push(row),
            }
        }
        Ok(reply)
    }

    pub fn close_on_drop(&mut self) {
        on_either!(Connection, self, |connection| connection.close_on_drop());
    }
}
