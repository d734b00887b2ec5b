use std::path::Path;
use std::time::Duration;

use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::{AnyPool, ConnectOptions, Connection, Executor};

use crate::sql::{Dialect, values};
use crate::{FORMAT, Result, Store, StoreError, schema};

const SQLITE_READER: &str = "PRAGMA busy_timeout = 30000; PRAGMA query_only = ON";
/// The page size suits records of about a kilobyte, and only takes effect in a new file.
const SQLITE_WRITER: &str = "PRAGMA busy_timeout = 30000; PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; \
    PRAGMA cache_size = -98304; PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 2000; \
    PRAGMA journal_size_limit = 67108864";
/// A frozen coordinator must not hold its locks for ever. Tables grow faster than their statistics, so a
/// scan looks cheapest long after it has ceased to be: every frequent query has an index, and no plan is kept.
const POSTGRES: &str = "SET idle_in_transaction_session_timeout = '15s'; SET enable_seqscan = off; \
    SET enable_hashjoin = off; SET enable_mergejoin = off; SET enable_bitmapscan = off; SET jit = off; \
    SET enable_material = off; SET plan_cache_mode = force_custom_plan; \
    SET default_transaction_isolation = 'read committed'";

/// What `--db` names.
struct Location<'a> {
    dialect: Dialect,
    text: &'a str,
}

impl Store {
    /// Opens a SQLite file or a `postgres://` URL, creating or migrating its tables as needed.
    pub async fn open(location: &str) -> Result<Store> {
        let location = Location::parse(location)?;
        let format = match location.dialect {
            Dialect::Sqlite if !location.path().exists() => location.create_folder().map(|()| 0)?,
            _ => location.inspect().await?,
        };
        if location.dialect == Dialect::Sqlite {
            location
                .try_connecting("mode=rwc", SQLITE_WRITER)
                .await
                .map_err(|error| location.blame(error))?;
        }
        let store = match location.dialect {
            Dialect::Sqlite => Store {
                dialect: location.dialect,
                // One connection, since SQLite takes one writer, and each has a cache of its own.
                writers: Some(location.pool("mode=rwc", 1, SQLITE_WRITER)?),
                readers: location.pool("mode=rw", 4, SQLITE_READER)?,
            },
            Dialect::Postgres => Store {
                dialect: location.dialect,
                writers: Some(location.pool("", 6, POSTGRES)?),
                readers: location.pool("", 4, POSTGRES)?,
            },
        };
        if format < FORMAT {
            store.migrate().await.map_err(|error| location.blame(error))?;
        }
        Ok(store)
    }

    /// Never creates, migrates or changes anything.
    pub async fn open_read_only(location: &str) -> Result<Store> {
        let location = Location::parse(location)?;
        match location.inspect().await? {
            0 => Err(location.unusable("it holds no Bismar data")),
            _ => location.reader(),
        }
    }

    /// Waits for the connections to close, which leaves a SQLite database in its one file.
    pub async fn close(&self) {
        self.readers.close().await;
        if let Some(writers) = &self.writers {
            writers.close().await;
        }
    }
}

