//! Real processes on loopback. Tests wait for conditions and never for a time, so load only slows them.

mod daemon;
mod disk;
mod guest;
mod postgres;
mod proxy;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use bismar_coordinator::Service;
use bismar_proto::{Client, Target, v1};
use bismar_test_support::process;
use serde_json::Value;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Connection, FromRow};
use tempfile::TempDir;
use tokio::runtime::Runtime;

pub use daemon::Daemon;
pub use disk::SmallDisk;
pub use guest::{Guest, Witness};
pub use postgres::Postgres;
pub use proxy::Proxy;

pub const BINARY: &str = env!("CARGO_BIN_EXE_bismar");

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(240);

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap()
});

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    RUNTIME.block_on(future)
}

pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match look() {
            Some(found) => return found,
            None if started.elapsed() > PATIENCE => panic!("waited in vain for {what}"),
            None => std::thread::sleep(
                (started.elapsed() / 20).clamp(Duration::from_millis(10), Duration::from_millis(250)),
            ),
        }
    }
}

/// A balance experiment of exactly `games` quick games.
pub fn balance(seed: u64, games: u64) -> String {
    format!(
        "kind = 'balance'\nweights = 'shipped'\nvariant = 'brandubh'\nseed = {seed}\nnodes = 150\nmax_games = {games}\nstop_early = false\n\
         proofs = false\nopenings = {{ plies = 0, random_plies = 4 }}\n"
    )
}

/// All of a report that the fleet must not affect.
pub fn without_run(mut report: Value) -> Value {
    assert_eq!(report["state"], "finished");
    report.as_object_mut().unwrap().remove("run").expect("a report has `run`");
    report
}

pub fn client(url: &str, token: Option<&str>) -> Client {
    let _runtime = RUNTIME.enter();
    Client::new(&Target { token: token.map(str::to_owned), ..Target::new(url) }).unwrap()
}

/// Looks into a database behind its coordinator's back.
pub fn query<T: Send + Unpin + for<'row> FromRow<'row, AnyRow>>(db: &str, sql: &'static str) -> Vec<T> {
    sqlx::any::install_default_drivers();
    let url = if db.starts_with("postgres:") { db.to_owned() } else { format!("sqlite://{db}?mode=ro") };
    block_on(async {
        let mut connection = AnyConnection::connect(&url).await.unwrap();
        let rows = sqlx::query_as(sql).fetch_all(&mut connection).await.unwrap();
        connection.close().await.unwrap();
        rows
    })
}

/// Damages a SQLite database.
pub fn meddle(db: &Path, sql: &'static str) {
    sqlx::any::install_default_drivers();
    block_on(async {
        let mut connection = AnyConnection::connect(&format!("sqlite://{}", db.display())).await.unwrap();
        assert!(sqlx::query(sql).execute(&mut connection).await.unwrap().rows_affected() > 0);
        connection.close().await.unwrap();
    })
}

/// One test's folder, in which its commands run.
pub struct Lab(TempDir);

impl Lab {
    pub fn new() -> Self {
        Lab(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path().join(name), content).unwrap();
        self.path().join(name)
    }

    pub fn write_program(&self, name: &str, script: &str) {
        let path = self.write(name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// Empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap_or_default()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        process::command(BINARY, self.path(), args)
    }

    pub fn spawn(&self, command: &mut Command) -> Daemon {
        Daemon::start(self.path(), command)
    }

    /// The report of an undisturbed `run` on one thread, but for its `run`.
    pub fn undisturbed(&self, file: &str) -> Value {
        without_run(process::json(&mut self.command(&[
            "run",
            file,
            "--threads",
            "1",
            "--out",
            "undisturbed",
            "--json",
        ])))
    }

    pub fn serve_command(&self, db: &str) -> Command {
        self.command(&["serve", "--listen", "127.0.0.1:0", "--db", db])
    }

    pub fn serve(&self, db: &str) -> Server {
        self.serve_with(&mut self.serve_command(db))
    }

    pub fn serve_with(&self, command: &mut Command) -> Server {
        let mut process = self.spawn(command);
        let url = process.await_log("listening on ").split(' ').next().unwrap().to_owned();
        let token = command
            .get_envs()
            .find(|(name, _)| *name == "BISMAR_TOKEN")
            .and_then(|(_, token)| token?.to_str());
        Server { process, url, token: token.map(str::to_owned), folder: self.path().to_owned() }
    }

    pub fn worker_command(&self, url: &str) -> Command {
        self.command(&["worker", "--server", url, "--threads", "1"])
    }

    pub fn worker(&self, url: &str) -> Daemon {
        self.spawn(&mut self.worker_command(url))
    }
}

pub struct Server {
    pub process: Daemon,
    pub url: String,
    /// The first admin's.
    token: Option<String>,
    folder: PathBuf,
}

impl Server {
    /// A command that finds this server, and its admin's token, in the environment.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = process::command(BINARY, &self.folder, args);
        command.env("BISMAR_SERVER", &self.url).envs(self.token.iter().map(|token| ("BISMAR_TOKEN", token)));
        command
    }

    pub fn json(&self, args: &[&str]) -> Value {
        process::json(self.command(args).arg("--json"))
    }

    pub fn submit(&self, file: &str) -> String {
        self.json(&["submit", file])["id"].as_str().unwrap().to_owned()
    }

    pub fn service(&self) -> Service {
        Service::remote(client(&self.url, self.token.as_deref()))
    }

    pub fn await_experiment(
        &self,
        id: &str,
        what: &str,
        is_met: impl Fn(&v1::Experiment) -> bool,
    ) -> v1::Experiment {
        let service = self.service();
        eventually(what, || {
            let experiment = block_on(service.experiment(id)).ok()?;
            assert!(is_met(&experiment) || experiment.state != "failed", "{experiment:?}");
            is_met(&experiment).then_some(experiment)
        })
    }

    /// The finished report, but for its `run`.
    pub fn await_report(&self, id: &str) -> Value {
        self.await_experiment(id, "the experiment's end", |experiment| experiment.state == "finished");
        without_run(self.json(&["report", id]))
    }
}
