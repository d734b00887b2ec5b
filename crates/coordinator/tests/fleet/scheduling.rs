use std::collections::BTreeSet;

use bismar_coordinator::Error;
use bismar_proto::v1::Disposition;
use bismar_store::{NewExperiment, Store};

use crate::database::Database;
use crate::rig::{Rig, brandubh, eventually, games};
use crate::worker::Worker;

on_both_databases!(a_ticket_is_blamed_only_after_distinct_workers_fail_it, steering_never_loses_a_game);

async fn stall(rig: &Rig, id: &str) -> String {
    rig.service.experiment(id).await.unwrap().stalled.unwrap_or_default()
}

/// Does one ticket, claiming that those of `slow` take four times as long, and gives its experiment.
async fn one_turn(worker: &mut Worker, slow: &str) -> String {
    let tickets = worker.lease(1).await;
    worker.cpu_micros = if tickets[0].experiment == slow { 8_000_000 } else { 2_000_000 };
    worker.upload(&worker.play_all(&tickets).await).await;
    tickets[0].experiment.clone()
}

#[tokio::test]
async fn equals_share_cpu_time_and_a_higher_priority_takes_all() {
    let database = Database::sqlite();
    let rig = Rig::open(&database.location).await;
    let (slow, quick) = (rig.submit(&games(1000, "")).await, rig.submit(&games(1000, "seed = 2")).await);
    let mut worker = rig.worker("w");
    eventually("both are served", async || one_turn(&mut worker, &slow).await == quick).await;
    let mut slow_turns = 0;
    for _ in 0..50 {
        slow_turns += usize::from(one_turn(&mut worker, &slow).await == slow);
    }
    assert!((7..=15).contains(&slow_turns), "{slow_turns} turns, where equal time gives 10");

    rig.service.set_priority(&slow, 1).await.unwrap();
    let mut in_a_row = 0;
    eventually("it has every turn", async || {
        in_a_row = if one_turn(&mut worker, &slow).await == slow { in_a_row + 1 } else { 0 };
        in_a_row == 10
    })
    .await;
}

#[tokio::test]
async fn lapsed_and_straggling_tickets_go_to_another_worker() {
    let database = Database::sqlite();
    let rig = Rig::open(&database.location).await;
    let id = rig.submit(&games(5, "")).await;
    let (slow, silent, mut spare) = (rig.worker("slow"), rig.worker("silent"), rig.worker("spare"));
    let (held, _) = (slow.lease(2).await, silent.lease(2).await);
    spare.cpu_micros = 1000;
    let mut redone = BTreeSet::new();
    eventually("the experiment finishes", async || {
        slow.renew(&held).await;
        let tickets = spare.ask(1).await.unwrap().assignments;
        spare.upload(&spare.play_all(&tickets).await).await;
        redone.extend(tickets.into_iter().map(|ticket| ticket.lease));
        rig.state(&id).await == "finished"
    })
    .await;
    assert_eq!((redone.len(), slow.renew(&held).await), (5, 2));
}

async fn a_ticket_is_blamed_only_after_distinct_workers_fail_it(location: &str) {
    let rig = Rig::open(location).await;
    let (broken, other) = (rig.worker("broken"), rig.worker("other"));
    other.ask(1).await.unwrap();
    let id = rig.submit(&games(1, "")).await;
    broken.fail(&broken.lease(1).await[0]).await;
    assert_eq!(broken.ask(1).await.unwrap().assignments, [], "another worker should try first");
    other.fail(&other.lease(1).await[0]).await;
    assert_eq!(rig.state(&id).await, "running");
    broken.fail(&broken.lease(1).await[0]).await;
    assert_eq!(rig.state(&id).await, "failed");
    let reason = stall(&rig, &id).await;
    assert!(reason.contains("ticket 0 of stream") && reason.ends_with("it panicked"), "{reason}");

    rig.service.resume(&id).await.unwrap();
    assert_eq!(rig.finish(&id, &[&broken]).await, 1);
}

