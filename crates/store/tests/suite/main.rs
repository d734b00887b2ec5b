//! One suite for both databases.

#[macro_use]
mod database;
mod audits;
mod counting;
mod files;
mod leases;

use std::collections::{BTreeMap, BTreeSet};

use bismar_store::{
    ExperimentKey, Grant, Held, Issue, NewExperiment, NewResult, Place, Store, TokenId, WorkerId,
};
use bismar_ticket::Hash;
use sqlx::{AnyConnection, AssertSqlSafe, Connection};

async fn add_experiment(store: &Store, id: &str) -> ExperimentKey {
    let new = NewExperiment {
        id: id.to_owned(),
        name: "Ragnarök'; DROP TABLE results; --\0".to_owned(),
        kind: "balance".to_owned(),
        signature: "s1".to_owned(),
        engines: BTreeSet::from(["one".to_owned(), "two".to_owned()]),
        max_games: 100,
        plan: format!("the plan of {id}").into_bytes(),
        blobs: BTreeMap::from([blob("shared"), blob(id)]),
        threads: 2,
        submitter: "ann".to_owned(),
        brief: "new".to_owned(),
        text: "# Its file".to_owned(),
    };
    store.create(new).await.unwrap()
}

async fn with_experiment(location: &str) -> (Store, ExperimentKey) {
    let store = Store::open(location).await.unwrap();
    let key = add_experiment(&store, "abc").await;
    (store, key)
}

fn blob(text: &str) -> (Hash, Vec<u8>) {
    (Hash::of(text.as_bytes()), text.into())
}

fn place(number: u64) -> Place {
    Place { stream: 7, number }
}

fn ticket(number: u64) -> Hash {
    Hash::of(&number.to_le_bytes())
}

fn result(experiment: ExperimentKey, number: u64, output: &str) -> NewResult {
    NewResult {
        experiment,
        revision: 0,
        place: place(number),
        ticket: ticket(number),
        token: TokenId::NONE,
        worker: WorkerId(1),
        cpu_micros: 5,
        output: output.into(),
        sample: None,
    }
}

fn held(experiment: ExperimentKey, number: u64, worker: i64) -> Held {
    Held { experiment, grant: Grant { place: place(number), worker: WorkerId(worker) } }
}

async fn grant(store: &Store, leases: &[Held]) {
    let mut leasing = store.begin_leasing(leases[0].experiment, 0).await.unwrap().unwrap();
    leasing.cursors.insert(7, leases.last().unwrap().grant.place.number + 1);
    leasing
        .commit(Issue { granted: leases.iter().map(|held| held.grant).collect(), ..Issue::default() })
        .await
        .unwrap();
}

/// Does to the database what time, or another release, would.
async fn meddle(location: &str, sql: &str) {
    let escaped = location.replace('%', "%25").replace('?', "%3F").replace('#', "%23").replace(' ', "%20");
    let url = if location.starts_with("postgres") {
        location.to_owned()
    } else {
        format!("sqlite:{escaped}?mode=rwc")
    };
    sqlx::any::install_default_drivers();
    let mut connection = AnyConnection::connect(&url).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(sql.to_owned())).execute(&mut connection).await.unwrap();
    connection.close().await.unwrap();
}
