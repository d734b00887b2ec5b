use std::fs;
use std::path::Path;

use bismar_store::{FORMAT, StoreError};

use crate::database::Database;
use crate::*;

on_both_databases!(
    a_newer_database_is_refused_untouched,
    a_reader_creates_and_changes_nothing,
    format_2_is_read_as_it_is_and_migrated_for_writing
);

/// The name and the bytes of each file beside a SQLite database.
fn files(location: &str) -> BTreeMap<String, Vec<u8>> {
    let entries =
        fs::read_dir(Path::new(location).parent().unwrap()).into_iter().flatten().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

async fn a_newer_database_is_refused_untouched(location: &str) {
    with_experiment(location).await.0.close().await;
    meddle(location, "UPDATE bismar SET format = format + 1").await;
    let before = files(location);
    for opened in [Store::open(location).await, Store::open_read_only(location).await] {
        assert!(matches!(opened, Err(StoreError::Newer(found, FORMAT)) if found == FORMAT + 1));
    }
    assert!(files(location) == before);
}

async fn a_reader_creates_and_changes_nothing(location: &str) {
    for _ in 0..2 {
        assert!(matches!(Store::open_read_only(location).await, Err(StoreError::Unusable { .. })));
    }
    assert!(files(location).is_empty());
    let (store, key) = with_experiment(location).await;
    store.close().await;
    let before = files(location);
    let reader = Store::open_read_only(location).await.unwrap();
    assert_eq!(reader.experiments().await.unwrap().len(), 1);
    assert!(reader.delete(key).await.is_err());
    reader.close().await;
    assert!(files(location) == before && before.len() <= 1);
}

async fn format_2_is_read_as_it_is_and_migrated_for_writing(location: &str) {
    with_experiment(location).await.0.close().await;
    let columns = ["submitter", "threads", "brief"]
        .map(|column| format!("ALTER TABLE experiments DROP COLUMN {column};"));
    meddle(location, &(columns.concat() + "UPDATE bismar SET format = 2")).await;
    for (is_writer, kept) in [(false, ""), (true, "passed")] {
        let store =
            if is_writer { Store::open(location).await } else { Store::open_read_only(location).await }
                .unwrap();
        let row = store.experiments().await.unwrap().remove(0);
        assert_eq!((row.threads, row.submitter.as_str(), row.brief.as_str()), (1, "", ""));
        store.keep_brief(&row, "passed").await.unwrap();
        assert_eq!(store.experiment(row.key).await.unwrap().unwrap().brief, kept);
        store.close().await;
    }
}

#[tokio::test]
async fn other_files_are_refused_untouched() {
    let database = Database::sqlite();
    let location = &database.location;
    let folder = Path::new(location).parent().unwrap();
    fs::create_dir_all(folder).unwrap();
    let refusal = async |location: &str| Store::open(location).await.err().unwrap().to_string();
    meddle(location, "CREATE TABLE recipes (name TEXT)").await;
    let before = files(location);
    assert!(refusal(location).await.contains("another program"));
    assert!(files(location) == before);

    fs::write(location, "kind = \"balance\"\n".repeat(100)).unwrap();
    let before = files(location);
    assert!(refusal(location).await.contains("not a database"));
    assert!(files(location) == before);
    assert!(refusal(folder.to_str().unwrap()).await.contains("not a file"));
    let wrong_scheme = refusal("mysql://user:hunter2@localhost/games").await;
    assert!(wrong_scheme.contains("postgres://") && !wrong_scheme.contains("hunter2"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn coordinators_may_start_together_on_an_empty_server() {
    let database = Database::postgres().await;
    let open = || Store::open(&database.location);
    let (first, second, third) = tokio::join!(open(), open(), open());
    let key = add_experiment(&first.unwrap(), "abc").await;
    assert_eq!(
        [add_experiment(&second.unwrap(), "abc").await, add_experiment(&third.unwrap(), "abc").await],
        [key; 2]
    );
    database.remove().await;
}

#[tokio::test]
async fn the_bundled_sqlite_is_past_the_bug_that_corrupted_its_log() {
    let mut connection = sqlx::SqliteConnection::connect("sqlite::memory:").await.unwrap();
    let version: String =
        sqlx::query_scalar("SELECT sqlite_version()").fetch_one(&mut connection).await.unwrap();
    let numbers: Vec<u32> = version.split('.').map(|number| number.parse().unwrap()).collect();
    assert!(numbers >= vec![3, 51, 3], "{version}");
}
