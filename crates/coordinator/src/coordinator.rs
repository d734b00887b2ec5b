use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bismar_experiment::Submission;
use bismar_proto::v1;
use bismar_store::{ExperimentKey, NewResult, Store, Stored, WorkerId};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::access::Gate;
use crate::batch::Batcher;
use crate::lease::{self, Lease};
use crate::metrics::Metrics;
use crate::roster::Roster;
use crate::schedule::{self, Desk};
use crate::service::Local;
use crate::upkeep::{self, Health};
use crate::{Access, Action, Caller, Error, Peer, Result, Service, Tls, count, server, upload};

const COMMIT_PERIOD: Duration = Duration::from_millis(80);
const RENEWAL_PERIOD: Duration = Duration::from_millis(100);

/// Cheap to clone.
#[derive(Clone)]
pub struct Coordinator(Arc<Shared>);

/// What the tasks and the calls of one coordinator share.
pub(crate) struct Shared {
    pub local: Arc<Local>,
    pub gate: Gate,
    pub roster: Roster,
    pub desk: Desk,
    pub health: Health,
    pub metrics: Metrics,
    pub commits: Batcher<NewResult, Stored>,
    pub renewals: Batcher<(Lease, WorkerId), bool>,
    /// Bounds the threads that replay uploads.
    pub checkers: tokio::sync::Semaphore,
    /// The only experiment to work on, if there is one.
    pub dedicated: OnceLock<ExperimentKey>,
    /// Ends the calls that wait for news.
    pub stopping: CancellationToken,
}

impl Coordinator {
    /// Opens a SQLite file or a `postgres://` URL. Nothing is scheduled or counted until [`Self::serve`].
    pub async fn open(database: &str, access: Access) -> Result<Self> {
        let store = Store::open(database).await?;
        Ok(Coordinator(Arc::new(Shared {
            gate: Gate::new(store.clone(), access).await?,
            local: Arc::new(Local::new(store)),
            roster: Roster::default(),
            desk: Desk::default(),
            health: Health::default(),
            metrics: Metrics::default(),
            commits: Batcher::default(),
            renewals: Batcher::default(),
            checkers: tokio::sync::Semaphore::new(
                std::thread::available_parallelism().map_or(2, usize::from),
            ),
            dedicated: OnceLock::new(),
            stopping: CancellationToken::new(),
        })))
    }

    /// Submits an experiment and works on no other, for a process that has the database to itself.
    /// Whatever an earlier process had leased is free at once. `builds` are those of its worker's outside engines.
    pub async fn dedicate(&self, submission: Submission, builds: Vec<String>) -> Result<v1::Experiment> {
        let local = &self.0.local;
        let engines = submission.plan.outside_engines().into_iter().chain(builds).collect();
        let id = local.submit_for(submission, engines).await?.id;
        let row = local.row(&id).await?;
        self.0
            .dedicated
            .set(row.key)
            .map_err(|_| Error::Conflict("the coordinator has its experiment".to_owned()))?;
        local.store.free_leases(row.key).await?;
        if row.status == bismar_store::Status::Finished {
            local.experiment(&id).await
        } else {
            local.resume(&id).await
        }
    }

    /// Reads and steers without a check of any role.
    pub fn service(&self) -> Service {
        Service::local(self.0.local.clone())
    }

    /// Whether calls need no token.
    pub fn is_open(&self) -> bool {
        self.0.gate.is_open()
    }

    /// Checks a token, its role and its request rate.
    pub async fn authorize(&self, secret: Option<&str>, action: Action, peer: Peer) -> Result<Caller> {
        self.0.gate.identify(secret, peer).await?.allowed_to(action)
    }

    /// Schedules, counts, and serves gRPC, `/healthz`, `/metrics` and `site` on one port until `shutdown`.
    pub async fn serve(
        &self,
        listener: TcpListener,
        site: axum::Router,
        tls: Option<Tls>,
        shutdown: CancellationToken,
    ) -> Result<()> {
        let shared = &self.0;
        let address = listener.local_addr().map_err(|error| Error::Internal(error.to_string()))?;
        if self.is_open() {
            Access::for_address(address, None)?;
        }
        let mut tasks = tokio::task::JoinSet::new();
        tasks.spawn(count::run(shared.clone()));
        tasks.spawn(schedule::run(shared.clone()));
        tasks.spawn(upkeep::run(shared.clone()));
        tasks.spawn(commit_results(shared.clone()));
        tasks.spawn(renew_leases(shared.clone()));
        let served = tokio::select! {
            () = server::run(shared, listener, site, tls, shutdown) => Ok(()),
            // Better to stop, and be started again, than to go on with a task missing.
            ended = tasks.join_next() => Err(Error::Internal(format!("a task of the coordinator ended: {ended:?}"))),
        };
        shared.stopping.cancel();
        tasks.shutdown().await;
        let last_news = shared.roster.flush(&shared.local.store, Duration::ZERO);
        let _ = tokio::time::timeout(Duration::from_secs(2), last_news).await;
        served
    }

    /// Leaves a SQLite database in its one file.
    pub async fn close(&self) {
        let _ = tokio::time::timeout(Duration::from_secs(10), self.0.local.store.close()).await;
    }
}

async fn commit_results(shared: Arc<Shared>) {
    shared.commits.run(COMMIT_PERIOD, |results| upload::commit(&shared, results)).await;
}

async fn renew_leases(shared: Arc<Shared>) {
    shared.renewals.run(RENEWAL_PERIOD, |leases| lease::hold(&shared.local.store, leases, true)).await;
}
