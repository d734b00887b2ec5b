use std::net::SocketAddr;
use std::sync::Arc;

use bismar_coordinator::{Access, Action, Coordinator, Error, Peer, Service, Tls};
use bismar_proto::{Client, MAX_BATCH, MAX_MESSAGE_BYTES, Target, v1};
use futures_util::stream;
use prost::Message;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::{TlsConnector, rustls};
use tonic::Code;
use tonic::codec::CompressionEncoding;

use crate::database::Database;
use crate::rig::{ADMIN, Rig, eventually, games, target};

const ROLES: [&str; 4] = ["worker", "viewer", "submitter", "admin"];

/// Taken from the proto files, so that a new method cannot go untested.
fn methods() -> Vec<String> {
    let files = prost_types::FileDescriptorSet::decode(bismar_proto::DESCRIPTORS).unwrap().file;
    let services = files.iter().flat_map(|file| &file.service);
    services
        .flat_map(|service| {
            service.method.iter().map(|method| format!("/bismar.v1.{}/{}", service.name(), method.name()))
        })
        .collect()
}

fn roles_for(path: &str) -> &'static [&'static str] {
    match path.trim_start_matches("/bismar.v1.").split_once('/').unwrap() {
        ("WorkerService", _) => &["worker", "admin"],
        ("TokenService", _) | (_, "SetPriority" | "Delete" | "VoidWorker") => &["admin"],
        (_, "Submit" | "Pause" | "Resume" | "Cancel" | "Restart") => &["submitter", "admin"],
        _ => &["viewer", "submitter", "admin"],
    }
}

/// Sends one empty message.
async fn call(address: SocketAddr, token: Option<&str>, path: &str) -> Code {
    let mut grpc = tonic::client::Grpc::new(target(address, token).connection().unwrap());
    grpc.ready().await.unwrap();
    let codec = tonic_prost::ProstCodec::<(), ()>::default();
    let answer = grpc.streaming(tonic::Request::new(stream::iter([()])), path.parse().unwrap(), codec).await;
    answer.map_or_else(|status| status.code(), |_| Code::Ok)
}

async fn exchange(mut stream: impl AsyncRead + AsyncWrite + Unpin, request: &str, headers: &str) -> String {
    let host = if headers.contains("Host:") { "" } else { "Host: localhost:7420\r\n" };
    let request = format!("{request} HTTP/1.1\r\n{host}Connection: close\r\n{headers}\r\n\r\n");
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut answer = Vec::new();
    // The server may reset the connection once it has answered.
    let _ = stream.read_to_end(&mut answer).await;
    String::from_utf8(answer).unwrap()
}

async fn http(rig: &Rig, request: &str, headers: &str) -> u16 {
    exchange(TcpStream::connect(rig.address).await.unwrap(), request, headers).await[9..12].parse().unwrap()
}

async fn revoke(rig: &Rig, name: &str) {
    rig.admin
        .tokens()
        .revoke_token(v1::RevokeTokenRequest { name: name.to_owned(), force: false })
        .await
        .unwrap();
}

#[tokio::test]
async fn every_call_needs_a_live_token_with_the_right_role() {
    let database = Database::sqlite();
    let rig = Rig::with_tokens(&database.location).await;
    let revoked = rig.token("revoked", "admin", true).await;
    assert_eq!(call(rig.address, Some(&revoked), "/bismar.v1.TokenService/ListTokens").await, Code::Ok);
    revoke(&rig, "revoked").await;
    let reflection = "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo";
    assert!(methods().len() >= 24);
    for token in [None, Some("a guess"), Some(revoked.as_str())] {
        for path in methods().iter().map(String::as_str).chain([reflection]) {
            assert_eq!(call(rig.address, token, path).await, Code::Unauthenticated, "{path}");
        }
        let header = token.map(|token| format!("Authorization: Bearer {token}")).unwrap_or_default();
        assert_eq!(
            (http(&rig, "GET /metrics", &header).await, http(&rig, "GET /healthz", &header).await),
            (401, 200)
        );
        assert_eq!(call(rig.address, token, "/grpc.health.v1.Health/Check").await, Code::Ok);
    }
    for role in ROLES {
        let token = rig.token(role, role, false).await;
        for path in methods() {
            let code = call(rig.address, Some(&token), &path).await;
            let let_in = matches!(code, Code::Ok | Code::InvalidArgument | Code::NotFound);
            assert!(
                if roles_for(&path).contains(&role) { let_in } else { code == Code::PermissionDenied },
                "{role} {path}: {code}"
            );
        }
        let status = http(&rig, "GET /metrics", &format!("Authorization: Bearer {token}")).await;
        assert_eq!(status, if role == "worker" { 403 } else { 200 });
        assert_eq!(call(rig.address, Some(&token), reflection).await, Code::Ok);
    }
}

