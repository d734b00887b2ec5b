//! Tokens, TLS and the audit, as an operator meets them.

use std::process::Command;

use bismar_arena::{ArenaError, Host};
use bismar_test_support::process::{finish, refuses, succeeds};
use bismar_ticket::{Job, Output, Ticket};

use crate::harness::{Guest, Lab, Server, balance, client, eventually};

const ADMIN: &str = "the-first-admins-own-long-token";

pub fn guarded(lab: &Lab) -> Server {
    lab.serve_with(lab.serve_command("bismar.db").env("BISMAR_TOKEN", ADMIN))
}

pub fn create_token(server: &Server, args: &[&str]) -> String {
    succeeds(server.command(&["token", "create"]).args(args)).trim().to_owned()
}

/// Legal games, but not the ticket's.
fn forge_legally(ticket: &Ticket, host: &dyn Host) -> Result<Output, ArenaError> {
    let mut other = ticket.clone();
    if let Job::Play(play) = &mut other.job {
        play.seed ^= 1;
    }
    bismar_arena::run(&other, host)
}

fn forge_illegally(ticket: &Ticket, host: &dyn Host) -> Result<Output, ArenaError> {
    let mut games = bismar_arena::run(ticket, host)?.games().to_vec();
    games.iter_mut().for_each(|game| game.moves.swap(0, 1));
    Ok(Output::Games(games))
}

#[test]
fn off_loopback_a_coordinator_needs_a_token_to_start() {
    let lab = Lab::new();
    for token in [None, Some(""), Some(" ")] {
        let mut serve = lab.command(&["serve", "--listen", "0.0.0.0:0"]);
        let mut process = lab.spawn(serve.envs(token.map(|token| ("BISMAR_TOKEN", token))));
        process.await_exit(2);
        assert!(process.log().contains("BISMAR_TOKEN"));
    }
    assert!(!lab.path().join("bismar.db").exists());
}

