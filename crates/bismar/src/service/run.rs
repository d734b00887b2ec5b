use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use bismar_coordinator::{Access, Coordinator, Service, new_secret};
use bismar_experiment::Plan;
use bismar_input::InputError;
use bismar_proto::{Client, LOCAL_CALLER, Target};
use bismar_worker::{Settings, Shutdown};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::gate::Gate;
use super::progress::Display;
use super::{logs, signals, submit};
use crate::connection::{DATABASE_FILE, database};
use crate::experiments::ExperimentArgs;
use crate::machine::Machine;
use crate::output::say;

const UPLOAD_PERIOD: Duration = Duration::from_millis(800);

/// Run an experiment on this machine, and write its report
///
/// It is a coordinator and a worker in one process. Stop it as you like: the same command resumes.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar run alea-evangelii
  bismar run my-game.toml --effort 4
  bismar run my-arrays.toml --threads 4 --out results/my-arrays
  bismar run against-parent.toml --engine 'parent=./bismar-old engine'")]
pub struct Args {
    #[command(flatten)]
    experiment: ExperimentArgs,

    #[command(flatten)]
    machine: Machine,

    /// Run the programs, and take the files, that the experiment names
    #[arg(long)]
    allow_programs: bool,

    #[command(flatten)]
    gate: Gate,

    /// A SQLite file, or a postgres:// URL [default: bismar.db in the output folder]
    #[arg(long, value_name = "URL")]
    db: Option<String>,

    /// The folder for the report, its blobs and any tuned weights [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        logs::start_quietly();
        let submission = submit::load(&self.experiment)?;
        self.gate.admit(&submission.plan)?;
        check_engines(&submission.plan, &self.machine, self.allow_programs)?;
        let senders = self.allow_programs.then(|| LOCAL_CALLER.to_owned()).into_iter().collect();
        let settings = self.machine.settings(None, senders, UPLOAD_PERIOD)?;
        let out =
            self.out.unwrap_or_else(|| Path::new("results").join(bismar_report::slug(&submission.plan.name)));
        std::fs::create_dir_all(&out).map_err(|error| {
            InputError::with_remedy(
                format!("cannot make the folder {}: {error}", out.display()),
                "give --out another",
            )
        })?;
        let db = self
            .db
            .map_or_else(|| out.join(DATABASE_FILE).to_string_lossy().into_owned(), |db| database(&db));

        let secret = new_secret();
        let coordinator = Coordinator::open(&db, Access::Private { secret: secret.clone() }).await?;
        let done = async {
            let experiment = coordinator.dedicate(submission, settings.builds()).await?;
            submit::tell_if_finished(&experiment);
            if experiment.state == "running" {
                if experiment.games > 0 {
                    say(format_args!("Resuming after {} games.", experiment.games));
                }
                play(&coordinator, secret, settings, &experiment.id).await?;
            }
            conclude(&coordinator.service(), &experiment.id, &out, self.json).await?;
            Ok(self.gate.judge(&coordinator.service().experiment(&experiment.id).await?)?)
        }
        .await;
        coordinator.close().await;
        done
    }
}

fn check_engines(plan: &Plan, machine: &Machine, allows_programs: bool) -> Result<(), InputError> {
    if let Some(file) = plan.sent_files().next().filter(|_| !allows_programs) {
        let message = format!("the experiment brings a program or an engine's file, `{}`", file.name);
        return Err(InputError::with_remedy(message, "give --allow-programs, if you trust it"));
    }
    if plan.threads() as usize > machine.threads().get() {
        let message =
            format!("an engine takes {} threads, and this run has {}", plan.threads(), machine.threads());
        return Err(InputError::with_remedy(message, "give it fewer, or raise --threads"));
    }
    match plan.outside_engines().iter().find(|name| !machine.has_engine(name)) {
        None => Ok(()),
        Some(name) => Err(InputError::with_remedy(
            format!("the experiment needs the outside engine `{name}`"),
            format!("list it with --engine '{name}=COMMAND'"),
        )),
    }
}

/// Serves and works until the experiment stops running.
async fn play(coordinator: &Coordinator, secret: String, settings: Settings, id: &str) -> anyhow::Result<()> {
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("cannot open a loopback port")?;
    let target = Target { token: Some(secret), ..Target::new(listener.local_addr()?.to_string()) };
    let client = Client::new(&target)?;
    let shutdown = signals::watch("Finishing the games in play. Press Ctrl-C again to stop at once.")?;
    let worker_has_left = CancellationToken::new();

    let serving = async {
        anyhow::Ok(coordinator.serve(listener, axum::Router::new(), None, worker_has_left.clone()).await?)
    };
    let working = async {
        let _signal = worker_has_left.drop_guard_ref();
        let work = async { anyhow::Ok(bismar_worker::work(client, settings, shutdown.clone()).await?) };
        tokio::try_join!(work, watch(coordinator.service(), id, &shutdown))
    };
    tokio::try_join!(serving, working).map(drop)
}

/// Shows progress, and stops the worker at the end.
async fn watch(service: Service, id: &str, shutdown: &Shutdown) -> anyhow::Result<()> {
    let mut display = Display::new();
    let until_stopped = async {
        loop {
            match service.wait(id, display.period()).await {
                Ok(experiment) if experiment.state != "running" => break shutdown.stop.cancel(),
                Ok(experiment) => display.show(&service, &experiment).await,
                Err(error) if error.is_transient() => tokio::time::sleep(display.period()).await,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    };
    Ok(shutdown.drain.run_until_cancelled(until_stopped).await.unwrap_or(Ok(()))?)
}

async fn conclude(service: &Service, id: &str, out: &Path, json: bool) -> anyhow::Result<()> {
    let experiment = service.experiment(id).await?;
    if experiment.state == "running" {
        bail!("stopped after {} games, which are stored: the same command resumes", experiment.games);
    }
    let report = service.report(id).await?;
    let files = crate::results::write_folder(service, id, &report, out).await?;
    crate::results::print_report(service, report, json).await?;
    for file in files {
        say(format_args!("Wrote {}", file.display()));
    }
    submit::require_finished(&experiment)
}
