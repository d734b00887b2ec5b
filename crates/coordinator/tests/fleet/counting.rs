use bismar_coordinator::{Access, Coordinator, Error, Service};
use bismar_proto::v1::Disposition;
use bismar_store::{Advance, Store};
use bismar_ticket::Output;
use futures_util::TryStreamExt;

use crate::rig::{Rig, brandubh, eventually, games, undisturbed};

on_both_databases!(
    late_and_repeated_uploads_through_two_coordinators_count_once,
    stored_games_serve_a_longer_and_a_wider_experiment,
    tunes_give_the_same_weights_as_with_no_coordinator,
    a_dedicated_coordinator_takes_over_at_once,
    an_unreadable_snapshot_is_folded_again,
);

const TWO_PROPOSALS: &str =
    "[[proposal]]\nname = \"usual\"\n[[proposal]]\nname = \"other\"\nrules = { goal = \"edge\" }";

async fn late_and_repeated_uploads_through_two_coordinators_count_once(location: &str) {
    let (here, there) = (Rig::open(location).await, Rig::open(location).await);
    let race = brandubh(&format!(
        "kind = \"balance\"\nweights = 'shipped'\ngoal = \"fairest\"\nmax_games = 80\nproofs = false\n{TWO_PROPOSALS}"
    ));
    let id = here.submit(&race).await;
    assert_eq!(there.submit(&race).await, id);

    let (first, second) = (here.worker("first"), there.worker("second"));
    let tickets = first.lease(10).await;
    let mut results = first.play_all(&tickets).await;
    first.release(&tickets, false).await;
    results.reverse();
    for worker in [&second, &first, &second] {
        assert_eq!(worker.upload(&results).await, [Disposition::Stored; 10]);
    }
    assert_eq!(first.renew(&tickets).await, 10);
    here.finish(&id, &[&first, &second]).await;
    assert!(!first.upload(&results).await.contains(&Disposition::Rejected));

    let expected = undisturbed(&race);
    assert_eq!(there.findings(&id).await, expected);
    let run = there.service.report(&id).await.unwrap().run;
    assert_eq!((run.audited, run.workers, run.cpu_seconds), (true, 2, 2.0 * expected.games as f64));

    let reader = Service::read_only(location).await.unwrap();
    assert_eq!(reader.report(&id[..6].to_uppercase()).await.unwrap().digest, expected.digest);
    assert_eq!((reader.plan(&id).await.unwrap(), reader.blobs(&id).await.unwrap()), (race.plan, race.blobs));
    let stream = &expected.streams[1];
    let read = async |service: &Service, end| {
        service.results(&id, stream.stream, 3..end).try_collect::<Vec<Output>>().await
    };
    assert_eq!(read(&reader, stream.games).await.unwrap().len() as u64, stream.games - 3);
    assert_eq!(read(&reader, stream.games).await, read(&here.service, stream.games).await);
    assert!(matches!(read(&here.service, u64::MAX).await, Err(Error::NotFound(_))));
}

async fn stored_games_serve_a_longer_and_a_wider_experiment(location: &str) {
    let rig = Rig::open(location).await;
    let first = rig.submit(&games(20, "")).await;
    assert_eq!(rig.finish(&first, &[&rig.worker("w")]).await, 20);
    rig.stop().await;

    let rig = Rig::open(location).await;
    let renamed = rig.submit(&games(20, "name = \"another name\"")).await;
    rig.finish(&renamed, &[]).await;
    for (submission, new_games) in [(games(30, ""), 10), (games(30, TWO_PROPOSALS), 30)] {
        let id = rig.submit(&submission).await;
        assert_eq!(rig.finish(&id, &[&rig.worker("w")]).await, new_games);
        assert_eq!(rig.findings(&id).await, undisturbed(&submission));
    }
}

async fn tunes_give_the_same_weights_as_with_no_coordinator(location: &str) {
    let rig = Rig::open(location).await;
    for method in ["fit", "spsa"] {
        let tune = brandubh(&format!(
            "kind = \"tune\"\nmethod = \"{method}\"\nweights = \"untuned\"\nmax_games = 200"
        ));
        let id = rig.submit(&tune).await;
        rig.finish(&id, &[&rig.worker("w")]).await;
        let report = rig.findings(&id).await;
        assert_eq!(report, undisturbed(&tune));
        let blobs = rig.service.blobs(&id).await.unwrap();
        assert!(blobs.len() > tune.blobs.len() && report.blobs().iter().all(|hash| blobs.contains_key(hash)));
    }
}

async fn a_dedicated_coordinator_takes_over_at_once(location: &str) {
    let rig = Rig::open(location).await;
    let id = rig.submit(&games(8, "")).await;
    let dead = rig.worker("dead");
    let tickets = dead.lease(8).await;
    dead.upload(&dead.play_all(&tickets[2..5]).await).await;
    rig.service.pause(&id).await.unwrap();
    let other = rig.submit(&games(8, "seed = 2")).await;
    rig.service.set_priority(&other, 9).await.unwrap();
    rig.stop().await;

    let coordinator = Coordinator::open(location, Access::Open).await.unwrap();
    assert_eq!(coordinator.dedicate(games(8, ""), Vec::new()).await.unwrap().id, id);
    let rig = Rig::serve(coordinator, None).await;
    assert_eq!(rig.worker("dead").renew(&tickets).await, 8);
    assert_eq!(rig.finish(&id, &[&rig.worker("new")]).await, 5);
    assert_eq!(rig.worker("new").work().await, 0);
}

async fn an_unreadable_snapshot_is_folded_again(location: &str) {
    let (rig, submission) = (Rig::open(location).await, games(40, ""));
    let id = rig.submit(&submission).await;
    let worker = rig.worker("w");
    worker.upload(&worker.play_all(&worker.lease(30).await).await).await;
    eventually("they are counted", async || rig.service.experiment(&id).await.unwrap().games == 30).await;
    rig.stop().await;
    let store = Store::open(location).await.unwrap();
    let row = store.running().await.unwrap().remove(0);
    store
        .advance(row.key, row.stamp, Advance { snapshot: vec![1, 0, 0, 0], ..Advance::default() })
        .await
        .unwrap()
        .unwrap();

    let rig = Rig::open(location).await;
    assert_eq!(rig.finish(&id, &[&rig.worker("w")]).await, 10);
    assert_eq!(rig.findings(&id).await, undisturbed(&submission));
}