async fn steering_never_loses_a_game(location: &str) {
    let (rig, submission) = (Rig::open(location).await, games(9, ""));
    let (id, worker) = (rig.submit(&submission).await, rig.worker("w"));
    let tickets = worker.lease(6).await;
    let results = worker.play_all(&tickets).await;
    for _ in 0..2 {
        assert_eq!(rig.service.pause(&id).await.unwrap().state, "paused");
    }
    assert_eq!((worker.work().await, worker.upload(&results[..3]).await), (0, vec![Disposition::Stored; 3]));
    assert_eq!(rig.service.cancel(&id).await.unwrap().state, "cancelled");
    assert_eq!(
        (worker.renew(&tickets).await, worker.upload(&results[3..]).await),
        (6, vec![Disposition::Stored; 3])
    );
    assert!(matches!(rig.service.pause(&id).await, Err(Error::Conflict(_))));

    assert_eq!(rig.submit(&submission).await, id);
    assert_eq!(rig.finish(&id, &[&worker]).await, 3);
    assert!(matches!(rig.service.cancel(&id).await, Err(Error::Conflict(_))));
    rig.service.delete(&id).await.unwrap();
    assert!(matches!(rig.service.report(&id).await, Err(Error::NotFound(_))));
    assert_eq!(
        (worker.upload(&results[..1]).await, rig.service.list().await.unwrap()),
        (vec![Disposition::NotNeeded], vec![])
    );
}

#[tokio::test]
async fn tickets_wait_for_a_worker_that_has_their_engine() {
    let database = Database::sqlite();
    let rig = Rig::open(&database.location).await;
    let id = rig.submit(&brandubh("kind = \"match\"\n[candidate]\nengine = \"rival\"\n[baseline]")).await;
    assert_eq!(stall(&rig, &id).await, "no worker is connected");
    assert_eq!(rig.worker("plain").work().await, 0);
    eventually("it says why", async || stall(&rig, &id).await.contains("outside engine rival")).await;
    let mut able = rig.worker("able");
    able.info.engines = vec!["rival".to_owned(), "another".to_owned()];
    let tickets = able.lease(1).await;
    eventually("it is not stalled", async || stall(&rig, &id).await.is_empty()).await;
    able.release(&tickets, true).await;
    eventually("it is stalled again", async || stall(&rig, &id).await.contains("rival")).await;
}

#[tokio::test]
async fn after_an_upgrade_an_experiment_waits_for_its_signature_or_is_restarted() {
    let (database, submission) = (Database::sqlite(), games(4, ""));
    let old = NewExperiment {
        id: "old".to_owned(),
        name: "old".to_owned(),
        kind: "balance".to_owned(),
        signature: "earlier".to_owned(),
        max_games: 4,
        plan: submission.plan.with_signature("earlier").encode(),
        blobs: submission.blobs,
        ..NewExperiment::default()
    };
    Store::open(&database.location).await.unwrap().create(old).await.unwrap();
    let rig = Rig::open(&database.location).await;
    let (current, mut outdated) = (rig.worker("current"), rig.volunteer("outdated").await);
    assert_eq!(current.work().await, 0);
    assert!(stall(&rig, "old").await.contains("bismar restart old"));

    outdated.info.signature = "earlier".to_owned();
    let mut results = outdated.play_all(&outdated.lease(1).await).await;
    results[0].output.pop();
    assert_eq!(outdated.upload(&results).await, [Disposition::Rejected]);
    assert!(outdated.ask(1).await.is_ok(), "a disagreement across signatures is no evidence");

    let new = rig.service.restart("old").await.unwrap();
    assert_eq!(
        (rig.state("old").await.as_str(), new.signature.as_str()),
        ("cancelled", bismar_engine::SIGNATURE)
    );
    assert_eq!(rig.finish(&new.id, &[&current]).await, 4);
    assert!(outdated.ask(1).await.unwrap().notice.contains("signature earlier"));
    assert_eq!(rig.service.report("old").await.unwrap().engines, ["earlier"]);
}
