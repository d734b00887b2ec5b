use std::collections::HashSet;
use std::time::Duration;

use bismar_store::{Failure, Sighting, Status, Work, WorkerInfo};

use crate::*;

on_both_databases!(
    a_lease_lapses_unless_its_own_worker_renews_it,
    coordinators_never_lease_a_ticket_twice,
    a_stragglers_tickets_are_offered_once,
    a_repeated_report_of_a_failure_counts_once,
    a_pause_keeps_leases_and_a_cancellation_ends_them,
    the_fleet_is_the_workers_that_are_there_and_may_work,
);

async fn lapsed(store: &Store, key: ExperimentKey) -> Vec<u64> {
    let mut leasing = store.begin_leasing(key, 0).await.unwrap().unwrap();
    leasing.lapsed(10).await.unwrap().iter().map(|grant| grant.place.number).collect()
}

async fn a_lease_lapses_unless_its_own_worker_renews_it(location: &str) {
    let (store, key) = with_experiment(location).await;
    grant(&store, &[held(key, 0, 1), held(key, 1, 1), held(key, 2, 1)]).await;
    assert_eq!(lapsed(&store, key).await, [0; 0]);
    meddle(location, "UPDATE leases SET expires_at = expires_at - 10001").await;
    let renewed = store.renew(vec![held(key, 0, 1), held(key, 1, 2), held(key, 9, 1)]).await.unwrap();
    assert_eq!(renewed, HashSet::from([held(key, 0, 1)]));
    assert_eq!(lapsed(&store, key).await, [1, 2]);

    store.add_results(&[result(key, 2, "late")]).await.unwrap();
    store.release(vec![held(key, 0, 1)]).await.unwrap();
    assert_eq!(lapsed(&store, key).await, [0, 1]);

    let passed_on =
        Issue { ended: vec![held(key, 1, 1).grant], granted: vec![held(key, 1, 2).grant], reused: vec![] };
    store.begin_leasing(key, 0).await.unwrap().unwrap().commit(passed_on).await.unwrap();
    assert_eq!(
        store.renew(vec![held(key, 1, 1), held(key, 1, 2)]).await.unwrap(),
        HashSet::from([held(key, 1, 2)])
    );
}

async fn coordinators_never_lease_a_ticket_twice(location: &str) {
    let (_store, key) = with_experiment(location).await;
    let mut claimers = tokio::task::JoinSet::new();
    for worker in 0..4 {
        let store = Store::open(location).await.unwrap();
        claimers.spawn(async move {
            let mut taken = Vec::new();
            for _ in 0..20 {
                let mut leasing = store.begin_leasing(key, 0).await.unwrap().unwrap();
                let number = leasing.cursors.get(&7).copied().unwrap_or(0);
                leasing.cursors.insert(7, number + 1);
                leasing
                    .commit(Issue { granted: vec![held(key, number, worker).grant], ..Issue::default() })
                    .await
                    .unwrap();
                taken.push(number);
            }
            taken
        });
    }
    let mut taken = claimers.join_all().await.concat();
    taken.sort_unstable();
    assert_eq!(taken, Vec::from_iter(0..80));
}

async fn a_stragglers_tickets_are_offered_once(location: &str) {
    let (store, key) = with_experiment(location).await;
    let stragglers = async || {
        let mut leasing = store.begin_leasing(key, 0).await.unwrap().unwrap();
        leasing.stragglers(&[(place(0), Duration::from_secs(3600))]).await.unwrap()
    };
    grant(&store, &[held(key, 0, 1), held(key, 1, 2), held(key, 2, 1)]).await;
    assert_eq!(stragglers().await, []);
    meddle(location, "UPDATE leases SET leased_at = 0, expires_at = expires_at * 2").await;
    assert_eq!(stragglers().await, [held(key, 0, 1).grant, held(key, 2, 1).grant]);
    grant(&store, &[held(key, 0, 3)]).await;
    assert_eq!(stragglers().await, [held(key, 2, 1).grant]);
    meddle(location, "UPDATE leases SET leased_at = 0, expires_at = expires_at * 2").await;
    assert!(stragglers().await.contains(&held(key, 0, 3).grant), "the second worker straggles too");

    store.add_results(&[result(key, 0, "first")]).await.unwrap();
    assert!(store.renew(vec![held(key, 0, 1), held(key, 0, 3)]).await.unwrap().is_empty());
}

