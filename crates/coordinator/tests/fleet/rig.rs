use std::net::SocketAddr;
use std::time::{Duration, Instant};

use bismar_coordinator::{Access, Coordinator, Error, Service, Tls};
use bismar_experiment::{Report, Run, State, Submission};
use bismar_input::Source;
use bismar_proto::{Client, Target, v1};
use bismar_ticket::Hash;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::worker::{Supplies, Worker};

pub const ADMIN: &str = "the first admin's long secret";
/// Only a hung test comes near it, however loaded the machine.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Rig {
    pub address: SocketAddr,
    /// Over gRPC, as an admin.
    pub service: Service,
    pub admin: Client,
    coordinator: Coordinator,
    shutdown: CancellationToken,
    serving: JoinHandle<Result<(), Error>>,
}

impl Rig {
    pub async fn open(location: &str) -> Rig {
        Rig::serve(Coordinator::open(location, Access::Open).await.unwrap(), None).await
    }

    pub async fn with_tokens(location: &str) -> Rig {
        Rig::serve(
            Coordinator::open(location, Access::Tokens { admin: ADMIN.to_owned() }).await.unwrap(),
            None,
        )
        .await
    }

    pub async fn serve(coordinator: Coordinator, tls: Option<Tls>) -> Rig {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, shutdown) = (listener.local_addr().unwrap(), CancellationToken::new());
        let site = axum::Router::new().route("/page", axum::routing::any(async || "a page"));
        let (server, stop) = (coordinator.clone(), shutdown.clone());
        let serving = tokio::spawn(async move { server.serve(listener, site, tls, stop).await });
        let admin = Client::new(&target(address, Some(ADMIN).filter(|_| !coordinator.is_open()))).unwrap();
        Rig { address, service: Service::remote(admin.clone()), admin, coordinator, shutdown, serving }
    }

    pub async fn stop(self) {
        self.shutdown.cancel();
        self.serving.await.unwrap().unwrap();
        self.coordinator.close().await;
    }

    pub async fn submit(&self, submission: &Submission) -> String {
        self.service.submit(submission.clone()).await.unwrap().id
    }

    pub async fn token(&self, name: &str, role: &str, trusted: bool) -> String {
        let request = v1::CreateTokenRequest { name: name.to_owned(), role: role.to_owned(), trusted };
        self.admin.tokens().create_token(request).await.unwrap().into_inner().secret
    }

    pub fn worker(&self, name: &str) -> Worker {
        Worker::new(self.admin.clone(), name)
    }

    /// A worker with an untrusted token of its own.
    pub async fn volunteer(&self, name: &str) -> Worker {
        let secret = self.token(name, "worker", false).await;
        Worker::new(Client::new(&target(self.address, Some(&secret))).unwrap(), name)
    }

    pub async fn state(&self, id: &str) -> String {
        self.service.experiment(id).await.unwrap().state
    }

    /// Has the workers take turns until the experiment is finished. Gives the number of tickets done.
    pub async fn finish(&self, id: &str, workers: &[&Worker]) -> usize {
        let mut done = 0;
        eventually("the experiment finishes", async || {
            for worker in workers {
                done += worker.work().await;
            }
            self.state(id).await == "finished"
        })
        .await;
        done
    }

    /// The report, but for what concerns the fleet.
    pub async fn findings(&self, id: &str) -> Report {
        Report { run: Run::default(), ..self.service.report(id).await.unwrap() }
    }
}

pub fn target(address: SocketAddr, token: Option<&str>) -> Target {
    Target { url: address.to_string(), token: token.map(str::to_owned), ca_file: None }
}

pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let began = Instant::now();
    while !holds().await {
        assert!(began.elapsed() < PATIENCE, "waited in vain until {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

pub fn brandubh(keys: &str) -> Submission {
    let text = format!("variant = \"brandubh\"\nnodes = 100\nmax_plies = 60\n{keys}");
    bismar_experiment::load_text(&Source::new("test.toml", text).unwrap()).unwrap()
}

/// A balance experiment that plays all its games, and nothing else.
pub fn games(count: u64, more: &str) -> Submission {
    brandubh(&format!(
        "kind = \"balance\"\nweights = 'shipped'\nmax_games = {count}\nstop_early = false\nproofs = false\n{more}"
    ))
}

/// The report that comes of doing each ticket in order, with no coordinator.
pub fn undisturbed(submission: &Submission) -> Report {
    let (plan, mut supplies) =
        (&submission.plan, Supplies { blobs: submission.blobs.clone(), ..Supplies::default() });
    let mut state = State::new(plan);
    while let Some(open) = state.open_streams().first().copied() {
        let output =
            bismar_arena::run(&state.ticket(plan, open.stream, open.counted).unwrap(), &supplies).unwrap();
        let derived = state.fold(plan, open.stream, &output).unwrap();
        let blobs = output.blob().map(<[u8]>::to_vec).into_iter().chain(derived);
        supplies.blobs.extend(blobs.map(|blob| (Hash::of(&blob), blob)));
        supplies.results.entry(open.stream).or_default().push(output);
    }
    state.report(plan)
}
