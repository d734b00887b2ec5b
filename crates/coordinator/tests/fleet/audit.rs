use bismar_game::{GameResult, MoveCode, PLY_CAP, Side};
use bismar_proto::v1::{self, Assignment, Disposition};
use bismar_ticket::{Fault, FaultKind, GameRecord, Job, Output, Ticket};
use tonic::Code;

use crate::database::Database;
use crate::rig::{Rig, brandubh, eventually, games, undisturbed};
use crate::worker::Worker;

on_both_databases!(
    an_illegal_move_voids_all_that_the_token_sent,
    forged_legal_games_are_caught_before_the_verdict,
    a_late_audit_revises_a_finished_tune,
);

/// A legal game, but not the ticket's.
async fn forge(forger: &Worker, assignment: &Assignment) -> Output {
    let mut ticket = Ticket::decode(&assignment.ticket).unwrap();
    if let Job::Play(job) = &mut ticket.job {
        job.seed ^= 1;
        job.games.iter_mut().for_each(|players| players.a = bismar_ticket::Player::Random);
    }
    forger.play(&Assignment { ticket: ticket.encode(), ..assignment.clone() }).await
}

async fn forge_all(forger: &Worker, tickets: &[Assignment]) {
    let mut results = Vec::new();
    for ticket in tickets {
        results.push(forger.claim(ticket, &forge(forger, ticket).await));
    }
    assert!(!forger.upload(&results).await.contains(&Disposition::Rejected));
}

fn altered(output: &Output, alter: fn(&mut GameRecord)) -> Output {
    let mut games = output.games().to_vec();
    alter(&mut games[0]);
    Output::Games(games)
}

async fn is_in_quarantine(worker: &Worker) -> bool {
    let request = v1::RenewRequest { worker: Some(worker.info.clone()), leases: Vec::new() };
    let refusal = worker.client.workers().renew(request).await.err();
    refusal.is_some_and(|status| {
        status.code() == Code::PermissionDenied && status.message().contains("quarantine")
    })
}

async fn an_illegal_move_voids_all_that_the_token_sent(location: &str) {
    let (rig, submission) = (Rig::with_tokens(location).await, games(12, ""));
    let (id, forger) = (rig.submit(&submission).await, rig.volunteer("forger").await);
    let tickets = forger.lease(8).await;
    forge_all(&forger, &tickets[..7]).await;
    eventually("they are counted", async || rig.service.experiment(&id).await.unwrap().games == 7).await;
    let illegal = altered(&forger.play(&tickets[7]).await, |game| game.moves[1] = game.moves[0]);
    assert_eq!(forger.upload(&[forger.claim(&tickets[7], &illegal)]).await, [Disposition::Rejected]);
    assert!(is_in_quarantine(&forger).await);
    assert_eq!(rig.service.report(&id).await.unwrap().games, 0);

    assert_eq!(rig.finish(&id, &[&rig.worker("trusted")]).await, 12);
    assert_eq!(rig.findings(&id).await, undisturbed(&submission));
    assert_eq!(rig.service.report(&id).await.unwrap().run.workers, 1);

    rig.admin.tokens().release_token(v1::ReleaseTokenRequest { name: "forger".to_owned() }).await.unwrap();
    let again = rig.submit(&games(13, "")).await;
    assert_eq!(forger.lease(5).await.len(), 1);
    assert_eq!(rig.state(&again).await, "running");
}