async fn a_repeated_report_of_a_failure_counts_once(location: &str) {
    let (store, key) = with_experiment(location).await;
    grant(&store, &[held(key, 0, 1)]).await;
    assert_eq!(store.fail(held(key, 0, 2), 22).await.unwrap(), [0; 0]);
    assert_eq!(store.fail(held(key, 0, 1), 11).await.unwrap(), [11]);
    assert_eq!(store.fail(held(key, 0, 1), 11).await.unwrap(), [0; 0]);
    assert_eq!(lapsed(&store, key).await, [0]);
    let mut leasing = store.begin_leasing(key, 0).await.unwrap().unwrap();
    assert_eq!(leasing.failures().await.unwrap(), [Failure { place: place(0), witness: 11 }]);
}

async fn a_pause_keeps_leases_and_a_cancellation_ends_them(location: &str) {
    let (store, key) = with_experiment(location).await;
    grant(&store, &[held(key, 0, 1)]).await;
    assert!(!store.set_status(key, &[Status::Failed], Status::Paused, "").await.unwrap());
    assert!(store.set_status(key, &[Status::Running], Status::Paused, "why").await.unwrap());
    assert_eq!(store.experiment(key).await.unwrap().unwrap().reason, "why");
    assert!(
        store.begin_leasing(key, 0).await.unwrap().is_none() && store.running().await.unwrap().is_empty()
    );
    assert_eq!(store.renew(vec![held(key, 0, 1)]).await.unwrap().len(), 1);

    store.set_status(key, &[Status::Paused], Status::Cancelled, "").await.unwrap();
    assert!(store.renew(vec![held(key, 0, 1)]).await.unwrap().is_empty());
    store.set_status(key, &[Status::Cancelled], Status::Running, "").await.unwrap();
    assert!(store.begin_leasing(key, 0).await.unwrap().unwrap().cursors.is_empty());
}

async fn the_fleet_is_the_workers_that_are_there_and_may_work(location: &str) {
    let store = Store::open(location).await.unwrap();
    let token = store.create_token("guest", ticket(0), "worker", false).await.unwrap().unwrap().id;
    let sighting = |id, token, seconds_ago, gone| Sighting {
        info: WorkerInfo {
            id: WorkerId(id),
            token,
            name: format!("w{id}"),
            signature: "s1".to_owned(),
            release: "1".to_owned(),
            threads: 3,
            engines: BTreeSet::new(),
        },
        ago: Duration::from_secs(seconds_ago),
        gone,
        work: Work { games: 2, nodes: 10, cpu_micros: 7 },
    };
    let none = TokenId::NONE;
    let present = [sighting(1, none, 0, false), sighting(2, none, 0, false), sighting(3, token, 0, false)];
    let absent =
        [sighting(4, none, 0, true), sighting(5, none, 3600, false), sighting(6, none, 90_000, false)];
    store.note_workers([present, absent].concat()).await.unwrap();
    store.note_workers(vec![sighting(1, none, 3600, true)]).await.unwrap();
    store.forget_old_workers().await.unwrap();

    let workers = store.workers().await.unwrap();
    let seen: Vec<_> = workers.iter().map(|worker| (worker.connected, worker.work.games)).collect();
    assert_eq!(seen, [(true, 4), (true, 2), (true, 2), (false, 2), (false, 2)]);
    let fleet = async || {
        BTreeSet::from_iter(
            store.fleet().await.unwrap().iter().map(|cohort| (cohort.trusted, cohort.threads)),
        )
    };
    assert_eq!(fleet().await, BTreeSet::from([(true, 6), (false, 3)]));
    store.revoke_token("guest").await.unwrap();
    assert_eq!(fleet().await, BTreeSet::from([(true, 6)]));
}
