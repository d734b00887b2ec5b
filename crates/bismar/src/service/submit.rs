use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::bail;
use bismar_coordinator::{Error, Service};
use bismar_experiment::{EngineBuild, Submission};
use bismar_input::{InputError, printable};
use bismar_proto::v1;
use bismar_worker::Backoff;
use serde_json::json;

use super::gate::Gate;
use super::progress::Display;
use crate::connection::Server;
use crate::experiments::ExperimentArgs;
use crate::output::{print_json, print_text, say};

/// Send an experiment to a coordinator, and print its id
///
/// The files that it names travel with it. The same plan gets the same id.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar submit alea-evangelii
  bismar submit my-arrays.toml --server https://bismar.example.org:7420 --wait
  bismar submit my-patch.toml --require-pass")]
pub struct Args {
    #[command(flatten)]
    experiment: ExperimentArgs,

    #[command(flatten)]
    server: Server,

    /// Wait for the end, through pauses and outages, and print the report; exit with 1 unless it finished.
    /// --require-pass waits too
    #[arg(long)]
    wait: bool,

    #[command(flatten)]
    gate: Gate,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let submission = load(&self.experiment)?;
        self.gate.admit(&submission.plan)?;
        let service = self.server.service()?;
        let engines = submission.plan.outside_engines();
        let experiment = service.submit(submission).await?;
        tell_if_finished(&experiment);
        if !engines.is_empty() {
            tell_of_rival_builds(&engines, &service.workers().await?);
        }
        if experiment.signature != bismar_engine::SIGNATURE {
            say(format_args!(
                "The coordinator's engine signature is {}, and this binary's is {}: its workers play by the first.",
                experiment.signature,
                bismar_engine::SIGNATURE
            ));
        }
        let id = experiment.id;
        if !self.wait && !self.gate.require_pass {
            return if self.json { print_json(&json!({ "id": id })) } else { print_text(id) };
        }
        say(format_args!("Submitted {id}. It goes on if you stop waiting."));
        let ended = await_end(&service, &id).await?;
        crate::results::print_report(&service, outlast(async || service.report(&id).await).await?, self.json)
            .await?;
        require_finished(&ended)?;
        Ok(self.gate.judge(&ended)?)
    }
}

pub fn load(experiment: &ExperimentArgs) -> Result<Submission, InputError> {
    let submission = experiment.load()?;
    // The other warnings can wait for the report. This one says that the run is not the replay it seems.
    for warning in submission.plan.warnings().iter().filter(|warning| warning.code == "other-signature") {
        say(printable(&warning.text));
    }
    Ok(submission)
}

pub fn tell_if_finished(experiment: &v1::Experiment) {
    if experiment.state == "finished" {
        say(format_args!(
            "Experiment {} has finished already, so its {} stored games are reused and nothing is played.",
            experiment.id, experiment.games
        ));
    }
}

fn tell_of_rival_builds(engines: &BTreeSet<String>, workers: &[v1::WorkerRecord]) {
    for engine in engines {
        let mut holders: BTreeMap<String, &str> = BTreeMap::new();
        for worker in workers.iter().filter(|worker| worker.connected) {
            let builds = worker.builds.iter().filter_map(|build| EngineBuild::parse(build));
            holders.extend(
                builds.filter(|build| build.name == *engine).map(|build| (build.identity(), &*worker.name)),
            );
        }
        if holders.len() > 1 {
            let offers =
                Vec::from_iter(holders.iter().map(|(build, worker)| format!("{worker} has {build}")));
            say(printable(&format!(
                "The workers have different builds of `{engine}`: {}. Only one build will play, which the report names.",
                offers.join(", and ")
            )));
        }
    }
}

async fn await_end(service: &Service, id: &str) -> Result<v1::Experiment, Error> {
    let mut display = Display::new();
    loop {
        let experiment = outlast(async || service.wait(id, display.period()).await).await?;
        match experiment.state.as_str() {
            "running" => display.show(service, &experiment).await,
            "paused" => {
                display.show(service, &experiment).await;
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            _ => return Ok(experiment),
        }
    }
}

/// Repeats a call for as long as the coordinator is away.
async fn outlast<T>(call: impl AsyncFn() -> Result<T, Error>) -> Result<T, Error> {
    let (mut backoff, mut has_told) = (Backoff::default(), false);
    loop {
        match call().await {
            Err(error) if error.is_transient() => {
                if !std::mem::replace(&mut has_told, true) {
                    say(format_args!("Still waiting: {error}"));
                }
                backoff.wait().await;
            }
            done => return done,
        }
    }
}

pub fn require_finished(experiment: &v1::Experiment) -> anyhow::Result<()> {
    let reason =
        experiment.stalled.iter().flat_map(|reason| reason.lines()).map(printable).collect::<Vec<_>>();
    match experiment.state.as_str() {
        "finished" => Ok(()),
        state if reason.is_empty() => bail!("the experiment did not finish ({state})"),
        state => bail!("the experiment did not finish ({state}): {}", reason.join("\n  ")),
    }
}
