//! The database's format, and the steps that lead to it.

use crate::sql::{Dialect, Mode, Session, values};
use crate::{Result, Store, StoreError};

/// Step `n` turns format `n` into format `n + 1`. A released step never changes.
const MIGRATIONS: [&str; 3] = [include_str!("1.sql"), include_str!("2.sql"), include_str!("3.sql")];

pub const FORMAT: i64 = MIGRATIONS.len() as i64;

/// The format found, or 0 for a database that Bismar has yet to use.
pub async fn format(session: &mut Session, dialect: Dialect) -> Result<i64> {
    let ours = match dialect {
        Dialect::Sqlite => "SELECT COUNT(*) FROM sqlite_master WHERE name = 'bismar'",
        Dialect::Postgres => {
            "SELECT COUNT(*) FROM pg_class WHERE relname = 'bismar' AND pg_table_is_visible(oid)"
        }
    };
    if session.one::<i64>(ours, values![]).await? == 0 {
        return Ok(0);
    }
    match session.one("SELECT format FROM bismar", values![]).await? {
        newer if newer > FORMAT => Err(StoreError::Newer(newer, FORMAT)),
        format => Ok(format),
    }
}

impl Store {
    /// Several coordinators may start at once: the first does the work.
    pub(crate) async fn migrate(&self) -> Result<()> {
        let mut session = self.write(Mode::Alone).await?;
        let found = format(&mut session, self.dialect).await?;
        for step in MIGRATIONS.iter().skip(found as usize) {
            session.script(step).await?;
        }
        session.run("UPDATE bismar SET format = $1", values![FORMAT]).await?;
        session.commit().await
    }
}
