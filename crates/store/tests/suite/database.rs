//! A fresh database of either kind for each test.

use sqlx::{AssertSqlSafe, Connection, PgConnection};

const POSTGRES: &str = "BISMAR_TEST_POSTGRES";

pub struct Database {
    /// As `--db` takes it.
    pub location: String,
    folder: tempfile::TempDir,
}

impl Database {
    pub fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let location = folder.path().join("a folder?/games #1 %41.db").to_str().unwrap().to_owned();
        Database { location, folder }
    }

    pub async fn postgres() -> Self {
        let server =
            std::env::var(POSTGRES).unwrap_or_else(|_| panic!("{POSTGRES} names no PostgreSQL server"));
        let mut database = Database::sqlite();
        on_server(&server, format!("CREATE DATABASE \"{}\"", database.name())).await;
        let separator = if server.contains('?') { '&' } else { '?' };
        database.location = format!("{server}{separator}dbname={}", database.name());
        database
    }

    pub async fn remove(self) {
        if self.location.starts_with("postgres") {
            let drop = format!("DROP DATABASE \"{}\" WITH (FORCE)", self.name());
            on_server(&std::env::var(POSTGRES).unwrap(), drop).await;
        }
    }

    fn name(&self) -> String {
        format!("bismar{}", self.folder.path().file_name().unwrap().to_str().unwrap().replace('.', "_"))
    }
}

async fn on_server(server: &str, sql: String) {
    let mut connection = PgConnection::connect(server).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
}

/// Makes two tests of each `async fn(&str)`, one for each kind of database.
macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {
        mod sqlite {$(
            #[tokio::test]
            async fn $test() {
                let database = $crate::database::Database::sqlite();
                super::$test(&database.location).await;
            }
        )*}

        mod postgres {$(
            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn $test() {
                let database = $crate::database::Database::postgres().await;
                super::$test(&database.location).await;
                database.remove().await;
            }
        )*}
    };
}