impl<'a> Location<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let scheme = text.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        match scheme.as_deref() {
            Some("postgres" | "postgresql") => Ok(Location { dialect: Dialect::Postgres, text }),
            None if !text.is_empty() => Ok(Location { dialect: Dialect::Sqlite, text }),
            _ => Err(StoreError::Unusable {
                name: format!("`{}`", scheme.map(|scheme| scheme + "://").unwrap_or_default()),
                cause: "give the path of a SQLite file, or a postgres:// URL".to_owned(),
            }),
        }
    }

    fn path(&self) -> &Path {
        Path::new(self.text)
    }

    fn create_folder(&self) -> Result<()> {
        let folder = self.path().parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder).map_err(|error| self.unusable(error))
    }

    /// Finds the format without touching anything.
    async fn inspect(&self) -> Result<i64> {
        if self.dialect == Dialect::Sqlite && !self.path().is_file() {
            return Err(self.unusable(if self.path().exists() {
                "it is not a file"
            } else {
                "there is no such file"
            }));
        }
        let store = self.reader()?;
        let format = self.format_of(&store).await.map_err(|error| self.blame(error));
        store.close().await;
        format
    }

    async fn format_of(&self, store: &Store) -> Result<i64> {
        if self.dialect == Dialect::Postgres {
            self.try_connecting("", POSTGRES).await?;
        }
        let mut session = store.read().await?;
        let others = "SELECT COUNT(*) FROM sqlite_master WHERE NOT EXISTS (SELECT 1 FROM sqlite_master WHERE name = 'bismar')";
        if self.dialect == Dialect::Sqlite && session.one::<i64>(others, values![]).await? > 0 {
            return Err(self.unusable("it belongs to another program"));
        }
        schema::format(&mut session, self.dialect).await
    }

    /// A pool would try for a long time, and then hide the reason for a failure.
    async fn try_connecting(&self, sqlite_mode: &str, setup: &'static str) -> Result<()> {
        let options = self.options(sqlite_mode)?;
        let attempt = tokio::time::timeout(Duration::from_secs(15), options.connect()).await;
        let mut connection =
            attempt.map_err(|_| StoreError::Unavailable("it does not answer".to_owned()))??;
        connection.execute(setup).await?;
        Ok(connection.close().await?)
    }

    fn reader(&self) -> Result<Store> {
        let readers = match self.dialect {
            Dialect::Sqlite => self.pool(self.reading_mode(), 4, SQLITE_READER)?,
            Dialect::Postgres => self.pool("", 4, POSTGRES)?,
        };
        Ok(Store { dialect: self.dialect, readers, writers: None })
    }

    /// A `rw` connection would merge a log that it finds into the file. A `ro` one would leave a new,
    /// empty log behind. Either needs to make one, which a write-protected folder forbids.
    fn reading_mode(&self) -> &'static str {
        let log = format!("{}-wal", self.text);
        if Path::new(&log).exists() {
            return "mode=ro";
        }
        let probe = format!("{}-probe{}", self.text, std::process::id());
        match std::fs::File::create(&probe).and_then(|_| std::fs::remove_file(&probe)) {
            Ok(()) => "mode=rw",
            Err(_) => "mode=ro&immutable=1",
        }
    }

    fn options(&self, sqlite_mode: &str) -> Result<AnyConnectOptions> {
        let url = match self.dialect {
            Dialect::Postgres => self.text.to_owned(),
            Dialect::Sqlite => {
                let path = std::path::absolute(self.path()).map_err(|error| self.unusable(error))?;
                let escaped: String =
                    path.to_string_lossy().bytes().map(|byte| format!("%{byte:02X}")).collect();
                format!("sqlite:{escaped}?{sqlite_mode}")
            }
        };
        let options: AnyConnectOptions = url.parse().map_err(|_| self.unusable("its URL is malformed"))?;
        Ok(options.disable_statement_logging())
    }

    fn pool(&self, sqlite_mode: &str, connections: u32, setup: &'static str) -> Result<AnyPool> {
        let pool = AnyPoolOptions::new()
            .max_connections(connections)
            .acquire_timeout(Duration::from_secs(if self.dialect == Dialect::Sqlite { 60 } else { 10 }))
            .acquire_slow_threshold(Duration::from_secs(10))
            .test_before_acquire(self.dialect == Dialect::Postgres)
            .idle_timeout(None)
            .max_lifetime(None)
            .after_connect(move |connection, _| {
                Box::pin(async move { connection.execute(setup).await.map(drop) })
            });
        Ok(pool.connect_lazy_with(self.options(sqlite_mode)?))
    }

    /// What cannot pass by itself is the fault of the name given.
    fn blame(&self, error: StoreError) -> StoreError {
        match error {
            StoreError::Failed(cause) => self.unusable(cause),
            other => other,
        }
    }

    fn unusable(&self, cause: impl ToString) -> StoreError {
        let name = match self.dialect {
            Dialect::Sqlite => self.text.to_owned(),
            // The URL may hold a password.
            Dialect::Postgres => match self.text.parse::<sqlx::postgres::PgConnectOptions>() {
                Ok(url) => format!(
                    "{}:{}/{}",
                    url.get_host(),
                    url.get_port(),
                    url.get_database().unwrap_or_default()
                ),
                Err(_) => "postgres://…".to_owned(),
            },
        };
        StoreError::Unusable { name, cause: cause.to_string() }
    }
}