#[tokio::test]
async fn secrets_are_not_stored_and_a_revocation_reaches_every_coordinator() {
    let database = Database::sqlite();
    let (here, there) =
        (Rig::with_tokens(&database.location).await, Rig::with_tokens(&database.location).await);
    let (secret, list) =
        (here.token("guest", "viewer", false).await, "/bismar.v1.ExperimentService/ListExperiments");
    assert_eq!(call(there.address, Some(&secret), list).await, Code::Ok);
    revoke(&here, "guest").await;
    eventually("it is refused", async || {
        call(there.address, Some(&secret), list).await == Code::Unauthenticated
    })
    .await;
    here.stop().await;
    there.stop().await;
    let stored = String::from_utf8_lossy(&std::fs::read(&database.location).unwrap()).into_owned();
    assert!(stored.contains("guest") && !stored.contains(&secret) && !stored.contains(ADMIN));

    let changed = Coordinator::open(
        &database.location,
        Access::Tokens { admin: "a new secret for the admin".to_owned() },
    )
    .await;
    let rig = Rig::serve(changed.unwrap(), None).await;
    assert_eq!(call(rig.address, Some(ADMIN), list).await, Code::Unauthenticated);
    assert_eq!(call(rig.address, Some("a new secret for the admin"), list).await, Code::Ok);
}

#[tokio::test]
async fn another_sites_page_cannot_drive_an_open_coordinator() {
    let database = Database::sqlite();
    let rig = Rig::open(&database.location).await;
    for (request, headers, status) in [
        ("POST /page", "", 200),
        ("POST /page", "Origin: http://localhost:7420", 200),
        ("POST /page", "Host: [::1]:7420\r\nSec-Fetch-Site: same-origin", 200),
        ("GET /page", "Sec-Fetch-Site: cross-site", 200),
        ("POST /page", "Origin: http://other.example", 403),
        ("POST /page", "Origin: http://localhost:8000", 403),
        ("POST /page", "Origin: null", 403),
        ("POST /page", "Sec-Fetch-Site: same-site", 403),
        ("GET /page", "Host: rebound.example:7420", 403),
        ("GET /metrics", "Host: 127.0.0.1.rebound.example", 403),
    ] {
        assert_eq!(http(&rig, request, headers).await, status, "{request} {headers}");
    }
    let stream = TcpStream::connect(rig.address).await.unwrap();
    let headers = "Origin: http://other.example\r\nContent-Type: application/grpc";
    assert!(
        exchange(stream, "POST /bismar.v1.TokenService/ListTokens", headers).await.contains("grpc-status: 7")
    );
}

#[test]
fn off_loopback_a_token_is_required() {
    let access = |address: &str, token: Option<&str>| {
        Access::for_address(address.parse().unwrap(), token.map(str::to_owned))
    };
    assert!(matches!(access("[::1]:1", None), Ok(Access::Open)));
    assert!(
        matches!(access("127.0.0.1:1", Some("secret\n")), Ok(Access::Tokens { admin }) if admin == "secret")
    );
    for token in [None, Some(" ")] {
        assert!(
            matches!(access("0.0.0.0:1", token), Err(Error::Invalid(why)) if why.contains("BISMAR_TOKEN"))
        );
    }
}

