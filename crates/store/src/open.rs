use std::path::Path;
use std::time::Duration;

use crate::pool::{Options, Pool};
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
                format: FORMAT,
                // One connection, since SQLite takes one writer, and each has a cache of its own.
                writers: Some(location.pool("mode=rwc", 1, SQLITE_WRITER)?),
                readers: location.pool("mode=rw", 4, SQLITE_READER)?,
            },
            Dialect::Postgres => Store {
                dialect: location.dialect,
                format: FORMAT,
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
            format => location.reader(format),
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
        let store = self.reader(FORMAT)?;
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
        let attempt = tokio::time::timeout(Duration::from_secs(15), options.try_out(setup)).await;
        Ok(attempt.map_err(|_| StoreError::Unavailable("it does not answer".to_owned()))??)
    }

    fn reader(&self, format: i64) -> Result<Store> {
        let readers = match self.dialect {
            Dialect::Sqlite => self.pool(self.reading_mode(), 4, SQLITE_READER)?,
            Dialect::Postgres => self.pool("", 4, POSTGRES)?,
        };
        Ok(Store { dialect: self.dialect, format, readers, writers: None })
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

    fn options(&self, sqlite_mode: &str) -> Result<Options> {
        let options = match self.dialect {
            Dialect::Postgres => Options::postgres(self.text),
            Dialect::Sqlite => {
                let path = std::path::absolute(self.path()).map_err(|error| self.unusable(error))?;
                let escaped: String =
                    path.to_string_lossy().bytes().map(|byte| format!("%{byte:02X}")).collect();
                Options::sqlite(&format!("sqlite:{escaped}?{sqlite_mode}"))
            }
        };
        options.map_err(|_| self.unusable("its URL is malformed"))
    }

    fn pool(&self, sqlite_mode: &str, connections: u32, setup: &'static str) -> Result<Pool> {
        Ok(self.options(sqlite_mode)?.pool(connections, setup))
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
