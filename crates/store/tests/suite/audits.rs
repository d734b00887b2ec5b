use bismar_store::{AuditId, FIRST_AUDITS, Opinion, Sample, Settlement, Standing, Status, Stored};

use crate::*;

on_both_databases!(
    a_new_tokens_first_results_and_chosen_ones_are_audited,
    a_third_token_settles_a_disagreement,
    a_wrong_auditor_is_the_one_in_quarantine,
    voiding_reopens_every_experiment_that_used_the_token,
    a_token_is_revoked_for_good,
);

async fn token(store: &Store, name: &str) -> TokenId {
    store.create_token(name, blob(name).0, "worker", false).await.unwrap().unwrap().id
}

async fn standing(store: &Store, name: &str) -> (Standing, u64, u64) {
    let token = store.token(blob(name).0).await.unwrap().unwrap();
    (token.standing, token.audits_passed, token.audits_failed)
}

fn untrusted(key: ExperimentKey, number: u64, token: TokenId, chosen: bool) -> NewResult {
    NewResult {
        token,
        sample: Some(Sample { ticket: vec![number as u8], chosen }),
        ..result(key, number, "claimed")
    }
}

async fn opine(store: &Store, audit: AuditId, token: TokenId, found: Option<&str>) -> Settlement {
    store.lease_audits(&[(audit, token, WorkerId(token.0))]).await.unwrap();
    let digest = found.map(|text| blob(text).0);
    store.give_opinion(Opinion { audit, token, trusted: token == TokenId::NONE, digest }).await.unwrap()
}

/// An open audit of a result of the token `suspect`.
async fn with_audit(location: &str) -> (Store, TokenId, AuditId) {
    let (store, key) = with_experiment(location).await;
    let suspect = token(&store, "suspect").await;
    store.add_results(&[untrusted(key, 0, suspect, false)]).await.unwrap();
    let audit = store.open_audits(Some(key)).await.unwrap()[0].id;
    (store, suspect, audit)
}

async fn a_new_tokens_first_results_and_chosen_ones_are_audited(location: &str) {
    let (store, key) = with_experiment(location).await;
    let guest = token(&store, "guest").await;
    for numbers in [0..15, 10..50] {
        store
            .add_results(&Vec::from_iter(numbers.map(|number| untrusted(key, number, guest, number == 40))))
            .await
            .unwrap();
    }
    let audits = store.open_audits(None).await.unwrap();
    assert_eq!(audits.len() as u64, FIRST_AUDITS + 1);
    let last = audits.last().unwrap();
    assert_eq!(
        (last.experiment.as_str(), &last.heard, last.leased),
        ("abc", &BTreeSet::from([guest]), false)
    );

    let claim =
        async |token| store.lease_audits(&[(last.id, token, WorkerId(5))]).await.unwrap().remove(&last.id);
    assert_eq!(
        [claim(guest).await, claim(TokenId::NONE).await, claim(TokenId::NONE).await],
        [None, Some(vec![40]), None]
    );
    assert_eq!(
        store.hold_audits(&[(last.id, WorkerId(5)), (last.id, WorkerId(6))], true).await.unwrap().len(),
        1
    );
    assert!(store.open_audits(None).await.unwrap().last().unwrap().leased);
    store.hold_audits(&[(last.id, WorkerId(5))], false).await.unwrap();
    assert!(claim(TokenId::NONE).await.is_some(), "it was handed back");
    meddle(location, "UPDATE audits SET held_until = 1").await;
    store.hold_audits(&[(last.id, WorkerId(5))], true).await.unwrap();
    assert!(claim(TokenId::NONE).await.is_some(), "it was held for too long");
    assert_eq!(
        opine(&store, last.id, TokenId::NONE, Some("claimed")).await,
        Settlement::Settled { wrong: vec![] }
    );
    assert_eq!(standing(&store, "guest").await, (Standing::Active, 1, 0));
}