async fn forged_legal_games_are_caught_before_the_verdict(location: &str) {
    let (rig, submission) = (Rig::with_tokens(location).await, games(30, ""));
    let [forger, second, third] =
        [rig.volunteer("forger").await, rig.volunteer("second").await, rig.volunteer("third").await];
    tokio::join!(second.work(), third.work());
    let id = rig.submit(&submission).await;
    forge_all(&forger, &forger.lease(30).await).await;
    eventually("it waits", async || {
        rig.service.experiment(&id).await.unwrap().stalled.is_some_and(|why| why.contains("audits"))
    })
    .await;

    eventually("a second opinion is given", async || second.work().await > 0).await;
    assert!(!is_in_quarantine(&forger).await && !is_in_quarantine(&second).await, "one word against another");
    rig.finish(&id, &[&third, &second]).await;
    assert!(is_in_quarantine(&forger).await);
    assert_eq!(rig.findings(&id).await, undisturbed(&submission));
    let run = rig.service.report(&id).await.unwrap().run;
    assert_eq!((run.audited, run.revision), (true, 1));
    let workers = rig.service.workers().await.unwrap();
    let standings: Vec<_> =
        workers.iter().map(|worker| (worker.standing.as_str(), worker.audits_failed)).collect();
    assert_eq!(standings, [("quarantined", 1), ("audited", 0), ("audited", 0)]);
}

async fn a_late_audit_revises_a_finished_tune(location: &str) {
    let rig = Rig::with_tokens(location).await;
    let tune = brandubh("kind = \"tune\"\nweights = \"untuned\"\nmax_games = 200");
    let (id, forger) = (rig.submit(&tune).await, rig.volunteer("forger").await);
    forge_all(&forger, &forger.lease(10).await).await;
    rig.finish(&id, &[&forger]).await;
    let (forged, expected) = (rig.service.report(&id).await.unwrap(), undisturbed(&tune));
    assert_ne!(forged.digest, expected.digest);
    assert_eq!((forged.run.audited, forged.run.warnings[0].code.as_str()), (false, "unaudited"));

    let trusted = rig.worker("trusted");
    eventually("the forger is caught", async || {
        trusted.work().await;
        is_in_quarantine(&forger).await
    })
    .await;
    rig.finish(&id, &[&trusted]).await;
    assert_eq!(rig.findings(&id).await, expected);
    assert!(rig.service.report(&id).await.unwrap().run.audited);
}

#[tokio::test]
async fn every_kind_of_impossible_record_is_rejected() {
    let database = Database::sqlite();
    let rig = Rig::open(&database.location).await;
    rig.submit(&games(1, "")).await;
    let worker = rig.worker("trusted");
    let ticket = &worker.lease(1).await[0];
    let honest = worker.play(ticket).await;
    fn cut(game: &mut GameRecord) {
        game.moves.pop();
        game.scores.pop();
    }
    let alterations: [fn(&mut GameRecord); 10] = [
        |game| game.moves[0] = MoveCode(u64::MAX),
        |game| game.result = if game.result == GameResult::A { GameResult::B } else { GameResult::A },
        |game| game.ending = "<script>".to_owned(),
        |game| game.scores.clear(),
        |game| game.opening_plies = 1000,
        |game| game.nodes = u64::MAX,
        |game| game.position = Some("/7/7/7/3K3/7/7/t6/".to_owned()),
        |game| (game.moves, game.scores) = (game.moves.repeat(2), game.scores.repeat(2)),
        |game| {
            cut(game);
            (game.result, game.ending) = (GameResult::Draw, PLY_CAP.to_owned());
        },
        |game| {
            cut(game);
            (game.result, game.ending, game.draw_cause) =
                (GameResult::A, FaultKind::Crash.ending().to_owned(), None);
            game.fault = Some(Fault { side: Side::B, kind: FaultKind::Crash, detail: String::new() });
        },
    ];
    let other_shapes =
        [Output::Games(Vec::new()), Output::Games([honest.games(); 2].concat()), Output::Proofs(Vec::new())];
    let outputs = alterations.map(|alter| altered(&honest, alter)).into_iter().chain(other_shapes);
    let results: Vec<_> = outputs.map(|output| worker.claim(ticket, &output)).collect();
    assert_eq!(worker.upload(&results).await, [Disposition::Rejected; 13]);
    assert_eq!(worker.upload(&[worker.claim(ticket, &honest)]).await, [Disposition::Stored]);
}
