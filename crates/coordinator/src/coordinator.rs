//! Puts the parts together.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bismar_experiment::Submission;
use bismar_proto::{LOCAL_CALLER, v1};
use bismar_store::{ExperimentKey, Store};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::access::Gate;
use crate::batch::Batcher;
use crate::count::Counter;
use crate::health::Health;
use crate::lease::{self, Renewals};
use crate::metrics::Metrics;
use crate::queue::Queue;
use crate::roster::Roster;
use crate::schedule::{self, Dispatcher};
use crate::server::{self, ExperimentRpc, Front, TokenRpc, WorkerRpc};
use crate::service::Local;
use crate::upkeep::Upkeep;
use crate::upload::{Blame, Uploads};
use crate::{Access, Action, Caller, Error, Peer, Result, Service, Tls};

/// A struct of the variables that its fields are named for. It shares those before the `;`, and owns the rest.
macro_rules! wire {
    ($part:ident { $($shared:ident),* $(; $($own:ident),*)? }) => {
        $part { $($shared: $shared.clone(),)* $($($own),*)? }
    };
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Coordinator {
    local: Arc<Local>,
    gate: Arc<Gate>,
    /// The only experiment to work on, if there is one.
    dedicated: Arc<OnceLock<ExperimentKey>>,
}

impl Coordinator {
    /// Opens a SQLite file or a `postgres://` URL. Nothing is scheduled or counted until [`Self::serve`].
    pub async fn open(database: &str, access: Access) -> Result<Self> {
        let store = Store::open(database).await?;
        let gate = Arc::new(Gate::new(store.clone(), access).await?);
        Ok(Coordinator { local: Arc::new(Local::new(store)), gate, dedicated: Arc::default() })
    }

    /// Submits an experiment and works on no other once it serves, for a process that has the database to itself.
    /// Whatever an earlier process had leased is free at once. `builds` are those of its worker's outside engines.
    pub async fn dedicate(&self, submission: Submission, builds: Vec<String>) -> Result<v1::Experiment> {
        let local = &self.local;
        let listed = submission.plan.outside_engines().into_iter().chain(builds);
        let engines = listed.chain([crate::builds::sent_by(LOCAL_CALLER)]).collect();
        let id = local.submit_for(submission, engines).await?.id;
        let row = local.row(&id).await?;
        self.dedicated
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
        Service::local(self.local.clone())
    }

    /// Submits in the name of the caller's token, without a check of its role.
    pub async fn submit(&self, caller: &Caller, submission: Submission) -> Result<v1::Experiment> {
        self.local.submit_as(caller.token_name(), submission).await
    }

    /// The file that an experiment was last submitted as, if it was kept.
    pub async fn submitted_text(&self, id: &str) -> Result<Option<String>> {
        self.local.text(id).await
    }

    /// Whether calls need no token.
    pub fn is_open(&self) -> bool {
        self.gate.is_open()
    }

    /// Checks a token, its role and its request rate.
    pub async fn authorize(&self, secret: Option<&str>, action: Action, peer: Peer) -> Result<Caller> {
        self.gate.identify(secret, peer).await?.allowed_to(action)
    }

    /// Schedules, counts, and serves gRPC, `/healthz`, `/metrics` and `site` on one port until `shutdown`.
    pub async fn serve(
        &self,
        listener: TcpListener,
        site: axum::Router,
        tls: Option<Tls>,
        shutdown: CancellationToken,
    ) -> Result<()> {
        let address = listener.local_addr().map_err(|error| Error::Internal(error.to_string()))?;
        if self.is_open() {
            Access::for_address(address, None)?;
        }
        let roster = Arc::new(Roster::default());
        let (mut tasks, front) = self.start(site, &roster);
        let stopping = front.stopping.clone();
        let served = tokio::select! {
            () = server::serve(Arc::new(front), listener, tls, shutdown) => Ok(()),
            // Better to stop, and be started again, than to go on with a task missing.
            ended = tasks.join_next() => Err(Error::Internal(format!("a task of the coordinator ended: {ended:?}"))),
        };
        stopping.cancel();
        tasks.shutdown().await;
        let last_news = roster.flush(&self.local.store, Duration::ZERO);
        let _ = tokio::time::timeout(Duration::from_secs(2), last_news).await;
        served
    }

    /// Leaves a SQLite database in its one file.
    pub async fn close(&self) {
        let _ = tokio::time::timeout(Duration::from_secs(10), self.local.store.close()).await;
    }

    /// Starts the tasks, and gives them with what answers requests.
    fn start(&self, site: axum::Router, roster: &Arc<Roster>) -> (JoinSet<()>, Front) {
        let Coordinator { local, gate, dedicated } = self;
        let (Local { store, views, signals }, only) = (&**local, dedicated.get().copied());
        let (queue, renewals) = (Arc::new(Queue::default()), Arc::new(Renewals::default()));
        let (health, metrics) = (Arc::new(Health::default()), Arc::new(Metrics::default()));
        let (commits, stopping) = (Batcher::default(), CancellationToken::new());
        let checkers = Semaphore::new(std::thread::available_parallelism().map_or(2, usize::from));

        let blame = wire!(Blame { store, signals, queue, roster, gate, metrics });
        let uploads = Arc::new(
            wire!(Uploads { store, views, signals, queue, roster, metrics; blame, commits, checkers }),
        );
        let mut tasks = JoinSet::new();
        tasks.spawn(wire!(Counter { store, views, signals, queue, roster, metrics; only }).run());
        tasks.spawn(schedule::run(wire!(Dispatcher { store, signals, queue, metrics })));
        tasks
            .spawn(wire!(Upkeep { store, views, signals, queue, roster, gate, health, metrics; only }).run());
        tasks.spawn(uploads.clone().commit_all());
        tasks.spawn(lease::renew_all(store.clone(), renewals.clone()));

        let workers = wire!(WorkerRpc { local, queue, roster, uploads, renewals, stopping });
        let (experiments, tokens) =
            (wire!(ExperimentRpc { local, stopping }), wire!(TokenRpc { store, gate }));
        let grpc = server::grpc(workers, experiments, tokens, &health);
        let pages = site.merge(server::probes(health, gate.clone(), metrics.clone()));
        (tasks, wire!(Front { gate, metrics, stopping; grpc, pages }))
    }
}