#[test]
fn a_token_works_in_its_role_until_it_is_revoked_and_is_never_logged() {
    let lab = Lab::new();
    let server = guarded(&lab);
    let secret = create_token(&server, &["laptop", "--role", "worker", "--trusted"]);
    let as_laptop = |args: &[&str]| finish(server.command(args).env("BISMAR_TOKEN", &secret), 1).1;
    assert!(as_laptop(&["list"]).contains("worker"));
    assert!(finish(server.command(&["list"]).env_remove("BISMAR_TOKEN"), 1).1.contains("token"));
    refuses(&mut server.command(&["token", "revoke", "nobody"]));

    // As Windows PowerShell would save it.
    let utf16: Vec<u8> = format!("\u{feff}{secret}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    lab.write("token", utf16);
    lab.write("few.toml", balance(1, 4));
    let mut worker =
        lab.spawn(lab.worker_command(&server.url).args(["--token-file", "token"]).env("BISMAR_LOG", "debug"));
    server.await_report(&server.submit("few.toml"));

    assert_eq!(server.json(&["token", "revoke", "laptop"])["state"], "revoked");
    lab.write("more.toml", balance(2, 1000));
    server.submit("more.toml");
    worker.await_exit(1);
    assert!(worker.log().contains("revoked"));
    let shown =
        [worker.log(), server.process.log(), succeeds(&mut server.command(&["token", "list"]))].concat();
    assert!(shown.contains("laptop") && !shown.contains(&secret) && !shown.contains(ADMIN));
}

#[test]
fn a_forger_is_caught_and_leaves_no_trace() {
    for forge in [forge_legally, forge_illegally] {
        let lab = Lab::new();
        let server = guarded(&lab);
        lab.write("some.toml", balance(1, 60));
        let [honest, forger] =
            ["honest", "forger"].map(|name| create_token(&server, &[name, "--role", "worker"]));
        let judge = create_token(&server, &["judge", "--role", "worker", "--trusted"]);
        let mut forger = Guest::start(client(&server.url, Some(&forger)), Guest::settings(forge));
        let has_joined = |count| server.json(&["workers"]).as_array().unwrap().len() >= count;
        eventually("the forger", || has_joined(1).then_some(()));
        let id = server.submit("some.toml");
        let _others = [honest, judge]
            .map(|token| lab.spawn(lab.worker_command(&server.url).env("BISMAR_TOKEN", token)));

        assert!(forger.await_end().unwrap_err().to_string().contains("quarantine"));
        let expected = lab.undisturbed("some.toml");
        eventually("the honest report", || (server.await_report(&id) == expected).then_some(()));
        assert_eq!(server.json(&["token", "release", "forger"])["state"], "active");
    }
}

#[test]
fn verify_tells_honest_results_from_forged_ones() {
    let lab = Lab::new();
    let server = lab.serve("bismar.db");
    lab.write("honest.toml", balance(1, 20));
    lab.write("forged.toml", balance(2, 6));
    let play = |file, play| {
        let id = server.submit(file);
        assert!(refuses(&mut server.command(&["verify", &id])).contains("only a finished experiment"));
        let mut guest = Guest::start(client(&server.url, None), Guest::settings(play));
        server.await_report(&id);
        guest.stop();
        id
    };
    let (honest, forged) = (play("honest.toml", bismar_arena::run), play("forged.toml", forge_legally));

    let all = server.json(&["verify", &honest, "--share", "100%"]);
    assert_eq!((&all["replayed"], &all["report_agrees"]), (&20.into(), &true.into()));
    let half = server.json(&["verify", &honest, "--db", "bismar.db", "--share", "0.5", "--seed", "1"]);
    assert!((1..20).contains(&half["replayed"].as_u64().unwrap()), "{half}");
    assert!(
        finish(&mut server.command(&["verify", &forged, "--share", "1"]), 1).0.contains("0 agree, 6 differ")
    );
}

#[test]
fn tls_carries_grpc_to_those_who_trust_its_certificate() {
    let lab = Lab::new();
    let [ours, other] =
        [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap());
    lab.write("cert.pem", ours.cert.pem());
    lab.write("key.pem", ours.signing_key.serialize_pem());
    lab.write("other.pem", other.cert.pem());
    lab.write("few.toml", balance(1, 4));
    let tls = |key| ["--tls-cert", "cert.pem", "--tls-key", key];
    assert!(refuses(lab.serve_command("bismar.db").args(tls("other.pem"))).contains("other.pem"));

    let server =
        lab.serve_with(lab.serve_command("bismar.db").args(tls("key.pem")).env("BISMAR_TOKEN", ADMIN));
    assert!(server.url.starts_with("https://"));
    let _worker = lab.spawn(server.command(&["worker", "--threads", "1"]).env("BISMAR_CA_FILE", "cert.pem"));
    assert_eq!(server.json(&["submit", "few.toml", "--wait", "--ca-file", "cert.pem"])["games"], 4);
    assert!(finish(&mut server.command(&["list", "--ca-file", "other.pem"]), 1).1.contains("certificate"));
    finish(&mut server.command(&["list", "--server", &server.url.replace("https", "http")]), 1);
}

#[test]
#[ignore = "needs curl"]
fn tls_carries_pages_by_http_1() {
    let lab = Lab::new();
    let ours = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    lab.write("cert.pem", ours.cert.pem());
    lab.write("key.pem", ours.signing_key.serialize_pem());
    let server = lab.serve_with(lab.serve_command("bismar.db").args([
        "--tls-cert",
        "cert.pem",
        "--tls-key",
        "key.pem",
    ]));
    let mut curl = Command::new("curl");
    curl.current_dir(lab.path()).args(["--http1.1", "--noproxy", "*", "--fail", "--cacert", "cert.pem"]);
    succeeds(curl.arg(format!("{}/healthz", server.url)));
}

#[test]
#[ignore = "needs openssl"]
fn a_certificate_of_openssl_is_trusted_by_those_who_have_it() {
    let lab = Lab::new();
    for name in ["ours", "other"] {
        let words =
            format!("req -x509 -newkey rsa:2048 -nodes -subj /CN=bismar -keyout {name}.key -out {name}.pem");
        succeeds(Command::new("openssl").current_dir(lab.path()).args(words.split(' ')));
    }
    let server = lab.serve_with(lab.serve_command("bismar.db").args([
        "--tls-cert",
        "ours.pem",
        "--tls-key",
        "ours.key",
    ]));
    assert_eq!(server.json(&["list", "--ca-file", "ours.pem"]), serde_json::json!([]));
    let (_, refusal) = finish(&mut server.command(&["list", "--ca-file", "other.pem"]), 1);
    assert!(refusal.contains("cannot trust") && refusal.contains("openssl req -x509"), "{refusal}");
}

#[test]
fn the_last_admin_is_revoked_only_by_force() {
    let lab = Lab::new();
    let server = guarded(&lab);
    let first = server.json(&["token", "list"])[0]["name"].as_str().unwrap().to_owned();
    assert!(refuses(&mut server.command(&["token", "revoke", &first])).contains("the last admin"));
    let heir = create_token(&server, &["heir", "--role", "admin"]);
    assert_eq!(server.json(&["token", "revoke", &first])["state"], "revoked");
    assert!(
        refuses(server.command(&["token", "revoke", "heir"]).env("BISMAR_TOKEN", &heir)).contains("--force")
    );
    succeeds(server.command(&["token", "revoke", "heir", "--force"]).env("BISMAR_TOKEN", &heir));
    finish(server.command(&["list"]).env("BISMAR_TOKEN", &heir), 1);
}