#[tokio::test]
async fn one_tls_port_serves_grpc_and_http_one() {
    let (database, folder) = (Database::sqlite(), tempfile::tempdir().unwrap());
    let issued = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let (certificate, key) = (folder.path().join("cert.pem"), folder.path().join("key.pem"));
    std::fs::write(&certificate, format!("\u{feff}{}", issued.cert.pem().replace('\n', "\r\n"))).unwrap();
    std::fs::write(&key, issued.signing_key.serialize_pem()).unwrap();
    assert!(
        matches!(Tls::from_files(&key, &certificate), Err(Error::Invalid(why)) if why.contains("key.pem"))
    );
    let coordinator = Coordinator::open(&database.location, Access::Open).await.unwrap();
    let rig = Rig::serve(coordinator, Some(Tls::from_files(&certificate, &key).unwrap())).await;

    let secure = Target { ca_file: Some(certificate), ..Target::new(format!("https://{}", rig.address)) };
    assert_eq!(Service::remote(Client::new(&secure).unwrap()).list().await, Ok(vec![]));
    assert!(rig.service.list().await.is_err(), "it speaks no plain text");

    let mut roots = rustls::RootCertStore::empty();
    roots.add(issued.cert.der().clone()).unwrap();
    #[allow(deprecated, reason = "only one provider is built")]
    let mut config = rustls::ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    let stream = TcpStream::connect(rig.address).await.unwrap();
    let stream = TlsConnector::from(Arc::new(config)).connect(rig.address.ip().into(), stream).await.unwrap();
    assert!(
        exchange(stream, "GET /metrics", "")
            .await
            .contains("bismar_calls_total{method=\"ExperimentService/ListExperiments\"} 1")
    );
}

#[tokio::test]
async fn input_past_a_limit_is_refused() {
    let database = Database::sqlite();
    let rig = Rig::open(&database.location).await;
    let large = || {
        stream::iter([v1::SubmitRequest {
            pieces: vec![v1::Piece { data: vec![0; MAX_MESSAGE_BYTES], more: false }],
            text: None,
        }])
    };
    for mut service in
        [rig.admin.experiments(), rig.admin.experiments().send_compressed(CompressionEncoding::Zstd)]
    {
        let refusal = Error::from(service.submit(large()).await.unwrap_err());
        assert!(
            refusal.is_bad_input() && refusal.to_string().contains(&MAX_MESSAGE_BYTES.to_string()),
            "{refusal}"
        );
    }
    let mut worker = rig.worker("w");
    let request = v1::RenewRequest { worker: Some(worker.info.clone()), leases: vec![vec![]; MAX_BATCH + 1] };
    assert_eq!(worker.client.workers().renew(request).await.unwrap_err().code(), Code::InvalidArgument);
    worker.info.name = "w".repeat(257);
    assert_eq!(worker.ask(1).await.unwrap_err().code(), Code::InvalidArgument);

    let mut submission = games(1, "");
    submission.blobs.clear();
    assert!(matches!(rig.service.submit(submission).await, Err(Error::Invalid(_))));
    assert_eq!(
        rig.admin.submit(b"{}".into(), vec![], String::new()).await.unwrap_err().code(),
        Code::InvalidArgument
    );
    assert_eq!(rig.service.list().await, Ok(vec![]));
}

#[tokio::test]
async fn an_untrusted_token_is_held_to_its_rate() {
    let database = Database::sqlite();
    let coordinator =
        Coordinator::open(&database.location, Access::Tokens { admin: ADMIN.to_owned() }).await.unwrap();
    let rig = Rig::serve(coordinator.clone(), None).await;
    let (secret, peer) =
        (rig.token("eager", "viewer", false).await, Peer { address: rig.address, tls: false });
    let mut passed = 0;
    while coordinator.authorize(Some(&secret), Action::View, peer).await.err() != Some(Error::RateLimited) {
        passed += 1;
        assert!(passed < 1_000_000);
    }
    assert!(passed >= 2000 && coordinator.authorize(Some(ADMIN), Action::View, peer).await.is_ok());
}
