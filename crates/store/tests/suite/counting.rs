use bismar_store::{Advance, Status, Stored, Totals};

use crate::*;

on_both_databases!(
    the_same_id_is_one_experiment,
    the_first_result_of_a_ticket_stays,
    only_results_without_a_gap_are_ready,
    a_snapshot_advances_by_compare_and_swap,
    deleting_keeps_what_another_experiment_uses,
);

async fn the_same_id_is_one_experiment(location: &str) {
    let (store, key) = with_experiment(location).await;
    assert_eq!(add_experiment(&store, "abc").await, key);
    let other = add_experiment(&store, "abd").await;
    assert_eq!(Vec::from_iter(store.experiments().await.unwrap().iter().map(|row| row.key)), [other, key]);
    for (prefix, matches) in [("ab", 2), ("abc", 1), ("abcd", 0), ("a%", 0), ("_bc", 0)] {
        assert_eq!(store.find(prefix).await.unwrap().len(), matches, "{prefix}");
    }
    let row = store.experiment(key).await.unwrap().unwrap();
    assert_eq!((row.name.as_str(), row.engines.len()), ("Ragnarök'; DROP TABLE results; --\u{fffd}", 2));
    assert_eq!(store.plan(key).await.unwrap().unwrap(), b"the plan of abc");
    assert_eq!(store.blobs_of(key).await.unwrap().len(), 2);
}

async fn the_first_result_of_a_ticket_stays(location: &str) {
    let (store, key) = with_experiment(location).await;
    let group = [result(key, 0, "first"), result(key, 0, "second"), result(ExperimentKey(99), 1, "stray")];
    assert_eq!(store.add_results(&group).await.unwrap(), [Stored::New, Stored::Repeated, Stored::Refused]);
    let other = add_experiment(&store, "other").await;
    assert_eq!(store.add_results(&[result(other, 0, "third")]).await.unwrap(), [Stored::Repeated]);

    store.close().await;
    let store = Store::open_read_only(location).await.unwrap();
    for key in [key, other] {
        assert_eq!(store.outputs(key, 7, 0..5).await.unwrap(), [b"first"]);
    }
    assert_eq!(
        Vec::from_iter(store.answers_to(vec![ticket(0), ticket(1)]).await.unwrap().into_keys()),
        [ticket(0)]
    );
}

async fn only_results_without_a_gap_are_ready(location: &str) {
    let (store, key) = with_experiment(location).await;
    let results: Vec<_> = (0..300)
        .rev()
        .filter(|&number| number != 203)
        .map(|number| result(key, number, &number.to_string()))
        .collect();
    store.add_results(&results).await.unwrap();
    for (head, limit, expected) in
        [(0, 1000, 0..203), (200, 1000, 200..203), (203, 1000, 0..0), (204, 50, 204..254)]
    {
        let ready = store.ready(key, &[place(head), Place { stream: 8, number: 0 }], limit).await.unwrap();
        let found = ready.into_iter().map(|(place, answer)| (place.number, answer.output));
        assert!(found.eq(expected.map(|number| (number, number.to_string().into_bytes()))), "from {head}");
    }
    assert_eq!(store.outputs(key, 7, 201..300).await.unwrap(), [b"201", b"202"]);
}

async fn a_snapshot_advances_by_compare_and_swap(location: &str) {
    let (store, key) = with_experiment(location).await;
    grant(&store, &[held(key, 3, 1), held(key, 4, 1)]).await;
    let start = store.snapshot(key).await.unwrap().unwrap();
    assert!(start.bytes.is_empty());
    let step = |text: &str| Advance {
        snapshot: text.into(),
        totals: Totals { games: 3, ..Totals::default() },
        cut: vec![place(4)],
        contributors: BTreeSet::from([WorkerId(1), WorkerId(2)]),
        blobs: BTreeMap::from([blob(text)]),
        ..Advance::default()
    };
    let stamp = store.advance(key, start.stamp, step("winner")).await.unwrap().unwrap();
    assert_eq!(store.advance(key, start.stamp, step("loser")).await.unwrap(), None);
    assert_eq!(store.snapshot(key).await.unwrap().unwrap().bytes, b"winner");
    assert!(
        store.blob(blob("winner").0).await.unwrap().is_some()
            && store.blob(blob("loser").0).await.unwrap().is_none()
    );
    assert_eq!(store.contributors(key).await.unwrap(), 2);
    assert_eq!(
        Vec::from_iter(store.renew(vec![held(key, 3, 1), held(key, 4, 1)]).await.unwrap()),
        [held(key, 3, 1)]
    );
    assert_eq!(store.begin_leasing(key, 0).await.unwrap().unwrap().cursors[&7], 4);

    assert!(!store.finish(key, start.stamp, b"stale".into(), "stale", "1").await.unwrap());
    assert!(store.finish(key, stamp, b"report".into(), "passed", "1").await.unwrap());
    assert_eq!(store.report(key, 0).await.unwrap().unwrap(), b"report");
    let row = store.experiment(key).await.unwrap().unwrap();
    assert_eq!((row.status, row.totals.games), (Status::Finished, 3));
}

async fn deleting_keeps_what_another_experiment_uses(location: &str) {
    let (store, key) = with_experiment(location).await;
    let other = add_experiment(&store, "other").await;
    store
        .add_results(&[result(key, 0, "shared"), result(other, 0, "shared"), result(key, 1, "own")])
        .await
        .unwrap();
    let left = async || store.answers_to(vec![ticket(0), ticket(1)]).await.unwrap().len();
    store.delete(key).await.unwrap();
    assert_eq!(
        (store.experiment(key).await.unwrap(), store.plan(key).await.unwrap(), left().await),
        (None, None, 1)
    );
    assert_eq!(store.outputs(other, 7, 0..1).await.unwrap(), [b"shared"]);
    assert!(
        store.blob(blob("shared").0).await.unwrap().is_some()
            && store.blob(blob("abc").0).await.unwrap().is_none()
    );
    store.delete(other).await.unwrap();
    assert_eq!(left().await, 0);
    assert!(add_experiment(&store, "abc").await > other, "a key is never used again");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn postgres_looks_tickets_up_one_by_one_while_its_statistics_are_stale() {
    const RESULTS: u64 = 64 * 60;
    let database = crate::database::Database::postgres().await;
    let (store, key) = with_experiment(&database.location).await;
    for batch in (0..RESULTS).step_by(64).map(|first| first..first + 64) {
        assert!(store.answers_to(batch.clone().map(ticket).collect()).await.unwrap().is_empty());
        store.add_results(&Vec::from_iter(batch.map(|number| result(key, number, "game")))).await.unwrap();
    }
    store.close().await;

    // A session reports its figures as it ends.
    let sql = "SELECT CAST(SUM(idx_tup_read) AS BIGINT) FROM pg_stat_user_indexes WHERE relname = 'results' \
        AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid())";
    let mut connection = sqlx::PgConnection::connect(&database.location).await.unwrap();
    let read: i64 = loop {
        match sqlx::query_scalar(sql).fetch_one(&mut connection).await.unwrap() {
            Some(read) => break read,
            None => tokio::task::yield_now().await,
        }
    };
    assert!(read < 4 * RESULTS as i64, "{read} entries were read");
    database.remove().await;
}
