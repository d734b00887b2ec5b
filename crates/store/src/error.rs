#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    /// The user named something that is not a usable database. Nothing was changed.
    #[error("cannot use the database {name}: {cause}")]
    Unusable { name: String, cause: String },
    #[error("the database has format {0}, and this release reads up to {1}: upgrade Bismar")]
    Newer(i64, i64),
    #[error("the database's disk is full: work resumes when there is room")]
    Full,
    /// It is down, busy or cut off. The same call may succeed later.
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    /// It names the row.
    #[error("{0} in the database is damaged: `bismar run` or `submit` of its experiment mends it")]
    Damaged(String),
    #[error("the database failed: {0}")]
    Failed(String),
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::*;
        match &error {
            Database(fault) => {
                let message = fault.message().to_owned();
                let code = fault.code().unwrap_or_default();
                match fault.try_downcast_ref::<sqlx::sqlite::SqliteError>() {
                    Some(_) => from_sqlite(code.parse().unwrap_or_default(), message),
                    None => from_postgres(&code, message),
                }
            }
            Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed | WorkerCrashed => {
                StoreError::Unavailable(error.to_string())
            }
            _ => StoreError::Failed(error.to_string()),
        }
    }
}

/// The codes are those of <https://sqlite.org/rescode.html>.
fn from_sqlite(code: u32, message: String) -> StoreError {
    const BUSY: u32 = 5;
    const LOCKED: u32 = 6;
    const IOERR: u32 = 10;
    const FULL: u32 = 13;
    // A quota or a file size limit shows as one of these.
    const IOERR_WRITE: u32 = 778;
    const IOERR_SHMSIZE: u32 = 4874;
    match (code & 0xff, code) {
        (FULL, _) | (_, IOERR_WRITE | IOERR_SHMSIZE) => StoreError::Full,
        (BUSY | LOCKED | IOERR, _) => StoreError::Unavailable(message),
        _ => StoreError::Failed(message),
    }
}

fn from_postgres(code: &str, message: String) -> StoreError {
    // Connection, transaction state, deadlock, resources, locks, shutdown, input and output.
    const PASSING_CLASSES: [&str; 7] = ["08", "25", "40", "53", "55", "57", "58"];
    match code {
        "53100" => StoreError::Full,
        _ if PASSING_CLASSES.iter().any(|class| code.starts_with(class)) => StoreError::Unavailable(message),
        _ => StoreError::Failed(message),
    }
}