async fn a_third_token_settles_a_disagreement(location: &str) {
    let (store, suspect, audit) = with_audit(location).await;
    let [failing, second, third] =
        [token(&store, "failing").await, token(&store, "second").await, token(&store, "third").await];
    assert_eq!(opine(&store, audit, suspect, Some("claimed")).await, Settlement::NotAsked);
    assert_eq!(opine(&store, audit, failing, None).await, Settlement::Open);
    assert_eq!(opine(&store, audit, second, Some("true")).await, Settlement::Open);
    assert_eq!(opine(&store, audit, second, Some("true")).await, Settlement::NotAsked);
    assert_eq!(opine(&store, audit, third, Some("true")).await, Settlement::Settled { wrong: vec![suspect] });
    assert_eq!(standing(&store, "suspect").await, (Standing::Quarantined, 0, 1));
    assert_eq!(standing(&store, "failing").await, (Standing::Active, 0, 0));
    assert_eq!(store.audit_ticket(audit).await.unwrap(), None);
}

async fn a_wrong_auditor_is_the_one_in_quarantine(location: &str) {
    let (store, _, audit) = with_audit(location).await;
    let liar = token(&store, "liar").await;
    assert_eq!(opine(&store, audit, liar, Some("slander")).await, Settlement::Open);
    assert_eq!(
        opine(&store, audit, TokenId::NONE, Some("claimed")).await,
        Settlement::Settled { wrong: vec![liar] }
    );
    assert_eq!(standing(&store, "suspect").await, (Standing::Active, 1, 0));
    assert_eq!(store.running().await.unwrap()[0].revision, 0);
}

async fn voiding_reopens_every_experiment_that_used_the_token(location: &str) {
    let (store, key) = with_experiment(location).await;
    let (borrower, bystander) =
        (add_experiment(&store, "borrower").await, add_experiment(&store, "bystander").await);
    let forger = token(&store, "forger").await;
    let results = [
        untrusted(key, 0, forger, true),
        result(borrower, 0, "x"),
        result(key, 1, "honest"),
        result(bystander, 1, "x"),
    ];
    store.add_results(&results).await.unwrap();
    assert_eq!(store.open_audits(Some(borrower)).await.unwrap().len(), 1);
    let row = async |key| store.experiment(key).await.unwrap().unwrap();
    store.finish(key, row(key).await.stamp, b"forged".into(), "passed", "1").await.unwrap();
    let stamp = row(bystander).await.stamp;

    store.quarantine(forger, "evidence").await.unwrap();
    for (key, revision) in [(key, 1), (borrower, 1), (bystander, 0)] {
        assert_eq!((row(key).await.status, row(key).await.revision), (Status::Running, revision));
    }
    assert_ne!(row(bystander).await.stamp, stamp, "a count that had read a voided result must fail");
    assert_eq!(
        Vec::from_iter(store.answers_to(vec![ticket(0), ticket(1)]).await.unwrap().into_keys()),
        [ticket(1)]
    );
    assert_eq!(store.report(key, 0).await.unwrap().unwrap(), b"forged");
    assert_eq!(store.open_audits(None).await.unwrap(), []);

    let again = [untrusted(key, 0, forger, true), result(key, 0, "true")];
    assert_eq!(store.add_results(&again).await.unwrap(), [Stored::Refused, Stored::New]);
    assert!(
        store.outputs(key, 7, 0..1).await.unwrap().is_empty(),
        "the old revision's place may be another ticket's now"
    );
    store.release_token("forger").await.unwrap().unwrap();
    assert_eq!(store.answers_to(vec![ticket(0)]).await.unwrap()[&ticket(0)].output, b"true");
}

async fn a_token_is_revoked_for_good(location: &str) {
    let store = Store::open(location).await.unwrap();
    let id = token(&store, "guest").await;
    assert_eq!(store.create_token("guest", ticket(1), "admin", true).await.unwrap(), None);
    let stamp = store.access_stamp().await.unwrap();
    store.revoke_token("guest").await.unwrap().unwrap();
    assert_ne!(store.access_stamp().await.unwrap(), stamp);
    store.quarantine(id, "evidence").await.unwrap();
    assert_eq!(store.release_token("guest").await.unwrap(), None);
    assert_eq!(store.replace_secret("guest", blob("guest").0).await.unwrap(), None);
    assert_eq!(standing(&store, "guest").await.0, Standing::Revoked);
}
